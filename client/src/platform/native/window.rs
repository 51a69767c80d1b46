//! What the window needs beyond what miniquad does by itself.

use macroquad::miniquad::window;

/// Call this once the window is open, on its thread.
pub fn prepare_window() {
    allow_input_method(false);
    #[cfg(windows)]
    super::windows_drops::catch();
}

/// Turns the IME on or off. While it is on, letter keys on a Chinese or Japanese keyboard compose text.
/// On Windows miniquad starts with it on.
pub fn allow_input_method(is_allowed: bool) {
    window::set_ime_enabled(is_allowed);
}

#[cfg(not(windows))]
pub use macroquad::window::set_fullscreen as set_full_screen;

/// On Windows, miniquad leaves the window screen-sized after full screen, so this restores it.
#[cfg(windows)]
pub fn set_full_screen(is_wanted: bool) {
    use std::cell::Cell;

    use crate::platform::WINDOW_SIZE;

    thread_local! {
        /// The window's corner and size before full screen, in the screen's pixels.
        static PLACE: Cell<((u32, u32), (u32, u32))> = const { Cell::new(((0, 0), WINDOW_SIZE)) };
    }
    window::set_fullscreen(is_wanted);
    if is_wanted {
        // miniquad acts on the request only after this frame.
        let (width, height) = window::screen_size();
        PLACE.set((window::get_window_position(), (width as u32, height as u32)));
    } else {
        let ((x, y), (width, height)) = PLACE.get();
        window::set_window_size(width, height);
        window::set_window_position(x, y);
    }
}
