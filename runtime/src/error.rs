//! Why a driver can play no further match.

use bitstep_core::{ConfigError, UnknownAi, UnknownRules};
use bitstep_net::OnlineError;
use bitstep_replays::ReplayError;

/// Why a [`Driver`](crate::Driver) cannot start, or can play no further match.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Opening, entering or staying in the room failed.
    #[error(transparent)]
    Online(#[from] OnlineError),
    /// The setup is of a game that is not among the [`Options::games`](crate::Options::games).
    #[error(transparent)]
    Rules(#[from] UnknownRules),
    /// The game refuses the setup.
    #[error(transparent)]
    Setup(#[from] ConfigError),
    /// The game refuses a player's pick.
    #[error("cannot use that pick: {0}")]
    Pick(ConfigError),
    /// A seat names an AI that the game does not have.
    #[error(transparent)]
    Ai(#[from] UnknownAi),
    /// A bot cannot be started.
    #[error(transparent)]
    Bot(std::io::Error),
    /// The replay that is to be taken over cannot be opened.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// A host's command was given to a local driver.
    #[error(transparent)]
    WrongMode(#[from] WrongMode),
}

/// A method for rooms was called on a local driver, or the other way round. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WrongMode {
    /// The driver plays local matches.
    #[error("that can be done only in a room")]
    NotInRoom,
    /// The driver is in a room.
    #[error("that can be done only in a local match")]
    NotLocal,
}
