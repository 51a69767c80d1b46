//! The replay viewer that the report links to.
//!
//! A page opened from disk may load a script beside it, but no other file. So each replay is also
//! written as a script.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use data_encoding::BASE64;

use crate::error::{Result, at};
use crate::layout::{VIEWER, replay_name};
use crate::record::Records;
use crate::storage::write_file;

/// Only the first matches get a script, up to this count and `SIZE_LIMIT` bytes of replays.
const MATCH_LIMIT: usize = 2000;
const SIZE_LIMIT: usize = 100 << 20;

/// The link to a match, relative to the report.
pub fn link(match_number: u32) -> String {
    format!("{VIEWER}/index.html?match={match_number:06}")
}

/// Writes the viewer and its scripts, and returns the numbers of the matches that can be watched.
pub fn write(folder: &Path, page: &str, records: &Records) -> Result<BTreeSet<u32>> {
    write_file(folder, &format!("{VIEWER}/index.html"), page.as_bytes())?;
    let mut written = BTreeSet::new();
    let mut size = 0;
    for &number in records.keys().take(MATCH_LIMIT) {
        // A user may have deleted the replay to free space.
        let Ok(replay) = fs::read(folder.join(replay_name(number))) else { continue };
        size += replay.len();
        if size > SIZE_LIMIT {
            break;
        }
        let path = folder.join(VIEWER).join(format!("{number:06}.js"));
        let script = format!("embedded.replay = \"{}\";\n", BASE64.encode(&replay));
        fs::write(&path, script).map_err(at(&path))?;
        written.insert(number);
    }
    Ok(written)
}
