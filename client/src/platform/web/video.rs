//! A video, through `video.js`.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use wasm_bindgen::prelude::*;

use crate::platform::ClipFile;

#[wasm_bindgen(module = "/src/platform/web/video.js")]
extern "C" {
    type Recording;
    #[wasm_bindgen(constructor, catch)]
    fn new(width: u16, height: u16) -> Result<Recording, JsValue>;
    #[wasm_bindgen(method)]
    fn seconds(this: &Recording) -> f64;
    #[wasm_bindgen(method)]
    fn add(this: &Recording, pixels: &[u8]);
    #[wasm_bindgen(method)]
    fn finish(this: &Recording) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn extension(this: &Recording) -> String;
}

pub struct Video(Recording);

impl Video {
    pub fn start([width, height]: [u16; 2]) -> Result<Self> {
        let recording = Recording::new(width, height);
        recording.map(Self).map_err(|_| anyhow!("this browser cannot record a video: make a GIF"))
    }

    /// The next picture's time, from the start of the clip.
    pub fn next_time(&self) -> Duration {
        Duration::from_secs_f64(self.0.seconds())
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        self.0.add(pixels);
        Ok(())
    }

    /// Poll this until it returns the file.
    pub fn finish(&mut self) -> Result<Option<ClipFile>> {
        let Some(bytes) = self.0.finish() else { return Ok(None) };
        ensure!(!bytes.is_empty(), "the browser recorded nothing: make a GIF");
        Ok(Some(ClipFile { bytes, extension: self.0.extension() }))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        self.0.finish();
    }
}
