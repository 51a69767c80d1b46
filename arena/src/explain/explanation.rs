//! What a hunt has found.

use bitstep_core::trace::Overflow;
use bitstep_core::{FieldDiff, SourceLine};
use bitstep_replays::Header;
use serde_json::{Value, json};

use super::culprit::Culprit;
use super::protocol::{Build, Panic};
use super::{BodyNames, Pairing};

/// The result of [`explain`](super::explain).
pub struct Explanation {
    pub(super) finding: Finding,
    pub(super) pairing: Pairing,
    /// The last frame that was played, which is that of the finding.
    pub(super) frames: u32,
    /// One for each side.
    pub(super) builds: Vec<Build>,
    /// Such as `sumo 0.1.0 on x86_64-linux`.
    pub(super) recorder: String,
    /// The first frame at which neither side has the file's checksum.
    pub(super) file_differs_at: Option<u32>,
    /// The first frame whose operations differed with no effect on the state.
    pub(super) operations_differ_at: Option<u32>,
    pub(super) ignored_fields: Vec<String>,
    /// Whether the frame that differs had more operations than a trace keeps.
    pub(super) is_trace_cut_short: bool,
    pub(super) bodies: BodyNames,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each hunt")]
pub enum Finding {
    Nothing,
    Difference {
        fields: Vec<FieldDiff>,
        culprit: Option<Culprit>,
        agrees_with_file: Option<[bool; 2]>,
        /// At most one side has one.
        crashes: [Option<Panic>; 2],
    },
    /// On both sides.
    Crash(Panic),
    Overflow(Overflow),
}

impl Explanation {
    pub(super) fn new(header: &Header, pairing: Pairing) -> Self {
        Self {
            finding: Finding::Nothing,
            pairing,
            frames: 0,
            builds: Vec::new(),
            recorder: format!("{} on {}", header.build, header.platform),
            file_differs_at: None,
            operations_differ_at: None,
            ignored_fields: Vec::new(),
            is_trace_cut_short: false,
            bodies: BodyNames::default(),
        }
    }

    /// Whether the sides agreed to the end, with no crash and no overflow.
    pub fn is_clean(&self) -> bool {
        matches!(self.finding, Finding::Nothing)
    }

    /// The result as `--json` prints it.
    pub fn json(&self) -> Value {
        let mut object = json!({
            "identical": !matches!(self.finding, Finding::Difference { .. }),
            "frame": (!self.is_clean()).then_some(self.frames),
            "frames": self.frames,
            "fields": [],
            "traced": self.is_traced(),
            "platforms": Vec::from_iter(self.builds.iter().map(|build| &build.platform)),
            "file_differs_at": self.file_differs_at,
        });
        if let Some(source) = self.source() {
            object["source"] = json!(source);
        }
        if let Some(error) = self.error() {
            object["error"] = error.into();
        }
        if let Finding::Difference { fields, culprit, agrees_with_file, .. } = &self.finding {
            object["fields"] = json!(fields);
            object["bodies"] = json!(self.bodies);
            object["agrees_with"] = json!(agrees_with_file);
            if let Some(Culprit::Operation(operations)) = culprit {
                object["operations"] = json!(operations);
            }
        }
        object
    }

    pub(super) fn is_traced(&self) -> bool {
        self.builds.iter().all(|build| build.is_traced)
    }

    pub(super) fn error(&self) -> Option<String> {
        match &self.finding {
            Finding::Nothing => None,
            Finding::Difference { crashes, .. } => {
                Some(crashes.iter().flatten().next()?.error.clone())
            }
            Finding::Crash(crash) => Some(crash.error.clone()),
            Finding::Overflow(overflow) => Some(format!("in frame {}, {overflow}", self.frames)),
        }
    }

    fn source(&self) -> Option<&SourceLine> {
        match &self.finding {
            Finding::Nothing => None,
            Finding::Difference { culprit: Some(culprit), .. } => culprit.source(),
            Finding::Difference { crashes, .. } => crashes.iter().flatten().next()?.source.as_ref(),
            Finding::Crash(crash) => crash.source.as_ref(),
            Finding::Overflow(overflow) => Some(overflow.source()),
        }
    }
}
