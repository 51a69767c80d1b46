//! Plays a replay's inputs on two sides, and finds the first frame, fields and line that differ.
//!
//! Each side is a [`Follower`], in this program or in another. The two go in lockstep, and keep only
//! their latest frame, so memory does not grow with the match.

mod absent_fields;
mod body_names;
mod culprit;
mod explanation;
mod follower;
mod protocol;
#[cfg(not(target_family = "wasm"))]
mod remote;
mod wording;

use std::io::Read;

use bitstep_core::{FieldDiff, Row, diff_state_texts};
use bitstep_replays::{Contents, Reason, ReplayError};

pub use self::body_names::BodyNames;
pub use self::explanation::Explanation;
use self::explanation::Finding;
#[cfg(not(target_family = "wasm"))]
pub use self::follower::serve;
pub use self::follower::{Follower, serve_if_asked};
use self::protocol::{Answer, Details, Played, Request};
pub use self::protocol::{Side, SideError};
#[cfg(not(target_family = "wasm"))]
pub use self::remote::{Remote, TIMEOUT};

/// How often a suspect frame is played again. A map of two keys has the same order half of the time.
const RETRIES: usize = 64;

/// Bodies are named in a state of up to this many bytes of JSON, which take thirty times that as a `Value`.
const NAMED_STATE_LIMIT: usize = 4 << 20;

/// What the two sides are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// Two builds, which each play every frame once.
    TwoBuilds,
    /// One build. The second side plays every frame twice, as after a rollback.
    OneBuild,
}

/// What to do when a `Fixed` overflows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnOverflow {
    /// Report it, and play no further.
    Stop,
    /// Let it wrap, as play does.
    Wrap,
}

/// Why nothing could be compared.
#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    /// The file cannot be read.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// A side has failed.
    #[error(transparent)]
    Side(#[from] SideError),
}

/// Plays the file on both sides, up to the first difference, crash or overflow.
///
/// # Errors
///
/// If the file cannot be read, or a side cannot play it.
pub fn explain(
    file: impl Read,
    sides: [&mut dyn Side; 2],
    pairing: Pairing,
    on_overflow: OnOverflow,
) -> Result<Explanation, ExplainError> {
    let contents = Contents::open(file)?;
    let explanation = Explanation::new(contents.header(), pairing);
    let hunt = Hunt { contents, sides, pairing, on_overflow, explanation };
    hunt.run()
}

struct Hunt<'a, R> {
    contents: Contents<R>,
    sides: [&'a mut dyn Side; 2],
    pairing: Pairing,
    on_overflow: OnOverflow,
    explanation: Explanation,
}

