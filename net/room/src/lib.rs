//! What the room server and a room's members share: invites, secrets and the protocol.
//!
//! Do not depend on this crate. `bitstep-net` and `bitstep-server` re-export those of its items that
//! are API, and the rest may change with any release.

mod allowance;
#[cfg(not(target_family = "wasm"))]
mod background;
mod error;
mod ice_server;
mod invite;
mod pasted;
pub mod protocol;
mod secret;

pub use allowance::{Allowance, Rate};
#[cfg(not(target_family = "wasm"))]
pub use background::Background;
pub use error::AddressError;
pub use ice_server::IceServer;
pub use invite::{Invite, ServerUrl};
pub use pasted::find_code;
pub use secret::{Member, RoomCode, Secret};
