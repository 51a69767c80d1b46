//! What a session is given, and what it reports.

use std::time::Duration;

use bitstep_core::{InputError, Simulation};
use serde::{Deserialize, Serialize};

use super::bundle::Bundle;
use super::{INPUT_BYTES_LIMIT, PEER_LIMIT};

/// Who plays which seats. Apart from `me` and `life`, every peer needs the same.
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
    /// Tells this match's packets from those of the last one on the same links.
    pub round: u8,
    /// Whether guessed frames are shown.
    pub netcode: Netcode,
    /// In frames, up to [`DELAY_LIMIT`](crate::DELAY_LIMIT). `None` follows the round trip.
    pub input_delay: Option<u8>,
    /// How long the match waits for a silent peer before its seats have gone.
    pub rejoin_time: Duration,
    /// 0 for a peer that is there from the start. One that comes back with no memory of the match
    /// gives a greater number each time, and is sent the frames so far.
    pub life: u16,
}

/// What a player sees while another's input is on its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Netcode {
    /// A guess, which is corrected when the input comes.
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
        let peers = owners.iter().fold(me, |most, &owner| most.max(owner)).saturating_add(1);
        let (frame_limit, round, netcode, input_delay, life) = Default::default();
        let rejoin_time = REJOIN_TIME;
        Self { me, peers, owners, frame_limit, round, netcode, input_delay, rejoin_time, life }
    }

    /// The seats that a peer plays.
    pub fn seats_of(&self, peer: u8) -> impl Iterator<Item = u8> {
        (0..=u8::MAX)
            .zip(&self.owners)
            .filter(move |(_, owner)| **owner == peer)
            .map(|(seat, _)| seat)
    }

    /// Whether this match can be played online.
    pub fn check(&self, start: &Simulation) -> Result<(), SessionError> {
        if self.peers > PEER_LIMIT {
            return Err(SessionError::TooManyPeers(self.peers));
        }
        let all_known = self.owners.iter().chain([&self.me]).all(|&peer| peer < self.peers);
        if !all_known || self.owners.len() != usize::from(start.seats()) {
            return Err(SessionError::Seating);
        }
        let most_seats = (0..self.peers).map(|peer| self.seats_of(peer).count()).max();
        let (seats, limit) = (most_seats.unwrap_or(0), start.input_limit());
        match seats.saturating_mul(limit) {
            bytes if bytes > INPUT_BYTES_LIMIT => Err(SessionError::InputsTooLarge(bytes)),
            // With dozens of seats, the two bytes that go with each input begin to count.
            bytes if !Bundle::holds(seats, limit) => {
                Err(SessionError::InputsTooLarge(bytes + 2 * seats))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn is_over(&self, state: &Simulation) -> bool {
        self.frame_limit.is_some_and(|limit| state.frame() >= limit) || state.standing().finished
    }
}

/// A match that cannot be played online.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// Over [`PEER_LIMIT`].
    #[error("{0} machines cannot play together; the limit is {PEER_LIMIT}")]
    TooManyPeers(u8),
    /// The owners do not fit the game's seats or the peers.
    #[error("every seat needs one peer to play it")]
    Seating,
    /// Over [`INPUT_BYTES_LIMIT`].
    #[error(
        "this match is too large to play online: one machine's inputs take {0} bytes a frame, \
         and the limit is {INPUT_BYTES_LIMIT}; give each seat fewer pieces in the config"
    )]
    InputsTooLarge(usize),
}

/// Why a session stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Every member has the last frame: the game's end, or the frame limit.
    Completed,
    /// This peer left.
    Quit,
    /// Too few peers can be heard to play on; see [`Session::departures`](super::Session::departures).
    Lost,
    /// Two peers computed different states.
    Desync {
        /// The peer that showed it.
        peer: u8,
        /// The first frame that differs. It is the last that the session gives out.
        frame: u32,
        /// That peer's state at that frame, with field names, if it could be had.
        theirs: Option<serde_json::Value>,
    },
    /// A local player gave an input that is not of this game.
    BadInput(InputError),
}

/// A peer that is no longer in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// Which.
    pub peer: u8,
    /// It said that it was leaving; otherwise it fell silent.
    pub quit: bool,
}

/// How the network has treated a match.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// How often frames that had been shown with guesses were played again.
    pub rollbacks: u64,
    /// Those rollbacks by how many shown frames they went back; the last counts all deeper ones.
    #[doc(hidden)]
    pub depths: [u32; 32],
    /// How many frames were due and had to wait for a peer.
    pub stalls: u64,
    /// The round trip to the furthest peer.
    pub round_trip: Duration,
    /// The input delay, in frames.
    pub input_delay: u8,
}
