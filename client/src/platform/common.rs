//! What both platforms share.

use std::io;

/// The largest replay that is read into memory, in bytes: some 150 hours of hockey.
const REPLAY_LIMIT: u64 = 256 << 20;

/// What a person has answered to a question.
pub enum Answer {
    Text(String),
    Cancelled,
}

pub fn check_replay_size(bytes: u64) -> io::Result<()> {
    if bytes > REPLAY_LIMIT {
        let limit = REPLAY_LIMIT >> 20;
        return Err(io::Error::other(format!("it is over the viewer's limit of {limit} MiB")));
    }
    Ok(())
}
