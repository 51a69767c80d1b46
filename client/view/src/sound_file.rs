//! Sounds from WAV and Ogg Vorbis files.

use std::io::Cursor;

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;

use crate::asset::{Asset, AssetError};
use crate::sound::Sound;

/// In seconds. A sound is held decoded, and one of this length takes 106 MB.
const LONGEST: usize = 600;
const RATES: std::ops::RangeInclusive<u32> = 4000..=192_000;

impl Sound {
    /// Decodes a WAV file of integers or floats. Its channels are mixed into one.
    ///
    /// # Errors
    /// If the file is not a valid WAV, or is over ten minutes long.
    pub fn from_wav(asset: Asset) -> Result<Self, AssetError> {
        read_wav(asset.bytes).map_err(|cause| AssetError::new(asset.name, cause))
    }

    /// Decodes an Ogg Vorbis file. Its channels are mixed into one.
    ///
    /// # Errors
    /// If the file is not valid Ogg Vorbis, or is over ten minutes long.
    pub fn from_ogg(asset: Asset) -> Result<Self, AssetError> {
        read_ogg(asset.bytes).map_err(|cause| AssetError::new(asset.name, cause))
    }
}

fn read_wav(bytes: &[u8]) -> Result<Sound, String> {
    let damaged = |error| format!("it is no WAV file of plain samples, or is damaged ({error})");
    let reader = WavReader::new(bytes).map_err(damaged)?;
    let spec = reader.spec();
    let mut mono = Mono::new(spec.sample_rate, spec.channels)?;
    let samples: Result<Vec<f32>, _> = match spec.sample_format {
        SampleFormat::Float => reader.into_samples().collect(),
        SampleFormat::Int => {
            let loudest = (f32::from(spec.bits_per_sample) - 1.0).exp2();
            reader.into_samples().map(|sample| sample.map(|it: i32| it as f32 / loudest)).collect()
        }
    };
    mono.add(&samples.map_err(damaged)?)?;
    mono.finish()
}

fn read_ogg(bytes: &[u8]) -> Result<Sound, String> {
    let damaged = |error| format!("it is no Ogg Vorbis file, or is damaged ({error})");
    let mut reader = OggStreamReader::new(Cursor::new(bytes)).map_err(damaged)?;
    let header = &reader.ident_hdr;
    let mut mono = Mono::new(header.audio_sample_rate, header.audio_channels.into())?;
    while let Some(packet) = reader.read_dec_packet_itl().map_err(damaged)? {
        mono.add(&Vec::from_iter(packet.into_iter().map(|sample| f32::from(sample) / 32768.0)))?;
    }
    // The last block is padded, which a loop would play as a gap.
    if let Some(length) = reader.get_last_absgp() {
        mono.samples.truncate(length as usize);
    }
    mono.finish()
}

/// A file's samples so far, in one channel and at the file's rate.
struct Mono {
    samples: Vec<f32>,
    rate: u32,
    channels: u16,
}

impl Mono {
    fn new(rate: u32, channels: u16) -> Result<Self, String> {
        if !RATES.contains(&rate) || channels == 0 {
            return Err(format!("it claims {channels} channels of {rate} samples a second"));
        }
        Ok(Self { samples: Vec::new(), rate, channels })
    }

    /// `interleaved` has a sample for each channel in turn.
    fn add(&mut self, interleaved: &[f32]) -> Result<(), String> {
        for moment in interleaved.chunks_exact(self.channels.into()) {
            self.samples.push(moment.iter().sum::<f32>() / f32::from(self.channels));
        }
        if self.samples.len() > LONGEST * self.rate as usize {
            return Err(format!("it is over {LONGEST} seconds long"));
        }
        Ok(())
    }

    /// Resamples to our rate, by linear interpolation.
    fn finish(self) -> Result<Sound, String> {
        if self.samples.is_empty() {
            return Err("it holds no sound".to_owned());
        }
        let stride = f64::from(self.rate) / f64::from(Sound::RATE);
        let last = self.samples.len() - 1;
        let sample_at = |index: usize| {
            let place = index as f64 * stride;
            let [from, to] = [0, 1].map(|ahead| self.samples[(place as usize + ahead).min(last)]);
            from + (to - from) * place.fract() as f32
        };
        let count = (self.samples.len() as f64 / stride).round() as usize;
        Ok(Sound::of_samples((0..count).map(sample_at)))
    }
}
