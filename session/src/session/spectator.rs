//! Watching a match. A spectator asks a player for final frames, and no player waits for it.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Simulation, codec};
use serde::{Deserialize, Serialize};

use super::archive::Chunk;
use super::packet;
use super::{Outcome, PacketError, Session, SessionConfig};

/// About the most bytes in an answer. The next is asked for only once it has come, so one that is
/// catching up takes little of a player's line.
const ANSWER_BYTES: usize = 8 << 10;
/// The time from one question to the next, if it was answered and if not.
const ASK_GAPS: (Duration, Duration) = (Duration::from_millis(50), Duration::from_secs(1));
/// Play runs this far behind the newest frame, to ride out the gaps between answers.
const BUFFER: Duration = Duration::from_millis(300);
/// Further behind than this, it jumps ahead.
const MOST_BACKLOG: Duration = Duration::from_millis(1500);

#[derive(Serialize, Deserialize)]
pub(super) struct Question {
    round: u8,
    after: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    round: u8,
    chunk: Option<Chunk>,
    /// The player's last frame, once its match has stopped.
    last: Option<u32>,
}

impl Session {
    /// The answer to a packet from a [`Spectator`]; `None` if it needs nothing more of this match.
    pub fn answer_spectator(&self, packet: &[u8]) -> Result<Option<Vec<u8>>, PacketError> {
        let Question { round, after } = codec::from_compact(packet)?;
        if round != self.config.round || after == u32::MAX || self.is_returning() {
            return Ok(None);
        }
        let last = self.outcome().map(|_| self.settled().frame());
        Ok(Some(codec::compact(&Answer {
            round,
            chunk: self.log.chunk(after, 0, ANSWER_BYTES),
            last,
        })))
    }
}

/// One who watches a match, from any moment on. It is driven as a [`Session`] is, and its packets
/// go to [`Session::answer_spectator`].
pub struct Spectator {
    config: SessionConfig,
    current: Simulation,
    due: Duration,
    /// The frames that have come and are not yet shown.
    backlog: VecDeque<Simulation>,
    ready: VecDeque<Simulation>,
    /// The peer that is being asked, when, and whether it has answered.
    asked: (u8, Duration, bool),
    heard_at: Duration,
    /// The peers that have stopped and have nothing more to give.
    spent: Vec<u8>,
    outcome: Option<Outcome>,
    outbox: Option<(u8, Vec<u8>)>,
}

impl Spectator {
    /// A spectator of the match that the players have this `config` for.
    pub fn new(start: Simulation, config: SessionConfig, now: Duration) -> Self {
        let (backlog, ready, spent, outcome, outbox) = Default::default();
        let (asked, due, heard_at) = ((0, Duration::ZERO, true), now, now);
        Self {
            config,
            current: start,
            due,
            backlog,
            ready,
            asked,
            heard_at,
            spent,
            outcome,
            outbox,
        }
    }

    /// Takes an answer from a player.
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        let Answer { round, chunk, last } = packet::read(bytes)?;
        if round != self.config.round || from != self.asked.0 || self.outcome.is_some() {
            return Ok(());
        }
        if let Some(chunk) = chunk.filter(|chunk| chunk.after == self.newest().frame()) {
            let Some(frames) = chunk.play(self.newest())? else {
                self.outcome =
                    Some(Outcome::Desync { peer: from, frame: chunk.after + 1, theirs: None });
                return Ok(());
            };
            self.backlog.extend(frames);
        }
        (self.heard_at, self.asked.2) = (arrived, true);
        let is_spent = last.is_some_and(|last| last <= self.newest().frame());
        if self.config.is_over(self.newest()) || is_spent && !self.spent.contains(&from) {
            self.spent.push(from);
            self.outbox = Some((from, self.question(u32::MAX)));
        }
        Ok(())
    }

    /// Shows the frames that are due, and asks for more.
    pub fn update(&mut self, now: Duration) {
        if self.outcome.is_some() {
            return;
        }
        self.show(now);
        let is_over = self.config.is_over(self.newest());
        // Once one player has stopped, the others either answer or have gone too.
        let patience = if self.spent.is_empty() { self.config.rejoin_time } else { ASK_GAPS.1 * 3 };
        let (last, at, is_answered) = self.asked;
        let first = last + u8::from(!is_answered);
        let peers = (first..first + self.config.peers).map(|peer| peer % self.config.peers);
        let mut unspent = peers.filter(|peer| !self.spent.contains(peer));
        match unspent.next().filter(|_| !is_over && now < self.heard_at + patience) {
            None if self.backlog.is_empty() => {
                self.outcome = Some(if is_over { Outcome::Completed } else { Outcome::Lost });
            }
            Some(peer)
                if self.outbox.is_none()
                    && now >= at + if is_answered { ASK_GAPS.0 } else { ASK_GAPS.1 } =>
            {
                self.asked = (peer, now, false);
                self.outbox = Some((peer, self.question(self.newest().frame())));
            }
            _ => {}
        }
    }

    /// Stops watching.
    pub fn quit(&mut self) {
        self.outcome.get_or_insert(Outcome::Quit);
    }

    /// The next packet to send, and the peer that it is for.
    pub fn poll_packet(&mut self) -> Option<(u8, Vec<u8>)> {
        self.outbox.take()
    }

    /// The next frame. These come in order from the start of the match.
    pub fn poll_frame(&mut self) -> Option<Simulation> {
        self.ready.pop_front()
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

    fn question(&self, after: u32) -> Vec<u8> {
        codec::compact(&Question { round: self.config.round, after })
    }

    fn show(&mut self, now: Duration) {
        let period = self.current.pace().period().unwrap_or_default();
        let is_jumping = period * self.backlog.len() as u32 > MOST_BACKLOG;
        while !self.backlog.is_empty() {
            let behind = period * self.backlog.len() as u32;
            let stride = period.mul_f64(1.1 - 0.1 * behind.div_duration_f64(BUFFER).min(2.0));
            if is_jumping && behind > BUFFER {
                self.due = now;
            } else if now >= self.due + stride {
                self.due = (self.due + stride).max(now.saturating_sub(period));
            } else {
                break;
            }
            self.ready.extend(self.backlog.pop_front().inspect(|next| self.current = next.clone()));
        }
    }
}
