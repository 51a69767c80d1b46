//! The web client's page and files, held in memory.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::OnceLock;

use axum::body::Bytes;
use bitstep_core::Checksum;
use bitstep_core::codec::{self, DecodeError};
use flate2::read::GzDecoder;
use serde_json::json;

/// The picture of a link's preview, unless the program has its own.
pub const PREVIEW: &[u8] = include_bytes!("preview.png");

/// Where a pack has the files of the Worker.
pub const WORKER_FOLDER: &str = "worker/";

/// Adds a meta tag to the page of a one-room server, so that its scripts don't offer to open a room.
pub fn marked(page: &str, has_one_room: bool) -> String {
    let mark = if has_one_room { r#"<meta name="one-room">"# } else { "" };
    page.replace("{preview}", &format!("{mark}{{preview}}"))
}

/// A program built for browsers, as `bitstep-tasks` packs it.
pub struct WebClient {
    version: String,
    page: String,
    pub(super) preview: &'static [u8],
    /// By path.
    pub(super) files: BTreeMap<String, File>,
    /// The room server for Cloudflare Workers, which no browser loads.
    pub(super) worker: BTreeMap<String, File>,
}

pub struct File {
    pub gzipped: Bytes,
    plain: OnceLock<Option<Bytes>>,
}

impl File {
    /// Returns the uncompressed file, or `None` if the gzip is corrupt. Few clients need it, so it
    /// is decompressed on first use.
    pub fn plain(&self) -> Option<Bytes> {
        let inflate = || {
            let mut plain = Vec::new();
            GzDecoder::new(&self.gzipped[..]).read_to_end(&mut plain).ok()?;
            Some(plain.into())
        };
        self.plain.get_or_init(inflate).clone()
    }
}

impl WebClient {
    /// Reads a pack. `page` is the HTML of every page, in which the server fills in:
    ///
    /// - `{files}`: the folder that holds the pack's files;
    /// - `{root}`: the server's top folder;
    /// - `{version}`: the pack's hash;
    /// - `{preview}`: the Open Graph tags for link previews.
    ///
    /// # Errors
    ///
    /// If `pack` is damaged, or is not a pack.
    pub fn new(page: &str, pack: &[u8]) -> Result<Self, DecodeError> {
        let files: Vec<(String, Vec<u8>)> = codec::from_canonical(pack)?;
        let version = Checksum::of(&[page.as_bytes(), pack].concat()).to_string();
        let page = page.replace("{files}", "{root}app/{version}/").replace("{version}", &version);
        let file = |bytes: Vec<u8>| File { gzipped: bytes.into(), plain: OnceLock::new() };
        let files = files.into_iter().map(|(path, bytes)| (path, file(bytes)));
        let (worker, files) = files.partition(|(path, _)| path.starts_with(WORKER_FOLDER));
        Ok(Self { version, page, preview: PREVIEW, files, worker })
    }

    /// Replaces the PNG that chat apps show with a link.
    #[doc(hidden)]
    pub fn with_preview(self, png: Option<&'static [u8]>) -> Self {
        Self { preview: png.unwrap_or(PREVIEW), ..self }
    }

    /// Marks the page once, and not per request, so that the service worker's cached copy is marked too.
    pub(super) fn for_server(self, has_one_room: bool) -> Self {
        Self { page: marked(&self.page, has_one_room), ..self }
    }

    pub(super) fn version(&self) -> &str {
        &self.version
    }

    /// The HTML, with `{root}` and `{preview}` still to be filled in for each request.
    pub(super) fn page(&self) -> &str {
        &self.page
    }

    /// The service worker script, which caches this version for when the server is unreachable.
    pub(super) fn service_worker(&self) -> String {
        let files: Vec<_> = self.files.keys().filter(|path| !is_loaded_on_demand(path)).collect();
        let client = json!({"version": self.version, "page": self.page, "files": files});
        format!("const CLIENT = {client};\n{}", include_str!("service_worker.js"))
    }

    pub(super) fn file(&self, path: &str) -> Option<&File> {
        self.files.get(path)
    }
}

/// Whether a file is data that few visitors need, and not the program.
fn is_loaded_on_demand(path: &str) -> bool {
    path.ends_with(".bin")
}
