//! The referee's work: it closes each frame when it is due, and fills in the inputs that have not come.

use std::time::Duration;

use bitstep_core::{InputError, Reply, Row};

use super::inbox::Taken;
use super::role::{Clock, Role};
use super::steering;
use super::{Ask, Refereed};
use crate::change::Change;
use crate::entry::{Entry, Played, Remarks, next_frame};

/// A missing input is predicted for this long, and is then the neutral one.
const PREDICTED_TIME: Duration = Duration::from_millis(150);
/// From this long on, the game's AI plays the seat.
const STAND_IN_TIME: Duration = Duration::from_secs(1);
/// A drop-in player loses its seat to the AI after this long.
const DROP_IN_SILENCE: Duration = Duration::from_secs(2);
/// A duel is paused for a player that is silent for this long.
const DUEL_SILENCE: Duration = Duration::from_millis(400);
/// It may be paused for one player for this many rejoin times, in all.
const DUEL_PAUSES: u32 = 3;
/// The bounds on the time between announcing the clock and its first frame, in which players get ahead.
const HEAD_START: (Duration, Duration) = (Duration::from_millis(50), Duration::from_millis(500));
/// Lets a player's own timer for a move run out first.
const MOVE_GRACE: Duration = Duration::from_secs(2);
/// After this many changes in a match, no more drop-in players are seated.
const CHANGE_LIMIT: usize = 4000;
/// Bounds the work of one update in a turn-based game whose players answer at once.
const MOST_FRAMES_AN_UPDATE: u32 = 64;

impl Refereed {
    pub(super) fn referee_due_frames(&mut self, ask: Ask) -> Result<(), InputError> {
        self.settle_acknowledged();
        self.run_clock();
        for _ in 0..MOST_FRAMES_AN_UPDATE {
            if self.clock() != Some(Clock::Running) || !self.close_if_due(ask)? {
                break;
            }
            self.settle_acknowledged();
            self.note_progress();
        }
        if self.period.is_none() {
            self.play.shown = self.ledger.newest().frame();
        }
        self.show()
    }

    /// Starts the clock, and pauses a duel whose referee has no seat while a player is away.
    fn run_clock(&mut self) {
        let next = match self.clock() {
            Some(Clock::Starting { by }) if self.now < by && !self.is_everyone_ready() => return,
            _ if self.is_paused => Clock::Paused,
            _ => self.awaited_duellist().map_or(Clock::Running, Clock::PausedFor),
        };
        let head_start = self.head_start();
        let Role::Refereeing(refereeing) = &mut self.role else { return };
        if std::mem::replace(&mut refereeing.clock, next) == next {
            return;
        }
        if let Some(pacer) = &mut self.play.pacer {
            pacer.last_due = self.now + head_start;
        }
        self.closed.1 = self.now;
        self.send_at_next_update();
    }

    pub(super) fn others_with_seats(&self) -> impl Iterator<Item = u8> {
        let voters = self.ledger.voters_at(self.ledger.newest().frame());
        let fixed = voters.filter(|peer| !self.member(*peer).seats.is_empty());
        let all = fixed.chain(self.drop_ins.iter().map(|drop_in| drop_in.peer));
        all.filter(|peer| *peer != self.config.me && self.member(*peer).exit.is_none())
    }

    fn is_everyone_ready(&self) -> bool {
        self.others_with_seats().all(|peer| self.member(peer).player.is_advised)
    }

    fn head_start(&self) -> Duration {
        let period = self.period.unwrap_or_default();
        let trips = self.others_with_seats().filter_map(|peer| self.member(peer).round_trip);
        let longest = trips.max().map(|trip| steering::reach(trip, 5, period) + HEAD_START.0);
        longest.map_or(Duration::ZERO, |time| time.min(HEAD_START.1))
    }

