//! Finding, reading and working through the files that a command is given.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use walkdir::WalkDir;

/// Reads a UTF-8 file of at most `limit` bytes. The caller adds the path to an error.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "it is over the limit of {limit} bytes");
    String::from_utf8(bytes).ok().context("it is not UTF-8 text; save it as UTF-8")
}

/// The `.bsr` files in a folder and under it, in order of name.
pub fn replays_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut replays = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let is_replay =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bsr"));
        if is_replay && path.is_file() {
            replays.push(path);
        }
    }
    Ok(replays)
}

/// A command's output file. Its path is checked before the work, and it is written afterwards.
pub struct NewFile<'a>(&'a Path);

impl<'a> NewFile<'a> {
    pub fn at(path: &'a Path, overwrite: bool) -> Result<Self> {
        ensure!(!path.is_dir(), "{} is a folder; give a file's name", path.display());
        let has_contents = path.metadata().is_ok_and(|old| old.len() > 0);
        ensure!(
            overwrite || !has_contents,
            "{} exists; choose another name, or add --overwrite",
            path.display()
        );
        Ok(Self(path))
    }

    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let write = || {
            // A pipe or a device is written to, and not replaced.
            if self.0.metadata().is_ok_and(|old| !old.is_file()) {
                return std::fs::write(self.0, bytes);
            }
            bitstep_tournament::replace_file(&std::path::absolute(self.0)?, bytes)
        };
        write().with_context(|| format!("cannot write {}", self.0.display()))
    }
}

/// A progress bar, which is drawn only on a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len}, {eta} left");
    ProgressBar::new(length as u64).with_style(style.expect("the template is right"))
}

/// Does `work` on every core, with a progress bar on a terminal. `take` gets the results in order.
pub fn for_each<T: Send>(
    files: &[PathBuf],
    work: impl Fn(&Path) -> T + Sync,
    mut take: impl FnMut(&Path, T),
) {
    let bar = if files.len() > 1 { progress_bar(files.len()) } else { ProgressBar::hidden() };
    let (sender, results) = channel();
    let work = &work;
    std::thread::scope(|scope| {
        scope.spawn(move || {
            files
                .iter()
                .enumerate()
                .par_bridge()
                .try_for_each(|(index, path)| sender.send((index, work(path))).ok())
        });
        // Buffer each result until those of all earlier files have been taken.
        let mut waiting = BTreeMap::new();
        let mut next = 0;
        for (index, result) in results {
            bar.inc(1);
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&next) {
                bar.suspend(|| take(&files[next], result));
                next += 1;
            }
        }
    });
    bar.finish_and_clear();
}
