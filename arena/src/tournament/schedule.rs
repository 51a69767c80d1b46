//! Which matches a plan has.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::{Plan, TournamentError, refusal};

/// One match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// From 1. It stays the same when more games are asked for.
    pub number: u32,
    /// The matches of a set have one seed and one table, and differ in who sits where.
    pub set: u32,
    pub seed: u64,
    /// The entrant in each seat.
    pub entrants: Vec<usize>,
}

/// One of several equal parts of a tournament, written as `2/5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// All of it.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(super) fn holds(self, fixture: &Fixture) -> bool {
        fixture.set % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = TournamentError;

    fn from_str(text: &str) -> Result<Self, TournamentError> {
        match text.split('/').map(|it| it.trim().parse()).collect::<Vec<_>>()[..] {
            [Ok(index), Ok(count)] if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(refusal("a shard is I/N, with I from 1 to N")),
        }
    }
}

impl Plan {
    /// The groups of entrants that meet. With two seats, that is every pair. With more, every
    /// choice would be too many, so a table takes entrants at a fixed stride round the list: every
    /// pair still meets, and all play equally often.
    pub(super) fn tables(&self) -> Vec<Vec<usize>> {
        let count = self.entrants.len();
        let table = |stride: usize, first: usize| {
            let (mut table, mut next) = (BTreeSet::new(), first);
            while table.len() < self.table_size() {
                next = (next + if table.insert(next) { stride } else { 1 }) % count;
            }
            Vec::from_iter(table)
        };
        let all = (1..=count / 2).flat_map(|stride| (0..count).map(move |it| table(stride, it)));
        let tables: BTreeSet<_> = all.filter(|table| !self.gauntlet || table[0] == 0).collect();
        tables.into_iter().collect()
    }

    /// How many entrants meet in a match, which is how many matches a whole set has. Where the
    /// game has more seats, they take several each.
    pub fn table_size(&self) -> usize {
        self.entrants.len().min(self.setup.picks.len())
    }

    /// In order of number: seed by seed, so that a tournament that is cut short is still even.
    pub(super) fn fixtures(&self) -> Vec<Fixture> {
        let (tables, size) = (self.tables(), self.table_size() as u32);
        let mut fixtures = Vec::new();
        for round in 0..self.games.div_ceil(size) {
            let seed = self.setup.seed.wrapping_add(round.into());
            for (set, table) in (round * tables.len() as u32..).zip(&tables) {
                for turn in 0..size.min(self.games - round * size) {
                    let rotated = table.iter().copied().cycle().skip(turn as usize);
                    let entrants = rotated.take(self.setup.picks.len()).collect();
                    fixtures.push(Fixture { number: set * size + turn + 1, set, seed, entrants });
                }
            }
        }
        fixtures
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::tournament::Entrant;

    pub fn plan(entrants: usize, seats: usize, games: u32) -> Plan {
        let setup = bitstep_toy::rules::<1>().setup(&serde_json::json!({"seats": seats}), 5);
        Plan::new(setup.unwrap(), vec![Entrant::new("ai"); entrants], games)
    }

    #[test]
    fn every_pair_meets_and_every_entrant_has_every_seat_equally_often() {
        for (count, seats) in (2..=21).flat_map(|count| (2..=6).map(move |seats| (count, seats))) {
            let fixtures = plan(count, seats, count.min(seats) as u32).fixtures();
            let mut sittings = vec![0; count * seats];
            let mut pairs = BTreeSet::new();
            for Fixture { entrants, .. } in &fixtures {
                for (seat, &entrant) in entrants.iter().enumerate() {
                    sittings[entrant * seats + seat] += 1;
                    pairs.extend(entrants.iter().map(|&other| (entrant, other)));
                }
            }
            assert_eq!(pairs.len(), count * count, "{count} in {seats} seats");
            assert_eq!(BTreeSet::from_iter(sittings).len(), 1, "{count} in {seats} seats");
        }
    }

    #[test]
    fn each_seed_is_played_with_the_seats_swapped_and_more_games_only_add_matches() {
        let seating = |plan: &Plan| {
            Vec::from_iter(plan.fixtures().into_iter().map(|it| (it.seed, it.entrants)))
        };
        assert_eq!(seating(&plan(2, 2, 3)), [(5, vec![0, 1]), (5, vec![1, 0]), (6, vec![0, 1])]);
        let [fewer, more] = [3, 8].map(|games| plan(4, 2, games).fixtures());
        assert_eq!((fewer.len(), more.len()), (6 * 3, 6 * 8));
        assert!(fewer.iter().all(|fixture| more.contains(fixture)));
    }

    #[test]
    fn a_gauntlet_has_only_the_pairings_of_the_first_entrant() {
        assert_eq!(Plan { gauntlet: true, ..plan(4, 2, 2) }.tables(), [[0, 1], [0, 2], [0, 3]]);
    }

    #[test]
    fn every_match_is_in_one_shard() {
        let shards = ["1/3", " 2 / 3 ", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        for fixture in plan(5, 2, 5).fixtures() {
            assert_eq!(shards.iter().filter(|shard| shard.holds(&fixture)).count(), 1);
        }
        assert!(["0/3", "4/3", "1/0", "1", "1/2/3"].iter().all(|it| it.parse::<Shard>().is_err()));
    }
}
