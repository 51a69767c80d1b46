//! Flying saucers: two teams race on one tank of fuel each, and tow one another in their wakes.
//!
//! Metres, seconds and cm³. x runs along the track from the start line, and y across it from the
//! middle. The team whose best saucer lands farthest wins.

mod ai;
mod collisions;
mod config;
mod flight;
mod start;
mod state;
mod wake;

use std::cell::Cell;
use std::time::Duration;

use bitstep_core::physics::NearPairs;
use bitstep_core::{ConfigError, Fixed, Game, Highlight, Pace, Rules, Standing};

#[doc(hidden)]
pub use ai::{Cruise, Orders, Pilot, Tuning};
pub use config::{Config, Start};
use flight::Flight;
pub use state::{Cause, Control, Event, Input, Saucer, State, Status};
pub use wake::{JET_ANGLE, VORTEX_ANGLE};

/// A saucer's radius.
pub const RADIUS: Fixed = Fixed::ONE;
const DIAMETER: Fixed = Fixed::int(2);
/// A saucer slower than this comes down.
const LEAST_SPEED: Fixed = Fixed::ONE;

/// The buffers that a step reuses, to spare allocations. No value in them outlasts the step.
#[derive(Default)]
struct Scratch {
    near: NearPairs,
    drag_shares: Vec<Fixed>,
    collisions: collisions::Scratch,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

/// The rules of flying saucers, with their built-in AIs.
pub fn rules() -> Rules {
    Rules::of::<Saucers>()
        .with_ai("cruise", |seat, _| Cruise::new(seat))
        .with_ai("formation", |seat, _| Pilot::new(seat, Tuning::FORMATION))
        .with_ai("expert", |seat, _| Pilot::new(seat, Tuning::EXPERT))
        .with_default_ai("formation")
}

/// Flying saucers on one track.
///
/// ```
/// use bitstep_core::{Fixed, Game};
/// use bitstep_games::saucers::{Config, Control, Input, Saucers};
///
/// let game = Saucers::new(&Config::default())?;
/// let mut state = game.start(7, &[(), ()])?;
/// let full_flow = Input { saucers: vec![Control::new(Fixed::ONE, Fixed::ZERO)] };
/// game.step(&mut state, &[Some(full_flow), Some(game.neutral(1))], &mut Vec::new());
/// assert!(state.saucers[0].fuel < game.config().fuel);
/// # Ok::<(), bitstep_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Saucers {
    config: Config,
    team_sizes: [usize; 2],
    flight: Flight,
}

impl Saucers {
    /// The track and the rules' numbers.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The speed at which a saucer alone gets farthest on its fuel, where both terms of its drag
    /// are equal.
    pub fn best_speed(&self) -> Fixed {
        self.flight.best_speed()
    }

    fn is_over(&self, state: &State) -> bool {
        state.frame >= self.config.max_frames() || !state.saucers.iter().any(Saucer::is_flying)
    }

    /// Gives each saucer the next control in its team's input. A missing control is neutral.
    fn apply_controls(
        &self,
        saucers: &mut [Saucer],
        inputs: [Option<&Input>; 2],
        drag_shares: &[Fixed],
    ) {
        let mut controls_by_team = inputs.map(|input| match input {
            Some(input) => input.saucers.iter(),
            None => [].iter(),
        });
        for (saucer, &drag_share) in saucers.iter_mut().zip(drag_shares) {
            let controls = &mut controls_by_team[usize::from(saucer.team)];
            let control = controls.next().copied().unwrap_or_default();
            if saucer.is_flying() {
                self.flight.fly(saucer, control, drag_share);
            }
        }
    }

    fn retire_off_track(&self, saucers: &mut [Saucer], events: &mut Vec<Event>) {
        for saucer in saucers {
            if saucer.is_flying() && !self.config.is_on_track(saucer.position) {
                events.push(saucer.retire(Some(Cause::OffTrack)));
            }
        }
    }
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
        2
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
        let inputs = [0, 1].map(|seat| inputs.get(seat).and_then(Option::as_ref));
        for (gone, input) in state.gone.iter_mut().zip(inputs) {
            *gone |= input.is_none();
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
        let scores = [0, 1].map(|team| state.score(team)).into();
        Standing::by_score(scores, &state.gone, self.is_over(state))
    }

    fn neutral(&self, seat: u8) -> Input {
        let size = self.team_sizes.get(usize::from(seat)).copied().unwrap_or(0);
        Input { saucers: vec![Control::default(); size] }
    }

    /// A turn is a change of course: repeated, it would send a saucer round in circles.
    fn predict(&self, recent: &[Input], _ahead: u32) -> Input {
        let mut guess = recent.last().cloned().unwrap_or_default();
        for control in &mut guess.saucers {
            *control = Control::new(control.flow(), Fixed::ZERO);
        }
        guess
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        let Event::Down { team, cause, .. } = *event else { return None };
        Some(Highlight::new(if cause.is_some() { "Crash" } else { "Landing" }, team))
    }

    /// An event does not name its saucer, so two of a team that come down for one cause are alike,
    /// and so are all bumps.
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
        8 + 2 * self.team_sizes[0].max(self.team_sizes[1])
    }
}

/// A saucer that is too slow to fly lands if its tank is empty, and otherwise stalls.
fn retire_slow(saucers: &mut [Saucer], events: &mut Vec<Event>) {
    for saucer in saucers.iter_mut().filter(|saucer| saucer.is_flying()) {
        // The first test is the quick one; the second spares a saucer exactly on the limit.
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
