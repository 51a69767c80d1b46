//! This machine's own seats: when their inputs are due, and which frame is shown.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::{InputError, Reply, Row, Simulation};

use super::guesses::Guesses;
use super::packet::Schedule;
use super::role::Role;
use super::steering::{self, Steering};
use super::{Ask, Refereed};
use crate::config::Netcode;
use crate::delay;
use crate::epoch::PREDICTION_TIME;
use crate::pacer::Pacer;

/// The most frames that are guessed, and the same as a time.
const MOST_GUESSES: u32 = 96;
const LONGEST_GUESS: Duration = Duration::from_millis(1500);
/// Up to this many frames of error, a player's frames only get a little longer or shorter. Past that
/// it waits, or hurries.
const GENTLE_ERROR: f64 = 2.0;
/// A player that is behind by this much skips frames.
const GROSS_ERROR: Duration = Duration::from_millis(150);
/// The referee's own seats run as far ahead as the best-placed player, unless that takes more than this.
const LONGEST_FAIR_REACH: Duration = Duration::from_millis(300);
/// That lead changes by one frame, in one frame of this many.
const LEAD_STEP_FRAMES: u32 = 15;

pub struct Play {
    /// `None` in a turn-based game.
    pub pacer: Option<Pacer>,
    pub steering: Steering,
    pub guesses: Guesses,
    /// The last frame whose input is given or skipped.
    pub cursor: u32,
    /// The inputs of this term that have not been compared with a closed frame yet.
    pub given: BTreeMap<u32, Row>,
    /// The drop-in player's number that they were given under.
    given_as: Option<u16>,
    /// How many of them have not been sent, and when the last was due.
    pub unsent: Option<(usize, Duration)>,
    /// The inputs that have come in for the next frame.
    gathered: Row,
    /// At the referee: how many frames ahead its own seats are.
    lead: Option<u32>,
    pub shown: u32,
    /// Counts the packets to the referee, and wraps.
    pub sequence: u8,
}

impl Play {
    pub fn new(start: &Simulation, now: Duration) -> Self {
        Self {
            pacer: start.pace().period().map(|period| Pacer::new(period, now)),
            steering: Steering::default(),
            guesses: Guesses::default(),
            cursor: start.frame(),
            given: BTreeMap::new(),
            given_as: None,
            unsent: None,
            gathered: Row::new(),
            lead: None,
            shown: start.frame(),
            sequence: 0,
        }
    }

    /// Forgets all that was meant for the last referee.
    pub fn start_term(&mut self, newest: u32) {
        self.steering = Steering::default();
        self.guesses = Guesses::default();
        self.given.clear();
        self.gathered.clear();
        self.cursor = newest;
        self.shown = self.shown.min(newest);
        self.lead = None;
    }
}

impl Refereed {
    /// For a machine that follows a referee.
    pub(super) fn play_due_frames(&mut self, ask: Ask) -> Result<(), InputError> {
        let Role::Following(following) = &self.role else { return Ok(()) };
        let newest = self.ledger.newest().frame();
        let is_ready = !self.is_paused
            && self.intake.verified == newest
            && self.in_step_with == Some(self.term)
            && !self.is_waiting_for_snapshot();
        let Some(heard) = following.heard.filter(|_| is_ready) else {
            self.play.shown = self.play.shown.max(newest);
            return Ok(());
        };
        let Some(period) = self.period else {
            self.play.shown = newest;
            return if heard.closed <= newest { self.give_move(ask) } else { Ok(()) };
        };
        let reach = self.play.steering.reach(period);
        self.set_input_delay(reach, period);
        if let Schedule::Next(closes_at) = heard.schedule
            && let Some(frames) = self.play.steering.frames_due(closes_at, period, self.now)
        {
            let window = self.frames_in((reach + PREDICTION_TIME).min(LONGEST_GUESS));
            let limit = newest + window.min(MOST_GUESSES);
            self.play_toward(
                f64::from(heard.closed) + 1.0 + frames,
                (newest + self.frames_in(reach), limit),
                ask,
            )?;
        }
        self.show()
    }

