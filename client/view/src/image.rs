//! Pictures from files, and the cells of a sprite sheet.

use std::fmt;
use std::sync::{Arc, Weak};

use macroquad::color::{Color, WHITE};
use macroquad::math::{Rect, Vec2, vec2};
use macroquad::prelude::ImageFormat;
use macroquad::texture::{self, DrawTextureParams, FilterMode, Texture2D, draw_texture_ex};

use crate::asset::{Asset, AssetError};

/// In pixels. A phone's GPU may not support a larger texture.
const LONGEST_SIDE: u32 = 4096;

/// A picture, or a cell of a sprite sheet, for [`Painter::image`](super::Painter::image). A clone
/// shares its pixels.
///
/// ```no_run
/// use bitstep::view::{Image, Painter, Sprite, vec2};
/// # let hero_png = bitstep::view::Asset { name: "hero.png", bytes: &[] };
///
/// // Once, in `main`, with `bitstep::asset!("assets/hero.png")`:
/// let walk = Image::from_png(hero_png)?.pixelated().cells(4, 1)?;
/// // In `draw`:
/// let draw = |painter: &Painter, frame: usize| {
///     painter.image(&walk[frame / 6 % 4], Sprite::new(vec2(200.0, 100.0), vec2(48.0, 48.0)));
/// };
/// # Ok::<(), bitstep::view::AssetError>(())
/// ```
#[derive(Clone)]
pub struct Image {
    file: Arc<File>,
    /// The part of the file that this image shows, in pixels.
    source: Rect,
    filter: FilterMode,
}

struct File {
    name: String,
    pixels: texture::Image,
}

/// Where and how an [`Image`] is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    centre: Vec2,
    size: Vec2,
    angle: f32,
    is_mirrored: bool,
    pub(crate) tint: Color,
}

/// A cache of the images that have been uploaded to the GPU.
#[derive(Default)]
pub struct Textures(Vec<(Weak<File>, FilterMode, Texture2D)>);

impl Image {
    /// Decodes a PNG file.
    ///
    /// # Errors
    /// If the file is not a valid PNG, or has a side of over 4,096 pixels.
    pub fn from_png(asset: Asset) -> Result<Self, AssetError> {
        let failed = |cause: String| AssetError::new(asset.name, cause);
        // Check the header first, since decoding allocates memory for the size that it claims.
        let sides = png_sides(asset.bytes).ok_or_else(|| failed("it is no PNG file".to_owned()))?;
        let [width, height] = sides;
        if width.max(height) > LONGEST_SIDE {
            return Err(failed(format!(
                "it is {width} by {height} pixels, and the most is {LONGEST_SIDE}"
            )));
        }
        let pixels = texture::Image::from_file_with_format(asset.bytes, Some(ImageFormat::Png))
            .map_err(|error| match error {
                macroquad::Error::ImageError(cause) => failed(format!("it is damaged ({cause})")),
                other => failed(other.to_string()),
            })?;
        Ok(Self {
            file: Arc::new(File { name: asset.name.to_owned(), pixels }),
            source: Rect::new(0.0, 0.0, width as f32, height as f32),
            filter: FilterMode::Linear,
        })
    }

    /// Keeps the image's pixels sharp when it is enlarged, for pixel art.
    pub fn pixelated(self) -> Self {
        Self { filter: FilterMode::Nearest, ..self }
    }

    /// Cuts a sprite sheet into equal cells, row by row from the top left.
    ///
    /// # Errors
    /// If the cells' width or height would not be a whole number of pixels.
    pub fn cells(&self, columns: u16, rows: u16) -> Result<Vec<Self>, AssetError> {
        let size = self.size() / vec2(columns.into(), rows.into());
        if size.fract() != Vec2::ZERO {
            let Rect { w, h, .. } = self.source;
            let cause =
                format!("its {w} by {h} pixels do not make {columns} by {rows} equal cells");
            return Err(AssetError::new(&self.file.name, cause));
        }
        let mut cells = Vec::new();
        for row in 0..rows {
            for column in 0..columns {
                let corner = self.source.point() + size * vec2(column.into(), row.into());
                let source = Rect::new(corner.x, corner.y, size.x, size.y);
                cells.push(Self { source, ..self.clone() });
            }
        }
        Ok(cells)
    }

    /// The image's width and height, in its own pixels.
    pub fn size(&self) -> Vec2 {
        self.source.size()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.file.name, self.source)
    }
}

fn png_sides(bytes: &[u8]) -> Option<[u32; 2]> {
    let header = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")?;
    let (sides, _) = header.as_chunks();
    Some(sides.first_chunk()?.map(u32::from_be_bytes))
}

impl Sprite {
    /// An upright, untinted sprite. `centre` and `size` are in pixels of the window.
    pub fn new(centre: Vec2, size: Vec2) -> Self {
        Self { centre, size, angle: 0.0, is_mirrored: false, tint: WHITE }
    }

    /// Rotates the sprite about its centre, in radians anticlockwise, like a body's angle.
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Flips the sprite horizontally, before it is rotated.
    pub fn mirrored(self, is_mirrored: bool) -> Self {
        Self { is_mirrored, ..self }
    }

    /// Multiplies the sprite's colours and alpha by `tint`.
    pub fn tinted(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

impl Textures {
    pub fn draw(&mut self, image: &Image, sprite: Sprite) {
        // Inset the source, so that a neighbouring cell does not bleed in.
        let inset = if image.filter == FilterMode::Linear { 0.5 } else { 0.02 };
        let Rect { x, y, w, h } = image.source;
        let params = DrawTextureParams {
            dest_size: Some(sprite.size),
            source: Some(Rect::new(x + inset, y + inset, w - 2.0 * inset, h - 2.0 * inset)),
            rotation: -sprite.angle,
            flip_x: sprite.is_mirrored,
            ..DrawTextureParams::default()
        };
        let corner = sprite.centre - sprite.size / 2.0;
        draw_texture_ex(self.texture_of(image), corner.x, corner.y, sprite.tint, params);
    }

    fn texture_of(&mut self, image: &Image) -> &Texture2D {
        let known = self.0.iter().position(|(file, filter, _)| {
            file.as_ptr() == Arc::as_ptr(&image.file) && *filter == image.filter
        });
        let index = known.unwrap_or_else(|| {
            self.0.retain(|(file, ..)| file.strong_count() > 0);
            let texture = Texture2D::from_image(&image.file.pixels);
            texture.set_filter(image.filter);
            self.0.push((Arc::downgrade(&image.file), image.filter, texture));
            self.0.len() - 1
        });
        &self.0[index].2
    }
}
