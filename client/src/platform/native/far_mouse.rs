//! Keeps the mouse steering when it would leave the window, which then gets no reports from it.

use crate::view::Vec2;

/// X11 can say where the mouse is at any time. A grab is known to give wrong places there.
#[cfg(target_os = "linux")]
pub struct FarMouse {
    display: Option<(x11rb::rust_connection::RustConnection, usize)>,
    /// Ours, which miniquad does not name.
    window: Option<u32>,
    last: Option<Vec2>,
}

#[cfg(target_os = "linux")]
impl FarMouse {
    pub fn new() -> Self {
        Self { display: x11rb::connect(None).ok(), window: None, last: None }
    }

    /// The mouse's place, if it has moved outside the window. Call it for each drawn frame.
    pub fn read(&mut self, is_steering: bool, has_moved_inside: bool) -> Option<Vec2> {
        use macroquad::miniquad::window::{dpi_scale, screen_size};
        use x11rb::connection::Connection;
        use x11rb::protocol::xproto::ConnectionExt;

        let (display, screen) = self.display.as_ref().filter(|_| is_steering)?;
        let query = |window| display.query_pointer(window).ok()?.reply().ok();
        let size = Vec2::from(screen_size());
        if self.window.is_none() && has_moved_inside {
            let root = display.setup().roots.get(*screen)?.root;
            let inward = |window: &u32| Some(query(*window)?.child).filter(|it| *it != x11rb::NONE);
            let under_mouse = std::iter::successors(inward(&root), inward).last()?;
            let shape = display.get_geometry(under_mouse).ok()?.reply().ok()?;
            self.window =
                (Vec2::new(shape.width.into(), shape.height.into()) == size).then_some(under_mouse);
        }
        let found = query(self.window?).filter(|it| it.same_screen)?;
        let place = Vec2::new(found.win_x.into(), found.win_y.into());
        let is_outside = place.min_element() < 0.0 || place.cmpge(size).any();
        (self.last.replace(place) != Some(place) && is_outside).then(|| place / dpi_scale())
    }
}

/// Windows holds the mouse in the window while it steers. On macOS nothing is done.
#[cfg(not(target_os = "linux"))]
pub struct FarMouse;

#[cfg(not(target_os = "linux"))]
impl FarMouse {
    pub fn new() -> Self {
        Self
    }

    pub fn read(&mut self, is_steering: bool, _has_moved_inside: bool) -> Option<Vec2> {
        // Not macroquad's grab, which would make the places relative. It lets go on every frame.
        if is_steering && cfg!(windows) {
            macroquad::miniquad::window::set_cursor_grab(true);
        }
        None
    }
}
