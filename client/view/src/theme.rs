//! The colours that all screens share.

use bitstep_core::Team;
use macroquad::color::Color;

/// The window's background.
pub const BACKGROUND: Color = Color::from_hex(0x0b1120);
/// Cards and bars.
pub const PANEL: Color = Color::from_hex(0x17213a);
/// The borders of panels, and subtle lines.
pub const RIM: Color = Color::from_hex(0x33436b);
/// Primary text.
pub const TEXT: Color = Color::from_hex(0xf1f5fb);
/// Secondary text.
pub const QUIET: Color = Color::from_hex(0x93a2c2);
/// The main button, and selections.
pub const ACCENT: Color = Color::from_hex(0x1a73d9);
/// Success, or a good state.
pub const GOOD: Color = Color::from_hex(0x5fd68b);
/// Something that needs attention.
pub const WARNING: Color = Color::from_hex(0xffc857);

/// A seat's colour. The first two differ under every common colour blindness.
pub fn seat(seat: u8) -> Color {
    const COLOURS: [u32; 6] = [0x38a8ff, 0xff6b4a, 0x5fd68b, 0xf5d547, 0xc792ea, 0xe8ecf4];
    Color::from_hex(COLOURS[usize::from(seat) % COLOURS.len()])
}

/// A seat's colour in a game that may have [teams](bitstep_core::Game::teams): teammates share one.
pub fn side(teams: &[Team], seat: u8) -> Color {
    self::seat(Team::side_of(teams, seat))
}

/// Interpolates between two colours, with `share` from 0 to 1.
pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}
