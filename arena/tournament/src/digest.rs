//! A hash of a bot's files, by which a tournament detects that the bot has changed.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::files::is_left_by_tools;
use crate::layout::PLAN;

/// Hashes a folder. An unreadable file contributes only its name. Symlinks are not followed.
pub fn digest_of(folder: &Path) -> String {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let own_entries = entries.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_package_file = name.ends_with("__.py");
        (is_package_file || !is_left_by_tools(&name)) && !entry.path().join(PLAN).exists()
    });
    let mut hasher = Xxh3::new();
    for entry in own_entries.flatten().filter(|entry| !entry.file_type().is_dir()) {
        let path = entry.path();
        hasher.update(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes());
        hasher.update(&[0]);
        if entry.file_type().is_file() {
            add_contents(path, &mut hasher);
        } else if let Ok(target) = fs::read_link(path) {
            hasher.update(target.as_os_str().as_encoded_bytes());
        }
    }
    format!("{:016x}", hasher.digest())
}

fn add_contents(path: &Path, hasher: &mut Xxh3) {
    let Ok(mut file) = File::open(path) else { return };
    let mut buffer = [0; 1 << 14];
    while let Ok(length @ 1..) = file.read(&mut buffer) {
        hasher.update(&buffer[..length]);
    }
}
