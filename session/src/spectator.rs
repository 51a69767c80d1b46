//! Watching a match. A spectator asks a player for final frames, and no player waits for it.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Simulation, codec};

use crate::config::SessionConfig;
use crate::open_seat::HandOver;
use crate::outcome::Outcome;
use crate::packet::{self, Answer, Question};
use crate::packet_error::PacketError;

/// The time from a question that was answered to the next.
const ASK_GAP: Duration = Duration::from_millis(50);
/// How long an answer is waited for, before the next player is asked.
const ANSWER_PATIENCE: Duration = Duration::from_secs(1);
/// How long a silence is borne once one player has stopped: the others either answer or have gone too.
const PATIENCE_AFTER_A_STOP: Duration = Duration::from_secs(3);
/// Play runs this far behind the newest frame, to ride out the gaps between answers.
const BUFFER: Duration = Duration::from_millis(300);
/// Further behind than this, it jumps ahead.
const MOST_BACKLOG: Duration = Duration::from_millis(1500);

/// The latest question.
struct Asked {
    peer: u8,
    at: Duration,
    is_answered: bool,
}

/// One who watches a match, from any moment on. It is driven as a [`Session`](crate::Session) is,
/// and its packets go to [`Session::answer_spectator`](crate::Session::answer_spectator).
pub struct Spectator {
    config: SessionConfig,
    current: Simulation,
    due: Duration,
    /// The frames that have come and are not yet shown.
    backlog: VecDeque<Simulation>,
    /// The frames that were shown, and that the caller has yet to take.
    ready: VecDeque<Simulation>,
    hand_overs: Vec<HandOver>,
    asked: Asked,
    heard_at: Duration,
    /// The peers that have stopped and have nothing more to give.
    spent: Vec<u8>,
    outcome: Option<Outcome>,
    outbox: Option<(u8, Vec<u8>)>,
}

impl Spectator {
    /// A spectator of the match that the players have this `config` for.
    pub fn new(start: Simulation, config: SessionConfig, now: Duration) -> Self {
        Self {
            hand_overs: config.first_hand_overs(start.frame()),
            config,
            current: start,
            due: now,
            backlog: VecDeque::new(),
            ready: VecDeque::new(),
            asked: Asked { peer: 0, at: Duration::ZERO, is_answered: true },
            heard_at: now,
            spent: Vec::new(),
            outcome: None,
            outbox: None,
        }
    }

    /// Takes an answer from a player.
    ///
    /// # Errors
    /// If the packet is malformed, or holds frames that cannot be played. The spectator goes on as
    /// if it had been lost.
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        let Answer { round, chunk, last } = packet::read(bytes)?;
        // A busy player's answer may come after the next has been asked.
        let is_player = from < self.config.regular_peers();
        if round != self.config.round || !is_player || self.outcome.is_some() {
            return Ok(());
        }
        if let Some(chunk) = chunk
            && chunk.after == self.newest().frame()
        {
            let Some(played) = chunk.play(self.newest(), &self.config)? else {
                self.outcome =
                    Some(Outcome::Desync { peer: from, frame: chunk.after + 1, theirs: None });
                return Ok(());
            };
            self.backlog.extend(played.frames);
            self.hand_overs.extend(played.hand_overs);
        }
        self.heard_at = arrived;
        self.asked.is_answered |= from == self.asked.peer;
        let is_spent = last.is_some_and(|last| last <= self.newest().frame());
        if self.config.is_over(self.newest()) || (is_spent && !self.spent.contains(&from)) {
            self.spent.push(from);
            self.outbox = Some((from, self.question(Question::NOTHING_MORE)));
        }
        Ok(())
    }

    /// Shows the frames that are due, and asks for more.
    pub fn update(&mut self, now: Duration) {
        if self.outcome.is_some() {
            return;
        }
        self.show(now);
        if let Some(peer) = self.player_to_ask(now) {
            self.ask_if_due(peer, now);
        } else if self.backlog.is_empty() {
            let is_over = self.config.is_over(&self.current);
            self.outcome = Some(if is_over { Outcome::Completed } else { Outcome::Lost });
        }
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
        self.ready.pop_front()
    }

    /// As [`Session::hand_overs`](crate::Session::hand_overs). The last may be of frames that are
    /// not yet shown.
    pub fn hand_overs(&self) -> &[HandOver] {
        &self.hand_overs
    }

    /// The frame to draw, which is final.
    pub fn current(&self) -> &Simulation {
        &self.current
    }

    /// When that was due.
    pub fn current_due(&self) -> Duration {
        self.due
    }

    /// Why it stopped, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    fn newest(&self) -> &Simulation {
        self.backlog.back().unwrap_or(&self.current)
    }

    /// The same player while it answers, and otherwise the next. `None` if no more frames will come.
    fn player_to_ask(&self, now: Duration) -> Option<u8> {
        let patience =
            if self.spent.is_empty() { self.config.rejoin_time } else { PATIENCE_AFTER_A_STOP };
        if self.config.is_over(self.newest()) || now >= self.heard_at + patience {
            return None;
        }
        let first = if self.asked.is_answered { self.asked.peer } else { self.asked.peer + 1 };
        // A guest may be absent, and has no frame that the regular peers lack.
        let peers = self.config.regular_peers();
        let mut in_turn = (first..first + peers).map(|peer| peer % peers);
        in_turn.find(|peer| !self.spent.contains(peer))
    }

    fn ask_if_due(&mut self, peer: u8, now: Duration) {
        let gap = if self.asked.is_answered { ASK_GAP } else { ANSWER_PATIENCE };
        if self.outbox.is_none() && now >= self.asked.at + gap {
            self.asked = Asked { peer, at: now, is_answered: false };
            self.outbox = Some((peer, self.question(self.newest().frame())));
        }
    }

    fn question(&self, after: u32) -> Vec<u8> {
        codec::compact(&Question { round: self.config.round, after })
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
            if let Some(next) = self.backlog.pop_front() {
                self.current = next.clone();
                self.ready.push_back(next);
            }
        }
    }
}
