//! What a replay keeps, besides its final frames, of an online match that went wrong.

use bitstep_core::{FieldDiff, InputError, Simulation};
use bitstep_net::internal::OnlineMatch;
use bitstep_session::Outcome;
use serde_json::Value;

/// If a state has more bytes than this, a replay keeps only the fields that differ.
const WHOLE_STATE_LIMIT: usize = 16 << 10;

pub enum Evidence {
    /// What the other side of a desync computed.
    PeersState(Value),
    /// Only the fields of that state which differ from ours.
    DisputedFields(Vec<FieldDiff>),
    /// The frames that were not final yet when the rules panicked.
    FramesBeforeCrash(Vec<Simulation>),
}

impl Evidence {
    /// `None` unless the match ended in a crash, or in a desync whose other state arrived.
    pub fn of(ended: &OnlineMatch) -> Option<Self> {
        match ended.outcome()? {
            Outcome::Desync { theirs, .. } => {
                let fields = ended.session().and_then(|session| session.disputed_fields()?.ok());
                Self::of_desync(ended.settled(), theirs.as_ref(), fields)
            }
            Outcome::BadInput(InputError::Crashed(_)) => {
                Some(Self::FramesBeforeCrash(ended.session()?.frames_before_crash()))
            }
            _ => None,
        }
    }

    pub fn of_desync(
        ours: &Simulation,
        theirs: Option<&Value>,
        fields: Option<&[FieldDiff]>,
    ) -> Option<Self> {
        match theirs.filter(|_| ours.state_bytes().len() <= WHOLE_STATE_LIMIT) {
            Some(state) => Some(Self::PeersState(state.clone())),
            None => Some(Self::DisputedFields(fields?.to_vec())),
        }
    }
}
