//! The menu's screens, and what their buttons do.

use anyhow::Result;
use bitstep_arena::Seat;

use super::arranging::Arranging;
#[cfg(not(target_family = "wasm"))]
use super::determinism::DeterminismScreen;
use super::finding::Finding;
use crate::app::choices::Choices;
use crate::app::order::{Joining, Order};
use crate::app::settings::SettingsScreen;
use crate::app::shared::Shared;
use crate::hosting::ServerChoice;
use crate::ui::Prompt;
use crate::view::{RoomRule, Step};

#[derive(Default)]
pub enum Screen {
    #[default]
    Home,
    Opponents,
    People,
    Rules,
    /// Asks where a friend is: for a new match, or to resume the replay of this name.
    Friend(Option<String>),
    /// The player has opened a link to a room that another tab is in.
    OtherTab(Joining),
    Join(Prompt),
    /// A browser uses a separate page for this, which needs no WebGL.
    #[cfg(not(target_family = "wasm"))]
    Determinism(Box<DeterminismScreen>),
    Games,
    /// A program's own card: its title and its text.
    Text(&'static str, &'static str),
    Finding(Box<Finding>),
    Arranging(Box<Arranging>),
    Settings(SettingsScreen),
}

#[derive(Clone)]
pub enum Action {
    Open(fn(&Shared) -> Result<Screen>),
    Play(Vec<Seat>),
    Host(ServerChoice),
    BringHere(Joining),
    DismissOffer,
    AskHowToHost,
    ListRooms,
    /// A program's own entry, with its label.
    Own(&'static str, crate::MenuEntry),
    CheckDeterminism,
    ChooseGame(&'static str),
    /// Cycles to the next mode, pick or side.
    Choose(fn(&mut Choices)),
    /// Cycles through this many levels.
    NextLevel(usize),
    StepRule(RoomRule, Step),
    Go(Order),
}
