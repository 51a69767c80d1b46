//! A driver's phases, each with its own data, and every transition between them.

use crate::players::Players;

pub enum State {
    /// The rules are not known yet.
    Entering {
        wants_match: bool,
    },
    /// Between matches, and the next has not been asked for.
    Resting,
    /// The next match has been asked for.
    Ready(Preparation),
    /// A match is always played out. Other changes of phase wait for its end.
    Playing {
        afterwards: Afterwards,
    },
    Leaving,
}

/// How far this machine's players have got in preparing for the next match.
#[derive(Default)]
pub enum Preparation {
    /// The match's setup, or our seats in it, are not known yet.
    #[default]
    NotBegun,
    /// A bot has yet to give its pick.
    Choosing(Box<Players>),
    /// The source has all our choices.
    Chosen(Box<Players>),
}

pub enum Afterwards {
    Rest,
    PlayAgain,
    Leave,
}

impl Preparation {
    pub fn into_players(self) -> Option<Box<Players>> {
        match self {
            Self::NotBegun => None,
            Self::Choosing(players) | Self::Chosen(players) => Some(players),
        }
    }
}

impl State {
    pub fn has_quit(&self) -> bool {
        matches!(self, Self::Leaving | Self::Playing { afterwards: Afterwards::Leave })
    }

    pub fn enter(&mut self) {
        if let Self::Entering { wants_match } = *self {
            *self = if wants_match { Self::Ready(Preparation::NotBegun) } else { Self::Resting };
        }
    }

    pub fn set_ready(&mut self, wants_match: bool) {
        match self {
            Self::Entering { wants_match: wanted } => *wanted = wants_match,
            Self::Resting if wants_match => *self = Self::Ready(Preparation::NotBegun),
            Self::Ready(_) if !wants_match => *self = Self::Resting,
            Self::Playing {
                afterwards: afterwards @ (Afterwards::Rest | Afterwards::PlayAgain),
            } => {
                *afterwards = if wants_match { Afterwards::PlayAgain } else { Afterwards::Rest };
            }
            _ => {}
        }
    }

    /// Takes the players that have been prepared, if any.
    pub fn take_players(&mut self) -> Option<Box<Players>> {
        let Self::Ready(preparation) = self else { return None };
        std::mem::take(preparation).into_players()
    }

    /// A match can begin in any phase, since a spectated or rejoined match is not asked for.
    pub fn begin_match(&mut self) {
        let afterwards = match std::mem::replace(self, Self::Resting) {
            Self::Entering { .. } | Self::Resting | Self::Ready(_) => Afterwards::Rest,
            Self::Playing { afterwards } => afterwards,
            Self::Leaving => Afterwards::Leave,
        };
        *self = Self::Playing { afterwards };
    }

    pub fn end_match(&mut self) {
        let Self::Playing { afterwards } = self else { return };
        *self = match std::mem::replace(afterwards, Afterwards::Rest) {
            Afterwards::Rest => Self::Resting,
            Afterwards::PlayAgain => Self::Ready(Preparation::NotBegun),
            Afterwards::Leave => Self::Leaving,
        };
    }

    pub fn leave(&mut self) {
        match self {
            Self::Playing { afterwards } => *afterwards = Afterwards::Leave,
            _ => *self = Self::Leaving,
        }
    }
}
