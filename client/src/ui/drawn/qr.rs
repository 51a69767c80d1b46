//! Draws a QR code.

use macroquad::color::{BLACK, WHITE};
use macroquad::window::screen_dpi_scale;
use qrcodegen::QrCode;

use crate::view::{Outline, Painter, Rect, Vec2, vec2};

/// The light border that scanners need, in modules.
const QUIET_ZONE: i32 = 3;

/// Draws a code at most `side` wide.
pub fn draw(painter: &Painter, code: &QrCode, centre: Vec2, side: f32) {
    // Whole pixels keep every module the same size.
    let snapped = |length: f32| (length * screen_dpi_scale()).floor() / screen_dpi_scale();
    let modules = (code.size() + 2 * QUIET_ZONE) as f32;
    let module = snapped(side / modules);
    let corner = centre - modules * module / 2.0;
    let corner = vec2(snapped(corner.x), snapped(corner.y));
    let whole = Rect::new(corner.x, corner.y, modules * module, modules * module);
    painter.fill(&Outline::rounded(whole, module), WHITE);
    for x in 0..code.size() {
        for y in 0..code.size() {
            if code.get_module(x, y) {
                let at = corner + vec2((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32) * module;
                painter.block(Rect::new(at.x, at.y, module, module), BLACK);
            }
        }
    }
}
