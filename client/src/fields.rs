//! A frame as a tree of fields, and the patterns that choose among them.

use bitstep_core::Simulation;
use serde_json::{Map, Value};

/// A frame's notes by name. A name that comes again is numbered, as in `kick #2`.
pub fn notes_json(frame: &Simulation) -> Map<String, Value> {
    let (mut notes, mut counts) = (Map::new(), std::collections::BTreeMap::<_, u32>::new());
    for note in frame.notes() {
        let count = counts.entry(&note.name).or_default();
        *count += 1;
        let key = if *count == 1 { note.name.clone() } else { format!("{} #{count}", note.name) };
        notes.insert(key, note.value.clone());
    }
    notes
}

/// Text that occurs anywhere in a field's path, in any case. `*` stands for any characters.
#[derive(Clone, Default)]
pub struct Pattern(String);

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self(text.trim().to_lowercase())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn matches(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        self.0
            .split('*')
            .try_fold(&path[..], |rest, piece| Some(rest.split_once(piece)?.1))
            .is_some()
    }
}

#[test]
fn a_pattern_is_found_anywhere_and_its_pieces_in_order() {
    let matches = |pattern| Pattern::new(pattern).matches("state.world.bodies[12].velocity[0]");
    assert_eq!([" Velocity", "bodies[12]", "bodies[*].vel", "*"].map(matches), [true; 4]);
    assert_eq!(["bodies[1]", "velocity*world", "spin"].map(matches), [false; 3]);
}
