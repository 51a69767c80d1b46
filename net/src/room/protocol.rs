//! The room's WebSocket. Text messages are JSON between a member and the server. Binary ones pass
//! between members, and the server reads only their address.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Member, Secret};

/// The version of what a member and the server say to each other. New keys and notices need no new
/// one, as both sides pass over those that they do not know.
pub const PROTOCOL: u32 = 1;

/// The most bytes in one WebSocket message.
pub const MESSAGE_LIMIT: usize = 256 << 10;

/// How long a room waits for a host whose connection has dropped, as a phone's does while its
/// owner sends the invite.
pub const HOST_PATIENCE: Duration = Duration::from_secs(300);

/// A member's first message. `protocol` keeps its name and meaning in every version.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    /// The one whose hash is the room's code opens the room.
    #[serde(default)]
    pub secret: Secret,
    /// From a browser: the version of the page that it loaded.
    #[serde(default)]
    pub page: Option<String>,
    /// How often its program has started again, and how often that has tried to connect. A hello
    /// that was held up on its way must not put out a later connection.
    #[serde(default)]
    pub attempt: Attempt,
}

pub type Attempt = (u16, u32);

/// What a member tells the server after that.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// A browser cannot send the WebSocket's own pings.
    Ping,
    /// It is leaving, and will not be back.
    Leave,
}

/// What the server tells a member. `Refused` keeps its form in every version.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Welcome {
        present: Vec<Member>,
        ice_servers: Vec<String>,
    },
    Refused(String),
    /// Unlike a refusal, this may pass: a host opens its room again after a server's restart.
    NoRoom,
    /// A later connection has given the same secret.
    Replaced,
    Entered(Member),
    Left {
        member: Member,
        for_good: bool,
    },
    Pong,
}

/// A binary message: the receiver on the way to the server and the sender on the way out, then
/// the contents.
pub fn address(member: Member, contents: &[u8]) -> Vec<u8> {
    [&member.to_le_bytes(), contents].concat()
}

pub fn open_envelope(message: &[u8]) -> Option<(Member, &[u8])> {
    message.split_first_chunk().map(|(member, contents)| (Member::from_le_bytes(*member), contents))
}
