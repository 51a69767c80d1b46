//! What the list shows about a replay. The score is known only by playing it, so the facts are cached.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::time::Duration;

use bitstep_core::{Checksum, Registry};
use bitstep_replays::{Playback, Reason, ReplayError};
use bitstep_runtime::Ending;
use serde::{Deserialize, Serialize};
use serde_json::json;
use web_time::Instant;

use crate::platform;
use crate::replay_time::FrameTime;
use crate::summary::{Summary, short_names};

const FILE: &str = "library-cache.json";
/// The cache's version. Raise it when the same file yields other facts, to invalidate old entries.
const EDITION: u32 = 4;
/// How many frames are played between checks of the clock.
const BATCH: u32 = 64;
/// The longest score line, in characters.
const SCORES_LIMIT: usize = 240;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Facts {
    /// In RFC 3339.
    pub date: String,
    /// Such as `hockey: Host 7, Guest 3`.
    pub scores: String,
    /// Such as `Host wins, 3:42`.
    pub ending: String,
    /// Whether the file has its ending, and so will not change.
    pub is_final: bool,
    /// Whether the match can be played on.
    pub is_unfinished: bool,
    /// The checksum of the file's bytes. A browser uses it to detect a duplicate without loading the replay.
    pub checksum: String,
}

/// Facts by file name. The cache can be rebuilt, so its errors are ignored.
#[derive(Default)]
pub struct Cache(pub BTreeMap<String, Facts>);

impl Cache {
    pub fn load() -> Self {
        match serde_json::from_str(&platform::read_data(FILE).unwrap_or_default()) {
            Ok((EDITION, facts)) => Self(facts),
            _ => Self::default(),
        }
    }

    pub fn save(&self) {
        drop(platform::write_data(FILE, &json!([EDITION, self.0]).to_string()));
    }
}

/// Plays a replay a little at a time.
pub struct Reading {
    replay: Result<Playback<Cursor<Vec<u8>>>, ReplayError>,
    checksum: String,
}

impl Reading {
    pub fn new(name: &str, games: &Registry) -> Self {
        let bytes = platform::read_replay(name, 0).map_err(ReplayError::from);
        Self {
            checksum: bytes.as_ref().map(|it| Checksum::of(it).to_string()).unwrap_or_default(),
            replay: bytes.and_then(|bytes| Playback::open(Cursor::new(bytes), games)),
        }
    }

    /// Returns the facts, or `None` if the time runs out first.
    pub fn read_on(&mut self, began: Instant, time: Duration) -> Option<Facts> {
        let replay = match &mut self.replay {
            Ok(replay) => replay,
            Err(error) => {
                return Some(Facts { ending: format!("Unreadable: {error}"), ..Facts::default() });
            }
        };
        loop {
            for _ in 0..BATCH {
                match replay.advance() {
                    Ok(true) => {}
                    Ok(false) => return Some(facts_of(replay, &self.checksum, true)),
                    Err(_) => return Some(facts_of(replay, &self.checksum, false)),
                }
            }
            if began.elapsed() > time {
                return None;
            }
        }
    }
}

/// `is_sound` is whether the replay has played to the end of its file.
fn facts_of(replay: &Playback<Cursor<Vec<u8>>>, checksum: &str, is_sound: bool) -> Facts {
    let mut scores = Summary::of_replay(replay).scores;
    scores.names = short_names(&scores.names);
    let mut ending = match replay.ending().map(|ending| ending.reason) {
        None => if is_sound { "Cut short" } else { "Damaged" }.to_owned(),
        Some(Reason::Finished) => scores.verdict(),
        Some(Reason::FrameLimit) => "Stopped at its frame limit".to_owned(),
        Some(Reason::Quit) if replay.ending() == Some(&Ending::Adjourned.as_recorded()) => {
            "To be resumed".to_owned()
        }
        Some(Reason::Quit) => "Abandoned".to_owned(),
        Some(Reason::Desync) => "Desync".to_owned(),
        Some(Reason::Crash) => "Crashed".to_owned(),
        Some(_) => "Broken off".to_owned(),
    };
    let last = replay.simulation();
    let period = FrameTime::of(last);
    ending += &format!(", {}", period.clock(last.frame()));
    let first_frame = replay.first_frame();
    if first_frame > 0 {
        ending += &format!(", a part from {}", period.clock(first_frame));
    }
    let mut hand_overs = replay.hand_overs().iter();
    if let Some(first) = hand_overs.find(|it| it.frame > first_frame && it.name.is_some()) {
        ending += &format!(", taken over at {}", period.clock(first.frame));
    }
    let header = replay.header();
    Facts {
        date: header.date.chars().take(40).collect(),
        scores: format!("{}: {}", header.setup.game, scores.line())
            .chars()
            .take(SCORES_LIMIT)
            .collect(),
        ending,
        is_final: replay.ending().is_some(),
        is_unfinished: is_sound
            && replay.ending().is_none_or(|ending| ending.reason != Reason::Desync)
            && first_frame == 0
            && last.seats() > 1
            && !last.standing().finished,
        checksum: checksum.to_owned(),
    }
}

#[test]
fn a_part_is_listed_as_one_and_each_seat_under_its_last_player() {
    let [whole, part] = ["whole", "part"].map(|name| {
        let path = format!("../tests/released/0.1.0-third/cards/{name}.bsr");
        let mut reading = Reading::new(&path, &bitstep_toy::registry());
        reading.read_on(Instant::now(), Duration::MAX).expect("it has time enough")
    });
    assert!(whole.scores.contains(", Ada ") && whole.ending.ends_with("0:10, taken over at 0:03"));
    assert_eq!(part.scores, "cards: Host -1154, Ada -226");
    assert_eq!(part.ending, "Abandoned, 0:07, a part from 0:05");
}
