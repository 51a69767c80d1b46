//! The colours that all screens share.

use macroquad::color::Color;

/// Behind everything.
pub const BACKGROUND: Color = Color::from_hex(0x0b1120);
/// Cards and bars.
pub const PANEL: Color = Color::from_hex(0x17213a);
/// The rims of panels, and quiet lines.
pub const RIM: Color = Color::from_hex(0x33436b);
/// Text that matters.
pub const TEXT: Color = Color::from_hex(0xf1f5fb);
/// Text that explains.
pub const QUIET: Color = Color::from_hex(0x93a2c2);
/// The button to press, and what is chosen.
pub const ACCENT: Color = Color::from_hex(0x1a73d9);
/// Something that is in order.
pub const GOOD: Color = Color::from_hex(0x5fd68b);
/// Something that needs attention.
pub const WARNING: Color = Color::from_hex(0xffc857);

/// A seat's colour. The first two differ under every common colour blindness.
pub fn seat(seat: u8) -> Color {
    const COLOURS: [u32; 6] = [0x38a8ff, 0xff6b4a, 0x5fd68b, 0xf5d547, 0xc792ea, 0xe8ecf4];
    Color::from_hex(COLOURS[usize::from(seat) % COLOURS.len()])
}

/// The colour `share` of the way from one to another.
pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}
