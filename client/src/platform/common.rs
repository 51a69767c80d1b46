//! What both platforms share.

use std::io;

/// The largest replay that is read into memory, in bytes: some 150 hours of hockey.
pub const REPLAY_LIMIT: u64 = 256 << 20;

/// The width and height at which a window opens, in pixels.
pub const WINDOW_SIZE: (u32, u32) = (960, 720);

/// A file that has been dropped on the window, or chosen in a dialog.
pub struct GivenFile {
    /// The file's name, without its folder.
    pub name: String,
    pub bytes: io::Result<Vec<u8>>,
}

/// A finished clip.
pub struct ClipFile {
    pub bytes: Vec<u8>,
    /// Such as `gif`.
    pub extension: String,
}

pub fn check_replay_size(bytes: u64) -> io::Result<()> {
    if bytes > REPLAY_LIMIT {
        let limit = REPLAY_LIMIT >> 20;
        return Err(io::Error::other(format!("it is over the viewer's limit of {limit} MiB")));
    }
    Ok(())
}
