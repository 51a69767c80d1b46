//! What a host offers.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::Setup;
use bitstep_session::{Authority, MACHINE_LIMIT, Netcode, PEER_LIMIT, REJOIN_TIME, SessionConfig};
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
    /// Which matches have a referee.
    #[serde(default, skip_serializing_if = "is_default")]
    pub referee: RefereeChoice,
    /// Set if the next match plays an unfinished one on, as after `Driver::resume`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resumed: Option<Resumed>,
    /// Whether the server lists the room for strangers, while it has a free seat and is not locked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_public: bool,
}

/// Where an unfinished match stopped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resumed {
    /// Its last frame.
    pub frame: u32,
    /// Who had each seat then. A guest of the same name gets that seat again.
    pub names: Vec<String>,
}

impl Resumed {
    #[doc(hidden)]
    pub fn new(frame: u32, names: &[String]) -> Self {
        Self { frame, names: names.iter().map(|name| clean_name(name)).collect() }
    }
}

/// Which of a room's matches have a [referee](Authority::Referee).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RefereeChoice {
    /// All but those of two machines with fixed seats.
    #[default]
    Auto,
    /// All.
    On,
    /// None. A match then has at most eight machines, and no open seats.
    Off,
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
            referee: RefereeChoice::Auto,
            resumed: None,
            is_public: false,
        }
    }

    /// The setup of the room's match with this number, counted from 0.
    pub(crate) fn setup_of(&self, number: u32) -> Setup {
        let step = if self.resumed.is_some() { 0 } else { number.into() };
        self.setup.with_seed(self.setup.seed.wrapping_add(step))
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

    /// The most machines that play in one match.
    pub(crate) fn machine_limit(&self) -> usize {
        if self.referee == RefereeChoice::Off { PEER_LIMIT } else { MACHINE_LIMIT }.into()
    }

    /// The authority of a match in which this many machines have fixed seats, or host.
    pub(crate) fn authority(&self, peers: usize) -> Authority {
        match self.referee {
            RefereeChoice::Auto if peers == 2 && self.open_seats.is_empty() => Authority::Equals,
            RefereeChoice::Auto | RefereeChoice::On => Authority::Referee,
            RefereeChoice::Off => Authority::Equals,
        }
    }

    /// The seating in which each guest takes one seat, as far as any match has machines.
    pub(crate) fn likely_seating(&self) -> SessionConfig {
        let fixed = self.guest_seats.iter().filter(|seat| !self.open_seats.contains_key(seat));
        let owner = |seat| match fixed.clone().position(|guests| *guests == seat) {
            Some(index) => 1 + (index % usize::from(MACHINE_LIMIT - 1)) as u8,
            None => 0,
        };
        let mut config = SessionConfig::new(0, self.seats().map(owner).collect());
        config.authority = self.authority(config.peers.into());
        config.open_seats =
            self.seats().filter(|seat| self.open_seats.contains_key(seat)).collect();
        config
    }
}
