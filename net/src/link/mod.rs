//! The real links of one member of a room: its WebSocket, and WebRTC to each other peer.

mod links;
mod options;
mod peer_link;
mod platform;
mod probe;
mod room_socket;
mod route;
mod search;
mod side_traffic;
pub mod transport;
pub mod webrtc;
pub mod wire;

pub use self::links::{Incoming, Links};
pub use self::options::{DirectLinks, LinkChoice, LinkKind, LinkOptions, transport_for};
pub use self::probe::ServerProbe;
pub use self::search::{Found, PublicRoom, RoomSearch};
pub use self::side_traffic::Topic;
