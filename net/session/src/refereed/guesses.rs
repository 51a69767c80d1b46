//! The frames that a player has played ahead of the referee. One whose inputs are unchanged is not simulated again.

use std::collections::{BTreeMap, VecDeque};

use bitstep_core::{InputError, PackedInput, Row, Simulation};

use super::inbox::RECENT;
use super::ledger::Ledger;

#[derive(Default)]
pub struct Guesses {
    /// They follow the ledger's newest frame.
    frames: VecDeque<Simulation>,
    /// The first frame that was guessed wrong, if `frames` still stem from that guess.
    wrong_from: Option<u32>,
    /// The frame at which the guessed match finishes, if it does.
    finish: Option<u32>,
    /// Whether the ledger has grown since `frames` were guessed.
    has_news: bool,
}

/// The inputs that this machine has given, by frame, and the seats that they are for.
pub type Given<'a> = (&'a BTreeMap<u32, Row>, &'a [u8]);

impl Guesses {
    pub fn at(&self, frame: u32) -> Option<&Simulation> {
        self.frames.get(frame.checked_sub(self.frames.front()?.frame())? as usize)
    }

    pub fn last(&self) -> Option<&Simulation> {
        self.frames.back()
    }

    /// The guess at the frame after the ledger's newest, unless it stems from a wrong one.
    pub fn next(&self) -> Option<&Simulation> {
        self.frames.front().filter(|_| self.wrong_from.is_none())
    }

    pub fn all(&self) -> impl Iterator<Item = &Simulation> {
        self.frames.iter().take_while(|_| self.wrong_from.is_none())
    }

    /// Takes note of the ledger's next frame.
    pub fn confirm(&mut self, closed: &Simulation) {
        self.has_news = true;
        if self.frames.pop_front().is_some_and(|guess| guess.inputs() != closed.inputs()) {
            self.wrong_from.get_or_insert(closed.frame());
        }
    }

    /// Guesses up to frame `until`, or the end of the match. Returns the first frame that has changed.
    pub fn renew(
        &mut self,
        until: u32,
        ledger: &Ledger,
        (given, own_seats): Given,
    ) -> Result<Option<u32>, InputError> {
        let closed = ledger.newest();
        let mut changed = self.wrong_from.take();
        let mut undone = VecDeque::new();
        if changed.is_some() {
            self.frames.clear();
        } else if std::mem::take(&mut self.has_news) {
            undone = std::mem::take(&mut self.frames);
        }
        let first = self.frames.back().unwrap_or(closed).frame() + 1;
        if first > until || ledger.is_over() {
            return Ok(changed);
        }
        let ahead = first - closed.frame()..=until - closed.frame();
        let predict = |(seat, recent): (u8, Vec<PackedInput>)| match recent.is_empty() {
            true => vec![closed.neutral_input(seat); ahead.clone().count()].into_iter(),
            false => closed.predict_each(&recent, ahead.clone()).into_iter(),
        };
        let mut predictions: Vec<_> =
            (0..=u8::MAX).zip(recent_inputs(ledger)).map(predict).collect();
        for frame in first..=until {
            let before = self.frames.back().unwrap_or(closed);
            if !self.frames.is_empty() && self.finish == Some(before.frame()) {
                break;
            }
            let seats = (0..=u8::MAX).zip(&mut predictions);
            let mut row: Row =
                seats.map(|(seat, it)| it.next().filter(|_| !before.has_gone(seat))).collect();
            for (seat, input) in own_seats.iter().zip(given.get(&frame).into_iter().flatten()) {
                row[usize::from(*seat)] = input.clone().filter(|_| !before.has_gone(*seat));
            }
            let next = match undone.pop_front() {
                Some(same) if same.inputs() == &row[..] => same,
                other => {
                    changed = changed.or(other.map(|_| frame));
                    undone.clear();
                    let (next, standing) = before.guess_with_standing(&row)?;
                    self.finish = standing.finished.then_some(frame);
                    next
                }
            };
            self.frames.push_back(next);
        }
        Ok(changed)
    }
}

/// Each seat's inputs in the last few closed frames, oldest first.
fn recent_inputs(ledger: &Ledger) -> Vec<Vec<PackedInput>> {
    let frames: Vec<_> = ledger.recent().take(RECENT).map(|played| played.frame.inputs()).collect();
    let of_seat = |seat: usize| frames.iter().rev().filter_map(|row| row[seat].clone()).collect();
    (0..usize::from(ledger.newest().seats())).map(of_seat).collect()
}
