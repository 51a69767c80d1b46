//! The built-in font, and the metrics of a line of text.

pub const FONT: &[u8] = include_bytes!("../assets/Inter-SemiBold.otf");

/// A line of text as the system's fonts draw it.
pub struct Bitmap {
    pub width: u16,
    pub height: u16,
    /// RGBA, row by row.
    pub pixels: Vec<u8>,
}

/// A line's height, and its baseline's distance from the top, as multiples of the text's size.
pub const LINE_BOX: f32 = 1.6;
pub const BASELINE: f32 = 1.15;
