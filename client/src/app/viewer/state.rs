//! Where the viewer is in its replays, how it shows them, and what can be done to that.

use std::time::Duration;

use bitstep_replays::{Comparison, Difference};

use super::open_replay::{OpenReplay, cut_to_show};
use super::panel::Panel;
use crate::program::Program;
use crate::summary::difference_in_words;
use crate::view::Sounds;

/// A game of turns plays a move in this time.
const TURN: Duration = Duration::from_millis(500);

pub struct State {
    /// One, or two that are compared.
    pub replays: Vec<OpenReplay>,
    pub verdict: Option<Verdict>,
    /// In frames. While the files are being indexed it may lie past the last one.
    pub position: f64,
    pub is_playing: bool,
    /// The speed is 2 to this power.
    pub pace: i32,
    /// The second replay is drawn as a ghost over the first, and not beside it.
    pub is_overlaid: bool,
    pub panel: Option<Panel>,
}

/// How two replays compare.
pub struct Verdict {
    pub words: String,
    pub first_difference: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Action {
    PlayOrPause,
    Step(i32),
    Seek(f64),
    /// By so many seconds.
    Leap(f64),
    Faster(i32),
    Fields,
    Overlay,
    Card(bool),
    TakeOver(u8),
    Share,
    Menu,
}

impl State {
    /// Two replays that differ start paused, at the first frame that does.
    pub fn new(replays: Vec<OpenReplay>, program: &Program) -> Self {
        let verdict = replays.first_chunk().map(|[a, b]| compare(a, b, program));
        let first_difference = verdict.as_ref().and_then(|verdict| verdict.first_difference);
        Self {
            replays,
            verdict,
            position: first_difference.map_or(0.0, f64::from),
            is_playing: first_difference.is_none(),
            pace: 0,
            is_overlaid: false,
            panel: first_difference.map(|_| Panel::default()),
        }
    }

    /// The length of the longest replay.
    pub fn frames(&self) -> u32 {
        self.replays.iter().map(|replay| replay.timeline().frames()).max().unwrap_or(0)
    }

    /// The frame on show.
    pub fn frame(&self) -> u32 {
        (self.position.ceil() as u32).min(self.frames())
    }

    pub fn period(&self) -> Duration {
        self.replays[0].presented.current().pace().period().unwrap_or(TURN)
    }

    pub fn seek(&mut self, position: f64) {
        self.position = position.round().clamp(0.0, self.frames().into());
    }

    /// Plays on for the time that has passed, and brings each replay to the position.
    pub fn move_on(&mut self, passed: Duration, sounds: &mut Sounds) {
        if self.is_playing {
            let frames = passed.min(TURN).div_duration_f64(self.period());
            self.position += frames * f64::from(self.pace).exp2();
        }
        let is_indexing = self.replays.iter().any(|replay| replay.player.is_indexing());
        if self.position >= f64::from(self.frames()) && !is_indexing {
            self.position = self.frames().into();
            self.is_playing &= self.replays.iter().any(|replay| replay.player.may_grow());
        }
        let frame = self.frame();
        let mut unheard = Sounds::default();
        for (index, replay) in self.replays.iter_mut().enumerate() {
            let is_heard = index == 0 && self.is_playing && self.pace <= 1;
            replay.go_to(frame, if is_heard { sounds } else { &mut unheard });
        }
    }
}

fn compare(a: &OpenReplay, b: &OpenReplay, program: &Program) -> Verdict {
    let compared =
        bitstep_replays::diff(a.timeline().bytes(), b.timeline().bytes(), &program.games);
    let (words, first_difference) = match compared {
        Ok(Comparison::Identical { frames }) => {
            (format!("Identical for all {frames} frames."), None)
        }
        Ok(Comparison::Different(found)) => (headline(&found), Some(found.frame)),
        Err(failed) => {
            (format!("They are the same until one cannot be read: {failed}."), failed.error.frame())
        }
    };
    Verdict { words, first_difference }
}

fn headline(difference: &Difference) -> String {
    let field = difference.fields.first().map(|field| format!(" {field}")).unwrap_or_default();
    cut_to_show(&format!("{}{field}", difference_in_words(difference)))
}
