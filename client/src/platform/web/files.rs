//! The functions of `files.js`.

use std::io;

use wasm_bindgen::prelude::*;

use crate::platform::GivenFile;

#[wasm_bindgen(module = "/src/platform/web/files.js")]
extern "C" {
    type Arrival;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Arrival) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Arrival) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    fn problem(this: &Arrival) -> String;

    #[wasm_bindgen(js_name = takeFile)]
    fn take_file() -> Option<Arrival>;
    #[wasm_bindgen(js_name = linkedReplay)]
    fn linked() -> Option<Arrival>;
    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files();
    /// Whether this is a standalone replay page, with no server.
    #[wasm_bindgen(js_name = isEmbedded)]
    pub fn is_embedded() -> bool;
    pub(super) fn download(name: &str, bytes: &[u8]);
}

impl From<Arrival> for GivenFile {
    fn from(file: Arrival) -> Self {
        Self {
            name: file.name(),
            bytes: file.bytes().ok_or_else(|| io::Error::other(file.problem())),
        }
    }
}

/// The files that have been dropped or chosen since the last call.
pub fn take_files() -> Vec<GivenFile> {
    std::iter::from_fn(take_file).map(GivenFile::from).collect()
}

/// The replay that the page was opened for.
pub fn linked_replay() -> Option<GivenFile> {
    linked().map(GivenFile::from)
}

/// Downloads a file through the browser, and returns its name.
pub fn save_file(name: &str, bytes: &[u8]) -> io::Result<String> {
    download(name, bytes);
    Ok(name.to_owned())
}
