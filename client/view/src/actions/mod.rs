//! A game's named buttons and axes, and the keys and pad inputs that are bound to them.

mod action;
#[doc(hidden)]
mod keymap;
mod pad_input;

pub use self::action::{Action, Kind, Part};
pub use self::keymap::{Binding, InputSet, Keymap, Source};
pub use self::pad_input::PadInput;
