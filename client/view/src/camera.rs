//! A camera over a world in which y is up.

use std::time::Duration;

use macroquad::math::{Rect, Vec2, vec2};

use crate::controls::Controls;
use crate::scene::Stage;

/// The camera's time constant, in seconds: it covers 63% of the way to its target in this time.
const LAG: f32 = 0.25;

/// Converts between a world's units, with y up, and the window's pixels. A world's [`Rect`] has its
/// minimum corner in `x` and `y`.
///
/// ```
/// use bitstep::view::{Camera, Outline, Painter, Rect, Stage, Vec2, theme};
///
/// fn draw(camera: &mut Camera, stage: &Stage, hero: Vec2, painter: &Painter) {
///     let level = Rect::new(0.0, 0.0, 100.0, 30.0);
///     camera.follow(stage, Rect::new(hero.x - 8.0, hero.y - 5.0, 16.0, 10.0), Some(level));
///     painter.fill(&Outline::circle(camera.to_screen(hero), 0.5 * camera.scale()), theme::TEXT);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Camera {
    centre: Vec2,
    scale: f32,
    area: Rect,
    followed_at: Option<Duration>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Vec2::ZERO, scale: 1.0, area: Rect::default(), followed_at: None }
    }
}

impl Camera {
    /// Eases toward showing all of `subject`, and jumps there on the first call. The camera stays
    /// within `bounds` along each axis on which they fill the picture. Call this once in each `draw`.
    pub fn follow(&mut self, stage: &Stage, subject: Rect, bounds: Option<Rect>) {
        let scale = (stage.area.size() / subject.size()).min_element();
        if !(scale.is_normal() && scale > 0.0 && subject.center().is_finite()) {
            return;
        }
        let passed = self.followed_at.replace(stage.now).map(|last| stage.now.saturating_sub(last));
        let share = match passed {
            Some(passed) if self.area == stage.area => 1.0 - (-passed.as_secs_f32() / LAG).exp(),
            _ => 1.0,
        };
        self.area = stage.area;
        self.scale *= (scale / self.scale).powf(share);
        self.centre = self.centre.lerp(subject.center(), share);
        if let Some(bounds) = bounds {
            let leeway = ((bounds.size() - self.visible().size()) / 2.0).max(Vec2::ZERO);
            self.centre =
                bounds.center() + (self.centre - bounds.center()).min(leeway).max(-leeway);
        }
    }

    /// Pixels per world unit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The part of the world that is in view.
    pub fn visible(&self) -> Rect {
        let size = self.area.size() / self.scale;
        Rect::new(self.centre.x - size.x / 2.0, self.centre.y - size.y / 2.0, size.x, size.y)
    }

    /// Where a point of the world is in the window.
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.area.center() + (point - self.centre) * vec2(self.scale, -self.scale)
    }

    /// Where a pixel of the window is in the world.
    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - self.area.center()) / vec2(self.scale, -self.scale)
    }

    /// Where [`Controls::pointer`] is in the world.
    pub fn pointer(&self, controls: &Controls) -> Option<Vec2> {
        controls.pointer().map(|pixel| self.to_world(pixel))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn follow(camera: &mut Camera, millis: u64, subject: Rect, bounds: Option<Rect>) {
        let area = Rect::new(100.0, 0.0, 400.0, 200.0);
        camera.follow(
            &Stage::for_watching(area, &[], Duration::from_millis(millis)),
            subject,
            bounds,
        );
    }

    #[test]
    fn it_starts_on_its_subject_with_y_up_and_maps_both_ways() {
        let mut camera = Camera::default();
        follow(&mut camera, 0, Rect::new(10.0, 20.0, 10.0, 10.0), None);
        assert_eq!(camera.to_screen(vec2(10.0, 30.0)), vec2(200.0, 0.0));
        assert_eq!(camera.to_world(vec2(500.0, 200.0)), vec2(25.0, 20.0));
        follow(&mut camera, 16, Rect::new(f32::NAN, 0.0, 0.0, 0.0), None);
        assert_eq!(camera.visible(), Rect::new(5.0, 20.0, 20.0, 10.0));
    }

    #[test]
    fn it_glides_as_far_in_a_quarter_of_a_second_at_any_rate_of_frames() {
        for stride in [5, 50, 250] {
            let mut camera = Camera::default();
            follow(&mut camera, 0, Rect::new(-5.0, -5.0, 10.0, 10.0), None);
            for millis in (stride..=250).step_by(stride as usize) {
                follow(&mut camera, millis, Rect::new(95.0, -5.0, 10.0, 10.0), None);
            }
            assert_eq!(camera.visible().center().x.round(), 63.0);
        }
    }

    #[test]
    fn it_stops_at_its_bounds_and_centres_those_that_are_too_small() {
        let mut camera = Camera::default();
        let bounds = Rect::new(0.0, 0.0, 100.0, 4.0);
        follow(&mut camera, 0, Rect::new(-5.0, 50.0, 10.0, 10.0), Some(bounds));
        assert_eq!(camera.visible(), Rect::new(0.0, -3.0, 20.0, 10.0));
    }
}
