//! What a game needs to be seen and played in a window.
//!
//! Everything here is in the window's logical pixels, with y down. Floats are welcome: nothing
//! reaches the rules but the quantised input.
//!
//! The colour, key and geometry types are those of macroquad 0.4, so a view may also draw with it.

mod controls;
mod erased;
mod events;
mod game_view;
mod hints;
mod offscreen;
mod other_scripts;
mod outline;
mod painter;
mod pointer;
mod presented;
mod presses;
mod scene;
mod sound;
pub mod theme;
mod wrap;

pub use macroquad::color::Color;
pub use macroquad::input::{KeyCode, MouseButton};
pub use macroquad::math::{Rect, Vec2, vec2};

pub use self::controls::{Controls, Finger};
pub(crate) use self::controls::{Pad, Tap};
pub(crate) use self::erased::{AnyScene, AnyView, ViewKind};
pub(crate) use self::events::Events;
pub use self::hints::{Device, Hints};
pub(crate) use self::offscreen::Offscreen;
pub use self::outline::Outline;
pub(crate) use self::painter::FONT;
pub use self::painter::{Align, Painter};
pub(crate) use self::presses::Presses;
pub use self::sound::{Sound, Sounds};

pub(crate) use self::game_view::Step;
pub use self::game_view::{RoomRule, View};
pub(crate) use self::presented::PresentedView;
pub use self::scene::{LEAST_TARGET, Scene, Stage, to_fixed, to_float};
pub(crate) use self::wrap::Paragraph;
