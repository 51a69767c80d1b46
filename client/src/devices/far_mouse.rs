//! Tracks the mouse during play when it leaves the window, which then gets no mouse events.

use crate::view::Vec2;

/// On X11 the pointer's position is polled. A grab is known to report wrong positions there.
#[cfg(target_os = "linux")]
pub struct FarMouse {
    window: Option<super::x11::OwnWindow>,
    last_place: Option<Vec2>,
}

#[cfg(target_os = "linux")]
impl FarMouse {
    pub fn new() -> Self {
        Self { window: super::x11::OwnWindow::find(), last_place: None }
    }

    /// The mouse's position, if it has moved while outside the window. Call this on each drawn frame.
    pub fn read(&mut self, is_steering: bool) -> Option<Vec2> {
        use macroquad::miniquad::window::{dpi_scale, screen_size};
        use x11rb::protocol::xproto::ConnectionExt;

        if !is_steering {
            self.last_place = None;
            return None;
        }
        let window = self.window.as_ref()?;
        let pointer = window.connection.query_pointer(window.id).ok()?.reply().ok()?;
        let place = Vec2::new(pointer.win_x.into(), pointer.win_y.into());
        let has_moved = self.last_place.replace(place).is_some_and(|last| last != place);
        let is_outside = place.min_element() < 0.0 || place.cmpge(screen_size().into()).any();
        (has_moved && is_outside && pointer.same_screen).then(|| place / dpi_scale())
    }
}

/// On Windows the mouse is confined to the window during play. On macOS nothing is done.
#[cfg(not(target_os = "linux"))]
pub struct FarMouse;

#[cfg(not(target_os = "linux"))]
impl FarMouse {
    pub fn new() -> Self {
        Self
    }

    pub fn read(&mut self, is_steering: bool) -> Option<Vec2> {
        // Not macroquad's grab, which would make positions relative. macroquad releases this grab on
        // every frame.
        if is_steering && cfg!(windows) {
            macroquad::miniquad::window::set_cursor_grab(true);
        }
        None
    }
}
