//! The traits that a game and its AIs implement, and the values that they give back.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{ConfigError, Fixed, Vec2};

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
    /// The fields of the state that an external bot is not shown; the [`Rng`](crate::Rng) above all.
    const CONCEALED: &'static [&'static str] = &["rng"];

    /// Every tunable number. Keys that are left out take their defaults. `()` has none.
    type Config: Serialize + DeserializeOwned;
    /// What a seat chooses before the start, such as its tank types; `()` for nothing.
    type Pick: Default + Serialize + DeserializeOwned;
    /// All that changes, the [`Rng`](crate::Rng) included.
    type State: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// What one seat does in one frame. Integers only (see [`Quantised`](crate::Quantised)); the
    /// default does nothing, and [`step`](Self::step) must cope with any value.
    type Input: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static;
    /// Something that happened in a step, for sound and effects.
    type Event: Clone + Send + Sync + 'static;

    /// Checks the config, so that no later arithmetic can overflow.
    ///
    /// # Errors
    /// If a value is out of range; see [`check_range`](crate::check_range).
    fn new(config: &Self::Config) -> Result<Self, ConfigError>;

    /// How many seats play.
    fn seats(&self) -> u8;

    /// When frames happen.
    fn pace(&self) -> Pace;

    /// The state at frame 0. There is one pick for each seat.
    ///
    /// # Errors
    /// If the game cannot be played with these picks.
    fn start(&self, seed: u64, picks: &[Self::Pick]) -> Result<Self::State, ConfigError>;

    /// Plays one frame, with one input for each seat. `None` is a seat that has gone for good, so
    /// a forfeit replays like anything else.
    fn step(
        &self,
        state: &mut Self::State,
        inputs: &[Option<Self::Input>],
        events: &mut Vec<Self::Event>,
    );

    /// The scores, and whether the game has reached its end.
    fn standing(&self, state: &Self::State) -> Standing;

    /// The seat whose turn it is; the others give the neutral input. `None` asks every seat.
    fn to_move(&self, _state: &Self::State) -> Option<u8> {
        None
    }

    /// The input with which a seat does nothing.
    fn neutral(&self, _seat: u8) -> Self::Input {
        Self::Input::default()
    }

    /// A guess at an input that is late. `recent` holds that seat's last few, newest last, and is
    /// never empty; the guess is for `ahead` frames after the newest.
    fn predict(&self, recent: &[Self::Input], _ahead: u32) -> Self::Input {
        recent.last().cloned().unwrap_or_default()
    }

    /// How an event is marked on a replay's timeline; `None` for a small one.
    fn highlight(&self, _event: &Self::Event) -> Option<Highlight> {
        None
    }

    /// Whether two events are one and the same, seen before and after a rollback. The same event is
    /// shown only once, even if the rollback has moved it by a few frames.
    ///
    /// Compare who and what, such as the seat that fired. A correction may change a place or a
    /// speed a little, so compare those loosely or not at all. By default, events of one enum variant are the same.
    fn is_same_event(&self, a: &Self::Event, b: &Self::Event) -> bool {
        std::mem::discriminant(a) == std::mem::discriminant(b)
    }

    /// What the players should be told before they start from `state`. It may take a second.
    fn remark(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// Whether a state from another machine is safe to play on from: every index in range, and every
    /// number within the limits that keep [`step`](Self::step) and the view from overflowing.
    ///
    /// With this method, one who rejoins or drops in starts from a peer's state. Without it they play
    /// the match again from frame 0.
    ///
    /// # Errors
    /// If the state is none that these rules could have reached; see [`check_range`](crate::check_range).
    fn check_state(&self, _state: &Self::State) -> Result<(), ConfigError> {
        Err(ConfigError::NO_STATE_CHECK)
    }

    /// The most canonical bytes that one seat's input may take. Longer ones are refused.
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

    /// Does a few milliseconds of any long work that [`input`](Self::input) would otherwise do at
    /// once, and gives whether that is done. Between calls, a window can be drawn.
    fn prepare(&mut self, _game: &G) -> bool {
        true
    }

    /// What it chooses before the start; `None` leaves the seat's pick as it is.
    fn pick(&self, _game: &G) -> Option<G::Pick> {
        None
    }

    /// What its last decision was meant to do, for an overlay.
    fn intent(&self, _game: &G) -> Option<Intent> {
        None
    }

    /// A copy that goes on exactly as this one would. Without it, a training match against this AI
    /// has no snapshots.
    fn duplicate(&self) -> Option<Box<dyn Controller<G>>> {
        None
    }
}

/// What an AI has in mind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Intent {
    /// In a few words.
    pub label: &'static str,
    /// Where it expects things to go, in the game's coordinates.
    pub paths: Vec<Vec<Vec2>>,
}

impl Intent {
    /// An intent with a label and the paths to draw.
    pub fn new(label: &'static str, paths: Vec<Vec<Vec2>>) -> Self {
        Self { label, paths }
    }
}

/// A moment worth finding again, such as a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Highlight {
    /// In a word or two.
    pub label: &'static str,
    /// Whose it is, if anyone's.
    pub seat: Option<u8>,
}

impl Highlight {
    /// A highlight that belongs to a seat, or with `None` to nobody.
    pub fn new(label: &'static str, seat: impl Into<Option<u8>>) -> Self {
        Self { label, seat: seat.into() }
    }
}

/// When a game's frames happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// A frame every so often.
    Every(Duration),
    /// One frame a move, whenever the seat to move is ready.
    Turns,
}

impl Pace {
    /// So many frames a second.
    pub const fn per_second(frames: u32) -> Self {
        Self::Every(Duration::from_nanos(1_000_000_000 / frames as u64))
    }

    /// The length of a frame; `None` for turns.
    pub const fn period(self) -> Option<Duration> {
        match self {
            Self::Every(period) => Some(period),
            Self::Turns => None,
        }
    }
}

/// How a match stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Each seat's score.
    pub scores: Vec<Fixed>,
    /// Each seat's place: the number of seats ahead of it. Equal seats share one.
    pub places: Vec<u8>,
    /// Whether the game has reached its end.
    pub finished: bool,
}

impl Standing {
    /// Places the seats by score, with those that have `forfeited` behind all others.
    pub fn by_score(scores: Vec<Fixed>, forfeited: &[bool], finished: bool) -> Self {
        // `None` is less than any score.
        let merit = |seat: usize| match forfeited.get(seat) {
            Some(true) => None,
            _ => Some(scores[seat]),
        };
        let mut places = Vec::with_capacity(scores.len());
        for seat in 0..scores.len() {
            let ahead = (0..scores.len()).filter(|&other| merit(other) > merit(seat));
            places.push(ahead.count() as u8);
        }
        Self { scores, places, finished }
    }

    /// A seat's score less the mean score of the others.
    pub fn lead(&self, seat: u8) -> Fixed {
        let own = self.scores.get(usize::from(seat)).copied().unwrap_or_default();
        let others = self.scores.iter().sum::<Fixed>() - own;
        own - others / (self.scores.len() as i32 - 1).max(1)
    }

    /// The seat that is alone in first place, once the game is over.
    pub fn winner(&self) -> Option<u8> {
        if !self.finished {
            return None;
        }
        let mut leaders = (0..=u8::MAX).zip(&self.places).filter(|(_, place)| **place == 0);
        let (seat, _) = leaders.next()?;
        let is_tied = leaders.next().is_some();
        if is_tied { None } else { Some(seat) }
    }
}
