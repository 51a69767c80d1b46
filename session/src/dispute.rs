//! After a desync: which frame went wrong first, and what the other side computed for it.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::Simulation;

use crate::log::{Log, Mismatch};
use crate::outcome::Outcome;
use crate::packet::{DesyncEvidence, Report};
use crate::peers::Peers;

/// How long the others' evidence is waited for.
const PATIENCE: Duration = Duration::from_millis(750);
/// A state with more JSON than this does not fit in a packet, and is not sent.
const STATE_LIMIT: usize = 160 << 10;

pub struct Dispute {
    since: Duration,
    /// Our confirmed frames that were not yet settled.
    frames: Vec<Simulation>,
    /// Where the desync was noticed, in case no evidence comes.
    noticed: Mismatch,
    /// By peer.
    findings: BTreeMap<u8, Finding>,
}

/// What one peer's evidence has shown so far.
#[derive(Default)]
struct Finding {
    /// The first frame on which it differs from us.
    first_bad: Option<u32>,
    /// Its state at that frame.
    state: Option<serde_json::Value>,
    /// Whether it has all that it needs of our evidence.
    has_ours: bool,
}

impl Dispute {
    pub fn new(log: &Log, peer: u8, frame: u32, since: Duration) -> Self {
        Self {
            since,
            frames: log.unsettled().cloned().collect(),
            noticed: Mismatch { peer, frame },
            findings: BTreeMap::new(),
        }
    }

    pub fn hear(&mut self, peer: u8, evidence: &DesyncEvidence) {
        let differing = evidence.reports.iter().filter(|report| self.differs_from(report));
        let first_bad = differing.map(|report| report.frame).min();
        let finding = self.findings.entry(peer).or_default();
        finding.first_bad = first_bad;
        finding.has_ours |= evidence.has_yours;
        if let Some((frame, json)) = &evidence.state
            && Some(*frame) == first_bad
        {
            finding.state = serde_json::from_str(json).ok();
        }
    }

    pub fn evidence_for(&self, peer: u8) -> DesyncEvidence {
        let finding = self.findings.get(&peer);
        DesyncEvidence {
            reports: self.frames.iter().map(Report::of).collect(),
            state: finding.and_then(|finding| self.state_to_send(finding)),
            has_yours: finding.is_some_and(Finding::is_complete),
        }
    }

    /// The outcome and its frame, once all `others` have been heard or it is too late.
    pub fn conclusion(&self, others: Peers, now: Duration) -> Option<(Outcome, u32)> {
        let is_heard = |peer| self.findings.get(&peer).is_some_and(Finding::is_complete);
        if !others.iter().all(is_heard) && now < self.since + PATIENCE {
            return None;
        }
        let Mismatch { peer, frame } = self.earliest_mismatch().unwrap_or(self.noticed);
        let theirs = self.findings.get(&peer).and_then(|finding| finding.state.clone());
        Some((Outcome::Desync { peer, frame, theirs }, frame))
    }

    fn earliest_mismatch(&self) -> Option<Mismatch> {
        self.findings
            .iter()
            .filter_map(|(&peer, finding)| Some(Mismatch { peer, frame: finding.first_bad? }))
            .min_by_key(|mismatch| (mismatch.frame, mismatch.peer))
    }

    /// Our state at the first frame that differs, if that peer still needs it and it fits.
    fn state_to_send(&self, finding: &Finding) -> Option<(u32, String)> {
        if finding.has_ours {
            return None;
        }
        let ours = self.at(finding.first_bad?)?;
        let json = ours.state_json().to_string();
        (json.len() <= STATE_LIMIT).then_some((ours.frame(), json))
    }

    fn differs_from(&self, theirs: &Report) -> bool {
        self.at(theirs.frame).is_some_and(|ours| Report::of(ours) != *theirs)
    }

    fn at(&self, frame: u32) -> Option<&Simulation> {
        let index = frame.checked_sub(self.frames.first()?.frame())?;
        self.frames.get(index as usize)
    }
}

impl Finding {
    fn is_complete(&self) -> bool {
        self.first_bad.is_none() || self.state.is_some()
    }
}
