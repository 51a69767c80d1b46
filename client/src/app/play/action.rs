//! What the buttons on a match's page do.

use bitstep_net::HostCommand;

use crate::app::order::Order;
use crate::view::{RoomRule, Step};

#[derive(Clone)]
pub enum Action {
    /// Opens the card that pauses a local match, or leaves an online one.
    OpenMenu,
    CloseMenu,
    /// Shows the lobby in place of the last result.
    ShowLobby,
    /// Hides the result to show the last frame.
    Review,
    SkipToResult,
    OpenCard(SideCard),
    OpenChat,
    OpenSettings,
    WatchReplay(String),
    /// Closes a side card, the chat, the settings or a replay.
    Back,
    SetReady(bool),
    SitDown,
    /// Asks for seats for this many people at the screen.
    SitDownTogether(usize),
    StandUp,
    AllowDirectLinks,
    ChooseTeam(String),
    /// Asks for a pause in an online match, or to end it.
    AskForPause(bool),
    Pick(serde_json::Value),
    CopyInvite,
    CopyCode,
    NextAddress,
    AskForNewLink,
    Rename,
    ShareReplay(String),
    /// Takes the room back from another tab.
    BringHere,
    /// Retries after a failure, keeping this machine's place in the room.
    TryAgain,
    /// Joins a full room as a spectator.
    WatchInstead,

    /// Sends what has been typed.
    SendLine,
    Say(&'static str),
    /// Switches the chat between everyone and the team.
    ToggleTeamChat,
    ToggleMute(u64),

    /// Runs the host's commands in order, then opens the card, if one is given.
    Command(Vec<HostCommand>, Option<SideCard>),
    /// Runs a command that changes the teams, and shows them.
    Regroup(HostCommand),
    ChangeRules(RuleChange),
    /// Gives these seats to the AI, and starts.
    WarmUp(Vec<u8>),
    EndWarmUp,
    /// Removes the member with this id and name.
    Remove(u64, String),
    Readmit(u64),

    /// Like `Go`, but asks first if the player would lose a place in a room.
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
    /// The last match's seed and digest.
    Details,
    Rules,
    /// The list of people, at this page.
    People(usize),
    /// One member, by id.
    Person(u64),
    /// The people that this member can swap teams with.
    Swap(u64),
    ConfirmRemoving(u64),
    /// Offers to lock the room after a member has been removed.
    OfferLock,
    /// Holds the order to carry out if the player confirms.
    ConfirmLeaving(Order),
}

#[derive(Clone, Copy)]
pub enum RuleChange {
    NextGame,
    NextMode,
    Step(RoomRule, Step),
}
