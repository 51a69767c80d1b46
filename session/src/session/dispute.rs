//! After a desync: which frame went wrong first, and what the other side computed for it.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::Simulation;
use serde::{Deserialize, Serialize};

use super::Outcome;
use super::log::Log;
use super::packet::Report;
use super::peers::Peers;

/// How long the others' word is waited for.
const PATIENCE: Duration = Duration::from_millis(750);
/// A state with more JSON than this does not fit in a packet, and is not sent.
const STATE_LIMIT: usize = 160 << 10;

/// One peer's side of the story.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Testimony {
    /// Its confirmed frames that were not yet settled.
    reports: Vec<Report>,
    /// Its state as JSON, at the first of those that differs from the receiver's.
    state: Option<(u32, String)>,
    /// Whether it has the same from the receiver.
    pub has_yours: bool,
}

pub struct Dispute {
    since: Duration,
    frames: Vec<Simulation>,
    /// Where it was noticed, for want of anything better.
    noticed: (u32, u8),
    witnesses: BTreeMap<u8, Witness>,
}

#[derive(Default)]
struct Witness {
    first_bad: Option<u32>,
    state: Option<serde_json::Value>,
    has_ours: bool,
}

impl Dispute {
    pub fn new(log: &Log, peer: u8, frame: u32, since: Duration) -> Self {
        let frames = log.unsettled().cloned().collect();
        Self { since, frames, noticed: (frame, peer), witnesses: BTreeMap::new() }
    }

    pub fn hear(&mut self, peer: u8, testimony: &Testimony) {
        let differs =
            |theirs: &&Report| self.at(theirs.frame).is_some_and(|it| Report::of(it) != **theirs);
        let first_bad = testimony.reports.iter().filter(differs).map(|it| it.frame).min();
        let witness = self.witnesses.entry(peer).or_default();
        witness.first_bad = first_bad;
        witness.has_ours |= testimony.has_yours;
        if let Some((_, json)) = testimony.state.as_ref().filter(|it| Some(it.0) == first_bad) {
            witness.state = serde_json::from_str(json).ok();
        }
    }

    pub fn testimony(&self, peer: u8) -> Testimony {
        let witness = self.witnesses.get(&peer);
        let asked = witness.filter(|it| !it.has_ours).and_then(|it| self.at(it.first_bad?));
        let state = asked.map(|frame| (frame.frame(), frame.state_json().to_string()));
        Testimony {
            reports: self.frames.iter().map(Report::of).collect(),
            state: state.filter(|(_, json)| json.len() <= STATE_LIMIT),
            has_yours: witness.is_some_and(Witness::is_complete),
        }
    }

    /// The outcome and its frame, once all `others` have been heard or it is too late.
    pub fn verdict(&self, others: Peers, now: Duration) -> Option<(Outcome, u32)> {
        let is_heard = |peer| self.witnesses.get(&peer).is_some_and(Witness::is_complete);
        if !others.iter().all(is_heard) && now < self.since + PATIENCE {
            return None;
        }
        let found = self.witnesses.iter().filter_map(|(peer, it)| Some((it.first_bad?, *peer)));
        let (frame, peer) = found.min().unwrap_or(self.noticed);
        let theirs = self.witnesses.get(&peer).and_then(|witness| witness.state.clone());
        Some((Outcome::Desync { peer, frame, theirs }, frame))
    }

    fn at(&self, frame: u32) -> Option<&Simulation> {
        self.frames.get(frame.checked_sub(self.frames.first()?.frame())? as usize)
    }
}

impl Witness {
    fn is_complete(&self) -> bool {
        self.first_bad.is_none() || self.state.is_some()
    }
}
