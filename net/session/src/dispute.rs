//! After a desync: finds the first frame that differs, and the other side's state at that frame.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::codec::{self, STATE_LIMIT};
use bitstep_core::{Simulation, first_diffs_of_state_texts};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::log::Mismatch;
use crate::outcome::{Desync, LeftOut};
use crate::packet::{DesyncEvidence, Report};
use crate::packet_error::PacketError;
use crate::parcel::{Download, Parcel, Piece};

/// The timeout for the other peers' evidence. It is extended by the time to pack a large state, and
/// to send each piece that arrives, at these rates in bytes per second.
const PATIENCE: Duration = Duration::from_millis(750);
const SLOWEST_PACKING: f64 = 4e6;
const SLOWEST_SENDING: f64 = 16e3;
/// A state of up to `NAMED_STATE` bytes is sent as JSON with field names, if that fits
/// `NAMED_LIMIT`. It can then be compared even by a program that lays its state out differently.
const NAMED_STATE: usize = 16 << 10;
const NAMED_LIMIT: usize = 160 << 10;
/// The most JSON values in the state that an outcome holds. Each takes 72 bytes.
const MOST_VALUES: usize = 1 << 21;

pub struct Dispute {
    /// When the wait ends, if no piece arrives.
    deadline: Duration,
    /// Our frames, one of which is the first that differs.
    frames: Vec<Simulation>,
    /// Our packed states at some of those frames, by frame number.
    parcels: BTreeMap<u32, Parcel>,
    /// Where the desync was noticed, in case no evidence comes.
    noticed: Mismatch,
    /// By peer.
    findings: BTreeMap<u8, Finding>,
}

/// What one peer's evidence has shown so far.
#[derive(Default)]
struct Finding {
    has_reported: bool,
    /// The first frame on which the peer differs from us.
    first_bad: Option<u32>,
    download: Download,
    /// A frame number, and the peer's state at that frame.
    state: Option<Result<(u32, State), LeftOut>>,
}

#[derive(Serialize, Deserialize)]
enum State {
    Json(String),
    Canonical(#[serde(with = "serde_bytes")] Vec<u8>),
    TooLarge,
}

impl Dispute {
    /// `frames` are ours, in order. `peer` and `frame` say where the desync was noticed.
    pub fn new(frames: Vec<Simulation>, peer: u8, frame: u32, now: Duration) -> Self {
        let bytes = frames.last().map_or(0, |last| last.state_bytes().len().min(STATE_LIMIT));
        Self {
            deadline: now + PATIENCE + Duration::from_secs_f64(bytes as f64 / SLOWEST_PACKING),
            frames,
            parcels: BTreeMap::new(),
            noticed: Mismatch { peer, frame },
            findings: BTreeMap::new(),
        }
    }

    /// Takes a peer's evidence. Returns our state at the first frame that differs, if there is one.
    pub fn hear(&mut self, peer: u8, evidence: &DesyncEvidence) -> Option<&Parcel> {
        let differing = evidence.reports.iter().filter(|report| self.differs_from(report));
        let first_bad = differing.map(|report| report.frame).min();
        let finding = self.findings.entry(peer).or_default();
        finding.has_reported = true;
        finding.first_bad = first_bad;

        let ours = self.at(first_bad?)?.clone();
        let pack = || Parcel::pack(&codec::compact(&(ours.frame(), State::of(&ours))));
        Some(self.parcels.entry(ours.frame()).or_insert_with(pack))
    }

    pub fn hear_piece(
        &mut self,
        peer: u8,
        piece: &Piece,
        now: Duration,
    ) -> Result<(), PacketError> {
        let finding = self.findings.entry(peer).or_default();
        if finding.state.is_none() && finding.download.add(peer, piece, now)? {
            let bytes = std::mem::take(&mut finding.download).unpack();
            let state = bytes.and_then(|bytes| codec::from_compact(&bytes).ok());
            finding.state = Some(state.ok_or(LeftOut::Unreadable));
        }
        Ok(())
    }

