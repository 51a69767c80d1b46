//! The lines of text over the streets, and the buttons under them.

use bitstep::view::{
    Align, Color, Controls, MouseButton, Outline, Painter, Rect, Stage, theme, vec2,
};

use crate::games::text::Pen;

/// One of the two lines of the top bar.
pub struct Line {
    pub text: String,
    pub colour: Color,
}

pub struct Bars {
    top: Rect,
    bottom: Rect,
    pub streets: Rect,
    unit: f32,
}

impl Bars {
    pub fn new(stage: &Stage, has_buttons: bool) -> Self {
        let area = stage.area;
        let unit = stage.unit();
        let top = Rect { h: 58.0 * unit, ..area };
        let height = if has_buttons { 52.0 * unit } else { 0.0 };
        let bottom = Rect { y: area.bottom() - height, h: height, ..area };
        let streets = Rect { y: top.bottom(), h: (bottom.y - top.bottom()).max(1.0), ..area };
        Self { top, bottom, streets, unit }
    }

    pub fn draw(
        &self,
        painter: &Painter,
        [headline, outlook]: [Line; 2],
        buttons: &[String],
        percent_solved: Option<u8>,
    ) {
        for bar in [self.top, self.bottom] {
            painter.fill(&Outline::rounded(bar, 0.0), theme::PANEL);
        }
        if let Some(percent_solved) = percent_solved {
            let done = Rect::new(
                self.top.x,
                self.top.bottom() - 5.0 * self.unit,
                self.top.w * f32::from(percent_solved) / 100.0,
                5.0 * self.unit,
            );
            painter.fill(&Outline::rounded(done, 0.0), theme::ACCENT);
        }
        let pen = Pen::new(painter, self.unit, Align::Centre);
        let below_middle = |units: f32| self.top.center() + vec2(0.0, units * self.unit);
        let room = 0.94 * self.top.w;
        pen.write(&headline.text, below_middle(-11.0), 18.0, room, headline.colour);
        pen.write(&outlook.text, below_middle(13.0), 15.0, room, outlook.colour);
        for (index, label) in buttons.iter().enumerate() {
            let place = self.button(index, buttons.len());
            painter.fill(&Outline::rounded(place, 8.0 * self.unit), theme::RIM);
            pen.write(label, place.center(), 15.0, 0.94 * place.w, theme::TEXT);
        }
    }

    /// Which of so many buttons has been clicked.
    pub fn clicked(&self, controls: &Controls, count: usize) -> Option<usize> {
        let at = controls.click(MouseButton::Left)?;
        (0..count).find(|&index| self.button(index, count).contains(at))
    }

    fn button(&self, index: usize, count: usize) -> Rect {
        let stride = (self.bottom.w / count as f32).min(260.0 * self.unit);
        let gap = 6.0 * self.unit;
        let x = self.bottom.center().x + stride * (index as f32 - count as f32 / 2.0);
        Rect::new(x + gap, self.bottom.y + gap, stride - 2.0 * gap, self.bottom.h - 2.0 * gap)
    }
}
