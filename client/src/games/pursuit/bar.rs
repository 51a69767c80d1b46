//! The lines of text over the streets, and the buttons under them.

use bitstep::view::{
    Align, Color, Controls, MouseButton, Outline, Painter, Rect, Stage, theme, vec2,
};

pub struct Bars {
    top: Rect,
    bottom: Rect,
    pub streets: Rect,
    unit: f32,
}

impl Bars {
    pub fn new(stage: &Stage, has_buttons: bool) -> Self {
        let (area, unit) = (stage.area, stage.unit());
        let (top, height) =
            (Rect { h: 58.0 * unit, ..area }, if has_buttons { 52.0 * unit } else { 0.0 });
        let bottom = Rect { y: area.bottom() - height, h: height, ..area };
        Self {
            top,
            bottom,
            streets: Rect { y: top.bottom(), h: (bottom.y - top.bottom()).max(1.0), ..area },
            unit,
        }
    }

    pub fn draw(
        &self,
        painter: &Painter,
        lines: [(String, Color); 2],
        buttons: &[String],
        percent: Option<u8>,
    ) {
        for bar in [self.top, self.bottom] {
            painter.fill(&Outline::rounded(bar, 0.0), theme::PANEL);
        }
        if let Some(percent) = percent {
            let done = Rect::new(
                self.top.x,
                self.top.bottom() - 5.0 * self.unit,
                self.top.w * f32::from(percent) / 100.0,
                5.0 * self.unit,
            );
            painter.fill(&Outline::rounded(done, 0.0), theme::ACCENT);
        }
        let write = |text: &str, at, size: f32, room: f32, colour| {
            painter.text(
                text,
                at,
                painter.size_to_fit(text, size * self.unit, 0.94 * room),
                Align::Centre,
                colour,
            );
        };
        for ((text, colour), (drop, size)) in lines.iter().zip([(-11.0, 18.0), (13.0, 15.0)]) {
            write(text, self.top.center() + vec2(0.0, drop * self.unit), size, self.top.w, *colour);
        }
        for (index, label) in buttons.iter().enumerate() {
            let place = self.button(index, buttons.len());
            painter.fill(&Outline::rounded(place, 8.0 * self.unit), theme::RIM);
            write(label, place.center(), 15.0, place.w, theme::TEXT);
        }
    }

    /// Which of so many buttons has been clicked.
    pub fn clicked(&self, controls: &Controls, count: usize) -> Option<usize> {
        let at = controls.click(MouseButton::Left)?;
        (0..count).find(|&index| self.button(index, count).contains(at))
    }

    fn button(&self, index: usize, count: usize) -> Rect {
        let (stride, gap) =
            ((self.bottom.w / count as f32).min(260.0 * self.unit), 6.0 * self.unit);
        let x = self.bottom.center().x + stride * (index as f32 - count as f32 / 2.0);
        Rect::new(x + gap, self.bottom.y + gap, stride - 2.0 * gap, self.bottom.h - 2.0 * gap)
    }
}
