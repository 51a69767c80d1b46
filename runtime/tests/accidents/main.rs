//! A room through accidents: real drivers and the real server's logic, on a virtual clock.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod checks;
mod crowd;
mod disk;
mod machine;
mod pairs;
mod pauses;
mod resuming;
mod room;
mod storms;
mod teams;
