//! Each goal again, slowly, on a small table. The match does not wait for it.

use std::collections::VecDeque;

use bitstep::view::{Align, Outline, Painter, Rect, Scene, theme, vec2};
use bitstep_games::hockey::{FRAME_RATE, Hockey};

use super::layout::{Board, Layout};
use super::{Places, table};

const SLOW: f32 = 0.5;
/// How many frames before the goal it starts: beside the table, and over it, where it must be gone
/// by the serve.
const FRAMES_BESIDE: usize = 66;
const FRAMES_OVER: usize = 32;
/// One who catches up on a match is not shown a goal from longer ago.
const STALE_FRAMES: u32 = 180;
const FADE_SECONDS: f32 = 0.15;

#[derive(Default)]
pub struct InstantReplay {
    recent: VecDeque<Places>,
    clip: Vec<Places>,
    /// For how many seconds the clip has been shown.
    age: f32,
    frames_since: u32,
}

impl InstantReplay {
    pub fn add(&mut self, frame: Places) {
        self.recent.drain(..self.recent.len().saturating_sub(FRAMES_BESIDE));
        self.recent.push_back(frame);
        self.frames_since += 1;
        if self.frames_since > STALE_FRAMES {
            self.clip.clear();
        }
    }

    pub fn start(&mut self) {
        (self.clip, self.age, self.frames_since) = (self.recent.drain(..).collect(), 0.0, 0);
    }

    pub fn draw(
        &mut self,
        painter: &Painter,
        layout: &Layout,
        scene: &Scene<Hockey>,
        seconds: f32,
    ) {
        self.age += seconds;
        let surface = layout.surface;
        let (area, frames) = match layout.board {
            Board::Beside(board) => {
                let left = 2.0 * surface.center().x - board.right();
                (
                    Rect::new(
                        left + 0.1 * board.w,
                        surface.y + 0.22 * surface.h,
                        0.8 * board.w,
                        0.56 * surface.h,
                    ),
                    FRAMES_BESIDE,
                )
            }
            Board::Above(_) if scene.current.pause == 0 => return,
            Board::Above(_) => (
                Rect { y: surface.y + 0.14 * surface.h, h: 0.42 * surface.h, ..surface },
                FRAMES_OVER,
            ),
        };
        let clip = &self.clip[self.clip.len().saturating_sub(frames)..];
        let position = self.age * SLOW * FRAME_RATE as f32;
        let seconds_left =
            (clip.len() as f32 - position) / SLOW / FRAME_RATE as f32 + 2.0 * FADE_SECONDS;
        let Some(last) = clip.len().checked_sub(1).filter(|_| seconds_left > 0.0) else { return };
        let [from, to] = [0, 1].map(|on| clip[(position as usize + on).min(last)]);

        let config = scene.game.config();
        let small = Layout::bare(config, area, scene.stage.viewpoint);
        painter.faint(self.age.min(seconds_left) / FADE_SECONDS, || {
            let (size, rim) = (3.0 * layout.unit(), 6.0 * small.unit());
            let Rect { x, y, w, h } = small.surface;
            let frame =
                Rect::new(x - rim, y - rim - 1.6 * size, w + 2.0 * rim, h + 2.0 * rim + 1.6 * size);
            painter.fill(&Outline::rounded(frame, rim), theme::PANEL);
            painter.text(
                "Replay",
                vec2(frame.center().x, frame.y + size),
                size,
                Align::Centre,
                theme::WARNING,
            );
            table::draw_table(painter, &small, config);
            table::draw_pieces(
                painter,
                &small,
                config,
                [0, 1, 2].map(|it| from[it].lerp(to[it], position.fract())),
            );
        });
    }
}
