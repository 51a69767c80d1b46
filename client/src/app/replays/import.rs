//! Imports files into the library.

use std::io::Write;

use anyhow::{Context, Result};
use bitstep_core::{Checksum, Registry};
use bitstep_replays::Playback;

use super::facts::Cache;
use crate::app::notes::{Notes, file_name, safe_stem};
use crate::platform::{self, GivenFile};

/// Returns the files' names in the library, and an error for each file that cannot be opened. A file
/// whose bytes are already there is not added again, whatever its name.
pub fn import_all(files: Vec<GivenFile>, games: &Registry) -> (Vec<String>, Vec<String>) {
    let mut stock = match Stock::take() {
        Ok(stock) => stock,
        Err(error) => return (Vec::new(), vec![format!("{error:#}")]),
    };
    let (mut names, mut problems, mut titles) = (Vec::new(), Vec::new(), Vec::new());
    for GivenFile { name: given_name, bytes } in files {
        let import = || -> Result<String> {
            let bytes = bytes?;
            Playback::open(&bytes[..], games)?;
            if let Some(name) = stock.find(&bytes) {
                platform::store_replay_again(name, &bytes);
                return Ok(name.to_owned());
            }
            let name = add(&given_name, &bytes)?;
            stock.replays.push((name.clone(), Some(bytes.len() as u64)));
            titles.push((name.clone(), given_name.clone()));
            Ok(name)
        };
        match import() {
            Ok(name) => names.push(name),
            Err(error) => problems.push(format!("cannot open “{given_name}”: {error:#}")),
        }
    }
    Notes::give_titles(titles);
    (names, problems)
}

/// The library's current contents.
struct Stock {
    /// Each name, with its size in bytes if it can be read now.
    replays: Vec<(String, Option<u64>)>,
    facts: Cache,
}

impl Stock {
    fn take() -> Result<Self> {
        let with_size = |name: String| {
            let size = platform::replay_size(&name);
            (name, size)
        };
        let replays = platform::list_replays()?.into_iter().map(with_size).collect();
        Ok(Self { replays, facts: Cache::load() })
    }

    /// The name of a replay that has these bytes.
    fn find(&self, bytes: &[u8]) -> Option<&str> {
        let checksum = Checksum::of(bytes).to_string();
        let is_same = |(name, size): &&(String, Option<u64>)| match *size {
            Some(size) => {
                size == bytes.len() as u64
                    && platform::read_replay(name, 0).is_ok_and(|stored| stored == bytes)
            }
            None => {
                let facts = self.facts.0.get(file_name(name));
                name.contains(&checksum) || facts.is_some_and(|facts| facts.checksum == checksum)
            }
        };
        self.replays.iter().find(is_same).map(|(name, _)| name.as_str())
    }
}

fn add(given_name: &str, bytes: &[u8]) -> Result<String> {
    // The checksum keeps different files with the same name apart.
    let wanted = format!("{}_{}.bsr", safe_stem(given_name), Checksum::of(bytes));
    let (name, mut sink) = platform::replay_library().create(&wanted)?;
    if let Err(error) = sink.write_all(bytes) {
        drop(platform::delete_replay(&name));
        return Err(error).context("it cannot be copied into the library");
    }
    Ok(name)
}
