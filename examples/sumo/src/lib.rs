//! Sumo: two discs, and the first to be pushed out of the ring loses the bout.
#![deny(clippy::float_arithmetic)]

mod learning;

use bitstep_core::physics::{Disc, play_discs};
use bitstep_core::{
    ConfigError, Controller, Fixed, Game, Pace, Quantised, Registry, Rng, Rules, Standing, Vec2,
    check_range,
};
use serde::{Deserialize, Serialize};

pub const RING: Fixed = Fixed::int(6);
const TICK: Fixed = Fixed::ratio(1, 60);
pub const GOLDENS: &[(&str, &[u8])] = &[("sumo/bout.bsr", include_bytes!("../golden/bout.bsr"))];

pub fn games() -> Registry {
    let rules = Rules::of::<Sumo>().with_ai("charger", |seat, _| Charger { seat: seat.into() });
    Registry::default().with(rules)
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sumo {
    pub bouts_to_win: u8,
}

impl Default for Sumo {
    fn default() -> Self {
        Self { bouts_to_win: 3 }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub wrestlers: [Disc; 2],
    pub score: [u8; 2],
    /// The ring shrinks, so that no bout lasts for ever.
    pub ring: Fixed,
    gone: [bool; 2],
    rng: Rng,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Push(pub [Quantised<i8, 100>; 2]);

impl Push {
    pub fn toward(way: Vec2) -> Self {
        Self([way.x, way.y].map(Quantised::<i8, _>::nearest))
    }
}

fn face_off(rng: &mut Rng) -> [Disc; 2] {
    [-3, 3].map(|x| {
        let position = Vec2::new(Fixed::int(x), rng.between(-Fixed::ONE, Fixed::ONE));
        Disc { position, velocity: Vec2::ZERO, radius: Fixed::ONE }
    })
}

impl Game for Sumo {
    const NAME: &'static str = "sumo";
    const RULES: u32 = 1;
    type Config = Self;
    type Pick = ();
    type State = State;
    type Input = Push;
    /// The speed of a bump.
    type Event = Fixed;

    fn new(config: &Self) -> Result<Self, ConfigError> {
        check_range("bouts_to_win", config.bouts_to_win, 1..=99)?;
        Ok(config.clone())
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        let mut rng = Rng::new(seed);
        Ok(State {
            wrestlers: face_off(&mut rng),
            score: [0; 2],
            ring: RING,
            gone: [false; 2],
            rng,
        })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Push>], events: &mut Vec<Fixed>) {
        for ((disc, gone), input) in state.wrestlers.iter_mut().zip(&mut state.gone).zip(inputs) {
            *gone |= input.is_none();
            let Push(axes) = input.clone().unwrap_or_default();
            let push = Vec2::from(axes.map(|axis| axis.value()));
            disc.velocity += (push.limited_to(Fixed::ONE) * 12 - disc.velocity) * TICK;
        }
        play_discs(&mut state.wrestlers, &[], TICK, Fixed::ONE, |bump| events.push(bump.speed));
        state.ring -= TICK / 5;
        let distances = state.wrestlers.map(|disc| disc.position.length());
        if distances[0].max(distances[1]) > state.ring {
            let winner = if distances[0] <= distances[1] { 0 } else { 1 };
            state.score[winner] += 1;
            state.wrestlers = face_off(&mut state.rng);
            state.ring = RING;
        }
    }

    fn standing(&self, state: &State) -> Standing {
        let is_over = state.score.contains(&self.bouts_to_win) || state.gone.contains(&true);
        let scores = state.score.map(|bouts| Fixed::int(bouts.into()));
        Standing::by_score(scores.into(), &state.gone, is_over)
    }
}

/// Runs at the opponent, and brakes before the edge.
#[derive(Clone)]
struct Charger {
    seat: usize,
}

impl Controller<Sumo> for Charger {
    fn input(&mut self, _game: &Sumo, state: &State) -> Push {
        let own = state.wrestlers[self.seat];
        let other = state.wrestlers[1 - self.seat];
        let is_safe = own.position_after(Fixed::ratio(1, 3)).is_within(state.ring);
        let way = if is_safe { other.position - own.position } else { -own.position };
        Push::toward(way.unit().unwrap_or_default())
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Sumo>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn bitstep_core::Memory> {
        Some(&mut self.seat)
    }
}