    fn awaited_duellist(&self) -> Option<u8> {
        let is_duel = self.config.peers == 3 && self.config.open_seats.is_empty();
        if !is_duel || !self.is_neutral() || self.others_with_seats().count() < 2 {
            return None;
        }
        let newest = self.ledger.newest().frame();
        self.others_with_seats().find(|peer| {
            let member = self.member(*peer);
            let is_behind = !member.player.is_advised || member.player.reported < newest;
            let is_away = !member.is_heard_within(DUEL_SILENCE, self.now)
                || (self.clock() != Some(Clock::Running) && is_behind);
            is_away && member.paused_for < self.config.rejoin_time.saturating_mul(DUEL_PAUSES)
        })
    }

    /// Returns whether the next frame was due.
    fn close_if_due(&mut self, ask: Ask) -> Result<bool, InputError> {
        let frame = self.ledger.newest().frame() + 1;
        let due = match &mut self.play.pacer {
            Some(pacer) => pacer.take_slot(self.now, 0.0),
            None => Some(self.now),
        };
        let Some(due) = due else { return Ok(false) };
        if self.ledger.is_over() {
            // The picture runs on to the last frame.
            self.play.cursor = self.play.cursor.saturating_add(1);
            return Ok(false);
        }
        if self.ledger.backlog() >= self.ledger.backlog_limit() {
            self.stats.stalls += u64::from(self.period.is_some());
            return Ok(false);
        }
        let mut remarks = Remarks { changes: self.due_changes(frame), ..Remarks::default() };
        let row = match self.period {
            Some(_) => {
                self.play_own_seats(frame, due, ask)?;
                self.timed_row(&mut remarks, due, ask)
            }
            None => {
                self.give_move(ask)?;
                let Some(row) = self.turn_row(&remarks.changes, ask) else { return Ok(false) };
                row
            }
        };
        let before = self.ledger.newest();
        match next_frame(before, &row, self.play.guesses.next()) {
            Ok(next) => self.add_closed(Played::new(before, next, remarks)),
            Err(error) => self.end_on_bad_frame(error, Some(Entry::new(before, &row, &remarks, 0))),
        }
        self.send_at_next_update();
        Ok(self.ended.is_none())
    }

    fn due_changes(&self, frame: u32) -> Vec<Change> {
        let leavers = self.ledger.voters_at(frame - 1).filter_map(|peer| {
            Some(Change::Departure { peer, cause: self.member(peer).leaving()? })
        });
        let hand_overs = self.config.open_seats.iter().filter_map(|&seat| {
            let drop_in = self.next_holder(seat, frame);
            (drop_in != self.ledger.holder(seat)).then_some(Change::HandOver { seat, drop_in })
        });
        leavers.chain(hand_overs).collect()
    }

    /// The drop-in player who should have an open seat in `frame`.
    fn next_holder(&self, seat: u8, frame: u32) -> Option<u16> {
        let drop_in = self.drop_ins.iter().find(|drop_in| drop_in.seat == seat)?;
        let member = self.member(drop_in.peer);
        let player = &member.player;
        let has_seat = self.ledger.holder(seat) == Some(drop_in.number);
        let is_there = match (has_seat, self.period) {
            _ if frame == self.ledger.archive.first_frame() + 1 => true,
            (true, Some(_)) => player.inbox.missed < self.frames_in(DROP_IN_SILENCE),
            (true, None) => member.silence(self.now) < DROP_IN_SILENCE,
            (false, _) if player.drop_in != Some(drop_in.number) => false,
            (false, _) if self.ledger.change_count() >= CHANGE_LIMIT => false,
            (false, Some(_)) => player.inbox.has(frame),
            (false, None) => {
                member.is_heard_within(DROP_IN_SILENCE, self.now)
                    && player.reported + MOST_FRAMES_AN_UPDATE >= frame
            }
        };
        (is_there && !member.has_ended).then_some(drop_in.number)
    }

    /// Each machine that plays after these changes, with its seats. Then the open seats that have none.
    fn seating_after(&self, changes: &[Change]) -> (Vec<(u8, Vec<u8>)>, Vec<u8>) {
        let stays = |peer: &u8| self.member(*peer).exit.is_none();
        let voters = self.ledger.voters_at(self.ledger.newest().frame()).filter(stays);
        let mut players: Vec<_> =
            voters.map(|peer| (peer, self.member(peer).seats.clone())).collect();
        let mut vacant = Vec::new();
        for &seat in &self.config.open_seats {
            let handed = changes.iter().find_map(|change| match change {
                Change::HandOver { seat: handed, drop_in } if *handed == seat => Some(*drop_in),
                _ => None,
            });
            let holder = handed.unwrap_or(self.ledger.holder(seat));
            match self.drop_ins.iter().find(|it| it.seat == seat && Some(it.number) == holder) {
                Some(drop_in) => players.push((drop_in.peer, vec![seat])),
                None => vacant.push(seat),
            }
        }
        (players, vacant)
    }

