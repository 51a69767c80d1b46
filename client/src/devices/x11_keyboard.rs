//! Keys by physical position on X11, where miniquad names a key by its symbol and misses Cyrillic ones.

use std::collections::{HashMap, HashSet};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask, Timestamp};
use xkeysym::Keysym;

use super::x11::OwnWindow;
use crate::view::{Events, KeyCode};
use bitstep_view::internal::keys::{ROWS, us_symbol};

/// The keycode of the first key in each of the [`ROWS`].
const ROW_STARTS: [u8; 4] = [10, 24, 38, 52];

pub struct Keyboard {
    /// If `None`, as on a server with no X-Resource extension, keys are identified by symbol.
    window: Option<OwnWindow>,
    held: HashSet<KeyCode>,
    /// Detects auto-repeat, which is a release and a press with the same timestamp.
    last_release: Option<(KeyCode, Timestamp)>,
    is_layout_known: bool,
}

impl Keyboard {
    pub fn new() -> Self {
        let wanted = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
        let window = OwnWindow::find().filter(|window| {
            let attributes = ChangeWindowAttributesAux::new().event_mask(wanted);
            let request = window.connection.change_window_attributes(window.id, &attributes);
            request.is_ok_and(|request| request.check().is_ok())
        });
        Self { window, held: HashSet::new(), last_release: None, is_layout_known: false }
    }

    /// Replaces miniquad's events for the keys in [`ROWS`] with events by physical position.
    pub fn correct(&mut self, events: &mut Events, held: &mut HashSet<KeyCode>) {
        let Some(window) = &self.window else { return };
        events.keys.retain(|(key, _)| us_symbol(*key).is_none());
        while let Ok(Some(event)) = window.connection.poll_for_event() {
            match event {
                Event::KeyPress(press) if let Some(key) = key_at(press.detail) => {
                    events.keys.push((key, self.last_release == Some((key, press.time))));
                    self.held.insert(key);
                }
                Event::KeyRelease(release) if let Some(key) = key_at(release.detail) => {
                    // A second listener also gets such a release before a first press, so require a held key.
                    self.last_release = self.held.take(&key).map(|key| (key, release.time));
                }
                Event::FocusOut(_) => self.held.clear(),
                Event::MappingNotify(_) => self.is_layout_known = false,
                _ => {}
            }
        }
        held.retain(|key| us_symbol(*key).is_none());
        held.extend(&self.held);
    }

    /// The symbols printed on the keys. Returned on the first call, and again after each change of layout.
    pub fn take_layout(&mut self) -> Option<HashMap<KeyCode, char>> {
        if std::mem::replace(&mut self.is_layout_known, true) {
            return None;
        }
        let first = ROW_STARTS[0];
        let count = ROW_STARTS[3] + ROWS[3].len() as u8 - first;
        let request = self.window.as_ref()?.connection.get_keyboard_mapping(first, count).ok()?;
        let mapping = request.reply().ok()?;
        let keys = (first..).zip(mapping.keysyms.chunks(mapping.keysyms_per_keycode.max(1).into()));
        let entry = |(keycode, symbols): (u8, &[u32])| {
            Some((key_at(keycode)?, Keysym::new(symbols[0]).key_char()?))
        };
        Some(keys.filter_map(entry).collect())
    }
}

fn key_at(keycode: u8) -> Option<KeyCode> {
    let mut rows = ROWS.iter().zip(ROW_STARTS);
    rows.find_map(|(row, start)| row.get(usize::from(keycode.checked_sub(start)?)).copied())
}
