//! A session's config and its validation.

use std::time::Duration;

use bitstep_core::Simulation;
use serde::{Deserialize, Serialize};

use crate::bundle::{Bundle, INPUT_BYTES_LIMIT};
use crate::membership::Membership;
use crate::open_seat::{HOST, HandOver, OpenSeat};
use crate::peers::{PEER_LIMIT, Peers};

/// Who plays which seats. Peers may differ only in `me`, `incarnation` and `starts_from_snapshot`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SessionConfig {
    /// This peer's number.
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
    /// restart uses a greater number each time, and is sent the frames so far. A drop-in player
    /// uses its own number. Those count up from 1 through the match, across all open seats.
    pub incarnation: u16,
    /// The seats that drop-in players may take in mid-match. Their peers count among `peers`.
    pub open_seats: Vec<OpenSeat>,
    /// In a turn-based game, the time limit for one move. A seat that exceeds it counts as gone.
    pub move_time: Option<Duration>,
    /// Whether this machine starts from a player's snapshot if it joins late. That needs a game
    /// with [`check_state`](bitstep_core::Game::check_state). The caller must then also call
    /// [`poll_live_frame`](crate::Session::poll_live_frame). Peers may differ in this setting.
    pub starts_from_snapshot: bool,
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
    /// A match with rollback among the peers that `owners` names, with no frame limit.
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
            open_seats: Vec::new(),
            move_time: None,
            starts_from_snapshot: false,
        }
    }

    /// The seats that a peer plays.
    pub fn seats_of(&self, peer: u8) -> impl Iterator<Item = u8> {
        (0..=u8::MAX)
            .zip(&self.owners)
            .filter(move |(_, owner)| **owner == peer)
            .map(|(seat, _)| seat)
    }

    /// Checks that this match can be played online.
    ///
    /// # Errors
    /// If there are too many peers, the owners or open seats do not fit the seats, or one peer's
    /// inputs are too large.
    pub fn check(&self, start: &Simulation) -> Result<(), SessionError> {
        if self.peers > PEER_LIMIT {
            return Err(SessionError::TooManyPeers(self.peers));
        }
        let all_known = self.owners.iter().chain([&self.me]).all(|&peer| peer < self.peers);
        if !all_known || self.owners.len() != usize::from(start.seats()) {
            return Err(SessionError::Seating);
        }
        self.check_open_seats()?;
        let most_seats = (0..self.peers).map(|peer| self.seats_of(peer).count()).max();
        let most_seats = most_seats.unwrap_or(0);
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

/// Open seats.
impl SessionConfig {
    /// The peers that are reserved for drop-in players.
    pub(crate) fn reserved_peers(&self) -> Peers {
        self.open_seats.iter().map(|open| open.peer).collect()
    }

    /// How many peers are not reserved. They are numbered from 0.
    pub(crate) fn regular_peers(&self) -> u8 {
        self.peers.saturating_sub(self.reserved_peers().count() as u8)
    }

    pub(crate) fn is_drop_in(&self, peer: u8) -> bool {
        self.reserved_peers().contains(peer)
    }

    pub(crate) fn is_open(&self, seat: u8) -> bool {
        self.open_seats.iter().any(|open| open.seat == seat)
    }

    /// Whether this peer is a member of the first epoch, in this incarnation.
    pub(crate) fn is_from_the_start(&self) -> bool {
        match self.open_seats.iter().find(|open| open.peer == self.me) {
            Some(open) => open.first_drop_in == Some(self.incarnation),
            None => self.incarnation == 0,
        }
    }

    /// The hand-overs to the first drop-in players.
    pub(crate) fn first_hand_overs(&self, frame: u32) -> Vec<HandOver> {
        let taken = self.open_seats.iter().filter(|open| open.first_drop_in.is_some());
        taken.map(|open| HandOver { frame, seat: open.seat, drop_in: open.first_drop_in }).collect()
    }

    /// Each open seat, with its drop-in player in this membership.
    pub(crate) fn drop_ins_in(
        &self,
        membership: &Membership,
    ) -> impl Iterator<Item = (u8, Option<u16>)> {
        self.open_seats.iter().map(|open| (open.seat, membership.drop_in(open.peer)))
    }

    /// The config of an epoch, in which the drop-in players among `members` own their seats.
    pub(crate) fn with_drop_ins_seated(&self, members: Peers) -> Self {
        let mut config = self.clone();
        for open in self.open_seats.iter().filter(|open| members.contains(open.peer)) {
            config.owners[usize::from(open.seat)] = open.peer;
        }
        config
    }

    fn check_open_seats(&self) -> Result<(), SessionError> {
        let require = |holds: bool, rule| holds.then_some(()).ok_or(SessionError::OpenSeats(rule));
        let drop_in_peers = self.regular_peers().max(HOST + 1)..self.peers;
        for (index, open) in self.open_seats.iter().enumerate() {
            let is_repeat = |other: &OpenSeat| other.seat == open.seat || other.peer == open.peer;
            require(
                !self.open_seats[..index].iter().any(is_repeat),
                "no two may have the same seat or peer",
            )?;
            require(
                self.owners.get(usize::from(open.seat)) == Some(&HOST),
                "each must belong to peer 0",
            )?;
            require(
                drop_in_peers.contains(&open.peer) && !self.owners.contains(&open.peer),
                "their peers must be the last ones, and own no seat",
            )?;
            let first_number = open.first_drop_in.unwrap_or(1);
            require(
                first_number > 0 && (open.peer != self.me || self.incarnation >= first_number),
                "drop-in players are numbered upward from 1",
            )?;
        }
        Ok(())
    }
}

/// A match that cannot be played online.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// There are more peers than [`PEER_LIMIT`].
    #[error("{0} machines cannot play together; the limit is {PEER_LIMIT}")]
    TooManyPeers(u8),
    /// The owners do not fit the game's seats or the peers.
    #[error("every seat needs one peer to play it")]
    Seating,
    /// One peer's inputs exceed [`INPUT_BYTES_LIMIT`].
    #[error(
        "this match is too large to play online: one machine's inputs take {0} bytes a frame, \
         and the limit is {INPUT_BYTES_LIMIT}; give each seat fewer pieces in the config"
    )]
    InputsTooLarge(usize),
    /// [`SessionConfig::open_seats`] breaks this rule.
    #[error("the open seats cannot be played: {0}")]
    OpenSeats(&'static str),
}
