//! A game's files: its images and its sounds.

use std::fmt;
use std::process::ExitCode;

use crate::fatal_error::show_fatal_error;

/// The exit status of every Bitstep command for a file that cannot be read.
const UNUSABLE_FILE: u8 = 2;

/// A file's name and bytes, as [`asset!`](crate::asset) returns them.
#[derive(Clone, Copy, Debug)]
pub struct Asset<'a> {
    /// The file's name, for error messages.
    pub name: &'a str,
    /// The file's contents.
    pub bytes: &'a [u8],
}

/// Embeds a file in the program, so that it is available on every platform. The path is relative to the
/// package's folder. If the file is missing, the build fails and names it.
///
/// ```
/// let manifest = bitstep::asset!("Cargo.toml");
/// let error = bitstep::view::Image::from_png(manifest).unwrap_err();
/// assert!(error.to_string().starts_with("cannot use Cargo.toml: "));
/// ```
#[macro_export]
macro_rules! asset {
    ($path:literal) => {
        $crate::Asset {
            name: $path,
            bytes: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path)),
        }
    };
}

/// Which file cannot be used, and why.
#[derive(Clone, Debug)]
pub struct AssetError {
    name: String,
    cause: String,
}

impl AssetError {
    pub(crate) fn new(name: &str, cause: impl fmt::Display) -> Self {
        Self { name: name.to_owned(), cause: cause.to_string() }
    }

    /// Shows the error in the terminal or on the page, and returns the exit status for `main`.
    pub fn report(self) -> ExitCode {
        show_fatal_error(&self.to_string());
        UNUSABLE_FILE.into()
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot use {}: {}", self.name, self.cause)
    }
}

impl std::error::Error for AssetError {}
