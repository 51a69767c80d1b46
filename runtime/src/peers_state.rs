//! What a replay keeps of the other side's state after a desync.

use bitstep_core::FieldDiff;
use bitstep_net::internal::OnlineMatch;
use bitstep_session::Outcome;
use serde_json::Value;

/// If a state has more bytes than this, a replay keeps only the fields that differ.
const WHOLE_STATE_LIMIT: usize = 16 << 10;

/// What the other side of a desync computed.
pub enum PeersState {
    Whole(Value),
    /// Only the fields that differ from our state.
    Fields(Vec<FieldDiff>),
}

impl PeersState {
    /// `None` unless the match ended in a desync, and the other side's state arrived.
    pub fn of(ended: &OnlineMatch) -> Option<Self> {
        let Outcome::Desync { theirs, .. } = ended.outcome()? else { return None };
        match theirs {
            Some(state) if ended.settled().state_bytes().len() <= WHOLE_STATE_LIMIT => {
                Some(Self::Whole(state.clone()))
            }
            _ => Some(Self::Fields(ended.session()?.disputed_fields()?.ok()?.to_vec())),
        }
    }
}
