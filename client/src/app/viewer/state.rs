//! The viewer's playback position and display options, and the operations on them.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::time::Duration;

use bitstep_core::Highlight;
use bitstep_replays::{Comparer, Comparison, DiffError, Difference, ReplayError};
use web_time::Instant;

use super::open_replay::{OpenReplay, cut_to_show};
use super::panel::Panel;
use crate::program::Program;
use crate::replay_time::FrameTime;
use crate::summary::{agreed_frames, difference_in_words};
use crate::view::Sounds;

/// The most that playback advances in one drawn frame, so that it does not jump after a stall.
const LONGEST_STEP: Duration = Duration::from_millis(500);
/// Within this time of a highlight's start, Previous goes to the highlight before it.
const JUST_BEGUN: Duration = Duration::from_secs(1);
/// How long comparing may take in each drawn frame, and before the first.
const COMPARING_TIME: Duration = Duration::from_millis(5);
const FIRST_COMPARING_TIME: Duration = Duration::from_millis(50);

pub struct State {
    /// One replay, or two that are compared.
    pub replays: Vec<OpenReplay>,
    pub verdict: Option<Verdict>,
    /// The comparison in progress. `None` once there is a verdict.
    comparer: Option<Comparer<Cursor<Vec<u8>>>>,
    /// In frames of the shared clock: see [`Self::period`]. It may lie past the last frame while the
    /// files are being indexed.
    pub position: f64,
    pub is_playing: bool,
    /// No frame was asked for, so the verdict says where to start.
    waits_for_verdict: bool,
    /// The speed is 2 to this power.
    pub speed_exponent: i32,
    /// The second replay is drawn as a ghost over the first, and not beside it.
    pub is_overlaid: bool,
    pub panel: Option<Panel>,
    /// The frames that the player has chosen for a clip.
    pub clip: Option<RangeInclusive<u32>>,
}

/// How two replays compare.
pub struct Verdict {
    pub words: String,
    /// The verdict without the differing field, for a small window.
    pub in_short: String,
    pub is_identical: bool,
    pub first_difference: Option<u32>,
}

impl State {
    /// Starts paused at `frame` if given, or else at the first frame in which two replays differ.
    pub fn new(replays: Vec<OpenReplay>, frame: Option<u32>, program: &Program) -> Self {
        let copy = |replay: &OpenReplay| Cursor::new(replay.timeline().bytes().to_vec());
        let comparer =
            replays.first_chunk().map(|[a, b]| Comparer::new(copy(a), copy(b), &program.games));
        let mut state = Self {
            replays,
            verdict: None,
            comparer: None,
            position: 0.0,
            is_playing: frame.is_none() && comparer.is_none(),
            waits_for_verdict: frame.is_none(),
            speed_exponent: 0,
            is_overlaid: false,
            panel: None,
            clip: None,
        };
        state.position = frame.unwrap_or(0).max(state.first_frame()).into();
        match comparer {
            Some(Ok(comparer)) => state.comparer = Some(comparer),
            Some(Err(failed)) => state.take_verdict(Verdict::of(Err(failed), state.first_frame())),
            None => {}
        }
        state.compare_for(FIRST_COMPARING_TIME);
        state
    }

    pub fn is_comparing(&self) -> bool {
        self.comparer.is_some()
    }

    fn compare_for(&mut self, time: Duration) {
        let began = Instant::now();
        while let Some(comparer) = self.comparer.as_mut().filter(|_| began.elapsed() < time) {
            if let Some(compared) = comparer.advance().transpose() {
                self.comparer = None;
                self.take_verdict(Verdict::of(compared, self.first_frame()));
            }
        }
    }

    /// Seeks to the first difference, unless the player has already begun to watch.
    fn take_verdict(&mut self, mut verdict: Verdict) {
        verdict.first_difference =
            verdict.first_difference.map(|frame| self.shared_frame(&self.replays[0], frame));
        if self.waits_for_verdict && self.has_not_begun() {
            self.position = verdict.first_difference.unwrap_or(0).max(self.first_frame()).into();
            self.is_playing = verdict.first_difference.is_none();
        }
        if verdict.first_difference.is_some() && self.is_of_one_game() {
            self.panel.get_or_insert_with(Panel::unasked);
        }
        self.verdict = Some(verdict);
    }

