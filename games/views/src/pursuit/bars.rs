//! The lines of text over the streets, and the buttons under them.

use bitstep_view::{Align, Color, Outline, Painter, Rect, Stage, theme, vec2};

use crate::buttons::{self, BarButton};
use crate::text::Pen;

/// In the view's units. A narrower window stacks its two groups of buttons.
const WIDE_WINDOW: f32 = 860.0;

/// One of the two lines of the top bar.
pub struct Line {
    pub text: String,
    pub colour: Color,
}

/// `A` is the type of the buttons' actions.
pub struct Bars<A> {
    pub streets: Rect,
    pub buttons: Vec<BarButton<A>>,
    top: Rect,
    bottom: Rect,
}

impl<A> Bars<A> {
    /// A group keeps its place while it is empty, so that no button moves under a finger.
    pub fn new(stage: &Stage, groups: Vec<Vec<BarButton<A>>>) -> Self {
        let area = stage.area;
        let unit = stage.unit();
        let is_wide = area.w > WIDE_WINDOW * unit;
        let (rows, columns) =
            if is_wide { (groups.len().min(1), groups.len()) } else { (groups.len(), 1) };
        let row_height = buttons::row_height(unit);
        let height = rows as f32 * row_height;
        let top = Rect { h: 64.0 * unit, ..area };
        let bottom = Rect { y: area.bottom() - height, h: height, ..area };
        let streets = Rect { y: top.bottom(), h: (bottom.y - top.bottom()).max(1.0), ..area };

        let mut place = Rect { w: bottom.w / columns as f32, h: row_height, ..bottom };
        let mut all = Vec::new();
        for mut group in groups {
            buttons::lay_out(&mut group, place, unit);
            all.extend(group);
            place = place.offset(if is_wide { vec2(place.w, 0.0) } else { vec2(0.0, row_height) });
        }
        Self { streets, buttons: all, top, bottom }
    }

    pub fn draw(
        &self,
        painter: &Painter,
        stage: &Stage,
        [headline, outlook]: [Line; 2],
        percent_solved: Option<u8>,
    ) {
        let unit = stage.unit();
        for bar in [self.top, self.bottom] {
            painter.fill(&Outline::rounded(bar, 0.0), theme::PANEL);
        }
        if let Some(percent_solved) = percent_solved {
            let width = self.top.w * f32::from(percent_solved) / 100.0;
            let done = Rect::new(self.top.x, self.top.bottom() - 5.0 * unit, width, 5.0 * unit);
            painter.fill(&Outline::rounded(done, 0.0), theme::ACCENT);
        }
        let pen = Pen::new(painter, unit, Align::Centre);
        let below_middle = |units: f32| self.top.center() + vec2(0.0, units * unit);
        let room = 0.94 * self.top.w;
        pen.write(&headline.text, below_middle(-15.0), 18.0, room, headline.colour);
        pen.write(&outlook.text, below_middle(13.0), 15.0, room, outlook.colour);
        for button in &self.buttons {
            button.draw(painter, stage.hints, unit);
        }
    }
}
