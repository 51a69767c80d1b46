//! The test harness.

mod browser;
mod display;
mod machine;
mod needs;
mod network;
mod page;
mod process;
pub mod services;
mod webdriver;

pub use browser::Browser;
pub use display::Display;
pub use machine::{Machine, program};
pub(crate) use needs::tests;
pub use needs::{Need, trial};
pub use network::{Nat, Network};
pub use page::{HAS_STARTED, Page};
pub use process::{Finished, Process, run_tool, wait_until};
pub use webdriver::{DrivenBrowser, Engine};
