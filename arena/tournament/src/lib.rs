//! Tournaments: many headless matches, kept in a folder, and the ratings that follow from them.
//!
//! A [`Plan`] fixes every match. A [`Folder`] holds the plan and the results so far, so that a run
//! can be resumed, or split into [`Shard`]s and merged. Its [`Table`] depends on nothing else.
//!
//! This crate is internal to Bitstep. Programs get tournaments as a command.
#![doc(hidden)]

mod csv_files;
mod digest;
mod entrants;
mod error;
mod files;
mod folder;
mod html;
mod layout;
mod plan;
mod play;
mod rating;
mod record;
mod run;
mod sandbox;
mod schedule;
mod sprt;
mod storage;
mod table;
mod text;
mod viewer;

pub use self::entrants::{Broken, Entrant, entrants_in};
pub use self::error::TournamentError;
pub use self::files::replace_file;
pub use self::folder::Folder;
pub use self::plan::Plan;
pub use self::run::{Progress, Run};
pub use self::schedule::Shard;
pub use self::sprt::{Decision, Sprt};
pub use self::table::{CrashedMatch, Standing, Table};
pub use self::text::spreadsheet_text;
