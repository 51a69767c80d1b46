//! Builds a Bitstep program for browsers, with no tool to install.
//!
//! Call it from an xtask in the program's own workspace: one lock file then holds wasm-bindgen and
//! its generator at the same version, as they must be.
//!
//! ```no_run
//! let workspace = bitstep_web::Workspace::current()?;
//! let game = bitstep_web::Binary { package: "my-game", name: "my-game", profile: "release" };
//! let pack = bitstep_web::build_pack(&workspace, game)?;
//! println!("{}", pack.display());
//! # Ok::<(), anyhow::Error>(())
//! ```

mod pack;
mod standard_library;
mod workspace;

pub use pack::{WASM, build_pack};
pub use standard_library::NoStandardLibrary;
pub use workspace::{Binary, Workspace};
