//! What a game needs to be seen and played in a window.
//!
//! Everything here is in the window's logical pixels, with y down. Floats are welcome: nothing
//! reaches the rules but the quantised input.
//!
//! The colour, key and geometry types are those of macroquad 0.4, so a view may also draw with it.

mod asset;
#[cfg(feature = "world")]
mod bodies;
mod camera;
mod controls;
mod erased;
mod events;
mod game_view;
mod hints;
mod image;
mod offscreen;
mod on_screen;
mod other_scripts;
mod outline;
mod pad;
mod painter;
mod player;
mod pointer;
mod presented;
mod presses;
mod scene;
mod sound;
mod sound_file;
pub mod theme;
#[cfg(feature = "world")]
mod world_outline;
mod wrap;

pub use macroquad::color::Color;
pub use macroquad::input::{KeyCode, MouseButton};
pub use macroquad::math::{Rect, Vec2, vec2};

pub use self::asset::{Asset, AssetError};
pub use self::camera::Camera;
pub(crate) use self::controls::Tap;
pub use self::controls::{Controls, Finger};
pub(crate) use self::erased::{AnyScene, AnyView, ViewKind};
pub(crate) use self::events::Events;
pub use self::hints::{Device, Hints};
pub use self::image::{Image, Sprite};
pub(crate) use self::offscreen::Offscreen;
pub use self::outline::Outline;
pub(crate) use self::pad::Pad;
pub(crate) use self::painter::FONT;
pub use self::painter::{Align, Painter};
pub use self::player::Player;
pub(crate) use self::presses::{Press, Presses};
pub(crate) use self::sound::Voice;
pub use self::sound::{Sound, Sounds};
#[cfg(feature = "world")]
pub use self::{
    bodies::{Bodies, Pose},
    world_outline::outline_world,
};
pub use crate::actions::{Action, PadInput};

pub(crate) use self::game_view::Step;
pub use self::game_view::{RoomRule, View};
pub(crate) use self::presented::PresentedView;
pub use self::scene::{LEAST_TARGET, Scene, Stage, to_fixed, to_float};
pub(crate) use self::wrap::Paragraph;
