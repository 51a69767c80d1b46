//! Games of two sides, in which the even seats play the odd ones.

use bitstep_core::{Highlight, Team};

/// The sides as teams, named for their colours. Two seats alone need none.
pub fn teams(seats: u8) -> Vec<Team> {
    let team = |(side, name)| Team::new(name, (side..seats).step_by(2));
    if seats > 2 { [(0, "Blue"), (1, "Orange")].map(team).into() } else { Vec::new() }
}

/// A highlight of a side: of its team, or of its only seat.
pub fn highlight(label: &'static str, side: u8, seats: u8) -> Highlight {
    if seats > 2 { Highlight::of_team(label, side) } else { Highlight::new(label, side) }
}
