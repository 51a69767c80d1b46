//! `replay clip`: a GIF or an MP4 of a range of a replay.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bitstep_replays::{ReplayError, Timeline};
use bitstep_runtime::ReplayPlayer;
use clap::Args;
use macroquad::window::{Conf, clear_background, next_frame};
use serde_json::json;

use super::replay::unreadable;
use crate::clip::{ClipPlan, DEFAULT_SIZE, Format};
use crate::failure::{Failure, Status};
use crate::files::{self, NewFile};
use crate::look::look;
use crate::output::Output;
use crate::platform::{self, ClipFile, interrupt};
use crate::program::Program;
use crate::replay_time::FrameTime;
use crate::shell::window;
use crate::view::{Align, Painter, ViewKind, vec2};

/// In pixels: the allowed sides of a clip, and the size of the progress window.
const SIDES: RangeInclusive<u16> = 160..=2048;
const WINDOW: [i32; 2] = [320, 80];
const ADVICE: &str = "A clip is drawn in a window. With no display, run the command under xvfb-run";

#[derive(Args)]
pub struct Flags {
    file: PathBuf,
    /// Where the clip goes. Its ending says what it is: .gif, or .mp4, which needs ffmpeg
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// The first frame [default: the replay's first]
    #[arg(long, value_name = "FRAME")]
    from: Option<u32>,
    /// The last frame [default: the replay's last]
    #[arg(long, value_name = "FRAME")]
    to: Option<u32>,
    /// Five seconds around this highlight of `replay info`, counted from 1
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "to"])]
    highlight: Option<usize>,
    /// In pixels [default: 640x480]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u16; 2]>,
    /// Let --out replace a file
    #[arg(long)]
    overwrite: bool,
}

pub fn clip(program: &Program, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let format = format_of(&flags.out)?;
    let open = || -> Result<_, ReplayError> {
        ReplayPlayer::open(platform::read_file(&flags.file, 0)?, &program.games)
    };
    let mut player = open().map_err(|error| unreadable(&flags.file, &error))?;
    player.index_for(Duration::MAX);
    if let Some(problem) = player.timeline().problem() {
        out.warning(&format!("{}: {problem}", flags.file.display()));
    }
    let setup = &player.timeline().header().setup;
    let kind = program.view(&setup.game, setup.rules)?;
    let period = FrameTime::of(player.go_to(0).current());
    let frames = frames_of(flags, player.timeline(), period)?;
    let new_file = NewFile::at(&flags.out, flags.overwrite)?;
    let plan = ClipPlan::new(frames.clone(), period, format, flags.size.unwrap_or(DEFAULT_SIZE))?;

    interrupt::catch()?;
    let [window_width, window_height] = WINDOW;
    let conf = Conf {
        window_title: "Making a clip".to_owned(),
        window_width,
        window_height,
        ..Conf::default()
    };
    let made = window::run_task(conf, ADVICE, make(plan, kind, player))?.transpose()?.flatten();
    let file = made.ok_or_else(|| Failure::failed("it was stopped, and no clip is written"))?;
    new_file.write(&file.bytes)?;

    let (from, to, bytes) = (frames.start(), frames.end(), file.bytes.len());
    let line = format!("{}: frames {from} to {to}, {} kB", flags.out.display(), bytes / 1000);
    out.result(
        &json!({"out": flags.out.to_string_lossy(), "from": from, "to": to, "bytes": bytes}),
        &[line],
    );
    Ok(Status::Success)
}

/// Renders the clip. Returns `None` if interrupted.
async fn make(
    plan: ClipPlan,
    kind: ViewKind,
    mut player: ReplayPlayer,
) -> Result<Option<ClipFile>> {
    let painter = Painter::new();
    let mut clip = plan.start(&kind, &mut player, &painter)?;
    let bar = files::progress_bar(100);
    let mut file = None;
    while file.is_none() && !interrupt::is_asked() {
        next_frame().await;
        file = clip.advance(&mut player, &painter)?;
        bar.set_position(clip.percent_done());
        clear_background(look().background);
        let middle = vec2(WINDOW[0] as f32, WINDOW[1] as f32) / 2.0;
        painter.text(
            &format!("{}%", clip.percent_done()),
            middle,
            24.0,
            Align::Centre,
            look().text,
        );
    }
    bar.finish_and_clear();
    Ok(file)
}

fn format_of(path: &Path) -> Result<Format> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gif") => Ok(Format::Gif),
        Some("mp4") => Ok(Format::Video),
        _ => bail!("--out must end in .gif or .mp4"),
    }
}

fn frames_of(flags: &Flags, timeline: &Timeline, period: FrameTime) -> Result<RangeInclusive<u32>> {
    let (first, last) = (timeline.first_frame(), timeline.frames());
    if let Some(number) = flags.highlight {
        let highlights = timeline.highlights();
        let found = number.checked_sub(1).and_then(|index| highlights.get(index));
        let (frame, _) = found.with_context(|| {
            format!(
                "there is no highlight {number}: the replay has {}, counted from 1",
                highlights.len()
            )
        })?;
        return Ok(period.around(*frame, first..=last));
    }
    let (from, to) = (flags.from.unwrap_or(first), flags.to.unwrap_or(last));
    ensure!(
        from.max(to) <= last,
        "frame {} is past the end: the replay's last is {last}",
        from.max(to)
    );
    ensure!(
        from.min(to) >= first,
        "frame {} is before the start: the replay is a part of a match, from frame {first}",
        from.min(to)
    );
    Ok(from..=to)
}

fn size(text: &str) -> Result<[u16; 2], String> {
    // H.264 takes only even sides.
    let side = |text: &str| {
        text.trim().parse().ok().filter(|side: &u16| SIDES.contains(side) && side.is_multiple_of(2))
    };
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!(
        "give two even numbers from {} to {}, such as 640x480",
        SIDES.start(),
        SIDES.end()
    ))
}
