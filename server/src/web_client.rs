//! The web client's page and files, held in memory.

use std::collections::BTreeMap;

use axum::body::Bytes;
use bitstep_core::Checksum;
use bitstep_core::codec::{self, DecodeError};

/// A program built for browsers, as `bitstep-tasks` packs it.
pub struct WebClient {
    version: String,
    page: String,
    /// By path, each in gzip.
    files: BTreeMap<String, Bytes>,
}

impl WebClient {
    /// Reads a pack. `page` is the HTML of every page, in which the server fills in:
    ///
    /// - `{files}`: the folder that holds the pack's files;
    /// - `{root}`: the server's top folder;
    /// - `{version}`: the pack's hash;
    /// - `{preview}`: the tags from which a chat takes a link's line and picture.
    ///
    /// # Errors
    ///
    /// If `pack` is damaged, or is not a pack.
    pub fn new(page: &str, pack: &[u8]) -> Result<Self, DecodeError> {
        let files: Vec<(String, Vec<u8>)> = codec::from_canonical(pack)?;
        let version = Checksum::of(&[page.as_bytes(), pack].concat()).to_string();
        let page = page.replace("{files}", "{root}app/{version}/").replace("{version}", &version);
        let files = files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        Ok(Self { version, page, files })
    }

    pub(super) fn version(&self) -> &str {
        &self.version
    }

    /// The HTML, with `{root}` and `{preview}` still to be filled in for each request.
    pub(super) fn page(&self) -> &str {
        &self.page
    }

    pub(super) fn gzipped_file(&self, path: &str) -> Option<&Bytes> {
        self.files.get(path)
    }
}
