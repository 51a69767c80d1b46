//! The score and the referee's calls. Both come from settled frames, so they are never taken back.

use bitstep_games::hockey::{Call, FRAME_RATE, Hockey};
use bitstep_view::{Align, Painter, Scene, theme, vec2};

use super::layout::{Board, Layout};
use crate::text::Pen;

/// For how many frames a foul or the first serve is announced.
const CALL_FRAMES: u32 = 90;
/// How many seconds before a foul the countdown appears.
const COUNTDOWN: u32 = 3;

pub fn draw(painter: &Painter, layout: &Layout, scene: &Scene<Hockey>) {
    let unit = layout.unit();
    let pen = Pen::new(painter, unit, Align::Centre);
    let target = format!("first to {}", scene.game.config().goals_to_win);
    for (seat, (name, score)) in (0..).zip(scene.stage.names.iter().zip(scene.settled.score)) {
        let end = layout.end_of(seat);
        let colour = theme::seat(seat);
        let score = score.to_string();
        match layout.board {
            Board::Beside(board) => {
                let at = |units: f32| board.center() + vec2(0.0, end * units * unit);
                pen.write(&score, at(12.0), 18.0, board.w * 0.9, colour);
                pen.write_name(name, at(24.0), 4.2, board.w * 0.9, theme::TEXT);
            }
            Board::Above(board) => {
                let at = |share: f32| board.center() + vec2(-end * share * board.w, unit);
                pen.write(&score, at(0.16), 8.0, board.w * 0.12, colour);
                pen.write_name(name, at(0.36), 3.2, board.w * 0.26, theme::TEXT);
            }
        }
    }
    match layout.board {
        Board::Beside(board) => {
            pen.write(&target, board.center(), 2.6, board.w * 0.9, theme::QUIET)
        }
        Board::Above(board) => pen.write(&target, board.center(), 2.2, board.w * 0.2, theme::QUIET),
    }
    if let Some(Announcement { text, seat }) = announcement(scene) {
        let colour = theme::mix(theme::seat(seat), theme::BACKGROUND, 0.2);
        let at = layout.surface.center() + vec2(0.0, layout.end_of(seat) * 12.5 * unit);
        pen.write(&text, at, 5.5, layout.surface.w * 0.85, colour);
    }
}

struct Announcement {
    text: String,
    /// The seat in whose half and colour the call is written.
    seat: u8,
}

fn announcement(scene: &Scene<Hockey>) -> Option<Announcement> {
    let state = scene.settled;
    let side = state.side;
    let other_side = 1 - side.min(1);
    let frames_left = scene.game.config().foul_frames.saturating_sub(state.side_frames);
    let seconds_left = frames_left.div_ceil(FRAME_RATE as u32);
    let is_fresh = state.side_frames < CALL_FRAMES;
    let (text, seat) = match state.call {
        Call::Goal if state.pause > 0 => ("GOAL".to_owned(), other_side),
        Call::Foul if is_fresh => ("Foul: too slow".to_owned(), other_side),
        Call::Start if is_fresh && scene.stage.people == [side] => ("Your serve".to_owned(), side),
        Call::Start if state.frame == 0 && !scene.stage.people.is_empty() => {
            ("Get ready".to_owned(), scene.stage.viewpoint)
        }
        _ if seconds_left <= COUNTDOWN => (format!("Foul in {seconds_left}"), side),
        _ => return None,
    };
    Some(Announcement { text, seat })
}
