//! Who plays each seat, as far as this machine knows.

use std::collections::BTreeMap;

use bitstep_arena::Seat;
use bitstep_core::{Rules, UnknownAi};
use bitstep_session::MACHINE_LIMIT;

/// The preferences of whoever is at this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preferences {
    /// The player's name, which may be empty.
    pub name: String,
    /// What the player chooses before the start.
    pub pick: Option<serde_json::Value>,
    /// How many people can play at this screen. With 0 there is no screen: a local match then runs
    /// as fast as it can, and no frames are kept for [`Driver::frames`](crate::Driver::frames).
    pub most_people: usize,
}

impl Preferences {
    /// Preferences for one person at a screen.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), pick: None, most_people: 1 }
    }
}

/// Seats that cannot be filled as they were given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineupError {
    /// A local match has a remote seat, or an open one.
    #[error("an `open` or `remote` seat needs a room")]
    RemoteInLocalMatch,
    /// A guest's lineup has a remote seat, or an open one.
    #[error("a guest's own seat cannot be `remote` or `open`")]
    RemoteGuest,
    /// A host's lineup has no seat for a guest.
    #[error("no seat is left `remote`, for a guest")]
    NoRemote,
    /// A host leaves more seats for guests than a match has machines to play them.
    #[error(
        "this match needs {guests} guests, and one takes at most {most}; give the other seats to AIs, \
         with seats such as `open` or `ai`",
        most = MACHINE_LIMIT - 1
    )]
    TooManyGuests {
        /// How many seats are left for guests.
        guests: usize,
    },
    /// More seats were given than the game has.
    #[error("{given} seats were given, and the game has {seats}")]
    TooManySeats {
        /// How many seats were given.
        given: usize,
        /// How many seats the game has.
        seats: usize,
    },
    /// More seats are for people than [`Preferences::most_people`] allows.
    #[error("{people} `human` seats are too many: one window takes {most} here")]
    TooManyPeople {
        /// How many seats are for people.
        people: usize,
        /// The limit.
        most: usize,
    },
}

/// The seats that this machine knows of: all of them, or a guest's own.
///
/// Seats that are not given are filled: first one for this machine's player, then the opponents.
/// With no screen, that player is the default AI.
#[derive(Clone, Debug)]
pub struct Lineup {
    seats: Vec<Seat>,
    pub(crate) preferences: Preferences,
    /// Whether no seat was given. If so, a rejoin restores the earlier run's lineup.
    pub(crate) is_default: bool,
}

impl Lineup {
    /// You against the AI, in a game of `count` seats.
    ///
    /// # Errors
    ///
    /// If a seat is remote, or there are too many seats or people.
    pub fn local(
        given: &[Seat],
        count: usize,
        preferences: Preferences,
    ) -> Result<Self, LineupError> {
        if given.iter().any(is_for_guest) {
            return Err(LineupError::RemoteInLocalMatch);
        }
        Self::fill(given, count, given.contains(&Seat::Human), Seat::Ai(None), preferences)
    }

    /// You against guests, in a game of `count` seats. If the last guest seat given is open, so are
    /// the seats that are not given.
    ///
    /// # Errors
    ///
    /// If no seat is left remote, or there are too many seats or people.
    pub fn host(
        given: &[Seat],
        count: usize,
        preferences: Preferences,
    ) -> Result<Self, LineupError> {
        let has_own = !given.iter().all(is_for_guest);
        let opponent = given.iter().rfind(|seat| is_for_guest(seat)).unwrap_or(&Seat::Remote);
        let lineup = Self::fill(given, count, has_own, opponent.clone(), preferences)?;
        if !lineup.seats.iter().any(is_for_guest) {
            return Err(LineupError::NoRemote);
        }
        // A host who lists each remote seat may know of guests that bring several players.
        let remote = |seats: &[Seat]| seats.iter().filter(|seat| **seat == Seat::Remote).count();
        let guests = remote(&lineup.seats);
        if guests >= usize::from(MACHINE_LIMIT) && guests > remote(given) {
            return Err(LineupError::TooManyGuests { guests });
        }
        Ok(lineup)
    }

    /// The seats that a guest asks for; one if none is given.
    ///
    /// # Errors
    ///
    /// If a seat is remote, or there are too many people.
    pub fn guest(given: &[Seat], preferences: Preferences) -> Result<Self, LineupError> {
        if given.iter().any(is_for_guest) {
            return Err(LineupError::RemoteGuest);
        }
        Self::fill(given, given.len().max(1), !given.is_empty(), Seat::Remote, preferences)
    }

    /// A lineup with no seats.
    pub fn spectator(preferences: Preferences) -> Self {
        Self { seats: Vec::new(), preferences, is_default: false }
    }

    /// Who plays each seat.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// The player's name and pick, as they are now.
    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    /// Whether a person plays here.
    pub fn has_people(&self) -> bool {
        self.seats.contains(&Seat::Human)
    }

