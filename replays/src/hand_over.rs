//! Who played an open seat, and from when.

use std::io;

use serde::{Deserialize, Serialize};

/// The most hand-overs in a replay, and the most bytes in a name. A reader keeps them all in
/// memory.
const COUNT_LIMIT: usize = 1 << 16;
const NAME_LIMIT: usize = 256;

/// A change of a seat's player during a match. It has no effect on the simulation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HandOver {
    /// The new player's first input leads to the frame after this.
    pub frame: u32,
    /// The seat that changes hands.
    pub seat: u8,
    /// The new player's name, of up to 256 bytes; `None` for the AI.
    pub name: Option<String>,
}

impl HandOver {
    /// Creates a hand-over: `name` plays `seat`, starting with the input that leads to frame
    /// `frame + 1`.
    pub fn new(frame: u32, seat: u8, name: Option<String>) -> Self {
        Self { frame, seat, name }
    }

    /// Checks that this hand-over may come next in a file with this many seats, frames and
    /// `earlier` hand-overs.
    pub(crate) fn check(&self, seats: u8, frames: u32, earlier: usize) -> io::Result<()> {
        let problem = if self.frame != frames {
            format!("at frame {} cannot follow frame {frames}", self.frame)
        } else if self.seat >= seats {
            format!("is of seat {}, and there are {seats} seats", self.seat)
        } else if self.name.as_ref().is_some_and(|name| name.len() > NAME_LIMIT) {
            format!("has a name over the limit of {NAME_LIMIT} bytes")
        } else if earlier >= COUNT_LIMIT {
            format!("is over the limit of {COUNT_LIMIT} in a replay")
        } else {
            return Ok(());
        };
        Err(io::Error::other(format!("a hand-over {problem}")))
    }
}

/// The name of the seat's player after these hand-overs. `first_names` are the names at frame 0.
pub fn holder(seat: u8, first_names: &[String], hand_overs: &[HandOver]) -> String {
    let first = first_names.get(usize::from(seat)).map(String::as_str);
    let name = match hand_overs.iter().rfind(|hand_over| hand_over.seat == seat) {
        None => first,
        Some(HandOver { name: Some(guest), .. }) => Some(guest.as_str()),
        // A file names an open seat's AI only if no drop-in player had the seat at frame 0.
        Some(_) => Some(first.filter(|name| is_an_ais(name)).unwrap_or("ai")),
    };
    name.map_or_else(|| format!("seat {seat}"), |name| name.chars().take(NAME_LIMIT).collect())
}

/// Whether the name is an AI's, such as `ai:hard` or `ai (2)`.
fn is_an_ais(name: &str) -> bool {
    name.starts_with("ai:") || name.starts_with("ai (")
}
