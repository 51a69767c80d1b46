//! What the buttons on a match's page do.

use crate::app::order::Order;

#[derive(Clone)]
pub enum Action {
    /// Calls up the card that pauses a local match, or leaves an online one.
    OpenMenu,
    CloseMenu,
    SetReady(bool),
    Pick(serde_json::Value),
    CopyInvite,
    NextAddress,
    AskForNewLink,
    Rename,
    ShareReplay(String),
    Go(Order),
}
