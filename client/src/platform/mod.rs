//! What differs between a computer and a browser. Both have the same names.

#[cfg_attr(target_family = "wasm", path = "web/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
mod system;

pub use system::*;

/// Where a replay's bytes go.
pub type Sink = Box<dyn std::io::Write + Send>;

/// The largest replay that is read into memory, in bytes: some 150 hours of hockey.
const REPLAY_LIMIT: u64 = 256 << 20;

fn check_replay_size(bytes: u64) -> std::io::Result<()> {
    let refusal = || {
        std::io::Error::other(format!(
            "it is over the viewer's limit of {} MiB",
            REPLAY_LIMIT >> 20
        ))
    };
    (bytes <= REPLAY_LIMIT).then_some(()).ok_or_else(refusal)
}
