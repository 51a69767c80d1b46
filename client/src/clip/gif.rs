//! A GIF with one palette, in which each picture holds only the pixels that have changed.

use std::time::Duration;

use anyhow::Result;
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

/// How long each picture is shown, in hundredths of a second.
const DELAY: u16 = 4;
/// The palette's last entry is transparent, which keeps the previous picture's pixel.
const UNCHANGED: u8 = 255;
/// The palette is learnt from every Nth sampled pixel.
const LEARNING_STRIDE: i32 = 4;
/// In a run of one colour, only every Nth pixel is sampled, or the background would dominate the palette.
const FLAT_STRIDE: usize = 16;

pub struct Gif {
    encoder: Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: NeuQuant,
    /// For each pixel: its colour in the last picture, and its palette index.
    shown: Vec<([u8; 4], u8)>,
    pictures: u32,
}

impl Gif {
    /// Builds the palette from `samples`. Pictures are RGBA.
    pub fn new(size @ [width, height]: [u16; 2], samples: &[Vec<u8>]) -> Result<Self> {
        let mut colours = Vec::new();
        for sample in samples {
            for run in sample.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
                colours.extend(run.iter().step_by(FLAT_STRIDE).flatten());
            }
        }
        let palette = NeuQuant::new(LEARNING_STRIDE, UNCHANGED.into(), &colours);
        let mut encoder = Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
        encoder.set_repeat(Repeat::Infinite)?;
        let shown = vec![([0; 4], UNCHANGED); usize::from(width) * usize::from(height)];
        Ok(Self { encoder, size, palette, shown, pictures: 0 })
    }

    /// The next picture's time, from the start of the clip.
    pub fn next_time(&self) -> Duration {
        Duration::from_millis(10 * u64::from(DELAY)) * self.pictures
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        let mut changes = vec![UNCHANGED; self.shown.len()];
        for ((&colour, shown), change) in
            pixels.as_chunks::<4>().0.iter().zip(&mut self.shown).zip(&mut changes)
        {
            if colour == shown.0 {
                continue;
            }
            let index = self.palette.index_of(&colour) as u8;
            if index != shown.1 {
                *change = index;
            }
            *shown = (colour, index);
        }
        let mut frame =
            Frame::from_indexed_pixels(self.size[0], self.size[1], changes, Some(UNCHANGED));
        frame.delay = DELAY;
        frame.dispose = DisposalMethod::Keep;
        self.pictures += 1;
        Ok(self.encoder.write_frame(&frame)?)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }
}

#[test]
fn each_picture_holds_only_what_has_changed() {
    let picture = |spot: usize| -> Vec<u8> {
        let colour =
            |place: usize| if place / 64 == spot { [250, 100, 70, 255] } else { [10, 20, 30, 255] };
        (0..256 * 256).flat_map(colour).collect()
    };
    let pictures = [picture(1), picture(2)];
    let mut clip = Gif::new([256, 256], &pictures).expect("a GIF");
    pictures.iter().for_each(|picture| clip.add(picture).expect("a picture"));
    let file = clip.finish().expect("a file");

    let mut decoder = gif::Decoder::new(&file[..]).expect("a GIF");
    let mut changed = Vec::new();
    while let Some(frame) = decoder.read_next_frame().expect("a picture") {
        changed.push(frame.buffer.iter().filter(|index| **index != UNCHANGED).count());
    }
    assert_eq!(changed, [256 * 256, 128]);
}
