//! The errors of a room's member.

use bitstep_core::{ConfigError, UnknownRules};
use bitstep_room::AddressError;
use bitstep_session::SessionError;

/// Why opening, joining or staying in a room failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OnlineError {
    /// The text is not an invite or a server's address.
    #[error(transparent)]
    Address(#[from] AddressError),
    /// The room server does not answer.
    #[error("cannot reach the server at {server}: {cause}. Is it running, and on your network?")]
    Unreachable {
        /// The server's address.
        server: String,
        /// What went wrong.
        cause: String,
    },
    /// The server does not have the invite's room.
    #[error("there is no such room: the invite is wrong, or its host has left")]
    NoRoom,
    /// Too few seats are free.
    #[error("the room is full; to watch, join with --watch")]
    Full,
    /// Another program has connected with the same rejoin token.
    #[error("your seat has been taken up in another window")]
    Replaced,
    /// The host has been silent for too long.
    #[error("the host does not answer")]
    HostAway,
    /// The host has locked the room to newcomers.
    #[error("the host has locked this room. Ask them to unlock it")]
    Locked,
    /// The host has removed this member.
    #[error("the host has removed you from this room")]
    Removed,
    /// The server or the host refused, for this reason.
    #[error("{0}")]
    Refused(String),
    /// The host plays rules that this program lacks.
    #[error("cannot join the host's match: {0}")]
    Rules(#[from] UnknownRules),
    /// The game refuses the setup.
    #[error("the match's setup cannot be played: {0}")]
    Setup(#[from] ConfigError),
    /// The match cannot be played online.
    #[error(transparent)]
    Session(#[from] SessionError),
    /// The connection to the room server ended between matches.
    #[error("the connection to the room was lost")]
    RoomLost,
    /// The host left between matches.
    #[error("the host has left the room")]
    HostLeft,
    /// WebRTC was required, and failed.
    #[error("WebRTC could not connect; use `--link auto` to fall back on the relay")]
    NoWebRtc,
    /// The system failed to provide a thread or random bytes.
    #[error(transparent)]
    System(#[from] std::io::Error),
    /// A tunnel or a proxy answers with an error page, in place of the room's server.
    #[error(
        "the link no longer leads to the room: the host has left, or has been given a new link. \
         Ask them for the new link"
    )]
    DeadLink,
    /// The room server has reached one of its limits, which the text names. The member keeps retrying.
    #[error("the server is full: {0}")]
    ServerFull(String),
}