    pub fn evidence_for(&self, peer: u8) -> DesyncEvidence {
        let wants = match self.findings.get(&peer) {
            Some(finding) => (!finding.is_complete()).then(|| finding.download.wanted()),
            None => Some(Default::default()),
        };
        DesyncEvidence { reports: self.frames.iter().map(Report::of).collect(), wants }
    }

    /// Whether a peer has yet to answer or to time out.
    pub fn awaits(&self, peer: u8, now: Duration) -> bool {
        match self.findings.get(&peer) {
            Some(finding) => {
                let earned = finding.download.received_bytes as f64 / SLOWEST_SENDING;
                let last_piece = finding.download.source.map(|(_, at)| at).unwrap_or_default();
                !finding.is_complete()
                    && now < self.deadline + Duration::from_secs_f64(earned)
                    && now < self.deadline.max(last_piece + 4 * PATIENCE)
            }
            None => now < self.deadline,
        }
    }

    pub fn conclusion(&self) -> Desync {
        let Mismatch { peer, frame } = self.earliest_mismatch().unwrap_or(self.noticed);
        let texts = self.texts_at(peer, frame);
        let theirs = texts.as_ref().ok().and_then(|[_, theirs]| as_value(theirs));
        let fields = texts.map(|[ours, theirs]| first_diffs_of_state_texts(&ours, &theirs));
        Desync { peer, frame, theirs, fields, ours: self.at(frame).cloned() }
    }

    /// Our state and that peer's, as JSON.
    fn texts_at(&self, peer: u8, frame: u32) -> Result<[String; 2], LeftOut> {
        let sent = self.findings.get(&peer).and_then(|finding| finding.state.as_ref());
        let (at, state) = sent.ok_or(LeftOut::Late)?.as_ref().map_err(|cause| *cause)?;
        let ours = self.at(frame).filter(|_| *at == frame).ok_or(LeftOut::Late)?;
        let theirs = state.text(ours)?;
        Ok([ours.state_text(), theirs])
    }

    fn earliest_mismatch(&self) -> Option<Mismatch> {
        self.findings
            .iter()
            .filter_map(|(&peer, finding)| Some(Mismatch { peer, frame: finding.first_bad? }))
            .min_by_key(|mismatch| (mismatch.frame, mismatch.peer))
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
        self.has_reported && (self.first_bad.is_none() || self.state.is_some())
    }
}

impl State {
    fn of(frame: &Simulation) -> Self {
        let bytes = frame.state_bytes();
        let named = (bytes.len() <= NAMED_STATE).then(|| frame.state_text());
        match named.filter(|text| text.len() <= NAMED_LIMIT) {
            Some(text) => Self::Json(text),
            None if bytes.len() <= STATE_LIMIT => Self::Canonical(bytes),
            None => Self::TooLarge,
        }
    }

    /// The state as compact JSON. Its size is limited, because an honest state is about as large as
    /// `ours`, and field names can turn one byte into hundreds.
    fn text(&self, ours: &Simulation) -> Result<String, LeftOut> {
        let text = match self {
            Self::TooLarge => return Err(LeftOut::TooLarge),
            Self::Json(text) if text.len() <= NAMED_LIMIT => {
                serde_json::from_str(text).ok().map(|value: Value| value.to_string())
            }
            Self::Canonical(bytes)
                if bytes.len() <= (4 * ours.state_bytes().len()).max(1 << 20) =>
            {
                ours.describe_state_as_text(bytes).ok()
            }
            _ => None,
        };
        text.ok_or(LeftOut::Unreadable)
    }
}

fn as_value(text: &str) -> Option<Value> {
    let values = text.bytes().filter(|byte| b",[{".contains(byte)).count();
    if values <= MOST_VALUES { serde_json::from_str(text).ok() } else { None }
}
