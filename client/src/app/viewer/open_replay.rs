//! One replay in the viewer.

use std::time::Duration;

use bitstep_core::{Checksum, Highlight};
use bitstep_replays::{Contents, Reason, ReplayError, Timeline};
use bitstep_runtime::ReplayPlayer;
use serde_json::Value;

use crate::app::notes;
use crate::failure::Failure;
use crate::look::look;
use crate::platform;
use crate::program::Program;
use crate::replay_time::FrameTime;
use crate::summary::{highlight_in_words, player_of, short_names};
use crate::view::{Color, PresentedView, Sounds, ViewKind, theme};

/// How long indexing may take in each drawn frame.
const INDEX_TIME: Duration = Duration::from_millis(5);
/// How often a file with no ending is polled for new bytes.
const FOLLOW_GAP: Duration = Duration::from_millis(250);
/// The most characters that are shown of a text from a file.
const TEXT_LIMIT: usize = 200;

pub struct OpenReplay {
    /// The replay's path, or its name in the browser's storage.
    pub name: String,
    pub title: String,
    /// Who holds each seat at the current frame.
    pub names: Vec<String>,
    pub kind: ViewKind,
    pub period: FrameTime,
    pub player: ReplayPlayer,
    pub presented: PresentedView,
    /// Set once every available frame has been checked.
    pub digest: Option<Checksum>,
    /// If this build disagrees with the file: the first state that the file stores from there on, and its frame.
    pub stored: Option<(u32, Value)>,
    read_at: Duration,
}

pub fn cut_to_show(text: &str) -> String {
    text.chars().take(TEXT_LIMIT).collect()
}

impl OpenReplay {
    pub fn open(name: &str, program: &Program) -> Result<Self, Failure> {
        let open = || -> Result<_, ReplayError> {
            ReplayPlayer::open(platform::read_replay(name, 0)?, &program.games)
        };
        let title = cut_to_show(&notes::title(name));
        let is_internal = platform::IS_BROWSER && !name.contains('/');
        let what = format!("cannot open “{}”", if is_internal { &title } else { name });
        let mut player = open().map_err(|error| Failure::of_replay(&what, &error))?;
        let header = player.timeline().header().clone();
        let kind = program.view(&header.setup.game, header.setup.rules)?;
        let presented = PresentedView::new(&kind, player.go_to(0), &mut Sounds::default());
        let names = short_names(&player.timeline().names_at(presented.current().frame()));
        Ok(Self {
            name: name.to_owned(),
            title,
            names,
            kind,
            period: FrameTime::of(presented.current()),
            player,
            presented,
            digest: None,
            stored: None,
            read_at: Duration::ZERO,
        })
    }

    pub fn timeline(&self) -> &Timeline {
        self.player.timeline()
    }

    /// Reads any bytes appended to the file, and indexes more frames.
    pub fn read_on(&mut self, now: Duration) {
        let is_due = now > self.read_at + FOLLOW_GAP;
        if is_due && !self.player.is_indexing() && self.player.may_grow() {
            let known = self.timeline().bytes().len();
            self.player.extend(&platform::read_replay(&self.name, known).unwrap_or_default());
            self.read_at = now;
        }
        if self.player.is_indexing() {
            self.player.index_for(INDEX_TIME);
            self.digest = if self.player.is_indexing() { None } else { self.timeline().digest() };
            self.stored = self.stored_after_mismatch();
        }
    }

    fn stored_after_mismatch(&self) -> Option<(u32, Value)> {
        let ReplayError::Mismatch { frame, .. } = self.timeline().problem()? else { return None };
        let contents = Contents::open(self.timeline().bytes()).ok()?;
        let (frame, text) = contents.stored_state_from(*frame, self.presented.current())?;
        Some((frame, serde_json::from_str(&text).ok()?))
    }

    /// The last good frame, if the rules panicked after it.
    pub fn frame_before_crash(&self) -> Option<u32> {
        let mut contents = Contents::open(self.timeline().bytes()).ok()?;
        contents.skip_to_end().ok()?;
        (contents.ending()?.reason == Reason::Crash).then(|| contents.frames())
    }

    /// Seeks to a frame, or to the nearest one that the replay has.
    pub fn go_to(&mut self, frame: u32, sounds: &mut Sounds) {
        self.presented.follow(Some(self.player.go_to(frame)), sounds);
        self.names = short_names(&self.timeline().names_at(self.presented.current().frame()));
    }

    /// Such as `Goal: Host`, naming whoever held the seat at that frame.
    pub fn describe(&self, frame: u32, highlight: &Highlight) -> String {
        let names = short_names(&self.timeline().names_at(frame));
        let player = player_of(highlight, &names, self.presented.current().teams());
        highlight_in_words(highlight, player.as_deref())
    }

    pub fn colour_of(&self, highlight: &Highlight) -> Color {
        let of_seat = |seat| theme::side(self.presented.current().teams(), seat);
        highlight.team.map(theme::seat).or(highlight.seat.map(of_seat)).unwrap_or(look().text)
    }

    /// Such as `0:05 / 2:30   frame 300`.
    pub fn progress(&self, frame: u32) -> String {
        let [now, end] = [frame, self.timeline().frames()].map(|frame| self.period.clock(frame));
        format!("{now} / {end}   frame {frame}")
    }

    /// A note that the replay is only a part of its match, if it is.
    pub fn note_on_part(&self) -> Option<String> {
        let first = Some(self.timeline().first_frame()).filter(|first| *first > 0)?;
        let time = self.period.clock(first);
        Some(format!("{}: a part of a match, from {time} (frame {first})", self.title))
    }

    /// Any problem with the replay or its ending.
    pub fn remark(&self) -> Option<String> {
        let remark = match (self.timeline().problem(), self.timeline().ending()) {
            (Some(problem), _) => match &self.stored {
                Some((frame, _)) => {
                    format!("{problem}. The file stores its own state of frame {frame}")
                }
                None => cut_to_show(&problem.to_string()),
            },
            (None, Some(ending)) if ending.detail.is_empty() => return None,
            (None, Some(ending)) => cut_to_show(&ending.detail),
            (None, None) if self.player.is_indexing() => return None,
            (None, None) => "it has no end: it was cut short, or is still being written".to_owned(),
        };
        Some(format!("{}: {remark}", self.title))
    }
}
