//! Images and sound files, whole and broken.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::io::Cursor;

use bitstep_view::asset;
use bitstep_view::{Asset, Image, Sound, vec2};
use hound::{SampleFormat, WavSpec, WavWriter};

/// 6 by 4 pixels.
const SHEET: Asset = asset!("tests/assets/sheet.png");
/// Half a second of 441 Hz at half the full loudness, in two channels at 22,050 samples a second.
const TONE: Asset = asset!("tests/assets/tone.ogg");

/// The same tone in the left channel alone, at the full loudness.
fn wav(sample_rate: u32, bits_per_sample: u16, sample_format: SampleFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    let spec = WavSpec { channels: 2, sample_rate, bits_per_sample, sample_format };
    let mut writer = WavWriter::new(Cursor::new(&mut bytes), spec).unwrap();
    for index in 0..sample_rate / 2 {
        for sample in [2.0 * tone(index as f32 / sample_rate as f32), 0.0] {
            let largest = ((1_i64 << (bits_per_sample - 1)) - 1) as f32;
            match sample_format {
                SampleFormat::Float => writer.write_sample(sample).unwrap(),
                SampleFormat::Int => writer.write_sample((sample * largest) as i32).unwrap(),
            }
        }
    }
    writer.finalize().unwrap();
    bytes
}

fn tone(time: f32) -> f32 {
    0.5 * (std::f32::consts::TAU * 441.0 * time).sin()
}

#[track_caller]
fn assert_is_the_tone(sound: &Sound) {
    assert_eq!(sound.samples().len() as u32, Sound::RATE / 2);
    for (index, sample) in sound.samples().iter().enumerate().skip(500).take(21_000) {
        assert!((sample - tone(index as f32 / Sound::RATE as f32)).abs() < 0.03, "at {index}");
    }
}

#[test]
fn a_sound_keeps_its_pitch_length_and_loudness_in_any_format() {
    use SampleFormat::{Float, Int};
    for (rate, bits, format) in
        [(11_026, 8, Int), (44_100, 16, Int), (48_000, 24, Int), (96_000, 32, Float)]
    {
        assert_is_the_tone(
            &Sound::from_wav(Asset { name: "a", bytes: &wav(rate, bits, format) }).unwrap(),
        );
    }
    assert_is_the_tone(&Sound::from_ogg(TONE).unwrap());
}

#[test]
fn a_sheet_is_cut_only_into_equal_cells() {
    let sheet = Image::from_png(SHEET).unwrap();
    let sizes: Vec<_> = sheet.cells(3, 2).unwrap().iter().map(Image::size).collect();
    assert_eq!(sizes, [vec2(2.0, 2.0); 6]);
    for (columns, rows) in [(4, 1), (0, 1), (1, 8)] {
        let error = sheet.cells(columns, rows).unwrap_err().to_string();
        assert!(error.contains("tests/assets/sheet.png: its 6 by 4 pixels"), "{error}");
    }
}

#[test]
fn a_file_that_is_cut_short_or_of_another_kind_is_named_and_no_changed_byte_panics() {
    type Load = fn(Asset) -> Option<String>;
    let wav = wav(4000, 8, SampleFormat::Int);
    let kinds: [(&[u8], Load); 3] = [
        (SHEET.bytes, |asset| Some(Image::from_png(asset).err()?.to_string())),
        (&wav, |asset| Some(Sound::from_wav(asset).err()?.to_string())),
        (TONE.bytes, |asset| Some(Sound::from_ogg(asset).err()?.to_string())),
    ];
    for (whole, load) in kinds {
        let load = |bytes: &[u8]| load(Asset { name: "odd.file", bytes });
        let cuts = [0, 20, whole.len() / 2, whole.len() - 20].map(|length| &whole[..length]);
        for bytes in cuts.into_iter().chain([&b"version 1 of a pointer to a large file"[..]]) {
            let error = load(bytes).unwrap_or_else(|| panic!("{} bytes were taken", bytes.len()));
            assert!(error.starts_with("cannot use odd.file: "), "{error}");
        }
        for index in 0..64 {
            for byte in [0, 0xff] {
                let mut changed = whole.to_vec();
                changed[index] = byte;
                load(&changed);
            }
        }
    }
}