impl<R: Read> Hunt<'_, R> {
    fn run(mut self) -> Result<Explanation, ExplainError> {
        let mut played = self.start()?;
        let mut has_stopped = self.judge(&played)?;
        while !has_stopped && let Some(inputs) = self.contents.next_inputs()? {
            played = self.step(&inputs)?;
            has_stopped = self.judge(&played)?;
        }
        // The last frame of a desync differed between two machines, even if it has not here.
        let is_desync = self.contents.ending().is_some_and(|it| it.reason == Reason::Desync);
        if !has_stopped && is_desync && played[0].frame > self.first_frame() {
            self.retry(&mut played)?;
            self.judge_difference(&played)?;
        }
        Ok(self.explanation)
    }

    fn first_frame(&self) -> u32 {
        self.contents.beginning().map_or(0, |saved| saved.frame)
    }

    fn ask_both<T>(
        &mut self,
        request: &Request,
        read: fn(Answer) -> Option<T>,
    ) -> Result<[T; 2], SideError> {
        self.sides.iter_mut().for_each(|side| side.send(request));
        let [a, b] = &mut self.sides;
        Ok([protocol::receive(*a, read)?, protocol::receive(*b, read)?])
    }

    fn start(&mut self) -> Result<[Played; 2], SideError> {
        let (setup, beginning) = (self.contents.header().setup.clone(), self.contents.beginning());
        let request = Request::Start { setup, beginning: beginning.cloned() };
        let [(build_a, a), (build_b, b)] = self.ask_both(&request, Answer::started)?;
        self.explanation.builds = vec![build_a, build_b];
        Ok([a, b])
    }

    fn step(&mut self, inputs: &Row) -> Result<[Played; 2], SideError> {
        let inputs = inputs.iter().map(|it| Some(it.as_ref()?.bytes().to_vec())).collect();
        let mut played = self.ask_both(&Request::Step(inputs), Answer::played)?;
        if self.pairing == Pairing::OneBuild && played[0].is_like(&played[1]) {
            played[1] = self.again()?;
            if self.file_agrees(&played[0]) == Some(false)
                && self.explanation.file_differs_at.is_none()
            {
                self.retry(&mut played)?;
            }
        }
        Ok(played)
    }

    fn file_agrees(&self, played: &Played) -> Option<bool> {
        self.contents.agrees_with(bitstep_core::Checksum(played.history))
    }

    fn again(&mut self) -> Result<Played, SideError> {
        self.sides[1].send(&Request::Again);
        protocol::receive(self.sides[1], Answer::played)
    }

    fn retry(&mut self, [a, b]: &mut [Played; 2]) -> Result<(), SideError> {
        for _ in 0..RETRIES {
            if !a.is_like(b) {
                break;
            }
            *b = self.again()?;
        }
        Ok(())
    }

    /// Takes note of a frame. Returns whether the hunt ends there.
    fn judge(&mut self, played: &[Played; 2]) -> Result<bool, SideError> {
        let [a, b] = played;
        self.explanation.frames = a.frame;
        if self.judge_difference(played)? {
            return Ok(true);
        }
        let overflow = a.overflow.as_ref().or(b.overflow.as_ref());
        if let Some(overflow) = overflow.filter(|_| self.on_overflow == OnOverflow::Stop) {
            self.explanation.finding = Finding::Overflow(overflow.clone());
            return Ok(true);
        }
        if let Some(crash) = &a.crash {
            self.explanation.finding = Finding::Crash(crash.clone());
            return Ok(true);
        }
        if played.iter().all(|it| self.file_agrees(it) == Some(false)) {
            self.explanation.file_differs_at.get_or_insert(a.frame);
        }
        if a.operations != b.operations && self.explanation.is_traced() {
            self.explanation.operations_differ_at.get_or_insert(a.frame);
        }
        Ok(false)
    }

    fn judge_difference(&mut self, played: &[Played; 2]) -> Result<bool, SideError> {
        let [a, b] = played;
        if a.is_like(b) {
            return Ok(false);
        }
        let details = self.ask_both(&Request::Details, Answer::details)?;
        let crashes = played.each_ref().map(|it| it.crash.clone());
        let crash_count = crashes.iter().flatten().count();
        let mut fields = if crash_count > 0 { Vec::new() } else { self.fields(&details) };
        fields.extend(culprit::differing_notes(&a.notes, &b.notes).map(|(a, b)| FieldDiff {
            path: format!("notes.{}", a.name),
            a: a.value.clone(),
            b: b.value.clone(),
        }));
        if fields.is_empty() && !self.explanation.ignored_fields.is_empty() && crash_count != 1 {
            return Ok(false);
        }
        let culprit =
            self.explanation.is_traced().then(|| culprit::find(played, &details)).flatten();
        self.explanation.is_trace_cut_short =
            details.iter().any(|it| it.operations.len() >= bitstep_core::trace::OPERATION_LIMIT);
        if details[0].state.len() <= NAMED_STATE_LIMIT {
            self.explanation.bodies =
                BodyNames::of(&serde_json::from_str(&details[0].state).unwrap_or_default());
        }
        let agrees = self.file_agrees(a).zip(self.file_agrees(b));
        let agrees_with_file = agrees.map(<[_; 2]>::from);
        self.explanation.finding =
            Finding::Difference { fields, culprit, agrees_with_file, crashes };
        Ok(true)
    }

    /// The fields that differ, but for those that only one build's structs have.
    fn fields(&mut self, [a, b]: &[Details; 2]) -> Vec<FieldDiff> {
        let fields = diff_state_texts(&a.state, &b.state);
        let may_be_absent = fields.iter().any(|it| it.a.is_null() || it.b.is_null());
        if self.pairing == Pairing::OneBuild || !may_be_absent {
            return fields;
        }
        let [Ok(mut a), Ok(mut b)] = [a, b].map(|it| serde_json::from_str(&it.state)) else {
            return fields;
        };
        let ignored = &mut self.explanation.ignored_fields;
        absent_fields::remove("state", [&mut a, &mut b], ignored);
        diff_state_texts(&a.to_string(), &b.to_string())
    }
}
