//! The files in `assets/`.

use bitstep::asset;
use bitstep::view::{AssetError, Image, Sound};

/// The cells of `things.png`, in order. Each is one metre wide.
#[derive(Clone, Copy)]
pub enum Thing {
    Earth,
    Grass,
    Stone,
    Slope,
    Ledge,
    Plank,
    Platform,
    Wave,
    Crate,
    Barrel,
    Repair,
    Shield,
    SuperShots,
    Gun,
    Puff,
    Chip,
}

pub struct Art {
    things: Vec<Image>,
    /// Two cells of standing, four of running, a jump and a tumble. It is white, to take a seat's colour.
    pub robot: Vec<Image>,
    pub sky: Image,
    pub jump: Sound,
    pub zap: Sound,
    pub blast: Sound,
    pub hurt: Sound,
    pub boom: Sound,
    pub splash: Sound,
    pub thud: Sound,
    pub gift: Sound,
    pub charge: Sound,
    pub music: Sound,
}

impl Art {
    pub fn load() -> Result<Self, AssetError> {
        Ok(Self {
            things: Image::from_png(asset!("assets/things.png"))?.pixelated().cells(8, 2)?,
            robot: Image::from_png(asset!("assets/robot.png"))?.pixelated().cells(8, 1)?,
            sky: Image::from_png(asset!("assets/sky.png"))?.pixelated(),
            jump: Sound::from_wav(asset!("assets/jump.wav"))?,
            zap: Sound::from_wav(asset!("assets/zap.wav"))?,
            blast: Sound::from_wav(asset!("assets/blast.wav"))?,
            hurt: Sound::from_wav(asset!("assets/hurt.wav"))?,
            boom: Sound::from_wav(asset!("assets/boom.wav"))?,
            splash: Sound::from_wav(asset!("assets/splash.wav"))?,
            thud: Sound::from_wav(asset!("assets/thud.wav"))?,
            gift: Sound::from_wav(asset!("assets/gift.wav"))?,
            charge: Sound::from_wav(asset!("assets/charge.wav"))?,
            music: Sound::from_ogg(asset!("assets/music.ogg"))?,
        })
    }

    pub fn thing(&self, thing: Thing) -> &Image {
        &self.things[thing as usize]
    }
}
