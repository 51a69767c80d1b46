//! Reads a file without its game.

use std::io::Read;

use bitstep_core::{Checksum, FieldDiff, Row, SavedFrame, Simulation};

use crate::reader::{Reader, RecordedFrame};
use crate::{Ending, Header, ReplayError};

/// A file's header, inputs and ending. Nothing is played, so any program can read any game's file.
pub struct Contents<R> {
    reader: Reader<R>,
    last: Option<RecordedFrame>,
    has_begun: bool,
}

impl<R: Read> Contents<R> {
    /// Reads the header.
    ///
    /// # Errors
    /// If it cannot be read.
    pub fn open(source: R) -> Result<Self, ReplayError> {
        Ok(Self { reader: Reader::open(source)?, last: None, has_begun: false })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.reader.header
    }

    /// The frame at which a part begins; `None` for a whole match.
    pub fn beginning(&self) -> Option<&SavedFrame> {
        self.reader.unrestored.as_ref().map(|first| &first.saved)
    }

    /// The inputs of the next frame. The last are those of a crash, if one ended the recording.
    ///
    /// # Errors
    /// If reading fails, or the file is damaged.
    pub fn next_inputs(&mut self) -> Result<Option<Row>, ReplayError> {
        self.has_begun = true;
        let Some(mut recorded) = self.reader.next()? else {
            let crash_inputs = self.reader.crash_inputs.take();
            self.last.take_if(|_| crash_inputs.is_some());
            return Ok(crash_inputs);
        };
        if recorded.damaged {
            return Err(recorded.damage());
        }
        let inputs = std::mem::take(&mut recorded.inputs);
        self.last = Some(recorded);
        Ok(Some(inputs))
    }

    /// Whether the file has this running hash for the frame just read. A crash's frame has none.
    pub fn agrees_with(&self, history: Checksum) -> Option<bool> {
        if !self.has_begun && self.reader.first_frame == 0 {
            return Some(self.reader.start_checksum == history);
        }
        Some(self.last.as_ref()?.has_history(history))
    }

    /// Reads on to the first state that the file stores at `frame` or later, and returns its frame
    /// and its JSON. `game` is any frame of the same rules.
    pub fn stored_state_from(mut self, frame: u32, game: &Simulation) -> Option<(u32, String)> {
        loop {
            let last = self.reader.frames;
            let next = self.reader.next().ok()?;
            if last >= frame
                && let Some(text) = self.reader.stored_text(last, game)
            {
                return Some((last, text));
            }
            next?;
        }
    }

    /// Reads the rest of the file.
    ///
    /// # Errors
    /// As [`next_inputs`](Self::next_inputs).
    pub fn skip_to_end(&mut self) -> Result<(), ReplayError> {
        while self.next_inputs()?.is_some() {}
        Ok(())
    }

    /// The last recorded frame that has been read.
    pub fn frames(&self) -> u32 {
        self.reader.frames
    }

    /// Why play stopped, once all inputs have been read.
    pub fn ending(&self) -> Option<&Ending> {
        self.reader.ending.as_ref()
    }

    /// [`Playback::dispute`](crate::Playback::dispute).
    pub fn dispute(&self) -> Option<Vec<FieldDiff>> {
        self.reader.dispute(None)
    }
}
