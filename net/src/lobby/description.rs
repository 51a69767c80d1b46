//! The host's description of the room, which every member gets.

use std::time::Duration;

use bitstep_core::{Setup, Team};
use bitstep_room::Member;
use serde::{Deserialize, Serialize};

use super::hosting::Hosting;
use super::is_default;
use super::pause::{LONGEST_PAUSE, PAUSE_COUNTDOWN, Pause};
use super::plan::Plan;
use super::result::MatchResult;
use super::text::clean_name;
use crate::link::LinkChoice;

/// A room, as its host last described it. The names are plain text of limited length.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lobby {
    /// The next match, but with the first match's seed.
    pub hosting: Hosting,
    /// The occupant of each seat; `None` if the seat is free.
    pub seats: Vec<Option<Occupant>>,
    /// The teams of the next match, if its game has any.
    #[serde(skip)]
    pub teams: Vec<Team>,
    /// How many guests have no seat.
    pub spectators: u8,
    /// The time left until the match starts, once all are ready.
    pub countdown: Option<Duration>,
    /// The match that is being played.
    pub plan: Option<Plan>,
    /// The pause that it is in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pause: Option<Pause>,
    /// Everyone in the room: those with seats, then the queue in its order, then the rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub people: Vec<Person>,
    /// Whether newcomers are turned away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_locked: bool,
    /// Whether a match's losers give their seats to the queue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub winner_stays: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) last_result: Option<MatchResult>,
    /// The number of the next match.
    #[serde(rename = "round")]
    pub(crate) next_number: u32,
    pub(crate) host_link: LinkChoice,
    pub(crate) build: String,
}

/// Who has a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occupant {
    /// The player's name.
    pub name: String,
    /// Whether they want the next match to start.
    pub is_ready: bool,
    /// Whether the seat is played on this machine.
    #[serde(skip)]
    pub is_local: bool,
    /// Whether this is the AI of an open seat, which gives way to anyone who asks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_stand_in: bool,
    /// While their connection is down: how much longer the seat is kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept_for: Option<Duration>,
    pub(crate) member: Member,
    pub(crate) link: LinkChoice,
}

/// A member of the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Person {
    /// An id that stays the same through reloads and changes of name.
    pub id: u64,
    /// Their name, which is unique in the room.
    pub name: String,
    /// What they are doing.
    pub place: Place,
    /// How many of the room's matches they have won.
    pub wins: u32,
    /// How often they may still pause the running match.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pauses_left: u8,
    /// The index of the team that they have asked for, while it has no room for them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wished_team: Option<u8>,
    /// Whether this is the member on this machine.
    #[serde(skip)]
    pub is_local: bool,
}

/// What a [`Person`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Place {
    /// They have a seat.
    Seated,
    /// They are waiting for a seat, behind this many others.
    Queued(u8),
    /// They have not asked for a seat.
    Watching,
}

impl Lobby {
    /// The next match, with its own seed and before the players' picks.
    pub fn next_setup(&self) -> Setup {
        self.hosting.setup_of(self.next_number)
    }

    /// This machine, once the host has let it in.
    pub fn me(&self) -> Option<&Person> {
        self.people.iter().find(|person| person.is_local)
    }

    /// The index of the team in which the [`Person`] with this id has their first seat.
    pub fn team_of(&self, id: u64) -> Option<usize> {
        let is_theirs = |it: &Occupant| it.member == id && !it.is_stand_in;
        let seat = self.seats.iter().position(|it| it.as_ref().is_some_and(is_theirs))?;
        self.teams.iter().position(|team| team.has(seat as u8))
    }

    /// Sanitizes a description that has come from the host, and marks this machine's entries as local.
    pub(crate) fn receive(&mut self, me: Member) {
        self.seats.truncate(u8::MAX.into());
        for occupant in self.seats.iter_mut().flatten() {
            occupant.name = clean_name(&occupant.name);
            occupant.is_local = occupant.member == me && !occupant.is_stand_in;
        }
        self.people.truncate(u8::MAX.into());
        for person in &mut self.people {
            person.name = clean_name(&person.name);
            person.is_local = person.id == me;
        }
        if let Some(plan) = &mut self.plan {
            plan.clean_names();
        }
        if let Some(pause) = &mut self.pause {
            pause.name = clean_name(&pause.name);
            pause.left = pause.left.min(LONGEST_PAUSE + PAUSE_COUNTDOWN);
        }
        self.last_result = self.last_result.take().and_then(MatchResult::checked);
    }

    /// Counts the description's timers down by `time`.
    pub(crate) fn let_pass(&mut self, time: Duration) {
        let kept = self.seats.iter_mut().flatten().map(|occupant| &mut occupant.kept_for);
        for left in kept.chain([&mut self.countdown]).flatten() {
            *left = left.saturating_sub(time);
        }
        self.pause.take_if(|pause| {
            pause.left = pause.left.saturating_sub(time);
            pause.left.is_zero()
        });
    }
}
