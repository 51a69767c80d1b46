//! A goal: the rail lights up in the scorer's colour, and a banner sweeps over the table.

use bitstep_view::{Align, Outline, Painter, Rect, Stage, theme, vec2};

use super::layout::{Board, Layout};

/// In seconds. It ends before the next serve can be played.
const LENGTH: f32 = 1.1;
const SWEEP_TIME: f32 = 0.18;

pub struct Celebration {
    scorer: u8,
    /// In seconds.
    age: f32,
}

impl Celebration {
    pub fn new(scorer: u8) -> Self {
        Self { scorer, age: 0.0 }
    }

    /// `seconds` is the time since the last call.
    pub fn draw(&mut self, painter: &Painter, layout: &Layout, stage: &Stage, seconds: f32) {
        self.age += seconds;
        if self.age >= LENGTH {
            return;
        }
        let (unit, surface, colour) = (layout.unit(), layout.surface, theme::seat(self.scorer));
        let swept =
            if stage.hints.wants_less_motion { 1.0 } else { (self.age / SWEEP_TIME).min(1.0) };
        // On a narrow screen the far half shows the replay.
        let is_low = matches!(layout.board, Board::Above(_)) && !layout.is_turned;
        let middle = surface.center() + vec2(0.0, if is_low { 17.0 * unit } else { 0.0 });
        let half = vec2(surface.w * swept, 15.0 * unit) / 2.0;
        let slant = vec2(2.5 * unit, 0.0);
        let corner = |x: f32, y: f32| middle + half * vec2(x, y) - slant * y;
        let banner = Outline::polygon(
            &[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| corner(x, y)),
        );
        painter.faint((LENGTH - self.age) / 0.25, || {
            let Rect { x, y, w, h } = surface;
            let rail = Outline::rounded(
                Rect::new(x - unit, y - unit, w + 2.0 * unit, h + 2.0 * unit),
                7.0 * unit,
            );
            painter.glow(&rail, 9.0 * unit, colour.with_alpha(0.9));
            painter.glow(&rail, -7.0 * unit, colour.with_alpha(0.45));
            painter.glow(&banner, 3.0 * unit, theme::BACKGROUND.with_alpha(0.5));
            painter.shade(&banner, colour, theme::mix(colour, theme::BACKGROUND, 0.35));
            let size =
                painter.size_to_fit("GOAL!", 13.0 * unit, 0.85 * surface.w) * (0.5 + 0.5 * swept);
            let shadow = theme::BACKGROUND.with_alpha(0.6);
            painter.text("GOAL!", middle + 0.5 * unit, size, Align::Centre, shadow);
            painter.text("GOAL!", middle, size, Align::Centre, theme::TEXT);
        });
    }
}
