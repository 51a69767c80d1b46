//! Tests of our games through the game-independent parts of the framework.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod allocations;
mod goldens;
mod replay_size;