    fn has_not_begun(&self) -> bool {
        self.position == f64::from(self.first_frame()) && !self.is_playing
    }

    /// The first frame that can be shown. Two replays are shown from where both have begun.
    pub fn first_frame(&self) -> u32 {
        self.replays
            .iter()
            .map(|it| self.shared_frame(it, it.timeline().first_frame()))
            .max()
            .unwrap_or(0)
    }

    /// The last frame of the replay that goes furthest.
    pub fn frames(&self) -> u32 {
        self.replays
            .iter()
            .map(|it| self.shared_frame(it, it.timeline().frames()))
            .max()
            .unwrap_or(0)
    }

    /// The frame being shown.
    pub fn frame(&self) -> u32 {
        (self.position.ceil() as u32).min(self.frames())
    }

    /// The period of the shared clock, which is that of the faster replay. Each replay runs at its own pace.
    pub fn period(&self) -> FrameTime {
        FrameTime(self.replays.iter().map(|replay| replay.period.0).min().unwrap_or_default())
    }

    /// Converts a replay's own frame to the shared clock.
    pub fn shared_frame(&self, replay: &OpenReplay, own_frame: u32) -> u32 {
        let time = replay.period.0.as_nanos() * u128::from(own_frame);
        (time / self.period().0.as_nanos().max(1)).try_into().unwrap_or(u32::MAX)
    }

    /// Converts a shared frame to a replay's own. The result may be past the replay's end.
    pub fn own_frame(&self, replay: &OpenReplay, shared_frame: u32) -> u32 {
        let time = self.period().0.as_nanos() * u128::from(shared_frame);
        time.div_ceil(replay.period.0.as_nanos().max(1)) as u32
    }

    /// Whether a replay ends before the current frame.
    pub fn has_ended(&self, replay: &OpenReplay) -> bool {
        self.own_frame(replay, self.frame()) > replay.timeline().frames()
    }

    /// Only replays of the same game have the same fields, and can be overlaid.
    pub fn is_of_one_game(&self) -> bool {
        let setups: Vec<_> = self.replays.iter().map(|it| &it.timeline().header().setup).collect();
        setups.windows(2).all(|pair| pair[0].game == pair[1].game)
    }

    pub fn is_indexing(&self) -> bool {
        self.replays.iter().any(|replay| replay.player.is_indexing())
    }

    /// Whether playback is at the last frame. `is_playing` stays true there if a file may still grow.
    pub fn is_at_end(&self) -> bool {
        self.frame() == self.frames() && !self.is_indexing()
    }

    /// The frames of all the replays' highlights, on the shared clock and unsorted.
    fn highlight_frames(&self) -> impl Iterator<Item = u32> {
        self.replays.iter().flat_map(move |replay| {
            self.highlights_of(replay)
                .iter()
                .map(move |(frame, _)| self.shared_frame(replay, *frame))
        })
    }

