//! Watching a match. A spectator asks a player for final frames, and no player waits for it.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Simulation, codec};

use crate::archive::{Archive, Effort};
use crate::catch_up::CatchUp;
use crate::config::SessionConfig;
use crate::entry::Played;
use crate::outcome::Outcome;
use crate::packet::{self, Answer, EarlierFrames, Question};
use crate::packet_error::PacketError;
use crate::parcel::Piece;
use crate::snapshot::Refutation;

/// The interval between questions, while they are answered.
const ASK_GAP: Duration = Duration::from_millis(50);
/// The timeout for an answer, after which the next player is asked.
const ANSWER_PATIENCE: Duration = Duration::from_secs(1);
/// The timeout once one player has stopped: the others either answer soon or have left too.
const PATIENCE_AFTER_A_STOP: Duration = Duration::from_secs(3);
/// Play runs this far behind the newest frame, to ride out the gaps between answers.
const BUFFER: Duration = Duration::from_millis(300);
/// With a larger backlog than this, playback jumps ahead.
const MOST_BACKLOG: Duration = Duration::from_millis(1500);

/// The latest question.
struct Asked {
    peer: u8,
    at: Duration,
    is_answered: bool,
    /// The next question goes to another player, even if this one is answered.
    turns_to_next: bool,
}

/// What a player's latest answer said of its own frames.
#[derive(Clone, Copy)]
struct Answered {
    peer: u8,
    /// The player's last frame, once its match has stopped.
    last: Option<u32>,
    lacks_earlier: bool,
}

/// Watches a match among equals, from any moment on. Drive it like a [`Session`](crate::Session), and pass its
/// packets to [`Session::answer_spectator`](crate::Session::answer_spectator).
pub struct Spectator {
    config: SessionConfig,
    current: Simulation,
    due: Duration,
    /// The frames that have been received but not yet shown.
    backlog: VecDeque<Played>,
    catch_up: CatchUp,
    /// The frames that were shown.
    archive: Archive,
    asked: Asked,
    /// The latest answer, which is examined once all received frames have been simulated.
    answered: Option<Answered>,
    heard_at: Duration,
    /// The players' restart counts, from the last two answers that brought frames, newest first.
    restarts: [Option<u16>; 2],
    /// The peers that have stopped and have nothing more to send.
    spent: Vec<u8>,
    outcome: Option<Outcome>,
    outbox: Option<(u8, Vec<u8>)>,
}

impl Spectator {
    /// Creates a spectator. `config` is the one that the players have.
    pub fn new(start: Simulation, config: SessionConfig, now: Duration) -> Self {
        Self {
            catch_up: CatchUp::new(&start, config.starts_from_snapshot),
            archive: Archive::new(&start),
            config,
            current: start,
            due: now,
            backlog: VecDeque::new(),
            asked: Asked { peer: 0, at: Duration::ZERO, is_answered: true, turns_to_next: false },
            answered: None,
            heard_at: now,
            restarts: [None; 2],
            spent: Vec::new(),
            outcome: None,
            outbox: None,
        }
    }

