//! The room server's rules, with no I/O and no clock: who may enter a room, what is relayed, which
//! rooms are listed, and what each page holds. `bitstep-server` and `bitstep-worker` both drive them.
//!
//! Do not depend on this crate, which may change with any release. Its times count from any fixed
//! moment.

mod address;
mod directory;
mod member;
pub mod pages;
mod room;
mod usage;
mod visitor;

pub use address::household;
pub use directory::{Directory, Report};
pub use member::{Line, Place};
pub use room::{Pace, Room, RoomState};
pub use usage::Excess;
pub use visitor::Visitor;
