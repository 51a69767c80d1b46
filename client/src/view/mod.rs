//! What a game needs to be seen and played in a window.
//!
//! Everything here is in the window's logical pixels, with y down. Floats are welcome: nothing
//! reaches the rules but the quantised input.
//!
//! The colour, key and geometry types are those of macroquad 0.4, so a view may also draw with it.

mod controls;
mod echoes;
mod erased;
mod events;
mod outline;
mod painter;
mod pointer;
mod presses;
mod sound;
pub mod theme;

use std::time::Duration;

use bitstep_core::{Game, Intent};
pub use macroquad::color::Color;
pub use macroquad::input::{KeyCode, MouseButton};
pub use macroquad::math::{Rect, Vec2, vec2};

pub(crate) use self::controls::Pad;
pub use self::controls::{Controls, Finger};
pub(crate) use self::erased::{AnyScene, AnyView, ViewKind};
pub use self::outline::Outline;
pub use self::painter::{Align, Painter};
pub(crate) use self::presses::Presses;
pub use self::sound::{Sound, Sounds};

/// Draws one match of a game, and turns a person's controls into its inputs. It decides no rule.
pub trait View<G: Game>: Send + 'static {
    /// The game's name in the menu.
    const TITLE: &'static str = G::NAME;
    /// How it is played, in a sentence or two.
    const HELP: &'static str = "";
    /// How many people can play at one window.
    const MOST_PEOPLE: usize = 1;
    /// Whether it shows where the mouse is, so that the system's arrow can be hidden in play.
    const DRAWS_CURSOR: bool = false;
    /// How long the last frame is shown before the result covers it.
    const LAST_LOOK: Duration = Duration::from_millis(900);
    /// Configs for the menu to offer, the default first: a title, and JSON.
    const MODES: &'static [(&'static str, &'static str)] = &[];
    /// What the seats are called, if they differ enough for a person to choose one.
    const SIDES: &'static [&'static str] = &[];
    /// How [`arrange`](Self::arrange) is used. If this is not empty, the menu offers it.
    const ARRANGING_HELP: &'static str = "";

    /// What a person may pick before the start, the default first, each with a title.
    fn picks(_game: &G) -> Vec<(String, G::Pick)> {
        Vec::new()
    }

    /// On the set-up screen, which shows frame 0: takes in clicks, and gives the config if they
    /// change it.
    fn arrange(&mut self, _scene: &Scene<G>, _controls: &Controls) -> Option<G::Config> {
        None
    }

    /// Draws the scene. This is called at the screen's rate, whatever the game's.
    fn draw(&mut self, scene: &Scene<G>, painter: &Painter);

    /// Draws a second match over the scene that was just drawn, to compare them. The painter is
    /// faint; it is best to draw only what moves.
    fn draw_ghost(&mut self, scene: &Scene<G>, painter: &Painter) {
        self.draw(scene, painter);
    }

    /// Takes in presses and clicks that only change the view or its plans, once for each drawn frame.
    fn react(&mut self, _scene: &Scene<G>, _controls: &Controls) {}

    /// The person's input for the frame that follows `state`. `None` holds the match up, as when
    /// it is their turn and they have not moved.
    fn input(
        &mut self,
        game: &G,
        state: &G::State,
        seat: u8,
        controls: &Controls,
    ) -> Option<G::Input>;

    /// An event, as soon as its frame is shown, and only once however often a rollback plays it
    /// again. It may come of a wrong guess, so this is for small things, such as a bounce.
    fn notice(&mut self, _event: &G::Event, _state: &G::State, _sounds: &mut Sounds) {}

    /// Each frame once it is final, in order. This is for what must never be taken back.
    fn settle(&mut self, _state: &G::State, _events: &[G::Event], _sounds: &mut Sounds) {}

    /// A rollback has changed the frame that was last drawn. A view may ease from one to the other.
    fn correct(&mut self, _drawn: &G::State, _corrected: &G::State) {}

    /// Rows for the result: a label, and a value for each seat.
    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        Vec::new()
    }
}

/// A moment of a match.
#[non_exhaustive]
pub struct Scene<'a, G: Game> {
    /// The rules and their config.
    pub game: &'a G,
    /// The newest state. Online it holds guesses, and may yet be corrected.
    pub current: &'a G::State,
    /// An earlier state, to move smoothly from.
    pub previous: &'a G::State,
    /// Where this moment lies from `previous` (0) to `current` (1).
    pub blend: f32,
    /// The newest state that is final: the one to take a score from.
    pub settled: &'a G::State,
    /// Who sits where, and the room to draw in.
    pub stage: Stage<'a>,
}

/// The part of a [`Scene`] that is the same for every game.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Stage<'a> {
    /// The part of the window that the view may use.
    pub area: Rect,
    /// The players' names, by seat.
    pub names: &'a [String],
    /// The seats of the people at this window.
    pub people: &'a [u8],
    /// What the AIs on this machine have in mind, by seat, while the overlay is on.
    pub intents: &'a [(u8, Intent)],
    /// The seat from whose side to show the match.
    pub viewpoint: u8,
    /// The time since the window opened.
    pub now: Duration,
}

impl<'a> Stage<'a> {
    /// A pixel of the default window, in those of this one: the measure for text and bars.
    pub fn unit(&self) -> f32 {
        (self.area.h / 700.0).min(self.area.w / 440.0).clamp(0.6, 2.5)
    }

    /// For a match that is only watched.
    pub(crate) fn unmanned(area: Rect, names: &'a [String], now: Duration) -> Self {
        Self { area, names, people: &[], intents: &[], viewpoint: 0, now }
    }
}

/// A point of the rules, for drawing.
pub fn to_float(point: bitstep_core::Vec2) -> Vec2 {
    vec2(point.x.to_f32(), point.y.to_f32())
}

/// The nearest point of the rules, for an input; `None` if it is out of their range.
pub fn to_fixed(point: Vec2) -> Option<bitstep_core::Vec2> {
    let [x, y] = [point.x, point.y].map(|part| bitstep_core::Fixed::from_f64(part.into()));
    Some(bitstep_core::Vec2::new(x?, y?))
}
