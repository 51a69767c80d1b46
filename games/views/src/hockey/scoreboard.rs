//! The score and the referee's calls. Both come from settled frames, so they are never taken back.

use bitstep_games::hockey::{AirHockey, Call, FRAME_RATE};
use bitstep_view::{Align, Outline, Painter, Scene, Vec2, theme, to_float, vec2};

use super::layout::{Board, Layout};
use super::places::Places;
use crate::text::{Pen, clock};

/// For how many frames a foul or the first serve is announced.
const CALL_FRAMES: u32 = 90;
/// How many seconds before a foul the countdown appears.
const COUNTDOWN: u32 = 3;
/// For how many seconds before the time limit the clock is highlighted.
const LAST_SECONDS: u32 = 30;

pub fn draw<const N: usize>(painter: &Painter, layout: &Layout, scene: &Scene<AirHockey<N>>) {
    let unit = layout.unit();
    let pen = Pen::new(painter, unit, Align::Centre);
    let target = format!("first to {}", scene.game.config().goals_to_win);
    for (seat, score) in (0..).zip(scene.settled.score) {
        let names = scene.stage.names.iter().skip(seat.into()).step_by(2);
        let end = layout.end_of(seat);
        let colour = theme::seat(seat);
        let score = score.to_string();
        match layout.board {
            Board::Beside(board) => {
                let at = |units: f32| board.center() + vec2(0.0, end * units * unit);
                pen.write(&score, at(12.0), 18.0, board.w * 0.9, colour);
                for (row, name) in (0..).zip(names) {
                    pen.write_name(
                        name,
                        at(24.0 + 6.0 * row as f32),
                        4.2,
                        board.w * 0.9,
                        theme::TEXT,
                    );
                }
            }
            Board::Above(board) => {
                let at = |share: f32| board.center() + vec2(-end * share * board.w, unit);
                pen.write(&score, at(0.16), 8.0, board.w * 0.12, colour);
                for (row, name) in (0..).zip(names) {
                    let below = vec2(0.0, (4.0 * row as f32 - (N - 2) as f32) * unit);
                    pen.write_name(name, at(0.36) + below, 3.2, board.w * 0.26, theme::TEXT);
                }
            }
        }
    }
    let (board, size, width) = match layout.board {
        Board::Beside(board) => (board, 2.6, board.w * 0.9),
        Board::Above(board) => (board, 2.2, board.w * 0.26),
    };
    let frames_left = scene.game.config().max_frames.saturating_sub(scene.settled.frame);
    let seconds_left = frames_left.div_ceil(FRAME_RATE as u32);
    let colour = if seconds_left <= LAST_SECONDS { theme::WARNING } else { theme::TEXT };
    let line = Vec2::Y * (0.7 * size * unit).max(7.0);
    pen.write(&clock(seconds_left), board.center() - line, 1.3 * size, width, colour);
    pen.write(&target, board.center() + line, size, width, theme::QUIET);
    if let Some(Announcement { text, seat }) = announcement(scene) {
        let colour = theme::mix(theme::seat(seat), theme::BACKGROUND, 0.2);
        let at = layout.surface.center()
            + (if layout.is_turned {
                layout.toward_end(seat) * 25.0 - Vec2::Y * 15.0
            } else {
                // In doubles, a partner and its name start further back.
                layout.toward_end(seat) * if N == 2 { 12.5 } else { 5.0 }
            }) * unit;
        pen.write(&text, at, 5.5, layout.size().x * 0.85, colour);
    }
}

/// In doubles, marks the mallets of the people at this screen. Until a serve is played, all have their names.
pub fn draw_name_tags<const N: usize>(
    painter: &Painter,
    layout: &Layout,
    scene: &Scene<AirHockey<N>>,
    places: Places<N>,
) {
    let (unit, state, people) = (layout.unit(), scene.settled, scene.stage.people);
    let pen = Pen::new(painter, unit, Align::Centre);
    let radius = layout.pixels(scene.game.config().mallet_radius);
    let is_at_rest = state.pause > 0 || to_float(state.puck.velocity) == Vec2::ZERO;
    for ((seat, place), name) in (0..).zip(places.mallets).zip(scene.stage.names) {
        let at = layout.to_screen(place);
        let colour = theme::mix(theme::seat(seat % 2), theme::BACKGROUND, 0.45);
        if people.contains(&seat) {
            painter.stroke(&Outline::circle(at, radius + 0.8 * unit), 0.45 * unit, colour);
        }
        if is_at_rest {
            let name = if people == [seat] { "You" } else { name };
            let in_front = -Vec2::Y * layout.end_of(seat) * (radius + 3.2 * unit);
            pen.write_name(name, at + in_front, 3.0, 24.0 * unit, colour);
        }
    }
}

struct Announcement {
    text: String,
    /// The side in whose half and colour the call is written.
    seat: u8,
}

fn announcement<const N: usize>(scene: &Scene<AirHockey<N>>) -> Option<Announcement> {
    let state = scene.settled;
    let side = state.side;
    let other_side = 1 - side.min(1);
    let frames_left = scene.game.config().foul_frames.saturating_sub(state.side_frames);
    let seconds_left = frames_left.div_ceil(FRAME_RATE as u32);
    let people = scene.stage.people;
    let is_ours_alone = !people.is_empty() && people.iter().all(|seat| seat % 2 == side);
    let is_fresh = state.side_frames < CALL_FRAMES;
    let (text, seat) = match state.call {
        Call::Goal if state.pause > 0 => return None,
        Call::Foul if is_fresh => ("Foul: too slow".to_owned(), other_side),
        Call::Start if is_fresh && is_ours_alone => ("Your serve".to_owned(), side),
        Call::Start if state.frame == 0 && !scene.stage.people.is_empty() => {
            ("Get ready".to_owned(), scene.stage.viewpoint % 2)
        }
        _ if seconds_left <= COUNTDOWN => (format!("Foul in {seconds_left}"), side),
        _ => return None,
    };
    Some(Announcement { text, seat })
}
