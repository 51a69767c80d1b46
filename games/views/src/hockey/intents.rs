//! Draws what the AIs are planning.

use bitstep_games::hockey::AirHockey;
use bitstep_view::{Align, Outline, Painter, Scene, theme, to_float};

use super::layout::Layout;
use crate::text::Pen;

pub fn draw<const N: usize>(painter: &Painter, layout: &Layout, scene: &Scene<AirHockey<N>>) {
    let unit = layout.unit();
    let pen = Pen::new(painter, unit, Align::Centre);
    for (seat, intent) in scene.stage.intents {
        let colour = theme::mix(theme::seat(*seat % 2), theme::BACKGROUND, 0.25);
        for path in &intent.paths {
            let points: Vec<_> =
                path.iter().map(|point| layout.to_screen(to_float(*point))).collect();
            for ends in points.windows(2) {
                painter.stroke(&Outline::line(ends[0], ends[1]), 0.4 * unit, colour);
            }
            if let Some(&end) = points.last() {
                painter.fill(&Outline::circle(end, 0.7 * unit), colour);
            }
        }
        let at = layout.surface.center()
            + layout.toward_end(*seat) * (22.0 + 2.0 * f32::from(seat & 2)) * unit;
        pen.write(intent.label, at, 3.2, 0.9 * layout.surface.w, colour);
    }
}
