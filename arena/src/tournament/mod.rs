//! Tournaments: many headless matches, kept in a folder, and the ratings that follow from them.
//!
//! A [`Plan`] fixes every match. A [`Folder`] holds the plan and the results so far, so that a run
//! can be resumed, or split into [`Shard`]s and merged. Its [`Table`] depends on nothing else.

mod csv_files;
mod entrants;
mod folder;
mod html;
mod plan;
mod play;
mod rating;
mod run;
mod schedule;
mod sprt;
mod table;

use std::io;
use std::path::{Path, PathBuf};

pub use self::entrants::{Broken, Entrant, entrants_in};
pub use self::folder::Folder;
pub use self::plan::Plan;
pub use self::run::{Progress, Run};
pub use self::schedule::Shard;
pub use self::sprt::{Decision, Sprt};
pub use self::table::{Standing, Table};

/// Why a tournament cannot go on. A bot's failure is no such thing: it goes into the results.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// The plan cannot be played.
    #[error("{0}")]
    Plan(String),
    /// A file or folder cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// Why not.
        problem: String,
    },
    /// This machine could not start a bot or a thread.
    #[error(transparent)]
    System(#[from] io::Error),
}

type Result<T> = std::result::Result<T, TournamentError>;

/// Makes an error about a file.
fn at<E: ToString>(path: &Path) -> impl Fn(E) -> TournamentError {
    |problem| TournamentError::File { path: path.to_owned(), problem: problem.to_string() }
}

fn refusal(problem: impl ToString) -> TournamentError {
    TournamentError::Plan(problem.to_string())
}
