//! Errors that stop a tournament.

use std::io;
use std::path::{Path, PathBuf};

/// Why a tournament cannot continue. A bot's failure is not an error: it goes into the results.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// The plan cannot be played.
    #[error("{0}")]
    Plan(String),
    /// A file or folder cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What went wrong.
        problem: String,
    },
    /// This machine could not start a bot or a thread.
    #[error(transparent)]
    System(#[from] io::Error),
}

pub type Result<T> = std::result::Result<T, TournamentError>;

/// Makes errors about the file at `path`, for `map_err`.
pub fn at<E: ToString>(path: &Path) -> impl Fn(E) -> TournamentError {
    |problem| file_error(path, problem)
}

/// Makes an error about the plan.
pub fn refusal(problem: impl ToString) -> TournamentError {
    TournamentError::Plan(problem.to_string())
}

/// Makes an error about a file or folder.
pub fn file_error(path: &Path, problem: impl ToString) -> TournamentError {
    TournamentError::File { path: path.to_owned(), problem: problem.to_string() }
}