    /// Takes an answer from a player.
    ///
    /// # Errors
    /// If the packet is malformed, or holds frames that cannot be played. The spectator continues
    /// as if the packet had been lost.
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        let Answer { match_number, chunk, last, snapshot, earlier, restarts } =
            packet::read(bytes)?;
        // A busy player's answer may arrive after the next player has been asked.
        let is_player = from < self.config.peers;
        if match_number != self.config.match_number || !is_player || self.outcome.is_some() {
            return Ok(());
        }
        for piece in &snapshot {
            self.restarts[0] = Some(restarts);
            self.take_piece(from, piece, arrived)?;
        }
        // Ask another player next, whose frames verify the snapshot. After the end, that player may
        // have left.
        let has_whole_snapshot = !snapshot.is_empty() && self.catch_up.snapshot_sender().is_some();
        self.asked.turns_to_next |= has_whole_snapshot && last.is_none();
        if let Some(chunk) = &chunk {
            let newest = self.backlog.back().map_or(&self.current, |last| &last.frame);
            if self.catch_up.add_chunk(from, chunk, newest)? {
                self.restarts = [Some(restarts), self.restarts[0]];
            }
        }
        if let EarlierFrames::Here(chunk) = &earlier {
            self.archive.add_earlier(chunk)?;
        }
        let lacks_earlier = matches!(earlier, EarlierFrames::Lacking);
        self.heard_at = arrived;
        self.asked.is_answered |= from == self.asked.peer;
        self.asked.turns_to_next |= lacks_earlier;
        self.answered = Some(Answered { peer: from, last, lacks_earlier });
        Ok(())
    }

    /// Shows the frames that are due, and asks for more.
    pub fn update(&mut self, now: Duration) {
        if self.outcome.is_none() {
            self.outcome = self.play_received_frames();
        }
        if self.outcome.is_some() {
            return;
        }
        self.show(now);
        self.let_spent_player_go();
        if let Some(peer) = self.player_to_ask(now) {
            self.ask_if_due(peer, now);
            return;
        }
        if self.archive.missing().is_some() {
            self.archive.give_up_gap();
        }
        if self.backlog.is_empty()
            && !self.catch_up.has_unplayed()
            && !self.archive.is_closing_gap()
        {
            let is_over = self.config.is_over(&self.current);
            self.outcome = Some(if is_over { Outcome::Completed } else { Outcome::Lost });
        }
    }

    /// Sets how long the players may be silent before the match counts as lost. The default is the
    /// config's `rejoin_time`.
    #[doc(hidden)]
    pub fn set_patience(&mut self, patience: Duration) {
        self.config.rejoin_time = patience;
    }

    /// Stops watching.
    pub fn quit(&mut self) {
        if self.outcome.is_none() {
            self.outcome = Some(Outcome::Quit);
        }
    }

    /// The next packet to send, and the peer that it is for.
    pub fn poll_packet(&mut self) -> Option<(u8, Vec<u8>)> {
        self.outbox.take()
    }

    /// The next frame. These come in order from the start of the match.
    pub fn poll_frame(&mut self) -> Option<Simulation> {
        self.archive.take_ready()
    }

    /// As [`Session::poll_live_frame`](crate::Session::poll_live_frame).
    pub fn poll_live_frame(&mut self) -> Option<Simulation> {
        self.archive.take_live()
    }

    /// The frame to draw, which is final.
    pub fn current(&self) -> &Simulation {
        &self.current
    }

    /// When the frame to draw was due.
    pub fn current_due(&self) -> Duration {
        self.due
    }

    /// Why the spectator stopped, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    fn newest(&self) -> &Simulation {
        self.backlog.back().map_or(&self.current, |last| &last.frame)
    }

    fn take_piece(&mut self, from: u8, piece: &Piece, now: Duration) -> Result<(), PacketError> {
        match self.catch_up.add_piece((from, piece), &self.current, now)? {
            Some(Ok(snapshot)) => {
                let start = std::mem::replace(&mut self.current, snapshot.frame);
                self.archive.skip_to(&self.current, start, None);
            }
            Some(Err(outcome)) => self.outcome = Some(outcome),
            None => {}
        }
        Ok(())
    }

    /// Simulates this update's share of the received frames, and the gap last. Returns an outcome
    /// if they are false.
    fn play_received_frames(&mut self) -> Option<Outcome> {
        if !self.catch_up.has_unplayed() {
            self.archive.play_gap(Effort::BesidePlay).err()?;
            return Some(Refutation::EarlierFrames.outcome(self.catch_up.snapshot_sender()?));
        }
        let newest = self.backlog.back().map_or(&self.current, |last| &last.frame);
        let (played, failure) = self.catch_up.play(newest);
        self.backlog.extend(played);
        let failure = failure.map(|failure| self.catch_up.outcome_of(failure, self.newest()));
        // If all players restart, they resume from recordings that may lack the last frames seen here.
        let may_have_gone_back =
            matches!(self.restarts, [Some(last), Some(before)] if last != before);
        failure.map(|failure| if may_have_gone_back { Outcome::Lost } else { failure })
    }

    /// Says goodbye to the last player that answered, if it has nothing more to send.
    fn let_spent_player_go(&mut self) {
        let Some(answered) = self.answered.take_if(|_| !self.catch_up.has_unplayed()) else {
            return;
        };
        let newest = self.newest();
        let has_no_later = self.config.is_over(newest)
            || answered.last.is_some_and(|last| last <= newest.frame() || answered.lacks_earlier);
        let has_no_earlier = answered.lacks_earlier || self.archive.missing().is_none();
        if has_no_later && has_no_earlier && !self.spent.contains(&answered.peer) {
            self.spent.push(answered.peer);
            let goodbye =
                Question { match_number: self.config.match_number, want: None, earlier: None };
            self.outbox = Some((answered.peer, codec::compact(&goodbye)));
        }
    }

    /// The same player while it answers, and otherwise the next. `None` if no more frames will come.
    fn player_to_ask(&self, now: Duration) -> Option<u8> {
        let patience =
            if self.spent.is_empty() { self.config.rejoin_time } else { PATIENCE_AFTER_A_STOP };
        let has_all = self.config.is_over(self.newest()) && self.archive.missing().is_none();
        if has_all || now >= self.heard_at + patience {
            return None;
        }
        let stays = self.asked.is_answered && !self.asked.turns_to_next;
        let next = if stays { self.asked.peer } else { self.asked.peer + 1 };
        let first = self.catch_up.busy_sender(now).unwrap_or(next);
        let peers = self.config.peers;
        let mut in_turn = (first..first + peers).map(|peer| peer % peers);
        in_turn.find(|peer| !self.spent.contains(peer))
    }

    fn ask_if_due(&mut self, peer: u8, now: Duration) {
        let gap = if self.asked.is_answered { ASK_GAP } else { ANSWER_PATIENCE };
        if self.outbox.is_none() && now >= self.asked.at + gap {
            self.asked = Asked { peer, at: now, is_answered: false, turns_to_next: false };
            let want = Some(self.catch_up.want(self.newest()));
            let question = Question {
                match_number: self.config.match_number,
                want,
                earlier: self.archive.missing(),
            };
            self.outbox = Some((peer, codec::compact(&question)));
        }
    }

    fn show(&mut self, now: Duration) {
        let period = self.current.pace().period().unwrap_or_default();
        let is_jumping = period * self.backlog.len() as u32 > MOST_BACKLOG;
        while !self.backlog.is_empty() {
            let behind = period * self.backlog.len() as u32;
            // Up to a tenth slower or faster, to keep the backlog near `BUFFER`.
            let stride = period.mul_f64(1.1 - 0.1 * behind.div_duration_f64(BUFFER).min(2.0));
            if is_jumping && behind > BUFFER {
                self.due = now;
            } else if now >= self.due + stride {
                self.due = (self.due + stride).max(now.saturating_sub(period));
            } else {
                break;
            }
            if let Some(Played { frame, entry, .. }) = self.backlog.pop_front() {
                self.archive.push(frame.clone(), entry);
                self.current = frame;
            }
        }
    }
}
