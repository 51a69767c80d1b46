//! A video, encoded by ffmpeg.

use std::fs;
use std::io::{ErrorKind, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use tempfile::TempDir;

use crate::platform::ClipFile;

/// Frames per second.
const RATE: u32 = 30;
const VIDEO: &str = "clip.mp4";
const LOG: &str = "log";
/// H.264 in 4:2:0 with the index at the start, which phones and chat apps can play.
const FORMAT: &str = "-c:v h264 -pix_fmt yuv420p -movflags +faststart";

pub struct Video {
    ffmpeg: Child,
    folder: TempDir,
    pictures: u32,
}

impl Video {
    pub fn start([width, height]: [u16; 2]) -> Result<Self> {
        let folder = TempDir::new().context("cannot make a temporary folder")?;
        let input = format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -r {RATE} -i -");
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error"]).args(input.split(' ')).args(FORMAT.split(' '));
        command.arg(folder.path().join(VIDEO));
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        command.stderr(fs::File::create(folder.path().join(LOG))?);
        let ffmpeg = command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!("a video needs ffmpeg: install it, or make a GIF"),
            _ => anyhow!("cannot start ffmpeg: {error}"),
        })?;
        Ok(Self { ffmpeg, folder, pictures: 0 })
    }

    /// The next picture's time, from the start of the clip.
    pub fn next_time(&self) -> Duration {
        Duration::from_secs(self.pictures.into()) / RATE
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        self.pictures += 1;
        let input = self.ffmpeg.stdin.as_mut().context("the video is finished")?;
        input.write_all(pixels).map_err(|_| self.failure())
    }

    /// Poll this until it returns the file.
    pub fn finish(&mut self) -> Result<Option<ClipFile>> {
        drop(self.ffmpeg.stdin.take());
        match self.ffmpeg.try_wait()? {
            None => Ok(None),
            Some(status) if status.success() => {
                let bytes = fs::read(self.folder.path().join(VIDEO))?;
                Ok(Some(ClipFile { bytes, extension: "mp4".to_owned() }))
            }
            Some(_) => Err(self.failure()),
        }
    }

    fn failure(&mut self) -> Error {
        drop(self.ffmpeg.wait());
        let log = fs::read(self.folder.path().join(LOG)).unwrap_or_default();
        anyhow!("ffmpeg failed: {}", String::from_utf8_lossy(&log).trim().replace('\n', "; "))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        drop(self.ffmpeg.kill());
        drop(self.ffmpeg.wait());
    }
}
