//! The command line and the window of a Bitstep program.
//!
//! A [`Program`] is a set of games with a [`View`](view::View) each. It has every command of
//! `bitstep`: local and online matches, the room server and the replay tools.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     bitstep::Program::new(bitstep_catalogue::games()).run()
//! }
//! ```

mod cli;
mod commands;
mod config_file;
mod driver;
mod failure;
mod headless;
mod interrupt;
mod output;
mod program;
mod summary;
pub mod view;
mod window;

pub use program::Program;
