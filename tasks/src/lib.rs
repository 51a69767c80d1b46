//! The xtask of a Bitstep program: its web client, its release and traced builds, and its platform check,
//! with no tool to install.
//!
//! Call [`run`] from an xtask in the program's own workspace. One lock file then holds wasm-bindgen
//! and its generator at the same version, as they must be.
//!
//! ```
//! // All of an xtask's `main`:
//! let main = || bitstep_tasks::run("my-game");
//! # let _: fn() -> std::process::ExitCode = main;
//! ```

mod pack;
mod platforms;
mod standard_library;
mod standard_tasks;
mod traced;
mod workspace;

pub use standard_tasks::run;
// For Bitstep's own xtask. They are no part of the API.
#[doc(hidden)]
pub use {
    pack::build_pack,
    platforms::Platform,
    standard_library::NoStandardLibrary,
    traced::{Explain, Selection, Variant},
    workspace::{Binary, Workspace},
};
