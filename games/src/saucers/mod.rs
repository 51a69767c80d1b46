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

/// What a step works in. Nothing in it outlasts the step but its room, which spares allocations.
#[derive(Default)]
struct Memory {
    near: NearPairs,
    drag_shares: Vec<Fixed>,
    sky: collisions::Memory,
}

thread_local! {
    static MEMORY: Cell<Memory> = Cell::default();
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
        state.gone = [0, 1].map(|seat| state.gone[seat] || inputs[seat].is_none());

        retire_slow(&mut state.saucers, events);
        let mut memory = MEMORY.take();
        let Memory { near, drag_shares, sky } = &mut memory;
        self.find_drag_shares(&state.saucers, near, drag_shares);
        let mut controls = inputs.map(|input| input.into_iter().flat_map(|it| &it.saucers));
        for (saucer, &share) in state.saucers.iter_mut().zip(&*drag_shares) {
            let control = controls[usize::from(saucer.team)].next().copied().unwrap_or_default();
            if saucer.is_flying() {
                self.flight.fly(saucer, control, share);
            }
        }
        retire_slow(&mut state.saucers, events);
        collisions::advance(&mut state.saucers, self.flight.step, near, sky, events);
        MEMORY.set(memory);
        for saucer in &mut state.saucers {
            if saucer.is_flying() && !self.config.is_on_track(saucer.position) {
                events.push(saucer.retire(Some(Cause::OffTrack)));
            }
        }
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
        let last = recent.last().into_iter().flat_map(|input| &input.saucers);
        Input { saucers: last.map(|it| Control::new(it.flow(), Fixed::ZERO)).collect() }
    }

    fn highlight(&self, event: &Event) -> Option<Highlight> {
        let Event::Down { team, cause, .. } = *event else { return None };
        Some(Highlight::new(if cause.is_some() { "Crash" } else { "Landing" }, team))
    }

    /// The list's length, and two bytes a saucer.
    fn input_limit(&self) -> usize {
        8 + 2 * self.team_sizes[0].max(self.team_sizes[1])
    }
}

fn retire_slow(saucers: &mut [Saucer], events: &mut Vec<Event>) {
    for saucer in saucers.iter_mut().filter(|saucer| saucer.is_flying()) {
        // The first test is the quick one; the second spares a saucer exactly on the limit.
        if saucer.velocity.is_within(LEAST_SPEED) && saucer.velocity.length() < LEAST_SPEED {
            events.push(saucer.retire((saucer.fuel > Fixed::ZERO).then_some(Cause::Stall)));
        }
    }
}
