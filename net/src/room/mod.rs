//! Rooms as both the server and its members know them.

mod invite;
pub mod pasted;
mod protocol;
mod secret;

pub use invite::{Invite, ServerUrl};
pub use protocol::*;
pub use secret::{Member, RoomCode, Secret};
