//! Work on many replays at once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use walkdir::WalkDir;

/// The `.bsr` files in a folder and under it, in order of name.
pub fn replays_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    let is_replay = |path: &PathBuf| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bsr")) && path.is_file()
    };
    Ok(entries.into_iter().map(walkdir::DirEntry::into_path).filter(is_replay).collect())
}

/// It shows only on a terminal.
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
    let ((sender, results), work) = (channel(), &work);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            files
                .iter()
                .enumerate()
                .par_bridge()
                .try_for_each(|(index, path)| sender.send((index, work(path))).ok())
        });
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (index, result) in results {
            bar.inc(1);
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                bar.suspend(|| take(&files[next], result));
                next += 1;
            }
        }
    });
    bar.finish_and_clear();
}
