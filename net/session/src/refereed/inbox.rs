//! One player's inputs at the referee, from their arrival until their frames close.

use std::collections::{BTreeMap, VecDeque};

use bitstep_core::{PackedInput, Row};

use crate::queue::push_within;

/// How far ahead of the newest closed frame an input may be.
const AHEAD_LIMIT: u32 = 256;
/// How many late rows are kept until the next frame closes.
const LATE_LIMIT: usize = 16;
/// How many of a seat's recent inputs a game's `predict` gets.
pub const RECENT: usize = 4;

#[derive(Default)]
pub struct Inbox {
    /// The rows of open frames.
    early: BTreeMap<u32, Row>,
    /// The rows that came after their frames had closed, in order.
    late: VecDeque<Row>,
    /// The newest frame that any row was for.
    newest: u32,
    /// The rows that were last played.
    pub recent: VecDeque<Row>,
    /// For how many frames in a row there was nothing to play.
    pub missed: u32,
}

/// What a player has for the frame that is closing.
pub enum Taken {
    OnTime(Row),
    /// A row that it gave for an earlier frame.
    Late(Row),
    Missing,
}

impl Inbox {
    /// Takes a row. Call it in order of frames.
    pub fn add(&mut self, frame: u32, row: Row, closed: u32) {
        if frame > closed.saturating_add(AHEAD_LIMIT) {
            return;
        }
        if frame > closed {
            self.early.entry(frame).or_insert(row);
        } else if frame > self.newest {
            push_within(&mut self.late, row, LATE_LIMIT);
        }
        self.newest = self.newest.max(frame);
    }

    pub fn has(&self, frame: u32) -> bool {
        self.early.contains_key(&frame)
    }

    /// Takes the row to play in `frame`. A press that came late, and is over by now, takes this frame's place.
    pub fn take(&mut self, frame: u32) -> Taken {
        self.early = self.early.split_off(&frame);
        let on_time = self.early.remove(&frame);
        let is_on_time = on_time.is_some();
        let Some(next) = on_time.or_else(|| self.late.pop_back()) else {
            self.missed = self.missed.saturating_add(1);
            return Taken::Missing;
        };
        let before = self.recent.back();
        let press =
            self.late.drain(..).rfind(|late| before.is_some_and(|it| is_press(it, late, &next)));
        let taken = match press {
            Some(press) => {
                self.late.push_back(next);
                Taken::Late(press)
            }
            None if is_on_time => Taken::OnTime(next),
            None => Taken::Late(next),
        };
        if let Taken::OnTime(row) | Taken::Late(row) = &taken {
            push_within(&mut self.recent, row.clone(), RECENT);
        }
        self.missed = 0;
        taken
    }
}

/// Whether something changes in `row` and is back as it was by `after`. Inputs are opaque, so that is any byte.
fn is_press(before: &Row, row: &Row, after: &Row) -> bool {
    let is_blip = |[before, input, after]: [&Option<PackedInput>; 3]| match [before, input, after] {
        [Some(a), Some(b), Some(c)] if a.bytes().len() == b.bytes().len() => {
            (a.bytes().iter().zip(b.bytes()).zip(c.bytes())).any(|((a, b), c)| a == c && a != b)
        }
        _ => before == after && before != input,
    };
    before
        .iter()
        .zip(row)
        .zip(after)
        .any(|((before, input), after)| is_blip([before, input, after]))
}

#[test]
fn a_late_press_is_played_once_and_a_late_position_is_not() {
    let played = |late: [[u8; 2]; 2], on_time: [[u8; 2]; 2]| {
        let row = |bytes: [u8; 2]| vec![Some(PackedInput::from_bytes(&bytes))];
        let mut inbox = Inbox::default();
        inbox.add(1, row([10, 0]), 0);
        for frame in 1..=3 {
            inbox.take(frame);
        }
        for (frame, bytes) in (2..).zip(late.into_iter().chain(on_time)) {
            inbox.add(frame, row(bytes), 3);
        }
        [4, 5].map(|frame| match inbox.take(frame) {
            Taken::OnTime(row) | Taken::Late(row) => row[0].as_ref().unwrap().bytes().to_vec(),
            Taken::Missing => Vec::new(),
        })
    };
    assert_eq!(played([[11, 1], [12, 0]], [[13, 0], [14, 0]]), [[11, 1], [14, 0]]);
    assert_eq!(played([[11, 0], [12, 0]], [[13, 0], [14, 0]]), [[13, 0], [14, 0]]);
    assert_eq!(played([[11, 1], [12, 1]], [[13, 1], [14, 0]]), [[13, 1], [14, 0]]);
}
