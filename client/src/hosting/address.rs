//! The server on which a host opens its room, and its address for guests.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bitstep_net::{Invite, ServerUrl};
use serde::{Deserialize, Serialize};

/// It may be another's, or this program's own.
pub struct RoomServer {
    /// Its address for this machine.
    pub inner: ServerUrl,
    /// Of its address for guests. A tunnel takes a while to have one, and may change it.
    pub news: Receiver<AddressNews>,
    /// This program's own server and tunnel, which stop when they are dropped.
    pub own: Option<Box<dyn Own>>,
    /// How to start those again.
    pub kept: Option<KeptServer>,
}

/// A server that runs in this program.
pub trait Own: Send {
    /// Names the one room that it may open.
    fn set_room(&self, invite: &Invite);
}

/// What a host keeps of its own server, to start it again after a crash. It may hold a TURN password.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptServer {
    /// With the port that it really had.
    pub listen: String,
    pub public_url: Option<String>,
    pub over_internet: bool,
    pub tunnel_command: Option<String>,
    pub ice_servers: Vec<String>,
    pub turn: Option<TurnSetup>,
}

/// TURN servers with a shared secret, which stays in its file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TurnSetup {
    pub urls: Vec<String>,
    pub secret_file: PathBuf,
    pub password_seconds: u64,
}

pub enum AddressNews {
    /// There is no address for now. `time` is how long this part of the wait takes, if that is known.
    Waiting {
        reason: String,
        time: Option<Duration>,
    },
    /// The address has failed a check. `Ready` or `Waiting` follows.
    InDoubt,
    Ready(Address),
    /// There will be none.
    Failed(String),
}

/// Where guests find a server.
pub struct Address {
    pub server: ServerUrl,
    /// Its addresses on the machine's other networks, each with its adapter's name.
    pub others: Vec<(String, ServerUrl)>,
    /// For the host, on where the invite works and how it is used.
    pub notes: Vec<String>,
    /// Whether another may replace it, so that guests must be kept informed.
    pub may_change: bool,
}

/// What a host can give to its friends.
pub enum Invitation {
    /// `until` is on the driver's clock.
    Waiting {
        reason: String,
        until: Option<Duration>,
    },
    Ready(Invites),
}

pub struct Invites {
    pub main: Invite,
    /// Each with its adapter's name.
    pub others: Vec<(String, Invite)>,
    pub notes: Vec<String>,
}

impl RoomServer {
    pub fn new(inner: ServerUrl, address: Address) -> Self {
        let (sender, news) = channel();
        drop(sender.send(AddressNews::Ready(address)));
        Self { inner, news, own: None, kept: None }
    }

    /// A host's own server opens this room, and no other.
    pub fn set_room(&self, invite: &Invite) {
        if let Some(own) = &self.own {
            own.set_room(invite);
        }
    }
}

impl Address {
    pub fn new(server: ServerUrl, notes: Vec<String>) -> Self {
        Self { server, others: Vec::new(), notes, may_change: false }
    }

    pub fn invites_to(self, room: &Invite) -> Invites {
        let others = self.others.into_iter().map(|(adapter, url)| (adapter, room.through(url)));
        Invites { main: room.through(self.server), others: others.collect(), notes: self.notes }
    }
}

impl Invites {
    /// The warning for a link that no friend can use.
    pub fn warning(&self) -> Option<&'static str> {
        let warning = "The link works only on this machine, because it names localhost. For a \
            friend, start again from the server's address on your network.";
        self.main.server().is_loopback().then_some(warning)
    }
}