    /// Gives the inputs that are due, and steers the cursor toward `target`, but not past `limit`. An input
    /// for a frame before `in_time` would come too late.
    fn play_toward(
        &mut self,
        target: f64,
        (in_time, limit): (u32, u32),
        ask: Ask,
    ) -> Result<(), InputError> {
        let now = self.now;
        let gross_error = f64::from(self.frames_in(GROSS_ERROR)).max(GENTLE_ERROR);
        let Play { pacer: Some(pacer), cursor, .. } = &mut self.play else { return Ok(()) };
        let passed = now.saturating_sub(pacer.last_due).div_duration_f64(pacer.period);
        let mut lead = f64::from(*cursor) + passed - target;
        let first_useful = (target as u32).min(in_time).min(limit);
        if f64::from(*cursor) < f64::from(first_useful) - gross_error {
            *cursor = first_useful - 1;
            pacer.last_due = now.saturating_sub(pacer.period.mul_f64(1.0 + target.fract()));
            lead = 0.0;
        } else if lead < -GENTLE_ERROR && *cursor < limit {
            let hurry = pacer.period.mul_f64(-lead).min(GROSS_ERROR / 2);
            pacer.last_due = pacer.last_due.saturating_sub(hurry);
            lead = 0.0;
        }
        while let Some(due) = self.play.pacer.as_mut().and_then(|it| it.take_slot(now, lead)) {
            let cursor = self.play.cursor;
            let is_far_ahead = f64::from(cursor) > target + GENTLE_ERROR;
            let has_played = cursor < limit && !is_far_ahead && self.give_input(due, ask)?;
            let closed = self.ledger.newest();
            let is_held = self.config.netcode == Netcode::Lockstep
                && cursor >= closed.frame() + u32::from(self.stats.input_delay);
            let is_wanted = !self.own_seats().is_empty() && !self.ledger.is_over();
            let has_stalled = if has_played { is_held } else { !self.is_early() };
            self.stats.stalls += u64::from(has_stalled && is_wanted);
        }
        Ok(())
    }

    /// Whether this machine has yet to give its first input of the term, and so waits for the start.
    fn is_early(&self) -> bool {
        self.play.cursor <= self.ledger.newest().frame()
    }

    /// At the referee, before it closes `frame`: gives its own seats' inputs, as far ahead as is fair.
    pub(super) fn play_own_seats(
        &mut self,
        frame: u32,
        due: Duration,
        ask: Ask,
    ) -> Result<(), InputError> {
        let Some(period) = self.period else { return Ok(()) };
        let reaches = self.others_with_seats().filter_map(|peer| {
            let member = self.member(peer);
            let is_playing = member.player.inbox.missed == 0;
            let round_trip = member.round_trip.filter(|_| is_playing)?;
            Some(steering::reach(round_trip, member.player.gauge.loss(), period))
        });
        let fair = match reaches.min().filter(|_| !self.own_seats().is_empty()) {
            Some(reach) if reach <= LONGEST_FAIR_REACH => Some(reach.div_duration_f64(period)),
            _ if !self.own_seats().is_empty() && self.others_with_seats().next().is_some() => None,
            _ => Some(0.0),
        };
        let lead = self.play.lead.get_or_insert(fair.unwrap_or_default().round() as u32);
        if let Some(error) = fair.map(|fair| fair - f64::from(*lead))
            && frame.is_multiple_of(LEAD_STEP_FRAMES)
            && error.abs() > 0.75
        {
            *lead = lead.saturating_add_signed(error.signum() as i32);
        }
        let lead = *lead;
        self.set_input_delay(period * lead, period);
        self.play.cursor = self.play.cursor.max(frame - 1);
        while self.play.cursor < frame + lead && self.give_input(due, ask)? {}
        Ok(())
    }

    /// An input takes `reach` to come back as a closed row, where among equals it takes half a trip.
    fn set_input_delay(&mut self, reach: Duration, period: Duration) {
        let (netcode, fixed) = match self.own_seats().is_empty() {
            true => (Netcode::Lockstep, None),
            false => (self.config.netcode, self.config.input_delay),
        };
        let fixed = fixed.or(reach.is_zero().then_some(0));
        let (before, jitter) = (self.stats.input_delay, Duration::ZERO);
        self.stats.input_delay = delay::wanted((netcode, fixed), before, 2 * reach, jitter, period);
    }

