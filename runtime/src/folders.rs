//! Where a program keeps a user's files.

use std::path::{self, PathBuf};

/// A program's folders on this computer. Each is `None` if the account has no place for it, and
/// need not exist yet.
///
/// If the variable `BITSTEP_HOME` names a folder, they are all within it, on every system.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Folders {
    /// For replays and rejoin tokens.
    pub data: Option<PathBuf>,
    /// For settings.
    pub config: Option<PathBuf>,
    /// For what the user saves to pass on, such as clips.
    pub saved: Option<PathBuf>,
}

impl Folders {
    /// The folders of the program with this name.
    pub fn of(program: &str) -> Self {
        // An empty path has no absolute form, so an empty variable counts as unset.
        let home = std::env::var_os("BITSTEP_HOME").and_then(|home| path::absolute(home).ok());
        let (data, config, downloads) = match home {
            Some(home) => (Some(home.clone()), Some(home), None),
            None => (dirs::data_dir(), dirs::config_dir(), dirs::download_dir()),
        };
        let [data, config] = [data, config].map(|folder| Some(folder?.join(program)));
        let saved = downloads.or_else(|| Some(data.as_ref()?.join("saved")));
        Self { data, config, saved }
    }

    /// The folder of the replay library.
    pub fn replays(&self) -> Option<PathBuf> {
        Some(self.data.as_ref()?.join("replays"))
    }

    /// The folder of the rejoin tokens.
    pub fn tokens(&self) -> Option<PathBuf> {
        Some(self.data.as_ref()?.join("rooms"))
    }
}
