//! The result of one match.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::layout::{log_name, replay_name};
use crate::schedule::Fixture;
use bitstep_arena::Fault;

/// Results by match number.
pub type Records = BTreeMap<u32, Record>;

/// A line of `results.jsonl`. Its lists are indexed by seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(rename = "match")]
    pub number: u32,
    pub seed: u64,
    pub entrants: Vec<usize>,
    pub frames: u32,
    pub checksum: String,
    pub scores: Vec<f64>,
    pub places: Vec<u8>,
    pub finished: bool,
    pub faults: Vec<Fault>,
    /// The rules' panic, if one ended the match. The match then counts as it stood.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash: Option<String>,
    /// The seats that wrote a log.
    pub logs: Vec<u8>,
}

impl Record {
    /// The paths of the match's logs and replay, relative to the tournament's folder.
    pub fn files(&self) -> impl Iterator<Item = String> {
        let logs = self.logs.iter().map(|&seat| log_name(self.number, seat));
        logs.chain([replay_name(self.number)])
    }

    /// Whether the record fits the fixture, so that every seat and entrant in it is a valid index.
    pub fn is_result_of(&self, fixture: &Fixture) -> bool {
        let seats = fixture.entrants.len();
        let exists = |seat: u8| usize::from(seat) < seats;
        self.seed == fixture.seed
            && self.entrants == fixture.entrants
            && self.scores.len() == seats
            && self.places.len() == seats
            && self.faults.iter().all(|fault| exists(fault.seat))
            && self.logs.iter().all(|&seat| exists(seat))
    }

    /// The points that `entrant` scored against `other`: 1 for a better place and ½ for the same,
    /// averaged over their seats. `None` unless both played.
    pub fn points(&self, entrant: usize, other: usize) -> Option<f64> {
        let mut points = 0.0;
        let mut duels = 0;
        for own_seat in self.seats_of(entrant) {
            for other_seat in self.seats_of(other) {
                points += match self.places[own_seat].cmp(&self.places[other_seat]) {
                    Ordering::Less => 1.0,
                    Ordering::Equal => 0.5,
                    Ordering::Greater => 0.0,
                };
                duels += 1;
            }
        }
        (duels > 0).then(|| points / f64::from(duels))
    }

    pub fn seats_of(&self, entrant: usize) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(move |&seat| self.entrants[seat] == entrant)
    }

    /// The entrants that played, each once.
    pub fn pairing(&self) -> BTreeSet<usize> {
        self.entrants.iter().copied().collect()
    }
}
