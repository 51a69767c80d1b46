//! What the player has noted about the library's replays: their titles and stars.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::platform;

const FILE: &str = "library.json";
/// In characters.
const STEM_LIMIT: usize = 60;

/// By file name.
#[derive(Default, Serialize, Deserialize)]
pub struct Notes(BTreeMap<String, Note>);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// Empty if it has none.
    pub title: String,
    pub is_starred: bool,
    /// What a later version has noted.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Notes {
    pub fn load() -> Result<Self> {
        let text = platform::read_data(FILE)?;
        match text.trim_start_matches('\u{feff}').trim() {
            "" => Ok(Self::default()),
            json => serde_json::from_str(json).with_context(|| {
                format!("{FILE} in the data folder is damaged; mend or delete it")
            }),
        }
    }

    pub fn of(&self, name: &str) -> Note {
        self.0.get(file_name(name)).cloned().unwrap_or_default()
    }

    pub fn change(name: &str, change: impl FnOnce(&mut Note)) -> Result<()> {
        Self::rewrite(|notes| change(notes.entry(name)))
    }

    /// Each is a replay's name, and its title.
    pub fn give_titles(titles: Vec<(String, String)>) -> Result<()> {
        Self::rewrite(|notes| {
            for (name, title) in titles {
                notes.entry(&name).title = title;
            }
        })
    }

    fn entry(&mut self, name: &str) -> &mut Note {
        self.0.entry(file_name(name).to_owned()).or_default()
    }

    /// They are read afresh, as another window may have changed them. Damaged ones are left alone.
    fn rewrite(change: impl FnOnce(&mut Self)) -> Result<()> {
        let mut notes = Self::load()?;
        change(&mut notes);
        notes.0.retain(|_, note| *note != Note::default());
        platform::write_data(FILE, &json!(notes).to_string())
    }
}

/// The end of a path or of an address.
pub fn file_name(name: &str) -> &str {
    let path =
        if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Empty if a replay has been given none.
pub fn given_title(name: &str) -> String {
    Notes::load().unwrap_or_default().of(name).title
}

/// What a replay is called on the screen.
pub fn title(name: &str) -> String {
    let title = given_title(name);
    if title.is_empty() { file_name(name).to_owned() } else { title }
}

/// What a file that is made from a replay is called, before its ending.
pub fn file_stem(name: &str) -> String {
    safe_stem(&title(name))
}

/// A name with no `.bsr`, and with nothing in it that a file system might mind.
pub fn safe_stem(title: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    title.trim_end_matches(".bsr").chars().take(STEM_LIMIT).map(safe).collect()
}

#[test]
fn no_title_leads_out_of_a_folder() {
    assert_eq!(safe_stem("../Юля's \\final.bsr"), "___Юля_s__final");
    assert_eq!(file_name("https://a.example/b/c.bsr?key=d/e"), "c.bsr");
}
