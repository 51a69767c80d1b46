//! Rooms: their addresses, and what a member and the room server say to each other.

mod invite;
mod protocol;

pub use invite::{Invite, RoomCode, ServerUrl};
pub use protocol::{HOST, Hello, MESSAGE_LIMIT, Member, Notice, PROTOCOL, address, open_envelope};
