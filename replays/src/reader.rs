//! Reads a file's frames one by one, without playing them.

use std::io::{self, Read};
use std::sync::Arc;

use bitstep_core::{Checksum, FieldDiff, Row, Simulation, diff_state_texts};
use serde_json::Value;

use crate::block::{self, Block, FRAMES_LIMIT};
use crate::columns::Columns;
use crate::first_frame::FirstFrame;
use crate::format::PART_FORMAT;
use crate::stored_state::StoredState;
use crate::{Ending, HandOver, Header, ReplayError, json};

const FAILS_CHECKSUM: &str = "a block fails its checksum";

/// One frame as stored in the file.
pub struct RecordedFrame {
    pub frame: u32,
    pub inputs: Row,
    /// The low 16 bits of the running hash.
    pub check: u16,
    /// The full running hash, stored only for a block's last frame.
    pub history: Option<Checksum>,
    /// Whether the frame's block fails its checksum. Such frames are still read, to find the exact
    /// frame at fault.
    pub damaged: bool,
}

impl RecordedFrame {
    /// Whether `played` has the running hash that the file stores for this frame.
    pub fn matches(&self, played: &Simulation) -> bool {
        self.has_history(played.history())
    }

    pub fn has_history(&self, history: Checksum) -> bool {
        self.check == history.0 as u16 && self.history.is_none_or(|whole| whole == history)
    }

    /// The error for a frame that is `damaged`.
    pub fn damage(&self) -> ReplayError {
        ReplayError::Damaged { after: self.frame - 1, problem: FAILS_CHECKSUM.to_owned() }
    }
}

enum Progress {
    Reading,
    Damaged(String),
    Stopped,
}

pub struct Reader<R> {
    pub source: R,
    pub header: Arc<Header>,
    /// The checksum of the file's first frame.
    pub start_checksum: Checksum,
    /// 0, unless the file is a part.
    pub first_frame: u32,
    /// A part's first frame, until it has been restored.
    pub unrestored: Option<FirstFrame>,
    /// The last frame that `next` returned; initially the first frame.
    pub frames: u32,
    /// The last stored state that was read.
    pub evidence: Option<StoredState>,
    /// After a desync: the peer's state at the last frame.
    pub peers_state: Option<Value>,
    /// Replaces `peers_state` for a large state: the fields that differed.
    pub disputed_fields: Option<Vec<FieldDiff>>,
    /// After a crash: the inputs that the rules panicked on, after the last frame.
    pub crash_inputs: Option<Row>,
    /// The hand-overs read so far.
    pub hand_overs: Vec<HandOver>,
    /// The end block, once reached. A truncated file has none.
    pub ending: Option<Ending>,
    seats: u8,
    columns: Columns,
    /// The frames of the current block that have not been returned yet.
    block: std::vec::IntoIter<RecordedFrame>,
    progress: Progress,
}

impl<R: Read> Reader<R> {
    pub fn open(mut source: R) -> Result<Self, ReplayError> {
        let format = block::read_preamble(&mut source)?;
        let bad = |problem: &str| ReplayError::Header(problem.to_owned());
        let payload = match block::read(&mut source)? {
            Block::Whole { kind: block::HEADER, payload, intact: true } => payload,
            Block::Cut => return Err(bad("the file ends within it")),
            _ => return Err(bad("it is damaged")),
        };
        let (checksum, text) = payload.split_first_chunk().ok_or_else(|| bad("it is too short"))?;
        let header: Header = json::read(text).map_err(|error| bad(&error.to_string()))?;
        let seats =
            u8::try_from(header.setup.picks.len()).map_err(|_| bad("it has too many seats"))?;
        let unrestored = (format == PART_FORMAT).then(|| FirstFrame::read(&mut source));
        let unrestored = unrestored.transpose()?;
        let first_frame = unrestored.as_ref().map_or(0, FirstFrame::frame);
        Ok(Self {
            source,
            header: Arc::new(header),
            start_checksum: Checksum(u64::from_le_bytes(*checksum)),
            first_frame,
            unrestored,
            frames: first_frame,
            evidence: None,
            peers_state: None,
            disputed_fields: None,
            crash_inputs: None,
            ending: None,
            hand_overs: Vec::new(),
            seats,
            columns: Columns::new(seats.into()),
            block: Vec::new().into_iter(),
            progress: Progress::Reading,
        })
    }

    /// Returns the match at the file's first frame, given the match at frame 0. Call this only
    /// once.
    pub fn begin(&mut self, start: Simulation) -> Result<Simulation, ReplayError> {
        match self.unrestored.take() {
            Some(first) => first.restore(&start, self.start_checksum),
            None => Ok(start),
        }
    }

    /// Returns a reader that continues from this point in `source`; `None` in the middle of a
    /// block.
    pub fn fork<S>(&self, source: S) -> Option<Reader<S>> {
        if self.block.len() > 0 {
            return None;
        }
        Some(Reader {
            source,
            header: Arc::clone(&self.header),
            start_checksum: self.start_checksum,
            first_frame: self.first_frame,
            unrestored: None,
            frames: self.frames,
            evidence: None,
            peers_state: None,
            disputed_fields: None,
            crash_inputs: None,
            ending: None,
            hand_overs: Vec::new(),
            seats: self.seats,
            columns: self.columns.clone(),
            block: Vec::new().into_iter(),
            progress: Progress::Reading,
        })
    }

