//! The plugin in apps with no renderer.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod darts;
mod local;
mod machine;
mod online;
