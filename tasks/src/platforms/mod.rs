//! Other processors and systems, as an x86-64 Linux machine can build for them and run them.

mod list;
mod tools;

pub use list::Platform;
