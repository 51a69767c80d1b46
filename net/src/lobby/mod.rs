//! Between matches: who takes which seat, and when the next match starts. The host decides.
//!
//! Each message is self-contained, so after a dropped connection the next message brings a member
//! up to date. Only chat is not repeated. Nothing here does I/O.

pub mod chat;
mod command;
mod description;
mod host;
mod hosting;
mod message;
mod news;
pub mod pause;
mod plan;
mod request;
mod result;
mod roster;
pub mod text;

pub use self::command::HostCommand;
pub use self::description::{Lobby, Occupant, Person, Place};
pub use self::host::{HostAction, HostLobby, Kept};
pub use self::hosting::{Hosting, RefereeChoice, Resumed};
pub use self::message::{Message, room_kind, version_clash};
pub use self::news::RoomNews;
pub use self::pause::Pause;
pub use self::plan::{Plan, links_under_referee};
pub use self::request::{Profile, SeatRequest, SeatWish, TeamWish};
pub use self::result::MatchResult;
pub use self::roster::{LastMatch, Roster};

/// A key with its default value is left out, so that a plain room's messages suit every program.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
