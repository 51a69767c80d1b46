//! Football on a `World`, with bugs that its config turns on. Each bug's line ends in a comment that
//! names it.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicI32, Ordering};

use bitstep_core::{
    ConfigError, Controller, Fixed, Game, Pace, Registry, Rng, Rules, Standing, Vec2, note,
};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use bitstep_world::{BodyDef, BodyId, Settings, Shape, Solver, World};
use serde::{Deserialize, Serialize};

/// The first frame that a bug can spoil.
pub const FAULTY_FRAME: u32 = 37;
/// With this variable set, a program stands for a build of another commit.
pub const OTHER_COMMIT: &str = "FOOTBALL_OTHER_COMMIT";

const SEATS: u8 = 4;
const FRAMES: u32 = 150;

/// What is wrong with the rules.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bug {
    /// Nothing.
    #[default]
    None,
    /// Kicks are applied in a `HashMap`'s order.
    HashMap,
    /// A float's power, which differs between opt-levels.
    Powf,
    /// The other commit stacks a boost.
    StackedBoost,
    /// A product that wraps in a `usize` of 32 bits.
    PointerWidth,
    /// A counter that no snapshot holds.
    StaticCounter,
    /// The other commit counts differently.
    PlainInteger,
    /// The same, in a value that is noted.
    NotedInteger,
    /// A product that wraps.
    Overflow,
    /// A panic in one frame, whatever the inputs.
    Panic,
    /// A panic when a seat repeats an input, which only a guess does.
    PanicOnGuess,
    /// A panic in `standing`.
    PanicInStanding,
    /// A panic in the AI.
    PanicInAi,
}

/// The config.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    bug: Bug,
}

/// The game.
pub struct Football {
    bug: Bug,
    is_other_commit: bool,
}

/// The state.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    frame: u32,
    /// The bodies.
    pub world: World,
    ball: BodyId,
    boost: Fixed,
    touches: u32,
    last_kicks: Vec<Kick>,
}

/// The input.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Kick {
    way: [i8; 2],
    /// The frame that the player saw.
    seen: u32,
}

static KICKS_EVER: AtomicI32 = AtomicI32::new(0);

impl Game for Football {
    const NAME: &'static str = "football";
    const RULES: u32 = 1;
    type Config = Config;
    type Pick = ();
    type State = State;
    type Input = Kick;
    type Event = ();

    fn new(config: &Config) -> Result<Self, ConfigError> {
        Ok(Self { bug: config.bug, is_other_commit: std::env::var_os(OTHER_COMMIT).is_some() })
    }

    fn seats(&self) -> u8 {
        SEATS
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _: u64, _: &[()]) -> Result<State, ConfigError> {
        let mut world = World::new(Solver::V2, Settings::default())?;
        let ground = Shape::rectangle(Vec2::new(Fixed::int(200), Fixed::ONE));
        world.add_body(BodyDef::fixed(-Vec2::Y).with_shape(ground))?;
        let ball =
            world.add_body(BodyDef::dynamic(Vec2::Y).with_shape(Shape::circle(Fixed::ONE)))?;
        let last_kicks = vec![Kick::default(); SEATS.into()];
        Ok(State { frame: 0, world, ball, boost: Fixed::ONE, touches: 0, last_kicks })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Kick>], _: &mut Vec<()>) {
        state.frame += 1;
        let bug = if state.frame >= FAULTY_FRAME { self.bug } else { Bug::None };
        let kicks = inputs.iter().enumerate().filter_map(|(seat, kick)| Some((seat, (*kick)?)));
        let in_order: Vec<_> = match bug {
            Bug::HashMap => HashMap::<_, _>::from_iter(kicks).into_iter().collect(),
            _ => BTreeMap::from_iter(kicks).into_iter().collect(),
        };
        for (seat, kick) in in_order {
            let is_fine = bug != Bug::PanicOnGuess || kick != state.last_kicks[seat];
            assert!(is_fine, "a kick came twice"); // panic_on_guess
            state.last_kicks[seat] = kick;
            let way = Vec2::new(Fixed::int(kick.way[0].into()), Fixed::int(kick.way[1].into()));
            let velocity = way / 16; // hash_map
            if let Some(mut ball) = state.world.body_mut(state.ball) {
                ball.set_velocity(velocity).ok();
            }
        }
        self.boost(state, bug);
        if let Some(mut ball) = state.world.body_mut(state.ball) {
            ball.apply_impulse(Vec2::X * state.boost, None);
        }
        state.world.step(&mut Vec::new());
        if state.frame.is_multiple_of(10) {
            note("boost", state.boost);
        }
    }

    fn standing(&self, state: &State) -> Standing {
        assert!(self.bug != Bug::PanicInStanding || state.frame != FAULTY_FRAME); // panic_in_standing
        Standing::by_score(vec![Fixed::ZERO; SEATS.into()], &[], state.frame >= FRAMES)
    }
}

