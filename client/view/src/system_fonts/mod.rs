//! Text in any script, drawn with the fonts of the system or the browser.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use self::native::SystemFonts;
#[cfg(target_family = "wasm")]
pub use self::web::{SystemFonts, add_own_font};
