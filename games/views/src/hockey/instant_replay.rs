//! A slow-motion replay of each goal, on a small table. The match does not wait for it.

use std::collections::VecDeque;

use bitstep_games::hockey::{AirHockey, FRAME_RATE};
use bitstep_view::{Align, Outline, Painter, Rect, Scene, theme, vec2};

use super::layout::{Board, Layout};
use super::places::Places;
use super::table;

/// As a share of real time.
const PLAYBACK_SPEED: f32 = 0.5;
/// How many frames before the goal the clip starts, when it is shown beside the table.
const FRAMES_BESIDE: usize = 66;
/// The same when the clip covers the table, and so must end before the serve.
const FRAMES_OVER: usize = 32;
/// A player who is catching up is not shown a goal older than this.
const STALE_FRAMES: u32 = 180;
const FADE_SECONDS: f32 = 0.15;

#[derive(Default)]
pub struct InstantReplay<const N: usize> {
    recent: VecDeque<Places<N>>,
    clip: Vec<Places<N>>,
    /// For how many seconds the clip has been shown.
    age: f32,
    frames_since_goal: u32,
}

impl<const N: usize> InstantReplay<N> {
    pub fn add(&mut self, frame: Places<N>) {
        self.recent.drain(..self.recent.len().saturating_sub(FRAMES_BESIDE));
        self.recent.push_back(frame);
        self.frames_since_goal += 1;
        if self.frames_since_goal > STALE_FRAMES {
            self.clip.clear();
        }
    }

    pub fn start(&mut self) {
        self.clip = self.recent.drain(..).collect();
        self.age = 0.0;
        self.frames_since_goal = 0;
    }

    pub fn draw(
        &mut self,
        painter: &Painter,
        layout: &Layout,
        scene: &Scene<AirHockey<N>>,
        seconds: f32,
    ) {
        self.age += seconds;
        let surface = layout.surface;
        let (area, frames) = match layout.board {
            Board::Beside(board) => (area_opposite(board, surface), FRAMES_BESIDE),
            Board::Above(_) if scene.current.pause == 0 || layout.is_turned => return,
            Board::Above(_) => (
                Rect { y: surface.y + 0.14 * surface.h, h: 0.42 * surface.h, ..surface },
                FRAMES_OVER,
            ),
        };
        let clip = &self.clip[self.clip.len().saturating_sub(frames)..];
        let position = self.age * PLAYBACK_SPEED * FRAME_RATE as f32;
        let seconds_left = (clip.len() as f32 - position) / PLAYBACK_SPEED / FRAME_RATE as f32
            + 2.0 * FADE_SECONDS;
        if clip.is_empty() || seconds_left <= 0.0 {
            return;
        }
        let last = clip.len() - 1;
        let from = clip[(position as usize).min(last)];
        let to = clip[(position as usize + 1).min(last)];

        let config = scene.game.config();
        let small = Layout::bare(config, area, scene.stage.viewpoint);
        painter.faint(self.age.min(seconds_left) / FADE_SECONDS, || {
            draw_panel(painter, &small, 3.0 * layout.unit());
            table::draw_table(painter, &small, config);
            table::draw_pieces(painter, &small, config, from.lerp(to, position.fract()));
        });
    }
}

/// The space on the other side of the table from the scoreboard.
fn area_opposite(board: Rect, surface: Rect) -> Rect {
    let left = 2.0 * surface.center().x - board.right();
    Rect::new(left + 0.1 * board.w, surface.y + 0.22 * surface.h, 0.8 * board.w, 0.56 * surface.h)
}

/// The panel behind the small table, with its title.
fn draw_panel(painter: &Painter, small: &Layout, text_size: f32) {
    let rim = 6.0 * small.unit();
    let title_height = 1.6 * text_size;
    let Rect { x, y, w, h } = small.surface;
    let panel =
        Rect::new(x - rim, y - rim - title_height, w + 2.0 * rim, h + 2.0 * rim + title_height);
    painter.fill(&Outline::rounded(panel, rim), theme::PANEL);
    let title_at = vec2(panel.center().x, panel.y + text_size);
    painter.text("Replay", title_at, text_size, Align::Centre, theme::WARNING);
}
