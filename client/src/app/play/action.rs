//! What the buttons on a match's page do.

use bitstep_net::HostCommand;

use crate::app::order::Order;
use crate::view::{RoomRule, Step};

#[derive(Clone)]
pub enum Action {
    /// Calls up the card that pauses a local match, or leaves an online one.
    OpenMenu,
    CloseMenu,
    /// In place of the last result.
    ShowLobby,
    /// Puts the result aside.
    Review,
    SkipToResult,
    OpenCard(SideCard),
    OpenChat,
    OpenSettings,
    WatchReplay(String),
    /// From any of those four to what is under it.
    Back,
    SetReady(bool),
    SitDown,
    StandUp,
    Pick(serde_json::Value),
    CopyInvite,
    CopyCode,
    NextAddress,
    AskForNewLink,
    Rename,
    ShareReplay(String),
    /// Takes the room back from another tab.
    BringHere,
    /// After a failure. It keeps this machine's place.
    TryAgain,
    /// In a room that has too few seats.
    WatchInstead,

    /// Sends what has been typed.
    SendLine,
    Say(&'static str),
    ToggleMute(u64),

    /// For the host: each in turn, and then back to a card if one is given.
    Command(Vec<HostCommand>, Option<SideCard>),
    ChangeRules(RuleChange),
    /// Gives these seats to the AI, and starts.
    WarmUp(Vec<u8>),
    EndWarmUp,
    /// By id and name.
    Remove(u64, String),
    Readmit(u64),

    /// As `Go`, but it asks first if that would lose a place in a room.
    Leave(Order),
    Go(Order),
}

impl Action {
    pub fn command(command: HostCommand) -> Self {
        Self::Command(vec![command], None)
    }
}

#[derive(Clone)]
pub enum SideCard {
    More,
    Invite,
    Rules,
    People,
    /// By id.
    Person(u64),
    ConfirmRemoving(u64),
    /// After someone has been removed.
    OfferLock,
    /// With where the player wants to go.
    ConfirmLeaving(Order),
}

#[derive(Clone, Copy)]
pub enum RuleChange {
    NextGame,
    NextMode,
    Step(RoomRule, Step),
}