    /// A replay's highlights from the first frame that can be shown, in its own frames.
    pub fn highlights_of<'a>(&self, replay: &'a OpenReplay) -> &'a [(u32, Highlight)] {
        let all = replay.timeline().highlights();
        let first = self.own_frame(replay, self.first_frame());
        &all[all.partition_point(|(frame, _)| *frame < first)..]
    }

    /// The range of frames to play to show what happens at `frame`.
    pub fn around(&self, frame: u32) -> RangeInclusive<u32> {
        self.period().around(frame, self.first_frame()..=self.frames())
    }

    /// The frame of the next highlight whose lead-in starts after the position.
    pub fn next_highlight(&self) -> Option<u32> {
        // An early highlight's lead-in starts at the replay's first frame.
        let has_not_begun = self.has_not_begun();
        self.highlight_frames()
            .filter(|frame| {
                has_not_begun || f64::from(*self.around(*frame).start()) > self.position
            })
            .min()
    }

    /// Whether a highlight lies ahead, even one whose lead-in has begun.
    pub fn is_before_a_highlight(&self) -> bool {
        self.highlight_frames().any(|frame| f64::from(frame) > self.position)
    }

    pub fn previous_highlight(&self) -> Option<u32> {
        let before = self.position - self.period().frames_in(JUST_BEGUN);
        self.highlight_frames().filter(|it| f64::from(*self.around(*it).start()) < before).max()
    }

    pub fn play_or_pause(&mut self) {
        if self.is_at_end() {
            (self.position, self.is_playing) = (self.first_frame().into(), true);
        } else {
            (self.position, self.is_playing) = (self.frame().into(), !self.is_playing);
        }
    }

    pub fn seek(&mut self, position: f64) {
        self.position = position.round().clamp(self.first_frame().into(), self.frames().into());
    }

    /// Advances the position by the time `passed`, and seeks each replay to it.
    pub fn move_on(&mut self, passed: Duration, sounds: &mut Sounds) {
        self.compare_for(COMPARING_TIME);
        if self.is_playing {
            let frames = self.period().frames_in(passed.min(LONGEST_STEP));
            self.position += frames * f64::from(self.speed_exponent).exp2();
        }
        if self.position >= f64::from(self.frames()) && !self.is_indexing() {
            self.position = self.frames().into();
            self.is_playing &= self.replays.iter().any(|replay| replay.player.may_grow());
        }
        self.follow_position(passed, sounds);
    }

    /// Seeks each replay to the position.
    pub fn follow_position(&mut self, passed: Duration, sounds: &mut Sounds) {
        let frames: Vec<_> =
            self.replays.iter().map(|it| self.own_frame(it, self.frame())).collect();
        // Only the first replay that has not ended plays sound.
        let heard = self.replays.iter().position(|replay| !self.has_ended(replay));
        let mut unheard = Sounds::default();
        for (index, (replay, frame)) in self.replays.iter_mut().zip(frames).enumerate() {
            let is_heard = Some(index) == heard && self.is_playing && self.speed_exponent <= 1;
            replay.go_to(frame, if is_heard { sounds } else { &mut unheard });
            if is_heard && !passed.is_zero() {
                replay.presented.ask_for_loops(sounds);
            }
        }
    }
}

impl Verdict {
    /// They were compared from `first_frame` on.
    fn of(compared: Result<Comparison, DiffError>, first_frame: u32) -> Self {
        let is_identical = matches!(compared, Ok(Comparison::Identical { .. }));
        let in_short = match &compared {
            Ok(Comparison::Different(found)) => Some(difference_in_words(found)),
            _ => None,
        };
        let (words, first_difference) = match compared {
            Ok(Comparison::Identical { frames }) => {
                (format!("Identical for {}.", agreed_frames(first_frame, frames)), None)
            }
            Ok(Comparison::Different(found)) => (
                headline(&found),
                Some(found.effect.as_ref().map_or(found.frame, |effect| effect.frame)),
            ),
            Err(DiffError { error: error @ ReplayError::NoCommonFrame { .. }, .. }) => {
                (format!("Not compared: {error}."), None)
            }
            Err(failed) => (
                format!("They are the same until one cannot be read: {failed}."),
                failed.error.frame(),
            ),
        };
        Self {
            in_short: in_short.unwrap_or_else(|| words.clone()),
            words,
            is_identical,
            first_difference,
        }
    }
}

fn headline(difference: &Difference) -> String {
    let field = difference.fields.iter().find(|field| field.path != "checksum");
    let field = field.map(|field| format!(" ({field})")).unwrap_or_default();
    let words = cut_to_show(&format!("{}{field}", difference_in_words(difference)));
    match &difference.effect {
        Some(effect) => format!("{words} They first play differently at frame {}.", effect.frame),
        None => words,
    }
}

#[cfg(test)]
mod tests;