    /// Resumes after a truncation. The source must first be rewound to the end of the last frame
    /// block.
    pub fn resume(&mut self) {
        // The hand-overs after that block will be read again.
        let kept = self.hand_overs.partition_point(|hand_over| hand_over.frame < self.frames);
        self.hand_overs.truncate(kept);
        self.progress = Progress::Reading;
    }

    /// Returns the next frame; `None` at the end block, or where the file is truncated.
    pub fn next(&mut self) -> Result<Option<RecordedFrame>, ReplayError> {
        loop {
            if let Some(recorded) = self.block.next() {
                self.frames = recorded.frame;
                return Ok(Some(recorded));
            }
            match &self.progress {
                Progress::Reading => self.progress = self.read_block()?,
                Progress::Stopped => return Ok(None),
                Progress::Damaged(problem) => {
                    return Err(ReplayError::Damaged {
                        after: self.frames,
                        problem: problem.clone(),
                    });
                }
            }
        }
    }

    /// The state that is stored for `frame`, as JSON. It is read together with the next frame.
    pub fn stored_text(&self, frame: u32, game: &Simulation) -> Option<String> {
        self.evidence.as_ref().filter(|stored| stored.frame == frame)?.text(game)
    }

    /// After a desync: the fields in which the two machines differed.
    pub fn dispute(&self, game: Option<&Simulation>) -> Option<Vec<FieldDiff>> {
        if let Some(fields) = &self.disputed_fields {
            return Some(fields.clone());
        }
        let (ours, theirs) = (self.evidence.as_ref()?, self.peers_state.as_ref()?.to_string());
        let ours = game.map_or_else(|| ours.named_text(), |game| ours.text(game))?;
        Some(diff_state_texts(&ours, &theirs))
    }

    fn read_block(&mut self) -> io::Result<Progress> {
        let (kind, payload, intact) = match block::read(&mut self.source)? {
            Block::Whole { kind, payload, intact } => (kind, payload, intact),
            Block::Cut => return Ok(Progress::Stopped),
            Block::Lost => return Ok(Progress::Damaged("a block has a bad length".to_owned())),
        };
        if !intact {
            if kind == block::FRAMES {
                // Still return its frames if they decode, to find the exact frame at fault.
                let _ = self.take_frames(&payload, true);
            }
            return Ok(Progress::Damaged(FAILS_CHECKSUM.to_owned()));
        }
        match self.take_block(kind, payload) {
            Ok(progress) => Ok(progress),
            Err(error) => Ok(Progress::Damaged(format!("a block is malformed: {error}"))),
        }
    }

    /// Handles a block that has passed its checksum.
    fn take_block(&mut self, kind: u8, payload: Vec<u8>) -> io::Result<Progress> {
        match kind {
            block::FRAMES => self.take_frames(&payload, false)?,
            block::STATE | block::NAMED_STATE | block::LARGE_STATE => {
                self.evidence =
                    StoredState::after_block(self.evidence.take(), kind, self.frames, payload);
            }
            block::DISPUTE => self.disputed_fields = json::read(&payload).ok(),
            block::PEERS_STATE => self.peers_state = json::read(&payload).ok(),
            block::CRASH => self.crash_inputs = self.columns.decode(1, &payload)?.pop(),
            block::HAND_OVER => {
                let hand_over: HandOver = json::read(&payload)?;
                hand_over.check(self.seats, self.frames, self.hand_overs.len())?;
                self.hand_overs.push(hand_over);
            }
            block::END => {
                self.ending = Some(json::read(&payload)?);
                return Ok(Progress::Stopped);
            }
            // Skip unknown block kinds, which a later release may add.
            _ => {}
        }
        Ok(Progress::Reading)
    }

    fn take_frames(&mut self, payload: &[u8], damaged: bool) -> io::Result<()> {
        let short = || io::Error::other("it is too short");
        let (count, rest) = payload.split_first_chunk().ok_or_else(short)?;
        let (history, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let count = u16::from_le_bytes(*count);
        let history = Checksum(u64::from_le_bytes(*history));
        let last = match self.frames.checked_add(count.into()) {
            Some(last) if usize::from(count) <= FRAMES_LIMIT => last,
            _ => return Err(io::Error::other("it has too many frames")),
        };
        let (checks, inputs) = rest.split_at_checked(2 * usize::from(count)).ok_or_else(short)?;

        let rows = self.columns.decode(count.into(), inputs)?;
        let (checks, _) = checks.as_chunks();
        let mut recorded = Vec::with_capacity(rows.len());
        let mut frame = self.frames;
        for (inputs, check) in rows.into_iter().zip(checks) {
            frame += 1;
            recorded.push(RecordedFrame {
                frame,
                inputs,
                check: u16::from_le_bytes(*check),
                history: (frame == last).then_some(history),
                damaged,
            });
        }
        self.block = recorded.into_iter();
        Ok(())
    }
}
