//! The room's WebSocket. Text messages are JSON between a member and the server. Binary ones pass
//! between members, and the server reads only their address.

use serde::{Deserialize, Serialize};

/// The version of all that is said in a room: to the server, in the lobby and in a session.
pub const PROTOCOL: u32 = 1;

/// The most bytes in one WebSocket message.
pub const MESSAGE_LIMIT: usize = 256 << 10;

/// A connection's number within its room. None is used twice.
pub type Member = u32;

/// The member that opened the room.
pub const HOST: Member = 0;

/// A member's first message. `protocol` keeps its name and meaning in every version.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    #[serde(default)]
    pub open: bool,
}

/// What the server tells a member. `Refused` keeps its form in every version.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Welcome(Member),
    Refused(String),
    Entered(Member),
    Left(Member),
}

/// A binary message: the receiver on the way to the server and the sender on the way out, then
/// the contents.
pub fn address(member: Member, contents: &[u8]) -> Vec<u8> {
    [&member.to_le_bytes(), contents].concat()
}

pub fn open_envelope(message: &[u8]) -> Option<(Member, &[u8])> {
    message.split_first_chunk().map(|(member, contents)| (Member::from_le_bytes(*member), contents))
}
