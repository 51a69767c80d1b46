//! The room's WebSocket. Text messages are JSON between a member and the server. Binary ones pass
//! between members, and the server reads only their address.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Invite, Member, Secret};

/// The version of what a member and the server say to each other. New keys and notices need no new
/// one, as both sides pass over those that they do not know.
pub const PROTOCOL: u32 = 1;

/// The most bytes in one WebSocket message.
pub const MESSAGE_LIMIT: usize = 256 << 10;

/// How long a room waits for a host whose connection has dropped, as a phone's does while its
/// owner sends the invite.
pub const HOST_PATIENCE: Duration = Duration::from_secs(300);

/// The longest gap between two pings of a member that is in steady touch with the server.
pub const STEADY_GAP: Duration = Duration::from_millis(2500);

/// A member's first message. `protocol` keeps its name and meaning in every version.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    /// Its [`PROTOCOL`].
    pub protocol: u32,
    /// The one whose hash is the room's code opens the room.
    #[serde(default)]
    pub secret: Secret,
    /// From a browser: the version of the page that it loaded.
    #[serde(default)]
    pub page: Option<String>,
    /// A hello that was held up on its way must not put out a later connection.
    #[serde(default)]
    pub attempt: Attempt,
}

/// A member's incarnation, and the number of its try to connect within that.
pub type Attempt = (u16, u32);

/// What a member tells the server after that.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// A browser cannot send the WebSocket's own pings.
    Ping,
    /// It is leaving, and will not be back.
    Leave,
    /// The members that it plays with or watches. Any other, but for the host, may then send it only
    /// a little. Those that the host names can always come back to the room.
    Players(Vec<Member>),
    /// Asks for a [`Notice::Witness`].
    Witness,
}

/// What the server tells a member. `Refused` keeps its form in every version.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The member is in the room.
    Welcome {
        /// The others who are.
        present: Vec<Member>,
        /// For every member to use.
        ice_servers: Vec<String>,
        /// For the host: how long the server had not heard it.
        #[serde(default)]
        away_for: Duration,
    },
    /// The member is put out, for this reason. One that had been let in may come back.
    Refused(String),
    /// Unlike a refusal, this may pass: a host opens its room again after a server's restart.
    NoRoom,
    /// A later connection has given the same secret.
    Replaced,
    /// Another member has come in.
    Entered(Member),
    /// Another member's connection has ended.
    Left {
        /// Which.
        member: Member,
        /// Whether it said that it will not be back.
        for_good: bool,
    },
    /// The answer to a ping.
    Pong,
    /// Who keeps in touch with the server, by their pings.
    Witness {
        /// For how long the asker has, with no long gap.
        steady_for: Duration,
        /// The members that are still connected but have missed a ping, each with its silence.
        quiet: Vec<(Member, Duration)>,
    },
    /// In place of those of the welcome, before their TURN password expires.
    IceServers(Vec<String>),
}

/// How the reason of a full server's refusal begins, in every version. It is no notice of its own,
/// so that a program of any version can show it.
const SERVER_FULL: &str = "the server is full: ";

impl Notice {
    /// A refusal after which a member keeps trying.
    pub fn server_full(cause: &str) -> Self {
        Self::Refused(format!("{SERVER_FULL}{cause}"))
    }

    /// The cause, if this is such a refusal.
    pub fn as_server_full(&self) -> Option<&str> {
        let Self::Refused(reason) = self else { return None };
        reason.strip_prefix(SERVER_FULL)
    }
}

/// The address of a room's WebSocket.
pub fn socket_url(invite: &Invite) -> String {
    format!("{invite}/socket").replacen("http", "ws", 1)
}

/// A binary message: a member, then the contents. On the way to the server the member is the
/// receiver, and on the way out it is the sender.
pub fn envelope(member: Member, contents: &[u8]) -> Vec<u8> {
    [&member.to_le_bytes(), contents].concat()
}

/// Reads what [`envelope`] writes.
pub fn open_envelope(message: &[u8]) -> Option<(Member, &[u8])> {
    let (member, contents) = message.split_first_chunk()?;
    Some((Member::from_le_bytes(*member), contents))
}
