//! Making a folder.

use std::path::Path;
use std::{fs, io};

/// Creates a folder and its parents. An error names the folder.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
        .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", folder.display())))
}
