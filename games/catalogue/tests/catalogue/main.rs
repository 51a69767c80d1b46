//! Our games, through the parts of the framework that know none of them.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod allocations;
mod goldens;
mod replay_size;
