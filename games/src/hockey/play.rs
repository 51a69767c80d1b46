//! Air hockey as a [`Game`]: how a match starts, steps and ends.

use bitstep_core::{ConfigError, Fixed, Game, Highlight, Pace, Standing, Team, Vec2};

use super::rink::Rink;
use super::{AirHockey, Config, Event, FRAME_RATE, Input, State};

/// How much of its speed a guessed pointer keeps each frame. Strokes are short, so a guess that
/// never slowed would overshoot.
const GUESS_MOMENTUM: Fixed = Fixed::ratio(9, 10);

impl<const N: usize> Game for AirHockey<N> {
    const NAME: &'static str = if N == 2 { "hockey" } else { "doubles" };
    const RULES: u32 = 1;
    type Config = Config<N>;
    type Pick = ();
    type State = State<N>;
    type Input = Input;
    type Event = Event;

    fn new(config: &Config<N>) -> Result<Self, ConfigError> {
        config.check()?;
        let rink = Rink::new(config);
        if config.puck.is_some_and(|drill| !rink.holds_puck(drill.position)) {
            return Err(ConfigError::new("puck.position", "the puck must lie on the table"));
        }
        Ok(Self { config: config.clone(), rink })
    }

    fn seats(&self) -> u8 {
        N as u8
    }

    fn pace(&self) -> Pace {
        Pace::per_second(FRAME_RATE as u32)
    }

    fn start(&self, seed: u64, _picks: &[()]) -> Result<State<N>, ConfigError> {
        Ok(self.face_off(seed))
    }

    fn step(&self, state: &mut State<N>, inputs: &[Option<Input>], events: &mut Vec<Event>) {
        if self.is_over(state) {
            return;
        }
        state.frame += 1;
        for seat in 0..N {
            let input = inputs.get(seat).and_then(Option::as_ref);
            state.gone[seat] |= input.is_none();
            state.mallets[seat].velocity = match input.and_then(Input::target) {
                Some(target) => self.velocity_beside_partner(state, seat as u8, target),
                None => Vec2::ZERO,
            };
        }
        let scorer = self.move_bodies(state, events);
        self.referee(state, scorer, events);
    }

    fn standing(&self, state: &State<N>) -> Standing {
        let scores = (0..N).map(|seat| Fixed::int(state.score[seat % 2].into())).collect();
        Standing::by_score(scores, &state.gone, self.is_over(state))
    }

    fn teams(&self) -> Vec<Team> {
        crate::sides::teams(N as u8)
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        let of_side = |label, side| crate::sides::highlight(label, side, N as u8);
        match *event {
            Event::Goal { scorer, .. } => Some(of_side("Goal", scorer)),
            Event::Foul { seat } => Some(of_side("Foul", seat)),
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
    use crate::hockey::Hockey;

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
