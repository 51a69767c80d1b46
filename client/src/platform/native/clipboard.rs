//! Text on the system's clipboard.

#[cfg(not(target_os = "macos"))]
pub use macroquad::miniquad::window::{clipboard_get as paste, clipboard_set as copy};

// On macOS, miniquad 0.4.11 has functions of these names that do nothing.

#[cfg(target_os = "macos")]
pub fn copy(text: &str) {
    if let Err(error) = arboard::Clipboard::new().and_then(|mut board| board.set_text(text)) {
        super::warn(format!("it could not be copied ({error})"));
    }
}

#[cfg(target_os = "macos")]
pub fn paste() -> Option<String> {
    arboard::Clipboard::new().and_then(|mut board| board.get_text()).ok()
}
