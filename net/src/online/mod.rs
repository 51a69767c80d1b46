//! One machine's membership of a room, which ties the lobby, the links and the matches together.

mod audience;
#[doc(hidden)]
mod event;
mod online_match;
mod phase;
#[doc(hidden)]
mod room;
mod status;
mod token;
mod witness;

pub use self::event::RoomEvent;
pub use self::online_match::OnlineMatch;
pub use self::room::RoomClient;
pub use self::status::{Awaited, Exit, Status};
pub use self::token::RejoinToken;
