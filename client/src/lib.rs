//! The command line and the window of a Bitstep program.
//!
//! A [`Program`] is a set of games with a [`View`](view::View) each. It has every command of
//! `bitstep`: local and online matches, the room server and the replay tools. Built for
//! `wasm32-unknown-unknown`, the same program is its own web client. `docs/your-own-game.md` is the guide.
//!
//! ```
//! // `bitstep_toy` is a small card game, which stands for yours.
//! let program = bitstep::Program::new("cards", "1.0.0", bitstep_toy::registry());
//! // In `main`, `program.run()` takes these words from the command line.
//! let status = program.run_with(["play", "--headless", "--frames", "60"]);
//! assert_eq!(status, std::process::ExitCode::SUCCESS);
//! ```

// Imports run one way: each group may use only those above it.
pub mod view {
    //! What a game needs to be seen and played in a window: the crate [`bitstep_view`].

    pub(crate) use bitstep_view::internal::*;
    pub use bitstep_view::*;
}

mod determinism;
#[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has no exit status"))]
mod failure;
mod fields;
mod look;
mod menu_entry;
mod output;
mod platform;
mod replay_time;

mod settings;
mod summary;
mod wording;

mod devices;
mod ui;

#[cfg(not(target_family = "wasm"))]
mod config_file;
#[cfg(not(target_family = "wasm"))]
mod files;
mod game_name;
#[cfg(not(target_family = "wasm"))]
mod own_command;
mod program;
#[cfg(not(target_family = "wasm"))]
mod web_page;

mod clip;
#[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has no server or tunnel"))]
mod hosting;
#[cfg(not(target_family = "wasm"))]
mod lab;
mod running;
mod way_back;

mod app;

mod shell;

#[cfg(not(target_family = "wasm"))]
mod commands;

mod entry;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use own_command::{Invocation, Run};
pub use program::Program;
pub use {
    look::Theme,
    menu_entry::{MenuEntry, MenuItem},
};

pub use bitstep_view::asset;
