//! Files that join the library.

use std::io::Write;

use anyhow::{Context, Result};
use bitstep_core::{Checksum, Registry};
use bitstep_replays::Playback;

use crate::app::notes::{Notes, file_name, safe_stem};
use crate::platform::{self, GivenFile};

/// Gives its name in the library. A file that is there already is not added again.
pub fn import(file: GivenFile, games: &Registry) -> Result<String> {
    let GivenFile { name, bytes } = file;
    let added = bytes.map_err(Into::into).and_then(|bytes| add(&name, &bytes, games));
    added.with_context(|| format!("cannot open “{name}”"))
}

fn add(given_name: &str, bytes: &[u8], games: &Registry) -> Result<String> {
    Playback::open(bytes, games)?;
    // Two friends' files may have one name.
    let stem = format!("{}_{}", safe_stem(given_name), Checksum::of(bytes));
    let is_this_file = |name: &String| {
        let is_own_recording = file_name(name) == given_name
            && platform::read_replay(name, 0).is_ok_and(|recorded| recorded == bytes);
        is_own_recording || file_name(name).starts_with(&stem)
    };
    if let Some(name) = platform::list_replays()?.into_iter().find(is_this_file) {
        return Ok(name);
    }
    let (name, mut sink) = platform::replay_library().create(&format!("{stem}.bsr"))?;
    if let Err(error) = sink.write_all(bytes) {
        // Or the next try would take the part for the whole.
        drop(platform::delete_replay(&name));
        return Err(error).context("it cannot be copied into the library");
    }
    // With no title it goes by its name in the library, which starts as the given one does.
    drop(Notes::change(&name, |note| given_name.clone_into(&mut note.title)));
    Ok(name)
}
