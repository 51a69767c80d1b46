//! The server on which a host opens its room, and its address for guests.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bitstep_net::{Invite, ServerUrl};
use serde::{Deserialize, Serialize};

/// A host's room server, which may be remote or run by this program.
pub struct RoomServer {
    /// The server's address for this machine.
    pub inner: ServerUrl,
    /// Updates to the server's address for guests. A tunnel takes a while to get one, and may change it.
    pub news: Receiver<AddressNews>,
    /// This program's own server and tunnel, which stop when they are dropped.
    pub own: Option<Box<dyn Own>>,
    /// The settings needed to restart that server and tunnel.
    pub kept: Option<KeptServer>,
}

/// A server that runs in this program.
pub trait Own: Send {
    /// Sets the only room that the server may open.
    fn set_room(&self, invite: &Invite);
}

/// A host's saved server settings, for restarting it after a crash. They may include a TURN password.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptServer {
    /// The listening address, with the port that was actually bound.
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
    /// There is no address yet. `time` is how long this stage of the wait takes, if known.
    Waiting {
        reason: String,
        time: Option<Duration>,
    },
    /// The address has failed a check. `Ready` or `Waiting` follows.
    InDoubt,
    Ready(Address),
    /// There will be no address. Holds the error message.
    Failed(String),
}

/// Where guests find a server.
pub struct Address {
    pub server: ServerUrl,
    /// The server's addresses on the machine's other networks, each with its adapter's name.
    pub others: Vec<(String, ServerUrl)>,
    /// Notes for the host on where the invite works and how to use it.
    pub notes: Vec<String>,
    /// Whether the address may be replaced, in which case guests must be told the new one.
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
    /// The invites for other networks, each with its adapter's name.
    pub others: Vec<(String, Invite)>,
    pub notes: Vec<String>,
}

impl RoomServer {
    pub fn new(inner: ServerUrl, address: Address) -> Self {
        let (sender, news) = channel();
        drop(sender.send(AddressNews::Ready(address)));
        Self { inner, news, own: None, kept: None }
    }

    /// Restricts a host's own server to this room.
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
