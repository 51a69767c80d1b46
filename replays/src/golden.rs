//! The golden replays, built into the program.

/// The files of this crate's `golden` folder, by path.
#[doc(hidden)]
pub fn golden_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    static FOLDER: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/golden");
    let files = FOLDER.dirs().flat_map(include_dir::Dir::files).chain(FOLDER.files());
    files.filter_map(|file| Some((file.path().to_str()?, file.contents())))
}
