//! A server's address, and the link to a room on it.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use url::{Host, Url};

use crate::{AddressError, RoomCode, pasted};

/// Where a room server is, such as `http://192.168.1.5:7465` or `https://example.org/play`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl(String);

/// The link that lets a guest into a room: `SERVER/r/CODE`.
///
/// Parsing finds it in any text that a person may paste, such as a whole message from a chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    server: ServerUrl,
    code: RoomCode,
}

impl Invite {
    /// The room's code, which is the same through every address of its server.
    pub fn code(&self) -> String {
        self.code.to_string()
    }

    /// The same room, through another address of its server.
    pub fn through(&self, server: ServerUrl) -> Self {
        Self { server, code: self.code }
    }

    /// The server's address.
    pub fn server(&self) -> &ServerUrl {
        &self.server
    }
}

// These are on `RoomCode` so that they stay out of `Invite`'s public API.
impl RoomCode {
    /// The code in an invite.
    pub fn of(invite: &Invite) -> Self {
        invite.code
    }

    /// The invite to this room on a server.
    pub fn invite(self, server: ServerUrl) -> Invite {
        Invite { server, code: self }
    }
}

impl ServerUrl {
    /// Whether the URL points at the local machine, as `localhost` does, and so is useless to a friend.
    pub fn is_loopback(&self) -> bool {
        let Ok(url) = Url::parse(&self.0) else { return false };
        match url.host() {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
            Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unspecified(),
            None => false,
        }
    }
}

impl FromStr for ServerUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        pasted::read_server(text).map(Self).map_err(AddressError::BadServerUrl)
    }
}

impl From<SocketAddr> for ServerUrl {
    fn from(address: SocketAddr) -> Self {
        Self(format!("http://{address}"))
    }
}

impl FromStr for Invite {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (server, code) = pasted::read_invite(text).map_err(AddressError::BadInvite)?;
        Ok(Self { server: ServerUrl(server), code })
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/r/{}", self.server, self.code)
    }
}
