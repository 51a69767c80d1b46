//! Why a driver can play no further match.

use bitstep_core::{ConfigError, UnknownAi, UnknownRules};
use bitstep_net::OnlineError;
use bitstep_replays::ReplayError;

/// Why a [`Driver`](crate::Driver) cannot start, or can play no further match.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The room cannot be opened, entered or kept.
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
}
