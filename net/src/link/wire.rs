//! The messages on a room's WebSocket, and why it closes.

/// The most messages in any queue. Past that, outgoing messages are dropped.
pub const QUEUE_LIMIT: usize = 4096;

/// The first byte of a message between members. A message of an unknown kind is ignored.
pub mod kind {
    pub const LOBBY: u8 = 0;
    /// WebRTC's signalling.
    pub const SIGNAL: u8 = 1;
    /// A match's packet, from a peer that hears nothing directly.
    pub const PACKET_FROM_DEAF: u8 = 2;
    /// A match's packet, relayed only because the receiver needs that.
    pub const PACKET_AS_ASKED: u8 = 3;
    pub const SPECTATING: u8 = 4;
    pub const SERVER_ADDRESS: u8 = 5;
}

/// A WebSocket message.
pub enum Wire {
    Text(String),
    Binary(Vec<u8>),
}

/// Why a WebSocket ended.
pub enum Closed {
    /// Something answers with an error page, as a tunnel does for a server that it cannot reach.
    ErrorPage,
    /// The answer is HTTP's "too many requests", as from a Worker whose quota is spent.
    OverQuota,
    Other(String),
}

/// The cause that is shown for [`Closed::OverQuota`].
pub const OVER_QUOTA: &str =
    "it has had too many requests. On Cloudflare's free plan, it opens again at 00:00 UTC";

impl Closed {
    pub fn cause(self) -> String {
        match self {
            Self::ErrorPage => "an error page answers in its place".to_owned(),
            Self::OverQuota => OVER_QUOTA.to_owned(),
            Self::Other(cause) => cause,
        }
    }

    pub fn because(cause: impl ToString) -> Self {
        Self::Other(cause.to_string())
    }
}
