//! The keyboard on Windows, macOS and browsers, which already report keys by physical position.

use std::collections::{HashMap, HashSet};

use crate::view::{Events, KeyCode};

pub struct Keyboard;

impl Keyboard {
    pub fn new() -> Self {
        Self
    }

    pub fn correct(&mut self, _events: &mut Events, _held: &mut HashSet<KeyCode>) {}

    /// The symbols printed on the keys, if a browser has just reported its layout.
    pub fn take_layout(&mut self) -> Option<HashMap<KeyCode, char>> {
        #[cfg(target_family = "wasm")]
        if let Some(symbols) = super::web::take_layout() {
            let keys = bitstep_view::internal::keys::ROWS.into_iter().flatten().copied();
            return Some(keys.zip(symbols.chars()).filter(|(_, symbol)| *symbol != ' ').collect());
        }
        None
    }
}
