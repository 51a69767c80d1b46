//! Seats that play together.

use serde::{Deserialize, Serialize};

use crate::ConfigError;

/// Seats that win or lose together; see [`Game::teams`](crate::Game::teams).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Team {
    /// A word or two, such as `Blue`.
    pub name: String,
    /// The team's seats.
    pub seats: Vec<u8>,
}

impl Team {
    /// A team of these seats.
    pub fn new(name: &str, seats: impl IntoIterator<Item = u8>) -> Self {
        Self { name: name.to_owned(), seats: seats.into_iter().collect() }
    }

    /// Whether the seat is in this team.
    pub fn has(&self, seat: u8) -> bool {
        self.seats.contains(&seat)
    }

    /// The number of a seat's *side*, which chooses its colour. The teams are numbered from 0, and
    /// the seats that play for themselves follow. With no teams, it is the seat's own number.
    pub fn side_of(teams: &[Self], seat: u8) -> u8 {
        let team_of = |seat| teams.iter().position(|team| team.has(seat));
        let earlier_loners = || (0..seat).filter(|other| team_of(*other).is_none()).count();
        team_of(seat).unwrap_or_else(|| teams.len() + earlier_loners()) as u8
    }

    /// The seats of each side, in a game of `seats` seats.
    #[doc(hidden)]
    pub fn sides(teams: &[Self], seats: usize) -> Vec<Vec<u8>> {
        let loners = (0..=u8::MAX).take(seats).filter(|seat| !teams.iter().any(|it| it.has(*seat)));
        teams.iter().map(|team| team.seats.clone()).chain(loners.map(|seat| vec![seat])).collect()
    }

    /// Refuses teams that are empty, or share a name or a seat, or have a seat that the game lacks.
    #[doc(hidden)]
    pub fn check(teams: &[Self], seats: usize) -> Result<(), ConfigError> {
        let mut is_taken = vec![false; seats];
        for (index, Self { name, seats }) in teams.iter().enumerate() {
            let refuse = |problem| Err(ConfigError::new("teams", format!("`{name}` {problem}")));
            if seats.is_empty() {
                return refuse("has no seat".to_owned());
            }
            if teams[..index].iter().any(|earlier| earlier.name == *name) {
                return refuse("is the name of two".to_owned());
            }
            for &seat in seats {
                match is_taken.get_mut(usize::from(seat)) {
                    None => return refuse(format!("has seat {seat}, which the game lacks")),
                    Some(true) => {
                        return refuse(format!("has seat {seat}, which is in a team already"));
                    }
                    Some(is_taken) => *is_taken = true,
                }
            }
        }
        Ok(())
    }
}

#[test]
fn sides_are_the_teams_and_then_the_other_seats() {
    let teams = [Team::new("A", [3, 1])];
    assert_eq!([0, 1, 2, 3].map(|seat| Team::side_of(&teams, seat)), [1, 0, 2, 0]);
    assert_eq!(Team::sides(&teams, 4), [vec![3, 1], vec![0], vec![2]]);
    assert_eq!(Team::side_of(&[], 3), 3);
    assert!(Team::check(&teams, 4).is_ok());
    for bad in [Team::new("B", []), Team::new("A", [0]), Team::new("B", [4]), Team::new("B", [1])] {
        assert!(Team::check(&[teams[0].clone(), bad], 4).is_err());
    }
}
