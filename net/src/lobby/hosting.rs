//! What a host offers.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::Setup;
use bitstep_session::{Netcode, PEER_LIMIT, REJOIN_TIME, SessionConfig};
use serde::{Deserialize, Serialize};

use super::is_default;
use super::text::clean_name;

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
    /// Whether the room server runs in the host's program. If so, losing the server means losing the host.
    pub runs_server: bool,
    /// The guest seats that the host plays while no guest has them, each with the name of the AI to
    /// use, or `None` for the default. A guest can take one over in mid-match.
    #[serde(default, skip_serializing_if = "is_default")]
    pub open_seats: BTreeMap<u8, Option<String>>,
    /// [`SessionConfig::move_time`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub move_time: Option<Duration>,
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
            open_seats: BTreeMap::new(),
            move_time: None,
        }
    }

    /// The setup of the room's match with this number, counted from 0.
    pub(crate) fn setup_of(&self, number: u32) -> Setup {
        self.setup.with_seed(self.setup.seed.wrapping_add(number.into()))
    }

    /// How long a seat is kept for a disconnected player.
    pub(crate) fn patience(&self) -> Duration {
        self.rejoin_time.min(LONGEST_REJOIN)
    }

    /// The display name of an open seat's AI.
    pub(crate) fn ai_label(&self, seat: u8) -> String {
        match self.open_seats.get(&seat) {
            Some(Some(name)) => clean_name(&format!("ai:{name}")),
            _ => "ai".to_owned(),
        }
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = u8> + use<> {
        (0..u8::MAX).take(self.setup.picks.len())
    }

    /// The seating in which each guest takes one seat, as far as the peer limit allows.
    pub(crate) fn likely_seating(&self) -> SessionConfig {
        let most_guests = usize::from(PEER_LIMIT) - 1;
        let owner = |seat| match self.guest_seats.iter().position(|guests| *guests == seat) {
            Some(index) => 1 + (index % most_guests) as u8,
            None => 0,
        };
        SessionConfig::new(0, self.seats().map(owner).collect())
    }
}
