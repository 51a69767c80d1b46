//! What the AIs have in mind.

use bitstep::view::{Align, Outline, Painter, Scene, theme, to_float, vec2};
use bitstep_games::hockey::Hockey;

use super::layout::Layout;

pub fn draw(painter: &Painter, layout: &Layout, scene: &Scene<Hockey>) {
    for (seat, intent) in scene.stage.intents {
        let (colour, unit) =
            (theme::mix(theme::seat(*seat), theme::BACKGROUND, 0.25), layout.unit());
        for path in &intent.paths {
            let points: Vec<_> =
                path.iter().map(|point| layout.to_screen(to_float(*point))).collect();
            points.windows(2).for_each(|ends| {
                painter.stroke(&Outline::line(ends[0], ends[1]), 0.4 * unit, colour)
            });
            points.last().inspect(|end| painter.fill(&Outline::circle(**end, 0.7 * unit), colour));
        }
        let at = layout.surface.center() + vec2(0.0, layout.end_of(*seat) * 22.0 * unit);
        let size = painter.size_to_fit(intent.label, 3.2 * unit, 0.9 * layout.surface.w);
        painter.text(intent.label, at, size, Align::Centre, colour);
    }
}
