//! Drawing in metres.

use bitstep::view::{Camera, Color, Outline, Painter, Sprite, Vec2};

use super::art::{Art, Thing};

pub struct Canvas<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
    pub art: &'a Art,
    /// The match's time, in seconds. It stops during a pause, and follows a replay's seeks.
    pub time: f32,
}

impl Canvas<'_> {
    pub fn square(&self, centre: Vec2, side: f32) -> Sprite {
        Sprite::new(self.camera.to_screen(centre), Vec2::splat(side * self.camera.scale()))
    }

    pub fn put(&self, thing: Thing, sprite: Sprite) {
        self.painter.image(self.art.thing(thing), sprite);
    }

    pub fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let line = Outline::line(self.camera.to_screen(from), self.camera.to_screen(to));
        self.painter.stroke(&line, width * self.camera.scale(), colour);
    }

    pub fn circle(&self, centre: Vec2, radius: f32) -> Outline {
        Outline::circle(self.camera.to_screen(centre), radius * self.camera.scale())
    }
}
