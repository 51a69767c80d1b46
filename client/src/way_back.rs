//! The note stored with a room's rejoin token, from which this machine finds the room again.

use std::time::Duration;

use bitstep_net::{Awaited, Exit, Invite, Status};
use bitstep_runtime::{Driver, Lineup, note_for, notes_left_behind};
use serde::{Deserialize, Serialize};
use serde_json::json;
use web_time::SystemTime;

use crate::hosting::KeptServer;
use crate::platform;

/// How long after a disconnect the menu offers to rejoin. After that, the others have stopped waiting.
const OFFER_TIME: Duration = Duration::from_secs(15 * 60);
/// How often the note's `seen` time is refreshed, since a crash cannot record when it happened.
const BEAT: Duration = Duration::from_secs(10);
/// The most replaced links that are kept: some hours of a tunnel that is renamed every few minutes.
const REPLACED_LIMIT: usize = 100;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WayBack {
    /// The newest link to the room.
    link: String,
    /// The links that it has replaced, oldest first.
    replaced: Vec<String>,
    pub game: String,
    pub is_host: bool,
    pub came_to_watch: bool,
    /// `None` unless this machine is a host that runs the room's server.
    pub server: Option<KeptServer>,
    /// When this machine was last in the room, in milliseconds since 1970. 0 once it has left or been
    /// shut out.
    pub seen: u64,
}

impl WayBack {
    pub fn for_host(server: Option<KeptServer>) -> Self {
        Self { server, ..Self::default() }
    }

    /// The note that an earlier run stored on the token with which this lineup would join.
    pub fn to(room: &Invite, lineup: &Lineup) -> Option<Self> {
        serde_json::from_value(note_for(&*platform::token_store(), room, lineup)?).ok()
    }

    /// The rooms that this machine was recently disconnected from, and that no other window or tab has
    /// open, most recent first.
    pub fn recent() -> Vec<Self> {
        let notes = notes_left_behind(&*platform::token_store()).into_iter();
        let mut ways: Vec<Self> =
            notes.filter_map(|note| serde_json::from_value(note).ok()).collect();
        ways.retain(|way| way.age() < OFFER_TIME);
        ways.sort_by_key(Self::age);
        ways
    }

    /// The link with which this machine first joined. A page's URL cannot change to a later link.
    pub fn first_link(&self) -> Option<Invite> {
        self.replaced.first().unwrap_or(&self.link).parse().ok()
    }

    /// The newest link if `given` has been replaced, and otherwise `given`.
    pub fn newest_for(&self, given: Invite) -> Invite {
        let is_replaced = self.replaced.contains(&given.to_string());
        self.link.parse().ok().filter(|_| is_replaced).unwrap_or(given)
    }

    fn age(&self) -> Duration {
        Duration::from_millis(now().abs_diff(self.seen))
    }

    fn replace_link(&mut self, link: String) {
        self.replaced.push(std::mem::replace(&mut self.link, link));
        self.replaced.retain(|old| !old.is_empty() && *old != self.link);
        if self.replaced.len() > REPLACED_LIMIT {
            self.replaced.remove(1);
        }
    }
}

/// Keeps the note of a running room up to date.
#[derive(Default)]
pub struct Keeper {
    pub way: WayBack,
    /// Whether an earlier run began the note.
    pub has_returned: bool,
    /// The driver's link at the last update.
    last_link: Option<Invite>,
}

impl Keeper {
    pub fn new(way: WayBack, driver: &Driver) -> Self {
        Self { has_returned: !way.link.is_empty(), way, last_link: driver.invite().cloned() }
    }

    pub fn follow(&mut self, driver: &mut Driver, came_to_watch: bool) {
        let (Some(status), Some(link)) = (driver.status(), driver.invite()) else { return };
        let mut way = self.way.clone();
        let last_link = self.last_link.replace(link.clone());
        if let Some(old) = last_link.filter(|old| old != link) {
            way.replace_link(old.to_string());
            way.replace_link(link.to_string());
        }
        let has_entered = driver.rules().is_some();
        if let Some(rules) = driver.rules() {
            // In the native program, two links that were each typed may both work. A page always
            // returns by its own URL, whatever was typed.
            if platform::IS_BROWSER {
                way.replace_link(link.to_string());
            }
            way.link = link.to_string();
            way.game = rules.name().to_owned();
            way.is_host = driver.is_host();
            way.came_to_watch = came_to_watch;
        }
        if driver.has_quit() || is_shut_out(status, has_entered) {
            way.seen = 0;
        } else if has_entered && way.age() > BEAT {
            way.seen = now();
        }
        if way != self.way && driver.set_note(json!(way)).is_ok() {
            self.way = way;
        }
    }
}

/// Whether rejoining would only fail with the same error.
fn is_shut_out(status: Status, has_entered: bool) -> bool {
    match status {
        Status::Out(exit) => exit != Exit::Replaced,
        Status::Stranded(Awaited::Room) => !has_entered,
        _ => false,
    }
}

/// In milliseconds since 1970.
fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}

#[test]
fn every_replaced_link_leads_to_the_newest_and_the_first_is_never_forgotten() {
    let link = |name: usize| format!("https://t{name}.example/r/0123456789abcdefghijklmn");
    let newest = |way: &WayBack, name| way.newest_for(link(name).parse().unwrap()).to_string();
    let mut way = WayBack::default();
    (0..=150).for_each(|name| way.replace_link(link(name)));
    assert_eq!(way.replaced.len(), REPLACED_LIMIT);
    assert_eq!([0, 149, 151].map(|name| newest(&way, name)), [150, 150, 151].map(link));

    way.replace_link(link(0));
    assert_eq!([0, 150].map(|name| newest(&way, name)), [0, 0].map(link));
}
