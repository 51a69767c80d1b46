//! What a host offers, and what the peers of a match agree on.

use std::time::Duration;

use bitstep_core::Setup;
use bitstep_room::Member;
use bitstep_session::{Netcode, PEER_LIMIT, REJOIN_TIME, SessionConfig};
use serde::{Deserialize, Serialize};

use crate::link::LinkChoice;

/// The longest that any match waits for a silent peer.
const LONGEST_REJOIN: Duration = Duration::from_secs(3600);

/// The match that a host offers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hosting {
    /// The first match. Each rematch has the next seed.
    pub setup: Setup,
    /// The seats that are left for guests.
    pub guest_seats: Vec<u8>,
    /// Stop each match after this many frames.
    pub frame_limit: Option<u32>,
    /// [`SessionConfig::netcode`].
    pub netcode: Netcode,
    /// [`SessionConfig::input_delay`].
    pub input_delay: Option<u8>,
    /// [`SessionConfig::rejoin_time`], up to an hour.
    pub rejoin_time: Duration,
    /// The room's server runs in the host's program, so that when it is gone, the host is too.
    pub runs_server: bool,
}

impl Hosting {
    /// A match with rollback and no frame limit.
    pub fn new(setup: Setup, guest_seats: Vec<u8>) -> Self {
        Self {
            setup,
            guest_seats,
            frame_limit: None,
            netcode: Netcode::Rollback,
            input_delay: None,
            rejoin_time: REJOIN_TIME,
            runs_server: false,
        }
    }

    /// The setup of the room's match of this number, counted from 0.
    pub(crate) fn setup_of(&self, number: u32) -> Setup {
        self.setup.with_seed(self.setup.seed.wrapping_add(number.into()))
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = u8> + use<> {
        (0..u8::MAX).take(self.setup.picks.len())
    }

    /// The seating in which each guest takes one seat, as far as there can be so many.
    pub(crate) fn likely_seating(&self) -> SessionConfig {
        let most_guests = usize::from(PEER_LIMIT) - 1;
        let owner = |seat| match self.guest_seats.iter().position(|guests| *guests == seat) {
            Some(index) => 1 + (index % most_guests) as u8,
            None => 0,
        };
        SessionConfig::new(0, self.seats().map(owner).collect())
    }
}

/// All that the peers agree on before a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The match, with its own seed.
    pub hosting: Hosting,
    /// Who sits in each seat, as plain text.
    pub names: Vec<String>,
    /// The peer that plays each seat; the host is peer 0.
    pub owners: Vec<u8>,
    /// Which of the room's matches it is, counted from 0.
    #[serde(rename = "round")]
    pub(crate) number: u32,
    pub(crate) peers: Vec<(Member, LinkChoice)>,
}

impl Plan {
    /// The name of a peer's first seat.
    pub fn name_of(&self, peer: u8) -> &str {
        let mut seats = self.owners.iter().zip(&self.names);
        seats.find(|(owner, _)| **owner == peer).map_or("The host", |(_, name)| name)
    }

    pub(crate) fn peer_of(&self, member: Member) -> Option<u8> {
        self.peers.iter().position(|(known, _)| *known == member)?.try_into().ok()
    }

    pub(crate) fn member_of(&self, peer: u8) -> Member {
        self.peers.get(usize::from(peer)).map_or(0, |(member, _)| *member)
    }

    pub(crate) fn session_config(&self, me: u8, incarnation: u16) -> SessionConfig {
        let Hosting { frame_limit, netcode, input_delay, rejoin_time, .. } = self.hosting;
        let mut config = SessionConfig::new(me, self.owners.clone());
        config.peers = self.peers.len().try_into().unwrap_or(u8::MAX);
        config.frame_limit = frame_limit;
        config.round = self.number as u8;
        config.netcode = netcode;
        config.input_delay = input_delay;
        config.rejoin_time = rejoin_time.min(LONGEST_REJOIN);
        config.life = incarnation;
        config
    }
}
