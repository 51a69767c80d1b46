//! From `--seat` flags to a player for every seat.

use anyhow::{Result, ensure};
use bitstep_arena::Seat;
use bitstep_core::Rules;

/// Who is at this machine.
#[derive(Clone, Default)]
pub struct Company {
    /// What the player wants to be called; perhaps empty.
    pub name: String,
    /// What the player chooses before the start.
    pub pick: Option<serde_json::Value>,
    /// How many people the window has room for; none without a window.
    pub most_people: usize,
}

/// The seats that this machine knows of: all of them, or a guest's own.
pub struct Lineup {
    pub seats: Vec<Seat>,
    pub company: Company,
}

impl Lineup {
    /// You against the AI.
    pub fn local(given: &[Seat], count: usize, company: Company) -> Result<Self> {
        ensure!(!given.contains(&Seat::Remote), "a `remote` seat needs the `host` command");
        Self::fill(given, count, given.contains(&Seat::Human), Seat::Ai(None), company)
    }

    /// You against guests.
    pub fn host(given: &[Seat], count: usize, company: Company) -> Result<Self> {
        let has_own = given.iter().any(|seat| *seat != Seat::Remote);
        let lineup = Self::fill(given, count, has_own, Seat::Remote, company)?;
        ensure!(lineup.seats.contains(&Seat::Remote), "no seat is left `remote`, for a guest");
        Ok(lineup)
    }

    pub fn guest(given: &[Seat], company: Company) -> Result<Self> {
        ensure!(!given.contains(&Seat::Remote), "a guest's own seat cannot be `remote`");
        Self::fill(given, given.len().max(1), !given.is_empty(), Seat::Remote, company)
    }

    pub fn spectator(company: Company) -> Self {
        Self { seats: Vec::new(), company }
    }

    fn fill(
        given: &[Seat],
        count: usize,
        has_own: bool,
        rest: Seat,
        company: Company,
    ) -> Result<Self> {
        ensure!(given.len() <= count, "{} seats were given, and the game has {count}", given.len());
        let (people, most) =
            (given.iter().filter(|seat| **seat == Seat::Human).count(), company.most_people);
        ensure!(people == 0 || most > 0, "a `human` seat needs a window: drop --headless");
        ensure!(
            people <= most,
            "{people} `human` seats are too many: one window takes {most} here; for more use `host`"
        );

        let own = (!has_own).then_some(if most == 0 { Seat::Ai(None) } else { Seat::Human });
        let seats = given.iter().cloned().chain(own).chain(std::iter::repeat(rest));
        Ok(Self { seats: seats.take(count).collect(), company })
    }

    /// Refuses an AI that the game does not have.
    pub fn check(&self, rules: &Rules) -> Result<()> {
        Ok(self.seats.iter().try_for_each(|seat| seat.player(rules, 0, 0).map(drop))?)
    }

    pub fn has_window(&self) -> bool {
        self.company.most_people > 0
    }

    pub fn has_people(&self) -> bool {
        self.seats.contains(&Seat::Human)
    }

    /// The seats that are played on this machine, in order.
    pub fn own(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.seats.iter().filter(|seat| **seat != Seat::Remote)
    }

    pub fn guest_seats(&self) -> Vec<u8> {
        (0..)
            .zip(&self.seats)
            .filter(|(_, seat)| **seat == Seat::Remote)
            .map(|(it, _)| it)
            .collect()
    }

    /// Which of our [`own`](Self::own) seats has the player's name and pick: the first person's, or
    /// else the first.
    pub fn principal(&self) -> usize {
        self.own().position(|seat| *seat == Seat::Human).unwrap_or(0)
    }

    /// The names of our own seats. `person` is for a lone one who gave none.
    pub fn names(&self, person: &str) -> Vec<String> {
        let named = self.principal();
        let is_lone = self.own().filter(|seat| **seat == Seat::Human).count() == 1;
        let name = |(index, seat): (usize, &Seat)| match (seat, self.company.name.trim()) {
            (_, name) if index == named && !name.is_empty() => name.to_owned(),
            (Seat::Human, _) if is_lone => person.to_owned(),
            (Seat::Human, _) => format!("Player {}", index + 1),
            _ => seat.label(),
        };
        self.own().enumerate().map(name).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Fill = fn(&[Seat], usize, Company) -> Result<Lineup>;

    fn filled(fill: Fill, given: &str, headless: bool) -> String {
        let given: Vec<Seat> = given.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let lineup =
            fill(&given, 3, Company { most_people: usize::from(!headless), ..Company::default() })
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
    }
}
