//! Turns a game's sketch into pixels.

use bitstep_core::{Ink, Sketch};
use numpy::ndarray::Array3;
use tiny_skia::{Color, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

/// In pixels. Both sides are multiples of 16, which every video codec takes.
const LONGER_SIDE: f32 = 480.0;
const SIDE_STEP: f32 = 16.0;

const BACKGROUND: u32 = 0x0b1120;
/// As in the window.
const SIDES: [u32; 6] = [0x38a8ff, 0xff6b4a, 0x5fd68b, 0xf5d547, 0xc792ea, 0xe8ecf4];

fn colour(rgb: u32) -> Color {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

/// Returns rows of RGB pixels; `None` if the sketch has no area.
pub fn draw(sketch: &Sketch) -> Option<Array3<u8>> {
    let size = [sketch.size.x, sketch.size.y].map(|side| side.to_f32());
    let scale = LONGER_SIDE / size[0].max(size[1]);
    let [width, height] = size.map(|side| (side * scale / SIDE_STEP - 0.01).ceil() * SIDE_STEP);
    let mut pixmap = Pixmap::new(width as u32, height as u32)?;
    pixmap.fill(colour(BACKGROUND));
    for &(ends, radius, ink) in &sketch.strokes {
        let [from, to] = ends.map(|end| {
            let offset = end - sketch.centre;
            (width / 2.0 + offset.x.to_f32() * scale, height / 2.0 - offset.y.to_f32() * scale)
        });
        let mut path = PathBuilder::new();
        path.move_to(from.0, from.1);
        path.line_to(to.0, to.1);
        let mut paint = Paint::default();
        paint.set_color(colour(match ink {
            Ink::Side(side) => SIDES[usize::from(side) % SIDES.len()],
            Ink::Dim => 0x33436b,
            _ => 0xf1f5fb,
        }));
        let stroke = Stroke {
            width: 2.0 * radius.to_f32() * scale,
            line_cap: LineCap::Round,
            ..Stroke::default()
        };
        pixmap.stroke_path(&path.finish()?, &paint, &stroke, Transform::identity(), None);
    }
    let rgb = pixmap.pixels().iter().flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
    Array3::from_shape_vec((height as usize, width as usize, 3), rgb.collect()).ok()
}
