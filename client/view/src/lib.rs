//! What a game needs to be seen and played in a window. A game gets it as `bitstep::view`.
//!
//! Everything here is in the window's logical pixels, with y down. Floats are welcome: nothing
//! reaches the rules but the quantised input.
//!
//! The colour, key and geometry types are those of macroquad 0.4, so a view may also draw with it.

mod actions;
mod asset;
#[cfg(feature = "world")]
mod bodies;
mod camera;
mod controls;
#[doc(hidden)]
mod erased;
#[doc(hidden)]
mod events;
#[doc(hidden)]
mod fatal_error;
mod font;
mod game_view;
mod hints;
mod image;
#[doc(hidden)]
mod keys;
#[doc(hidden)]
mod offscreen;
#[doc(hidden)]
mod on_screen;
mod other_scripts;
mod outline;
#[doc(hidden)]
mod pad;
mod painter;
mod player;
mod pointer;
#[doc(hidden)]
mod presented;
#[doc(hidden)]
mod presses;
mod room_rule;
mod scene;
mod set_up;
mod sound;
mod sound_file;
mod system_fonts;
pub mod theme;
#[cfg(feature = "world")]
mod world_outline;
#[doc(hidden)]
mod wrap;

pub use macroquad::color::Color;
pub use macroquad::input::{KeyCode, MouseButton};
pub use macroquad::math::{Rect, Vec2, vec2};

pub use self::asset::{Asset, AssetError};
pub use self::camera::Camera;
pub use self::controls::{Controls, Finger};
pub use self::game_view::View;
pub use self::hints::{Device, Hints};
pub use self::image::{Image, Sprite};
pub use self::outline::Outline;
pub use self::painter::{Align, Painter};
pub use self::player::Player;
pub use self::room_rule::RoomRule;
pub use self::scene::{LEAST_TARGET, Scene, Stage, to_fixed, to_float};
pub use self::set_up::SetUpScreen;
pub use self::sound::{Sound, Sounds};
#[cfg(feature = "world")]
pub use self::{
    bodies::{Bodies, Pose},
    world_outline::outline_world,
};
pub use crate::actions::{Action, PadInput};

/// For Bitstep's client, which feeds and shows the views. It is not part of the API.
#[doc(hidden)]
pub mod internal {
    pub use crate::controls::{Sensitivity, Tap};
    pub use crate::erased::{AnyScene, AnySetUpScreen, AnyView, ViewKind};
    pub use crate::events::Events;
    pub use crate::fatal_error::show_fatal_error;
    pub use crate::font::use_font;
    pub use crate::offscreen::Offscreen;
    pub use crate::pad::Pad;
    pub use crate::presented::PresentedView;
    pub use crate::presses::{Press, Presses};
    pub use crate::room_rule::Step;
    pub use crate::sound::Voice;
    #[cfg(target_family = "wasm")]
    pub use crate::system_fonts::add_own_font;
    pub use crate::wrap::Paragraph;

    pub mod actions {
        pub use crate::actions::*;
    }

    pub mod keys {
        pub use crate::keys::*;
    }
}
