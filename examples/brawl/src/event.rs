//! The events that a step reports to the view.

use bitstep_core::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    pub at: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    Jumped {
        seat: u8,
    },
    Shot {
        seat: u8,
        to: Vec2,
        is_charged: bool,
    },
    Hurt {
        seat: u8,
    },
    Took {
        seat: u8,
    },
    /// A fighter fell into the sea. `by` is the seat that knocked it in.
    Fell {
        seat: u8,
        by: Option<u8>,
    },
    Crumbled,
    Exploded,
    /// A crate or a barrel has landed hard.
    Thudded,
}

impl EventKind {
    pub fn at(self, at: Vec2) -> Event {
        Event { kind: self, at }
    }
}

impl Event {
    /// Whether these are the same event, before and after a rollback that may have moved it a little.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        use EventKind::{Crumbled, Shot};
        match (self.kind, other.kind) {
            (Shot { seat, .. }, Shot { seat: other_seat, .. }) => seat == other_seat,
            (Crumbled, Crumbled) => self.at == other.at,
            (kind, other_kind) => kind == other_kind,
        }
    }
}
