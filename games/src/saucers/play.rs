//! Flying saucers as a [`Game`]: how a match starts, steps and ends.

use std::cell::Cell;
use std::time::Duration;

use bitstep_core::physics::NearPairs;
use bitstep_core::{ConfigError, Fixed, Game, Highlight, Pace, Standing, Team};

use super::constants::LEAST_SPEED;
use super::flight::Flight;
use super::{Cause, Config, Control, Event, Input, Saucer, Saucers, State, collisions, start};

/// The buffers that a step reuses, to avoid allocations. No value in them outlasts the step.
#[derive(Default)]
struct Scratch {
    near: NearPairs,
    drag_shares: Vec<Fixed>,
    collisions: collisions::Scratch,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

impl Game for Saucers {
    const NAME: &'static str = "saucers";
    const RULES: u32 = 1;
    type Config = Config;
    type Pick = ();
    type State = State;
    type Input = Input;
    type Event = Event;

    fn new(config: &Config) -> Result<Self, ConfigError> {
        config.check()?;
        let team_sizes = config.team_sizes();
        Ok(Self { config: config.clone(), team_sizes, flight: Flight::new(config) })
    }

    fn seats(&self) -> u8 {
        2 * self.config.pilots
    }

    fn pace(&self) -> Pace {
        Pace::Every(Duration::from_millis(self.config.step_ms.into()))
    }

    fn start(&self, seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        Ok(State { saucers: start::saucers(&self.config, seed), frame: 0, gone: [false; 2] })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Input>], events: &mut Vec<Event>) {
        if self.is_over(state) {
            return;
        }
        state.frame += 1;
        for (team, gone) in state.gone.iter_mut().enumerate() {
            *gone |= inputs.iter().skip(team).step_by(2).all(Option::is_none);
        }

        let saucers = &mut state.saucers;
        let mut scratch = SCRATCH.take();
        let near = &mut scratch.near;
        retire_slow(saucers, events);
        self.find_drag_shares(saucers, near, &mut scratch.drag_shares);
        self.apply_controls(saucers, inputs, &scratch.drag_shares);
        retire_slow(saucers, events);
        collisions::advance(saucers, self.flight.step, near, &mut scratch.collisions, events);
        self.retire_off_track(saucers, events);
        SCRATCH.set(scratch);
    }

    fn standing(&self, state: &State) -> Standing {
        let teams = (0..usize::from(self.seats())).map(|seat| seat % 2);
        let scores = [0, 1].map(|team| state.score(team));
        let gone: Vec<bool> = teams.clone().map(|team| state.gone[team]).collect();
        Standing::by_score(teams.map(|team| scores[team]).collect(), &gone, self.is_over(state))
    }

    fn teams(&self) -> Vec<Team> {
        crate::sides::teams(self.seats())
    }

    fn neutral(&self, seat: u8) -> Input {
        Input { saucers: vec![Control::default(); self.saucer_count(seat)] }
    }

    /// Repeats the flow but not the turn, which would send a saucer round in circles.
    fn predict(&self, recent: &[Input], _ahead: u32) -> Input {
        let mut guess = recent.last().cloned().unwrap_or_default();
        for control in &mut guess.saucers {
            *control = Control::new(control.flow(), Fixed::ZERO);
        }
        guess
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        let Event::Down { team, cause, .. } = *event else { return None };
        let label = if cause.is_some() { "Crash" } else { "Landing" };
        Some(crate::sides::highlight(label, team, self.seats()))
    }

    /// An event does not name its saucer, so `Down` events compare by team and cause, and all bumps
    /// are the same.
    fn is_same_event(&self, a: &Event, b: &Event) -> bool {
        match *a {
            Event::Bump { .. } => matches!(b, Event::Bump { .. }),
            Event::Down { team, cause, .. } => match *b {
                Event::Down { team: other_team, cause: other_cause, .. } => {
                    team == other_team && cause == other_cause
                }
                Event::Bump { .. } => false,
            },
        }
    }

    /// The list's length, and two bytes a saucer.
    fn input_limit(&self) -> usize {
        8 + 2 * self.most_saucers()
    }
}

/// A saucer that is too slow to fly lands if its tank is empty, and otherwise stalls.
fn retire_slow(saucers: &mut [Saucer], events: &mut Vec<Event>) {
    for saucer in saucers.iter_mut().filter(|saucer| saucer.is_flying()) {
        // The first test is the fast one; the second keeps a saucer that is exactly on the limit.
        if saucer.velocity.is_within(LEAST_SPEED) && saucer.velocity.length() < LEAST_SPEED {
            let cause = if saucer.fuel > Fixed::ZERO { Some(Cause::Stall) } else { None };
            events.push(saucer.retire(cause));
        }
    }
}

#[cfg(test)]
mod tests {
    use bitstep_core::Vec2;

    use super::*;

    #[test]
    fn events_are_told_apart_by_team_and_cause_and_not_by_place() {
        let game = Saucers::new(&Config::default()).unwrap();
        let events_at = |position| {
            [
                Event::Bump { position },
                Event::Down { team: 0, position, cause: None },
                Event::Down { team: 1, position, cause: None },
                Event::Down { team: 0, position, cause: Some(Cause::Stall) },
                Event::Down { team: 0, position, cause: Some(Cause::Collision) },
            ]
        };
        for (i, a) in events_at(Vec2::X).iter().enumerate() {
            for (j, b) in events_at(Vec2::Y).iter().enumerate() {
                assert_eq!(game.is_same_event(a, b), i == j, "{a:?} and {b:?}");
            }
        }
    }
}
