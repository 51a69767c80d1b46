//! What differs between native and browser builds: storage, files, printing and video. Both export the
//! same names.

mod common;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod web;

pub use self::common::{ClipFile, GivenFile, WINDOW_SIZE};
#[cfg(not(target_family = "wasm"))]
pub use self::native::*;
#[cfg(target_family = "wasm")]
pub use self::web::*;
