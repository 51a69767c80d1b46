//! Keeps the mouse steering when it would leave the window, which then gets no reports from it.

use crate::view::Vec2;

/// X11 can say where the mouse is at any time. A grab is known to give wrong places there.
#[cfg(target_os = "linux")]
pub struct FarMouse {
    display: Option<x11::Display>,
    /// Our window's id. miniquad does not tell it, so it is found once the mouse moves over it.
    window: Option<u32>,
    last_place: Option<Vec2>,
}

#[cfg(target_os = "linux")]
impl FarMouse {
    pub fn new() -> Self {
        Self { display: x11::Display::connect(), window: None, last_place: None }
    }

    /// The mouse's place, if it has moved outside the window. Call it for each drawn frame.
    pub fn read(&mut self, is_steering: bool, has_moved_inside: bool) -> Option<Vec2> {
        use macroquad::miniquad::window::{dpi_scale, screen_size};

        if !is_steering {
            return None;
        }
        let display = self.display.as_ref()?;
        let size = Vec2::from(screen_size());
        if self.window.is_none() && has_moved_inside {
            let under_mouse = display.window_under_mouse()?;
            // The mouse may already have moved on to another program's window.
            if display.size_of(under_mouse)? == size {
                self.window = Some(under_mouse);
            }
        }
        let place = display.mouse_relative_to(self.window?)?;
        let has_moved = self.last_place != Some(place);
        self.last_place = Some(place);
        let is_outside = place.min_element() < 0.0 || place.cmpge(size).any();
        (has_moved && is_outside).then(|| place / dpi_scale())
    }
}

/// Questions to the X server. Places and sizes are in physical pixels.
#[cfg(target_os = "linux")]
mod x11 {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, QueryPointerReply, Window};
    use x11rb::rust_connection::RustConnection;

    use super::Vec2;

    pub struct Display {
        connection: RustConnection,
        screen: usize,
    }

    impl Display {
        pub fn connect() -> Option<Self> {
            let (connection, screen) = x11rb::connect(None).ok()?;
            Some(Self { connection, screen })
        }

        /// The innermost one, since a window manager wraps each window in frames of its own.
        pub fn window_under_mouse(&self) -> Option<Window> {
            let root = self.connection.setup().roots.get(self.screen)?.root;
            let mut window = self.child_under_mouse(root)?;
            while let Some(child) = self.child_under_mouse(window) {
                window = child;
            }
            Some(window)
        }

        pub fn size_of(&self, window: Window) -> Option<Vec2> {
            let geometry = self.connection.get_geometry(window).ok()?.reply().ok()?;
            Some(Vec2::new(geometry.width.into(), geometry.height.into()))
        }

        pub fn mouse_relative_to(&self, window: Window) -> Option<Vec2> {
            let pointer = self.query_pointer(window)?;
            pointer.same_screen.then(|| Vec2::new(pointer.win_x.into(), pointer.win_y.into()))
        }

        fn child_under_mouse(&self, window: Window) -> Option<Window> {
            let child = self.query_pointer(window)?.child;
            (child != x11rb::NONE).then_some(child)
        }

        fn query_pointer(&self, window: Window) -> Option<QueryPointerReply> {
            self.connection.query_pointer(window).ok()?.reply().ok()
        }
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
