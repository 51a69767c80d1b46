//! Between matches: who takes which seat, and when the next match starts. The host decides.
//!
//! Each message holds all that its sender has to say, so that a member whose connection has dropped
//! is brought up to date by the next one. Nothing here does I/O.

mod description;
mod host;
mod hosting;
mod message;
mod news;
mod request;
pub mod text;

pub use self::description::{Lobby, Occupant};
pub use self::host::{HostAction, HostLobby};
pub use self::hosting::{Hosting, Plan};
pub use self::message::{Message, version_clash};
pub use self::news::RoomNews;
pub use self::request::{Profile, SeatRequest};
