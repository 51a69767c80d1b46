//! Files that join the library.

use std::io::Write;

use anyhow::{Context, Result};
use bitstep_core::{Checksum, Registry};
use bitstep_replays::Playback;

use crate::app::notes::{Notes, file_name, safe_stem};
use crate::platform::{self, GivenFile};

/// Gives their names in the library, and why any others cannot be opened. A file that is there
/// already is not added again.
pub fn import_all(files: Vec<GivenFile>, games: &Registry) -> (Vec<String>, Vec<String>) {
    let mut library = match platform::list_replays() {
        Ok(library) => library,
        Err(error) => return (Vec::new(), vec![format!("{error:#}")]),
    };
    let (mut names, mut problems, mut titles) = (Vec::new(), Vec::new(), Vec::new());
    for GivenFile { name: given_name, bytes } in files {
        let added = bytes.map_err(Into::into).and_then(|it| add(&given_name, &it, &library, games));
        match added {
            Ok(name) if library.contains(&name) => names.push(name),
            Ok(name) => {
                library.push(name.clone());
                names.push(name.clone());
                titles.push((name, given_name));
            }
            Err(error) => problems.push(format!("cannot open “{given_name}”: {error:#}")),
        }
    }
    // With no title one goes by its name in the library, which starts as the given one does.
    drop(Notes::give_titles(titles));
    (names, problems)
}

fn add(given_name: &str, bytes: &[u8], library: &[String], games: &Registry) -> Result<String> {
    Playback::open(bytes, games)?;
    // Two friends' files may have one name.
    let stem = format!("{}_{}", safe_stem(given_name), Checksum::of(bytes));
    let is_this_file = |name: &&String| {
        let is_own_recording = file_name(name) == given_name
            && platform::read_replay(name, 0).is_ok_and(|recorded| recorded == bytes);
        is_own_recording || file_name(name).starts_with(&stem)
    };
    if let Some(name) = library.iter().find(is_this_file) {
        return Ok(name.clone());
    }
    let (name, mut sink) = platform::replay_library().create(&format!("{stem}.bsr"))?;
    if let Err(error) = sink.write_all(bytes) {
        // Or the next try would take the part for the whole.
        drop(platform::delete_replay(&name));
        return Err(error).context("it cannot be copied into the library");
    }
    Ok(name)
}
