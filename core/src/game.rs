//! The traits that a game and its AIs implement, and the types that they return.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{ConfigError, Standing, Team, Vec2};

/// A game's rules together with their config, which is fixed for a match and never hashed.
///
/// Rules use no floats, `usize` in the state, hash-map order, clock or I/O. Snapshots, checksums,
/// JSON and diffs all come from the serde derives, so no field can be forgotten.
///
/// # Example
/// A tug of war. Each seat pulls the rope its own way, by a random amount, until one has won.
///
/// ```
/// use bitstep_core::{
///     ConfigError, Fixed, Game, Pace, PackedInput, Rng, Rules, Standing, check_range,
/// };
/// use serde::{Deserialize, Serialize};
///
/// struct TugOfWar {
///     goal: Fixed,
/// }
///
/// #[derive(Serialize, Deserialize)]
/// #[serde(default, deny_unknown_fields)]
/// struct Config {
///     /// How far the rope must move for a win, in metres.
///     goal: Fixed,
/// }
///
/// impl Default for Config {
///     fn default() -> Self {
///         Self { goal: Fixed::int(5) }
///     }
/// }
///
/// #[derive(Clone, Serialize, Deserialize)]
/// struct State {
///     /// Metres toward seat 0.
///     rope: Fixed,
///     forfeited: [bool; 2],
///     rng: Rng,
/// }
///
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Input {
///     pull: bool,
/// }
///
/// impl Game for TugOfWar {
///     const NAME: &'static str = "tug-of-war";
///     const RULES: u32 = 1;
///     type Config = Config;
///     type Pick = ();
///     type State = State;
///     type Input = Input;
///     type Event = ();
///
///     fn new(config: &Config) -> Result<Self, ConfigError> {
///         check_range("goal", config.goal, Fixed::ONE..=Fixed::int(100))?;
///         Ok(Self { goal: config.goal })
///     }
///
///     fn seats(&self) -> u8 {
///         2
///     }
///
///     fn pace(&self) -> Pace {
///         Pace::per_second(60)
///     }
///
///     fn start(&self, seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
///         Ok(State { rope: Fixed::ZERO, forfeited: [false; 2], rng: Rng::new(seed) })
///     }
///
///     fn step(&self, state: &mut State, inputs: &[Option<Input>], _events: &mut Vec<()>) {
///         for (seat, input) in inputs.iter().enumerate() {
///             match input {
///                 None => state.forfeited[seat] = true,
///                 Some(Input { pull: false }) => {}
///                 Some(Input { pull: true }) => {
///                     let distance = state.rng.between(Fixed::ZERO, Fixed::ratio(1, 10));
///                     state.rope += if seat == 0 { distance } else { -distance };
///                 }
///             }
///         }
///     }
///
///     fn standing(&self, state: &State) -> Standing {
///         let finished = state.rope.abs() >= self.goal || state.forfeited.contains(&true);
///         Standing::by_score(vec![state.rope, -state.rope], &state.forfeited, finished)
///     }
/// }
///
/// // Play a match in which only seat 0 pulls.
/// let rules = Rules::of::<TugOfWar>();
/// let seed = 7;
/// let setup = rules.setup(&serde_json::json!({"goal": 2}), seed)?;
/// let mut simulation = rules.start(&setup)?;
/// let inputs = [true, false].map(|pull| Some(PackedInput::new(&Input { pull })));
/// while !simulation.standing().finished {
///     simulation.step(&inputs)?;
/// }
/// assert_eq!(simulation.standing().winner(), Some(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Game: Sized + Send + Sync + 'static {
    /// The name on the command line and in replays.
    const NAME: &'static str;
    /// The version of the rules. Any change to a released game's logic needs a new one.
    const RULES: u32;
    /// The state's fields that are hidden from external bots, above all the [`Rng`](crate::Rng).
    const CONCEALED: &'static [&'static str] = &["rng"];

    /// The tunable settings. Missing keys take their defaults. Use `()` for a game without
    /// settings.
    type Config: Serialize + DeserializeOwned;
    /// What a seat chooses before the start, such as its tank types; `()` for nothing.
    type Pick: Default + Serialize + DeserializeOwned;
    /// Everything that changes during a match, including the [`Rng`](crate::Rng).
    type State: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// What one seat does in one frame. Integers only (see [`Quantised`](crate::Quantised)); the
    /// default does nothing, and [`step`](Self::step) must cope with any value.
    type Input: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// Something that happened in a step, for sound and effects.
    type Event: Clone + Send + Sync + 'static;

    /// Builds the rules. Must validate the config, so that no later arithmetic can overflow.
    ///
    /// # Errors
    /// If a value is out of range; see [`check_range`](crate::check_range).
    fn new(config: &Self::Config) -> Result<Self, ConfigError>;

    /// The number of seats.
    fn seats(&self) -> u8;

    /// The frame rate, or [`Pace::Turns`] for a turn-based game.
    fn pace(&self) -> Pace;

    /// The state at frame 0. There is one pick for each seat.
    ///
    /// # Errors
    /// If the game cannot be played with these picks.
    fn start(&self, seed: u64, picks: &[Self::Pick]) -> Result<Self::State, ConfigError>;

    /// Plays one frame, with one input for each seat. `None` means that the seat has left for good,
    /// so a forfeit is replayed like any other input.
    fn step(
        &self,
        state: &mut Self::State,
        inputs: &[Option<Self::Input>],
        events: &mut Vec<Self::Event>,
    );

    /// The scores, and whether the match is over.
    fn standing(&self, state: &Self::State) -> Standing;

    /// The seats that play together. A seat in no team plays for itself, as all do by default.
    ///
    /// A team takes the place of its best seat in [`standing`](Self::standing), so it forfeits only
    /// when all its seats have. Results, rooms, tournaments and rewards follow the teams.
    fn teams(&self) -> Vec<Team> {
        Vec::new()
    }

    /// The seat whose turn it is; the other seats get the neutral input. With `None`, every seat is
    /// asked for an input.
    fn to_move(&self, _state: &Self::State) -> Option<u8> {
        None
    }

    /// The input with which a seat does nothing.
    fn neutral(&self, _seat: u8) -> Self::Input {
        Self::Input::default()
    }

    /// Predicts an input that has not arrived yet. `recent` holds the seat's last few inputs,
    /// newest last, and is never empty. The prediction is for `ahead` frames after the newest.
    fn predict(&self, recent: &[Self::Input], _ahead: u32) -> Self::Input {
        recent.last().cloned().unwrap_or_default()
    }

    /// The event's marker on a replay's timeline; `None` for a minor event.
    fn highlight(&self, _event: &Self::Event) -> Option<Highlight> {
        None
    }

    /// Whether `a` and `b` are the same event, seen before and after a rollback. An event is shown
    /// only once, even if the rollback has moved it by a few frames.
    ///
    /// Compare identifying fields, such as the seat that fired. A rollback may change a position or
    /// a speed slightly, so compare those loosely or not at all. By default, events of the same
    /// enum variant match.
    fn is_same_event(&self, a: &Self::Event, b: &Self::Event) -> bool {
        std::mem::discriminant(a) == std::mem::discriminant(b)
    }

    /// A note to show the players before they start from `state`. The call may take a second.
    fn remark(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// Checks that a state from another machine is safe to continue from: every index is in range,
    /// and every number is within the limits that keep [`step`](Self::step) and the view from
    /// overflowing.
    ///
    /// If a game implements this, a player who rejoins or drops in starts from a peer's state.
    /// Otherwise they simulate the match from frame 0.
    ///
    /// # Errors
    /// If these rules could not have reached the state; see [`check_range`](crate::check_range).
    fn check_state(&self, _state: &Self::State) -> Result<(), ConfigError> {
        Err(ConfigError::NO_STATE_CHECK)
    }

    /// The maximum size of one seat's input, in canonical bytes. Longer inputs are rejected.
    fn input_limit(&self) -> usize {
        64
    }
}

