//! The result of a match.

use bitstep_arena::Fault;
use bitstep_core::{Setup, Simulation};
use bitstep_net::LinkKind;
use bitstep_net::internal::OnlineMatch;
use serde::Serialize;

use crate::ending::Ending;

/// The result of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What was played.
    pub setup: Setup,
    /// The players' names, by seat.
    pub names: Vec<String>,
    /// Why the match stopped. Only after [`Ending::Finished`] is there a winner.
    pub ending: Ending,
    /// The seat that won. In a room it is the best of the seats that stayed, whatever the game's scores.
    pub winner: Option<u8>,
    /// The seats in first place, by the same rule; none after a draw between all.
    pub winners: Vec<u8>,
    /// The match's last final frame.
    pub last: Simulation,
    /// The network statistics; `None` for a local match.
    pub connection: Option<Connection>,
    /// What the referee saw, online.
    pub refereeing: Refereeing,
    /// The seats whose players failed or left.
    pub faults: Vec<Fault>,
    /// The replay's name in the [`ReplayStore`](crate::ReplayStore), if it was recorded to its end.
    pub replay: Option<String>,
}

/// The network statistics of a match.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Connection {
    /// The kind of link that carries packets.
    pub link: LinkKind,
    /// How often frames that had been shown were played again.
    pub rollbacks: u64,
    /// How many frames had to wait for a peer.
    pub stalls: u64,
    /// The round trip to the furthest peer, in milliseconds to one decimal place.
    pub rtt_ms: f64,
    /// The input delay, in frames.
    pub input_delay: u8,
}

/// What the referee of an online match saw.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Refereeing {
    /// The player whose machine refereed at the end; `None` among equals.
    pub referee: Option<String>,
    /// Whether another machine than the host's has decided any of the frames.
    pub referee_changed: bool,
    /// For each seat, in how many frames its input came too late. Among equals, none ever does.
    pub late_inputs: Vec<u32>,
}

impl Refereeing {
    pub(crate) fn of(ended: &OnlineMatch) -> Self {
        let session = ended.session();
        let mut late_inputs = session.map(|it| it.late_inputs().to_vec()).unwrap_or_default();
        late_inputs.resize(ended.names().len(), 0);
        let referee = session.and_then(|it| Some(ended.name_of(it.referee()?).to_owned()));
        Self {
            referee,
            referee_changed: session.is_some_and(|it| it.has_changed_referee()),
            late_inputs,
        }
    }
}
