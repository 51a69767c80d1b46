//! Renders a range of a replay into a GIF or a video, a little at a time.

mod gif;

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, ensure};
use bitstep_runtime::ReplayPlayer;
use web_time::Instant;

use self::gif::Gif;
use crate::platform::{self, ClipFile, Video};
use crate::replay_time::{FrameTime, LEAD_OUT};
use crate::summary::short_names;
use crate::view::{Offscreen, Painter, PresentedView, Sounds, Stage, ViewKind};

/// Width and height in pixels.
pub const DEFAULT_SIZE: [u16; 2] = [640, 480];
const LONGEST: Duration = Duration::from_secs(600);
/// How many pictures a GIF's palette is chosen from.
const SAMPLES: u32 = 12;
/// A period is rounded to nanoseconds, so a clip's length may be off by this much.
const ROUNDING: Duration = Duration::from_micros(100);
/// How long [`Clip::advance`] works before the window is drawn again.
const WORK_TIME: Duration = Duration::from_millis(40);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Gif,
    Video,
}

/// A validated request for a clip. Creating it needs no window.
pub struct ClipPlan {
    frames: RangeInclusive<u32>,
    length: Duration,
    size: [u16; 2],
    video: Option<Video>,
}

/// A clip that is being made.
pub struct Clip {
    camera: Camera,
    /// True until the picture of the clip's very end is taken, which may fall between two regular pictures.
    is_filming: bool,
    /// `None` once the clip is finished.
    encoder: Option<Encoder>,
}

enum Encoder {
    Gif(Box<Gif>),
    Video(Video),
}

/// Takes pictures of the replay.
struct Camera {
    frames: RangeInclusive<u32>,
    /// The duration of the frames, plus the time for which the last one is held.
    length: Duration,
    presented: PresentedView,
    offscreen: Offscreen,
}

impl ClipPlan {
    pub fn new(
        frames: RangeInclusive<u32>,
        period: FrameTime,
        format: Format,
        size: [u16; 2],
    ) -> Result<Self> {
        let (from, to) = (*frames.start(), *frames.end());
        ensure!(
            from < to,
            "a clip must start before it ends, and this is from frame {from} to {to}"
        );
        let length = period.0 * (to - from);
        let minutes = LONGEST.as_secs() / 60;
        ensure!(
            length <= LONGEST + period.0,
            "a clip is at most {minutes} minutes long; choose fewer frames"
        );
        let video = (format == Format::Video).then(|| Video::start(size)).transpose()?;
        Ok(Self { frames, length, size, video })
    }

    /// The `player` must have indexed the clip's frames.
    pub fn start(
        self,
        kind: &ViewKind,
        player: &mut ReplayPlayer,
        painter: &Painter,
    ) -> Result<Clip> {
        let Self { frames, mut length, size, video } = self;
        // A match stops at the frame that decides it, and a view needs time to show what happened.
        if player.go_to(*frames.end()).current().standing().finished {
            length += kind.last_look.max(LEAD_OUT);
        }
        let first = player.go_to(*frames.start());
        let presented = PresentedView::new(kind, first, &mut Sounds::default());
        let mut camera = Camera { frames, length, presented, offscreen: Offscreen::new(size) };
        let encoder = match video {
            Some(video) => Encoder::Video(video),
            None => {
                let times = (1..=SAMPLES).map(|number| length * number / SAMPLES);
                let samples: Vec<_> =
                    times.map(|time| camera.picture(time, player, painter)).collect();
                Encoder::Gif(Box::new(Gif::new(size, &samples)?))
            }
        };
        Ok(Clip { camera, is_filming: true, encoder: Some(encoder) })
    }
}

impl Clip {
    /// From 0 to 100.
    pub fn percent_done(&self) -> u64 {
        let time = self.encoder.as_ref().map_or(Duration::MAX, Encoder::next_time);
        (100.0 * time.div_duration_f64(self.camera.length).min(1.0)) as u64
    }

    /// Call this on each drawn frame, until it returns the file.
    pub fn advance(
        &mut self,
        player: &mut ReplayPlayer,
        painter: &Painter,
    ) -> Result<Option<ClipFile>> {
        let began = Instant::now();
        while let Some(encoder) = &mut self.encoder
            && self.is_filming
        {
            let time = encoder.next_time();
            self.is_filming = time + ROUNDING < self.camera.length;
            let picture = self.camera.picture(time, player, painter);
            encoder.add(&picture)?;
            // A browser records video live, so it takes one picture per drawn frame.
            let is_recorded_live = platform::IS_BROWSER && matches!(encoder, Encoder::Video(_));
            if is_recorded_live || began.elapsed() > WORK_TIME {
                return Ok(None);
            }
        }
        match self.encoder.take() {
            Some(Encoder::Gif(gif)) => {
                Ok(Some(ClipFile { bytes: gif.finish()?, extension: "gif".to_owned() }))
            }
            Some(Encoder::Video(mut video)) => {
                let file = video.finish()?;
                self.encoder = file.is_none().then_some(Encoder::Video(video));
                Ok(file)
            }
            None => Ok(None),
        }
    }
}

impl Encoder {
    fn next_time(&self) -> Duration {
        match self {
            Self::Gif(gif) => gif.next_time(),
            Self::Video(video) => video.next_time(),
        }
    }

    fn add(&mut self, picture: &[u8]) -> Result<()> {
        match self {
            Self::Gif(gif) => gif.add(picture),
            Self::Video(video) => video.add(picture),
        }
    }
}

impl Camera {
    /// Renders the replay at `time` from the clip's start.
    fn picture(&mut self, time: Duration, player: &mut ReplayPlayer, painter: &Painter) -> Vec<u8> {
        let period = FrameTime::of(self.presented.current());
        let [first, last] = [*self.frames.start(), *self.frames.end()].map(f64::from);
        let position = last.min(first + period.frames_in(time));
        self.presented.follow(Some(player.go_to(position.ceil() as u32)), &mut Sounds::default());
        let names = short_names(&player.timeline().names_at(self.presented.current().frame()));
        self.offscreen.capture(painter, |area| {
            let stage = Stage::for_watching(area, &names, time);
            let (view, scene) = self.presented.scene_at_position(position, stage);
            view.draw(&scene, painter);
        })
    }
}
