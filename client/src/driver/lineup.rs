//! From `--seat` flags to a player for every seat.

use anyhow::{Result, ensure};
use bitstep_arena::Seat;
use bitstep_core::Rules;

use crate::cli::Here;

/// The seats that this machine knows of: all of them, or a guest's own.
pub struct Lineup {
    seats: Vec<Seat>,
    name: Option<String>,
}

impl Lineup {
    /// You against the AI.
    pub fn local(given: &[Seat], count: usize, here: &Here) -> Result<Self> {
        ensure!(!given.contains(&Seat::Remote), "a `remote` seat needs `bitstep host`");
        Self::fill(given, count, given.contains(&Seat::Human), Seat::Ai(None), here)
    }

    /// You against guests.
    pub fn host(given: &[Seat], count: usize, here: &Here) -> Result<Self> {
        let has_own = given.iter().any(|seat| *seat != Seat::Remote);
        let lineup = Self::fill(given, count, has_own, Seat::Remote, here)?;
        ensure!(lineup.seats.contains(&Seat::Remote), "no seat is left `remote`, for a guest");
        Ok(lineup)
    }

    pub fn guest(given: Option<Seat>, here: &Here) -> Result<Self> {
        ensure!(given != Some(Seat::Remote), "a guest's own seat cannot be `remote`");
        Self::fill(given.as_slice(), 1, false, Seat::Remote, here)
    }

    fn fill(given: &[Seat], count: usize, has_own: bool, rest: Seat, here: &Here) -> Result<Self> {
        ensure!(given.len() <= count, "{} seats were given, and the game has {count}", given.len());
        let people = given.iter().filter(|seat| **seat == Seat::Human).count();
        ensure!(people == 0 || !here.headless, "a `human` seat needs a window: drop --headless");
        ensure!(people <= 1, "one window takes one `human` seat; for two people use `host`");

        let own = (!has_own).then_some(if here.headless { Seat::Ai(None) } else { Seat::Human });
        let seats = given.iter().cloned().chain(own).chain(std::iter::repeat(rest));
        let name = here.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        Ok(Self { seats: seats.take(count).collect(), name: name.map(str::to_owned) })
    }

    /// Refuses an AI that the game does not have.
    pub fn checked(self, rules: &Rules) -> Result<Self> {
        self.seats.iter().try_for_each(|seat| seat.player(rules, 0, 0).map(drop))?;
        Ok(self)
    }

    /// The seats that are played on this machine, in order.
    pub fn own(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.seats.iter().filter(|seat| **seat != Seat::Remote)
    }

    /// Each seat's name, or `None` for a guest's. `--name` goes to the person, or else to the first
    /// seat that is played here; `person` is for one who gave no name.
    pub fn names(&self, person: &str) -> Vec<Option<String>> {
        let first = |test: fn(&Seat) -> bool| self.seats.iter().position(test);
        let named = first(|seat| *seat == Seat::Human).or(first(|seat| *seat != Seat::Remote));
        let name = |(index, seat): (usize, &Seat)| match (seat, &self.name) {
            (Seat::Remote, _) => None,
            (_, Some(name)) if named == Some(index) => Some(name.clone()),
            (Seat::Human, _) => Some(person.to_owned()),
            _ => Some(seat.to_string()),
        };
        self.seats.iter().enumerate().map(name).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Fill = fn(&[Seat], usize, &Here) -> Result<Lineup>;

    fn filled(fill: Fill, given: &str, headless: bool) -> String {
        let given: Vec<Seat> = given.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let lineup = fill(&given, 3, &Here { headless, ..Here::default() }).unwrap();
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
    }
}