impl Football {
    fn boost(&self, state: &mut State, bug: Bug) {
        let extra_touch = u32::from(self.is_other_commit);
        match bug {
            Bug::Powf => {
                let share = 0.125_f32.powf(state.frame as f32 / 91.0);
                state.boost = Fixed::from_f64(share.into()).unwrap_or_default(); // powf
            }
            Bug::StackedBoost if self.is_other_commit => state.boost += Fixed::ONE, // stacked_boost
            Bug::PointerWidth => {
                let wind = (state.frame as usize).wrapping_mul(0x9e37_79b9) % 1009;
                state.boost = Fixed::int(wind as i32) / 1000; // pointer_width
            }
            Bug::StaticCounter => {
                let count = KICKS_EVER.fetch_add(1, Ordering::Relaxed);
                state.boost = Fixed::int(count) / 1000; // static_counter
            }
            Bug::PlainInteger => state.touches += extra_touch,
            Bug::NotedInteger => {
                note("extra touch", extra_touch); // noted_integer
                state.touches += extra_touch;
            }
            Bug::Overflow => state.boost = state.boost * 50_000 * 50_000 / 50_000 / 50_000, // overflow
            Bug::Panic => state.touches += state.last_kicks[state.frame as usize].seen,     // panic
            _ => {}
        }
        // The other commit differs under the default config too, on an input that no AI gives.
        state.touches += extra_touch * u32::from(state.last_kicks[0].seen > FRAMES);
    }
}

struct Kicker(Rng);

impl Controller<Football> for Kicker {
    fn input(&mut self, game: &Football, state: &State) -> Kick {
        assert!(game.bug != Bug::PanicInAi || state.frame != FAULTY_FRAME); // panic_in_ai
        Kick { way: [(); 2].map(|()| self.0.next_u64() as i8), seen: state.frame + 1 }
    }
}

/// The game, with an AI that kicks at random.
pub fn games() -> Registry {
    let kicker = |seat: u8, seed: u64| Kicker(Rng::new(seed ^ u64::from(seat)));
    Registry::default().with(Rules::of::<Football>().with_ai("kicker", kicker))
}

/// The number of the line in this file that has a bug.
///
/// # Panics
/// If no line names the bug.
pub fn line_of(bug: &str) -> usize {
    let mark = format!(" // {bug}");
    1 + include_str!("lib.rs")
        .lines()
        .position(|line| line.ends_with(&mark))
        .expect("a marked line")
}

/// The replay of a match of AIs, which a crash may end.
///
/// # Errors
/// If there is no such bug.
pub fn replay(bug: &str) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let rules = games().latest(Football::NAME)?.clone();
    let setup = rules.setup(&serde_json::json!({"bug": bug}), 1)?;
    let mut live = rules.start(&setup)?;
    let mut recorder = Recorder::new(Vec::new(), &Header::new(setup), &live)?;
    let mut kicker = Kicker(Rng::new(1));
    while let Some((game, state)) = live.typed().filter(|_| live.frame() < FRAMES) {
        let kick = |_| Some(bitstep_core::PackedInput::new(&kicker.input(game, state)));
        let row: Vec<_> = (0..SEATS).map(kick).collect();
        if let Err(bitstep_core::InputError::Crashed(crash)) = live.step(&row) {
            recorder.record_crash(&crash)?;
            return Ok(recorder.finish(&Ending::of_crash(&crash))?);
        }
        recorder.record(&live)?;
    }
    Ok(recorder.finish(&Ending::new(Reason::Finished))?)
}
