//! What the app runs in: a window, or a browser's page.

#[cfg(target_family = "wasm")]
pub mod page;
#[cfg(not(target_family = "wasm"))]
pub mod window;
