//! A session's config and its validation.

use std::time::Duration;

use bitstep_core::Simulation;
use serde::{Deserialize, Serialize};

use crate::bundle::{Bundle, INPUT_BYTES_LIMIT};
use crate::peers::PEER_LIMIT;

/// The most peers in a refereed match.
pub const MACHINE_LIMIT: u8 = 250;
/// The most input bytes per frame in a refereed match, summed over all seats.
const ROW_BYTES_LIMIT: usize = 48 << 10;

/// Who plays which seats. Peers may differ only in `me`, `incarnation` and `starts_from_snapshot`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SessionConfig {
    /// This peer's number. In a refereed match, `peers` or more makes it a *visitor*: it watches, or
    /// plays an open seat, and has no vote.
    pub me: u8,
    /// How many peers there are, numbered from 0. A peer may have no seat.
    pub peers: u8,
    /// The peer that plays each seat.
    pub owners: Vec<u8>,
    /// Stop after this many frames.
    pub frame_limit: Option<u32>,
    /// Distinguishes this match's packets from those of the previous match on the same links.
    pub match_number: u8,
    /// Whether guessed frames are shown.
    pub netcode: Netcode,
    /// The input delay in frames, up to [`DELAY_LIMIT`](crate::DELAY_LIMIT). `None` adapts to the round trip.
    pub input_delay: Option<u8>,
    /// How long the match waits for a silent peer before its seats count as gone.
    pub rejoin_time: Duration,
    /// This peer's incarnation: 0 if it is there from the start. A peer that rejoins after a
    /// restart uses a greater number each time, and is sent the frames so far.
    pub incarnation: u16,
    /// Who decides what each frame's inputs are.
    pub authority: Authority,
    /// In a refereed match: the seats that the referee's AI plays while no [drop-in
    /// player](crate::Session::seat_drop_ins) has them. Their `owners` are ignored.
    pub open_seats: Vec<u8>,
    /// In a turn-based game, the time limit for one move. A seat that exceeds it counts as gone.
    pub move_time: Option<Duration>,
    /// Whether this machine starts from a player's snapshot if it joins late. That needs a game
    /// with [`check_state`](bitstep_core::Game::check_state). The caller must then also call
    /// [`poll_live_frame`](crate::Session::poll_live_frame). Peers may differ in this setting.
    pub starts_from_snapshot: bool,
}

/// Who decides what each frame's inputs are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Authority {
    /// Each peer sends its inputs to every other, and all wait for the slowest.
    #[default]
    Equals,
    /// Peer 0 closes each frame on its own clock, and waits for nobody. If it leaves, another peer takes over.
    Referee,
}

/// What a player sees while a remote input has not arrived yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Netcode {
    /// A guess, which is corrected when the input arrives.
    #[default]
    Rollback,
    /// Only frames with no guess in them, at the cost of a longer input delay.
    Lockstep,
}

/// The default [`SessionConfig::rejoin_time`].
pub const REJOIN_TIME: Duration = Duration::from_secs(30);

impl SessionConfig {
    /// A match with rollback among equals: the peers that `owners` names, with no frame limit.
    pub fn new(me: u8, owners: Vec<u8>) -> Self {
        let last_peer = owners.iter().copied().fold(me, u8::max);
        Self {
            me,
            peers: last_peer.saturating_add(1),
            owners,
            frame_limit: None,
            match_number: 0,
            netcode: Netcode::Rollback,
            input_delay: None,
            rejoin_time: REJOIN_TIME,
            incarnation: 0,
            authority: Authority::Equals,
            open_seats: Vec::new(),
            move_time: None,
            starts_from_snapshot: false,
        }
    }

    /// The seats that a peer plays.
    pub fn seats_of(&self, peer: u8) -> impl Iterator<Item = u8> {
        (0..=u8::MAX)
            .zip(&self.owners)
            .filter(move |(seat, owner)| **owner == peer && !self.open_seats.contains(seat))
            .map(|(seat, _)| seat)
    }

    /// Checks that this match can be played online.
    ///
    /// # Errors
    /// If there are too many peers, the owners or open seats do not fit the seats, or one peer's
    /// inputs are too large.
    pub fn check(&self, start: &Simulation) -> Result<(), SessionError> {
        let has_referee = self.authority == Authority::Referee;
        let limit = if has_referee { MACHINE_LIMIT } else { PEER_LIMIT };
        if self.peers > limit {
            return Err(SessionError::TooManyPeers { peers: self.peers, limit });
        }
        let all_known = self.owners.iter().all(|&peer| peer < self.peers)
            && (has_referee || self.me < self.peers);
        if !all_known || self.owners.len() != usize::from(start.seats()) {
            return Err(SessionError::Seating);
        }
        if self.open_seats.iter().any(|seat| !has_referee || *seat >= start.seats()) {
            return Err(SessionError::OpenSeats);
        }
        let row_bytes = self.owners.len().saturating_mul(start.input_limit());
        if has_referee && row_bytes > ROW_BYTES_LIMIT {
            return Err(SessionError::RowTooLarge(row_bytes));
        }
        let most_seats = (0..self.peers).map(|peer| self.seats_of(peer).count()).max();
        let most_seats = most_seats.unwrap_or(0).max(1);
        let bytes = most_seats.saturating_mul(start.input_limit());
        if bytes > INPUT_BYTES_LIMIT {
            return Err(SessionError::InputsTooLarge(bytes));
        }
        // With dozens of seats, the two bytes of overhead per input begin to matter.
        if !Bundle::holds(most_seats, start.input_limit()) {
            return Err(SessionError::InputsTooLarge(bytes + 2 * most_seats));
        }
        Ok(())
    }

    pub(crate) fn is_other_peer(&self, peer: u8) -> bool {
        peer < self.peers && peer != self.me
    }

    pub(crate) fn is_over(&self, state: &Simulation) -> bool {
        self.frame_limit.is_some_and(|limit| state.frame() >= limit) || state.standing().finished
    }
}

/// A match that cannot be played online.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// There are more peers than [`PEER_LIMIT`], or with a referee [`MACHINE_LIMIT`].
    #[error("{peers} machines cannot play together; the limit is {limit}")]
    #[non_exhaustive]
    TooManyPeers {
        /// How many there are.
        peers: u8,
        /// The limit for this kind of match.
        limit: u8,
    },
    /// The owners do not fit the game's seats or the peers.
    #[error("every seat needs one peer to play it")]
    Seating,
    /// One peer's inputs exceed [`INPUT_BYTES_LIMIT`].
    #[error(
        "this match is too large to play online: one machine's inputs take {0} bytes a frame, \
         and the limit is {INPUT_BYTES_LIMIT}; give each seat fewer pieces in the config"
    )]
    InputsTooLarge(usize),
    /// All seats' inputs together exceed 48 KiB.
    #[error(
        "this match is too large to play online: its inputs take {0} bytes a frame, and the limit \
         is {ROW_BYTES_LIMIT}; use fewer seats"
    )]
    RowTooLarge(usize),
    /// The match has open seats and no referee, or the game lacks one of them.
    #[error("an open seat needs a referee, and must be a seat of the game")]
    OpenSeats,
}