    /// The seats that a host leaves for guests.
    pub fn guest_seats(&self) -> Vec<u8> {
        let numbered = (0..=u8::MAX).zip(&self.seats);
        numbered.filter(|(_, seat)| is_for_guest(seat)).map(|(number, _)| number).collect()
    }

    fn fill(
        given: &[Seat],
        count: usize,
        has_own: bool,
        opponent: Seat,
        preferences: Preferences,
    ) -> Result<Self, LineupError> {
        if given.len() > count {
            return Err(LineupError::TooManySeats { given: given.len(), seats: count });
        }
        let people = count_people(given);
        let most = preferences.most_people;
        if people > most {
            return Err(LineupError::TooManyPeople { people, most });
        }
        let mut seats = given.to_vec();
        if !has_own {
            seats.push(if most == 0 { Seat::Ai(None) } else { Seat::Human });
        }
        seats.resize(count, opponent);
        Ok(Self { seats, preferences, is_default: given.is_empty() })
    }

    /// Refuses an AI that the game does not have.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), UnknownAi> {
        for seat in &self.seats {
            seat.player(rules, 0, 0)?;
        }
        Ok(())
    }

    /// The open seats, each with the name of its AI.
    pub(crate) fn open_seats(&self) -> BTreeMap<u8, Option<String>> {
        let open = |(number, seat): (u8, &Seat)| match seat {
            Seat::Open(ai) => Some((number, ai.clone())),
            _ => None,
        };
        (0..=u8::MAX).zip(&self.seats).filter_map(open).collect()
    }

    /// Reduces the lineup to this machine's player, who fits in any game.
    pub(crate) fn reduce_to_player(&mut self) {
        self.seats = vec![if self.has_screen() { Seat::Human } else { Seat::Ai(None) }];
    }

    /// Makes the lineup this many people, and at least one.
    pub(crate) fn seat_people(&mut self, people: usize) {
        self.reduce_to_player();
        self.seats.resize(people.max(1), self.seats[0].clone());
    }

    pub(crate) fn has_screen(&self) -> bool {
        self.preferences.most_people > 0
    }

    /// The seats that are played on this machine, in order.
    pub(crate) fn own(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.seats.iter().filter(|seat| !is_for_guest(seat))
    }

    /// Which of our [`own`](Self::own) seats has the player's name and pick: the first person's, or
    /// else the first.
    pub(crate) fn principal(&self) -> usize {
        self.own().position(|seat| *seat == Seat::Human).unwrap_or(0)
    }

    /// The names of our own seats. `stand_in` is for a lone person who gave none.
    pub(crate) fn names(&self, stand_in: &str) -> Vec<String> {
        let chosen = self.preferences.name.trim();
        let name = |(index, seat): (usize, &Seat)| match seat {
            _ if index == self.principal() && !chosen.is_empty() => chosen.to_owned(),
            Seat::Human if count_people(&self.seats) == 1 => stand_in.to_owned(),
            Seat::Human => format!("Player {}", index + 1),
            _ => seat.label(),
        };
        self.own().enumerate().map(name).collect()
    }
}

fn is_for_guest(seat: &Seat) -> bool {
    matches!(seat, Seat::Remote | Seat::Open(_))
}

fn count_people(seats: &[Seat]) -> usize {
    seats.iter().filter(|seat| **seat == Seat::Human).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    type Fill = fn(&[Seat], usize, Preferences) -> Result<Lineup, LineupError>;

    fn filled(fill: Fill, given: &str, headless: bool) -> String {
        let given: Vec<Seat> = given.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let lineup = fill(
            &given,
            3,
            Preferences { most_people: usize::from(!headless), ..Preferences::named("") },
        )
        .unwrap();
        lineup.seats.iter().map(Seat::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn seats_that_are_not_given_are_you_and_then_opponents() {
        assert_eq!(filled(Lineup::local, "", false), "human ai ai");
        assert_eq!(filled(Lineup::local, "idle", false), "idle human ai");
        assert_eq!(filled(Lineup::local, "idle", true), "idle ai ai");
        assert_eq!(filled(Lineup::host, "", false), "human remote remote");
        assert_eq!(filled(Lineup::host, "idle", false), "idle remote remote");
        assert_eq!(filled(Lineup::host, "remote", true), "remote ai remote");
        assert_eq!(filled(Lineup::host, "human open:hard", false), "human open:hard open:hard");
    }

    #[test]
    fn a_host_is_refused_a_match_that_needs_more_machines_than_can_come() {
        let host = |given: &[Seat], count| Lineup::host(given, count, Preferences::named("")).err();
        assert_eq!(host(&[], 250), None);
        assert_eq!(host(&[], 251), Some(LineupError::TooManyGuests { guests: 250 }));
        assert_eq!(host(&[Seat::Human, Seat::Open(None)], 251), None);
        assert_eq!(host(&vec![Seat::Remote; 250], 251), None);
    }
}
