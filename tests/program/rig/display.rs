//! An X server of the test's own, with a mouse and a keyboard.

use std::process::Command;

use super::{Process, run_tool};

pub struct Display {
    pub name: String,
    server: Process,
}

impl Display {
    /// The screen is as large as the program's window, which opens in its corner.
    pub fn new() -> Self {
        Self::of_width(960)
    }

    /// A wider screen, on which the mouse can leave the window to the right.
    pub fn with_room_beside() -> Self {
        Self::of_width(1280)
    }

    fn of_width(width: u32) -> Self {
        let flags = format!("-displayfd 1 -screen 0 {width}x720x24 -nolisten tcp -noreset");
        let mut server = Process::start(Command::new("Xvfb").args(flags.split(' ')));
        Self { name: format!(":{}", server.line(0)), server }
    }

    /// Runs an xdotool command, such as `mousemove 10 20` or `key r`.
    pub fn act(&self, words: &str) {
        run_tool(Command::new("xdotool").env("DISPLAY", &self.name).args(words.split(' ')));
    }
}

impl Drop for Display {
    /// Xvfb removes its socket on SIGTERM, but not on SIGKILL.
    fn drop(&mut self) {
        self.server.signal("TERM");
        self.server.wait();
    }
}