    /// The row of a real-time frame, which waits for nobody.
    fn timed_row(&mut self, remarks: &mut Remarks, due: Duration, ask: Ask) -> Row {
        let (players, vacant) = self.seating_after(&remarks.changes);
        let limits = [PREDICTED_TIME, STAND_IN_TIME].map(|time| self.frames_in(time));
        let state = self.ledger.newest();
        let mut stand_in = |seat| match ask(seat, state, due) {
            Reply::Input(input) if state.check_input(&input).is_ok() => input,
            _ => state.neutral_input(seat),
        };
        let mut row: Row = vec![None; state.seats().into()];
        for seat in vacant.into_iter().filter(|seat| !state.has_gone(*seat)) {
            row[usize::from(seat)] = Some(stand_in(seat));
        }
        for (peer, seats) in players {
            let inbox = &mut self.members[usize::from(peer)].player.inbox;
            let taken = inbox.take(state.frame() + 1);
            for (rank, seat) in seats.into_iter().enumerate().filter(|it| !state.has_gone(it.1)) {
                let is_away = inbox.missed > limits[1] && peer != self.config.me;
                let recent = || inbox.recent.iter().filter_map(|row| row[rank].clone());
                row[usize::from(seat)] = match &taken {
                    Taken::OnTime(given) | Taken::Late(given) => given[rank].clone(),
                    Taken::Missing if is_away => Some(stand_in(seat)),
                    Taken::Missing if inbox.missed <= limits[0] && recent().next().is_some() => {
                        Some(state.predict(&recent().collect::<Vec<_>>(), inbox.missed))
                    }
                    Taken::Missing => Some(state.neutral_input(seat)),
                };
                match taken {
                    Taken::OnTime(_) => {}
                    _ if is_away => remarks.stood_in.push(seat),
                    _ => remarks.late.push(seat),
                }
            }
        }
        row
    }

    /// The row of a turn, once each seat to move has moved or has run out of time.
    fn turn_row(&mut self, changes: &[Change], ask: Ask) -> Option<Row> {
        let (players, vacant) = self.seating_after(changes);
        let state = self.ledger.newest();
        let frame = state.frame() + 1;
        let time_limit = self.config.move_time.map(|time| time.saturating_add(MOVE_GRACE));
        let is_overdue = time_limit.is_some_and(|limit| self.since(self.closed.1) > limit);
        let is_asked = |seat: &u8| state.asks(*seat) && !state.has_gone(*seat);
        let is_thinking = |(peer, seats): &(u8, Vec<u8>)| {
            seats.iter().any(is_asked) && !self.member(*peer).player.inbox.has(frame)
        };
        if !is_overdue && players.iter().any(is_thinking) {
            return None;
        }
        let mut row: Row = vec![None; state.seats().into()];
        for seat in vacant.into_iter().filter(|seat| !state.has_gone(*seat)) {
            let input = state.next_input(seat, || ask(seat, state, self.now))?;
            let input = input.filter(|input| state.check_input(input).is_ok());
            row[usize::from(seat)] = input.or_else(|| Some(state.neutral_input(seat)));
        }
        for (peer, seats) in players {
            let taken = self.members[usize::from(peer)].player.inbox.take(frame);
            for (rank, seat) in seats.into_iter().enumerate().filter(|it| !state.has_gone(it.1)) {
                row[usize::from(seat)] = match &taken {
                    Taken::OnTime(given) if is_asked(&seat) => given[rank].clone(),
                    _ if is_asked(&seat) && peer < self.config.peers => None,
                    _ => Some(state.neutral_input(seat)),
                };
            }
        }
        Some(row)
    }
}