/// A built-in AI for one seat.
///
/// It depends only on its own seed, its seat and the states it has seen, and never on a clock. It
/// runs on one peer, and is not run again by a rollback or a replay.
pub trait Controller<G: Game>: Send + 'static {
    /// The input for the frame that follows `state`.
    fn input(&mut self, game: &G, state: &G::State) -> G::Input;

    /// Does a few milliseconds of any long computation that would otherwise block
    /// [`input`](Self::input), and returns whether it is finished. The window can redraw between
    /// calls.
    fn prepare(&mut self, _game: &G) -> bool {
        true
    }

    /// The AI's pick before the start; `None` leaves the seat's pick unchanged.
    fn pick(&self, _game: &G) -> Option<G::Pick> {
        None
    }

    /// The plan behind the AI's last decision, for an overlay.
    fn intent(&self, _game: &G) -> Option<Intent> {
        None
    }

    /// Returns a clone that behaves identically from here on. With `None`, a training match against
    /// this AI does not support snapshots.
    fn duplicate(&self) -> Option<Box<dyn Controller<G>>> {
        None
    }

    /// All that the AI remembers from one frame to the next, which may be `self`. With `None`, a
    /// training match against this AI cannot be pickled once it has begun.
    fn memory(&mut self) -> Option<&mut dyn crate::Memory> {
        None
    }
}

/// An AI's current plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intent {
    /// A description in a few words.
    pub label: &'static str,
    /// The paths that the AI predicts, in the game's coordinates.
    pub paths: Vec<Vec<Vec2>>,
}

impl Intent {
    /// An intent with a label and the paths to draw.
    pub fn new(label: &'static str, paths: Vec<Vec<Vec2>>) -> Self {
        Self { label, paths }
    }
}

/// A notable moment of a match, such as a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Highlight {
    /// A description in a word or two.
    pub label: &'static str,
    /// The seat that the highlight belongs to, if any.
    pub seat: Option<u8>,
    /// The index of the [team](Game::teams) that it belongs to, if it is no single seat's.
    pub team: Option<u8>,
}

impl Highlight {
    /// Creates a highlight for a seat, or for no seat with `None`.
    pub fn new(label: &'static str, seat: impl Into<Option<u8>>) -> Self {
        Self { label, seat: seat.into(), team: None }
    }

    /// Creates a highlight for the team with this index.
    pub fn of_team(label: &'static str, team: u8) -> Self {
        Self { label, seat: None, team: Some(team) }
    }
}

/// When a game's frames happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// Real time, with this interval between frames.
    Every(Duration),
    /// Turn-based: one frame per move, whenever the seat to move is ready.
    Turns,
}

impl Pace {
    /// A real-time pace of `frames` per second.
    pub const fn per_second(frames: u32) -> Self {
        Self::Every(Duration::from_nanos(1_000_000_000 / frames as u64))
    }

    /// The duration of a frame; `None` for a turn-based game.
    pub const fn period(self) -> Option<Duration> {
        match self {
            Self::Every(period) => Some(period),
            Self::Turns => None,
        }
    }
}
