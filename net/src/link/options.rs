//! Which links a peer may use.

use std::{fmt, io};

use bitstep_room::IceServer;
use bitstep_session::Faults;
use serde::{Deserialize, Serialize};

use super::platform::Tasks;
use super::transport::{System, Transport};

/// How this peer may reach the others.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// Which kinds of link to use.
    pub choice: LinkChoice,
    /// Where [`LinkChoice::Auto`] may link peers directly, which shows them each other's IP address.
    pub direct: DirectLinks,
    /// STUN and TURN servers, to which the room server adds its own. With none, WebRTC offers only
    /// this machine's own addresses and contacts nobody else.
    pub ice_servers: Vec<IceServer>,
    /// Faults to add to every packet of a match, both ways.
    pub faults: Faults,
    /// In a browser, the version of the page. A server with another version tells it to reload.
    pub page_version: Option<String>,
    /// A fake transport, which replaces the system's sockets and WebRTC.
    #[cfg(any(test, feature = "test-support"))]
    pub pretend: Option<crate::fuzzing::transport::PretendTransport>,
}

/// Returns the system's sockets and WebRTC, unless a test has put a fake transport into the `options`.
#[cfg_attr(not(any(test, feature = "test-support")), allow(unused_variables))]
pub fn transport_for(options: &LinkOptions) -> io::Result<Box<dyn Transport>> {
    #[cfg(any(test, feature = "test-support"))]
    if let Some(pretend) = options.pretend.clone() {
        return Ok(Box::new(pretend));
    }
    Ok(Box::new(System(Tasks::new()?)))
}

/// Which kinds of link to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LinkChoice {
    /// WebRTC where it connects, and otherwise the relay.
    #[default]
    Auto,
    /// WebRTC or nothing.
    WebRtc,
    /// Only the relay.
    Relay,
}

/// In which rooms a player allows direct links. Elsewhere, their packets take the relay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DirectLinks {
    /// Not in a room that is [public](crate::Hosting::is_public), or has been.
    #[default]
    InPrivateRooms,
    /// In public rooms too.
    Everywhere,
    /// In none, as suits a room that is known to be public.
    Nowhere,
}

/// The kind of link that carries packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LinkKind {
    /// An unreliable WebRTC data channel, peer to peer.
    WebRtc,
    /// The room's WebSocket, through the server.
    Relay,
}

impl fmt::Display for LinkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::WebRtc { "WebRTC" } else { "relay" })
    }
}
