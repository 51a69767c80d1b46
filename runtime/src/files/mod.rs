//! Replays and rejoin tokens in files.

mod folder;
mod replays;
mod tokens;

pub use self::replays::ReplayFiles;
pub use self::tokens::TokenFiles;
