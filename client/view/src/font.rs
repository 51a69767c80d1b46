//! The program's font, and the metrics of a line of text.

use std::sync::OnceLock;

use crate::asset::{Asset, AssetError};

static FONT: OnceLock<&[u8]> = OnceLock::new();

/// The file of the program's font.
pub fn font() -> &'static [u8] {
    FONT.get_or_init(|| include_bytes!("../assets/Inter-SemiBold.otf"))
}

/// Replaces the built-in font. Call it before any text is drawn.
pub fn use_font(asset: Asset<'static>) -> Result<(), AssetError> {
    ttf_parser::Face::parse(asset.bytes, 0)
        .map_err(|_| AssetError::new(asset.name, "it is no TrueType or OpenType font"))?;
    FONT.get_or_init(|| asset.bytes);
    Ok(())
}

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
