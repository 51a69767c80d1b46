//! Air hockey as a [`Game`]: how a match starts, steps and ends.

use bitstep_core::{ConfigError, Fixed, Game, Highlight, Pace, Standing, Vec2};

use super::rink::Rink;
use super::{Config, Event, FRAME_RATE, Hockey, Input, State};

/// How much of its speed a guessed pointer keeps each frame. Strokes are short, so a guess that
/// never slowed would overshoot.
const GUESS_MOMENTUM: Fixed = Fixed::ratio(9, 10);

impl Game for Hockey {
    const NAME: &'static str = "hockey";
    const RULES: u32 = 1;
    type Config = Config;
    type Pick = ();
    type State = State;
    type Input = Input;
    type Event = Event;

    fn new(config: &Config) -> Result<Self, ConfigError> {
        config.check()?;
        let rink = Rink::new(config);
        if config.puck.is_some_and(|drill| !rink.holds_puck(drill.position)) {
            return Err(ConfigError::new("puck.position", "the puck must lie on the table"));
        }
        Ok(Self { config: config.clone(), rink })
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        Pace::per_second(FRAME_RATE as u32)
    }

    fn start(&self, seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        Ok(self.face_off(seed))
    }

    fn step(&self, state: &mut State, inputs: &[Option<Input>], events: &mut Vec<Event>) {
        if self.is_over(state) {
            return;
        }
        state.frame += 1;
        for seat in 0..2 {
            let index = usize::from(seat);
            let input = inputs.get(index).and_then(Option::as_ref);
            if input.is_none() {
                state.gone[index] = true;
            }
            state.mallets[index].velocity =
                self.mallet_velocity(seat, &state.mallets[index], input);
        }
        let scorer = self.move_bodies(state, events);
        self.referee(state, scorer, events);
    }

    fn standing(&self, state: &State) -> Standing {
        let scores = state.score.iter().map(|&goals| Fixed::int(goals.into())).collect();
        Standing::by_score(scores, &state.gone, self.is_over(state))
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        match *event {
            Event::Goal { scorer, .. } => Some(Highlight::new("Goal", scorer)),
            Event::Foul { seat } => Some(Highlight::new("Foul", seat)),
            Event::Wall { .. } | Event::Hit { .. } => None,
        }
    }

    fn is_same_event(&self, a: &Event, b: &Event) -> bool {
        match *a {
            Event::Wall { .. } => matches!(*b, Event::Wall { .. }),
            Event::Hit { seat, .. } => {
                matches!(*b, Event::Hit { seat: other, .. } if other == seat)
            }
            Event::Goal { scorer, .. } => {
                matches!(*b, Event::Goal { scorer: other, .. } if other == scorer)
            }
            Event::Foul { seat } => matches!(*b, Event::Foul { seat: other } if other == seat),
        }
    }

    /// Guesses that the pointer keeps moving. Repeating the last input would say that the mallet
    /// stopped dead, and the puck would jump at every shot.
    fn predict(&self, recent: &[Input], ahead: u32) -> Input {
        let mut newest_first = recent.iter().rev();
        let Some(mut target) = newest_first.next().and_then(Input::target) else {
            return Input::default();
        };
        let last_stride = match newest_first.next().and_then(Input::target) {
            Some(previous) => target - previous,
            None => Vec2::ZERO,
        };
        let mut stride = last_stride.limited_to(self.config.mallet_top_speed / FRAME_RATE);
        for _ in 0..ahead.min(FRAME_RATE as u32) {
            target += stride;
            stride = stride * GUESS_MOMENTUM;
        }
        Input::toward(target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_of_each_event(speed: Fixed) -> [Event; 7] {
        [
            Event::Wall { speed },
            Event::Hit { seat: 0, speed },
            Event::Hit { seat: 1, speed },
            Event::Goal { scorer: 0, speed },
            Event::Goal { scorer: 1, speed },
            Event::Foul { seat: 0 },
            Event::Foul { seat: 1 },
        ]
    }

    #[test]
    fn events_are_the_same_by_kind_and_seat_at_any_speed() {
        let game = Hockey::new(&Config::default()).expect("the default config is valid");
        let guessed = one_of_each_event(Fixed::ONE);
        let corrected = one_of_each_event(Fixed::int(2));
        for (row, a) in guessed.iter().enumerate() {
            for (column, b) in corrected.iter().enumerate() {
                assert_eq!(game.is_same_event(a, b), row == column, "{a:?} and {b:?}");
            }
        }
    }
}
