//! Errors in an invite or a server's address.

/// Text that could not be parsed as an invite or as the address of a server.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// Not an invite, for the given reason.
    #[error("this is not an invite: {0}. One looks like http://HOST:PORT/r/CODE")]
    BadInvite(String),
    /// Not the address of a room server, for the given reason.
    #[error("this is not a server's address: {0}. One looks like http://HOST:PORT")]
    BadServerUrl(String),
    /// Not the address of a STUN or TURN server.
    #[error("an ICE server is stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT")]
    BadIceServer,
    /// Not the address of a TURN server with a shared secret.
    #[error("a TURN server with a shared secret is turn:HOST:PORT, with no user or password")]
    BadTurnServer,
}