    /// In a turn-based game: asks for the next move, if it is ours.
    pub(super) fn give_move(&mut self, ask: Ask) -> Result<(), InputError> {
        let state = self.ledger.newest();
        let is_asked = |seat: &u8| state.asks(*seat) && !state.has_gone(*seat);
        if self.play.given.contains_key(&(state.frame() + 1))
            || !self.own_seats().iter().any(is_asked)
            || self.ledger.is_over()
        {
            return Ok(());
        }
        self.play.cursor = state.frame();
        let is_out_of_time = self.move_time_left().is_some_and(|left| left.is_zero());
        let mut ask_in_time = |seat, state: &Simulation, due| match ask(seat, state, due) {
            Reply::Wait if is_out_of_time => Reply::Gone("it gave no move in time".to_owned()),
            reply => reply,
        };
        self.give_input(self.now, &mut ask_in_time).map(drop)
    }

    /// Asks this machine's seats about the frame after the cursor. Returns whether all have answered.
    fn give_input(&mut self, due: Duration, ask: Ask) -> Result<bool, InputError> {
        let (seats, drop_in) = self.seating_of(self.config.me);
        let seats = seats.to_vec();
        if std::mem::replace(&mut self.play.given_as, drop_in) != drop_in {
            self.play.given.clear();
            self.play.gathered.clear();
        }
        if seats.is_empty() {
            self.play.cursor += 1;
            return Ok(true);
        }
        self.renew_guesses()?;
        let Play { guesses, gathered, .. } = &mut self.play;
        let state = guesses.last().unwrap_or(self.ledger.newest());
        for &seat in &seats[gathered.len()..] {
            let Some(input) = state.next_input(seat, || ask(seat, state, due)) else {
                return Ok(false);
            };
            // A seat with no input has gone for good, which an open seat must never do.
            let input = input.or_else(|| drop_in.map(|_| state.neutral_input(seat)));
            input.iter().try_for_each(|input| state.check_input(input))?;
            gathered.push(input);
        }
        let row = std::mem::take(gathered);
        self.play.cursor += 1;
        let (frame, closed) = (self.play.cursor, self.ledger.newest().frame());
        if self.is_refereeing() {
            self.member_mut(self.config.me).player.inbox.add(frame, row.clone(), closed);
        } else {
            self.play.unsent = Some((self.play.unsent.map_or(1, |(count, _)| count + 1), due));
            self.send_at_next_update();
        }
        self.play.given.insert(frame, row);
        Ok(true)
    }

    fn renew_guesses(&mut self) -> Result<(), InputError> {
        let seats = self.own_seats().to_vec();
        let Play { guesses, given, cursor, shown, .. } = &mut self.play;
        let until = if seats.is_empty() || self.period.is_none() { 0 } else { *cursor };
        let until = until.min(self.config.frame_limit.unwrap_or(u32::MAX));
        let changed = guesses.renew(until, &self.ledger, (given, &seats))?;
        if let Some(first) = changed.filter(|first| first <= shown) {
            self.stats.note_rollback((*shown - first + 1) as usize);
        }
        Ok(())
    }

    /// Advances the shown frame to the input delay behind the cursor.
    pub(super) fn show(&mut self) -> Result<(), InputError> {
        self.renew_guesses()?;
        let closed = self.ledger.newest();
        let furthest = match self.config.netcode {
            Netcode::Rollback => self.play.guesses.last().unwrap_or(closed),
            Netcode::Lockstep => closed,
        };
        let due =
            self.play.cursor.max(closed.frame()).saturating_sub(self.stats.input_delay.into());
        self.play.shown = self.play.shown.max(due).min(furthest.frame());
        Ok(())
    }

    pub fn move_time_left(&self) -> Option<Duration> {
        let is_time_to_think =
            self.period.is_none() && self.ended.is_none() && !self.ledger.is_over();
        let limit = self.config.move_time.filter(|_| is_time_to_think)?;
        let (frame, since) = self.closed;
        let is_new = frame != self.ledger.newest().frame();
        Some(if is_new { limit } else { limit.saturating_sub(self.since(since)) })
    }
}
