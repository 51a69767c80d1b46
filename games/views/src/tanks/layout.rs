//! Where the field lies in the window. In a tall window it is rotated by 90°.

use bitstep_games::tanks::Tanks;
use bitstep_view::{Outline, Rect, Scene, Vec2, vec2};

/// In pixels: the height of a legend line, and the narrowest window that fits the legend on one line.
pub const LEGEND_LINE: f32 = 18.0;
const WIDE_WINDOW: f32 = 700.0;

pub struct Layout {
    pub scoreboard: Rect,
    pub field: Rect,
    /// Under the field. It has no height for spectators.
    pub legend: Rect,
    /// A pixel of the default window: the unit for text and bars.
    pub unit: f32,
    /// Pixels per point.
    pub scale: f32,
    /// The field's x axis on the screen.
    x_axis: Vec2,
    /// The field's centre, in points.
    middle: Vec2,
}

impl Layout {
    pub fn new(scene: &Scene<Tanks>) -> Self {
        let area = scene.stage.area;
        let field = &scene.game.config().field;
        let unit = scene.stage.unit();
        let size = vec2(field.width.to_f32(), field.height.to_f32());
        let is_turned = (area.h > area.w) != (size.y > size.x);
        let (x_axis, shown) =
            if is_turned { (Vec2::Y, vec2(size.y, size.x)) } else { (Vec2::X, size) };
        let [bar, margin] =
            if scene.stage.is_picture { [0.0; 2] } else { [48.0 * unit, 8.0 * unit] };
        let legend_lines = if area.w < WIDE_WINDOW { 2.0 } else { 1.0 };
        let legend_height =
            if scene.stage.people.is_empty() { 0.0 } else { legend_lines * LEGEND_LINE };
        let room = area.size() - vec2(0.0, bar + legend_height) - 2.0 * margin;
        let scale = (room / shown).min_element().max(0.01);
        let corner = area.center() + vec2(0.0, (bar - legend_height) / 2.0) - shown * scale / 2.0;
        let field = Rect::new(corner.x, corner.y, shown.x * scale, shown.y * scale);
        let scoreboard =
            Rect::new(area.x + margin, field.y - bar, area.w - 2.0 * margin, bar - margin);
        let legend = Rect { y: field.bottom() + margin / 2.0, h: legend_height, ..scoreboard };
        Self { scoreboard, field, legend, unit, scale, x_axis, middle: size / 2.0 }
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.field.center() + self.x_axis.rotate(point - self.middle) * self.scale
    }

    pub fn to_field(&self, pixel: Vec2) -> Vec2 {
        let turn_back = self.x_axis * vec2(1.0, -1.0);
        self.middle + turn_back.rotate(pixel - self.field.center()) / self.scale
    }

    /// A rectangle of the field, with `size` along and across `heading`.
    pub fn block(&self, centre: Vec2, heading: Vec2, size: Vec2) -> Outline {
        let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
        Outline::polygon(
            &corners.map(|corner| self.to_screen(centre + heading.rotate(corner * size / 2.0))),
        )
    }

    pub fn circle(&self, centre: Vec2, radius: f32) -> Outline {
        Outline::circle(self.to_screen(centre), radius * self.scale)
    }

    pub fn line(&self, from: Vec2, to: Vec2) -> Outline {
        Outline::line(self.to_screen(from), self.to_screen(to))
    }
}
