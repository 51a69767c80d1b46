//! Which matches a plan has.

use std::str::FromStr;

use bitstep_core::Team;

use crate::error::{TournamentError, refusal};
use crate::plan::Plan;

/// One match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// Counts from 1, and stays the same when the plan's `games` grows.
    pub number: u32,
    /// The matches of a set have one seed and one pairing, and differ in who sits where.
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
    /// The whole tournament.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub(super) fn holds(self, fixture: &Fixture) -> bool {
        fixture.set % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = TournamentError;

    fn from_str(text: &str) -> Result<Self, TournamentError> {
        let numbers: Vec<_> = text.split('/').map(|part| part.trim().parse()).collect();
        match numbers[..] {
            [Ok(index), Ok(count)] if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(refusal("a shard is I/N, with I from 1 to N")),
        }
    }
}

/// Every match, in order of number. They go seed by seed, so that a tournament that is cut short is
/// still balanced.
pub fn fixtures(plan: &Plan) -> Vec<Fixture> {
    let pairings = plan.pairings();
    let set_size = plan.table_size() as u32;
    let seats = (0..=u8::MAX).take(plan.setup.picks.len());
    let sides: Vec<u32> = seats.map(|seat| Team::side_of(&plan.teams, seat).into()).collect();
    let mut fixtures = Vec::new();
    for seed_index in 0..plan.games.div_ceil(set_size) {
        let seed = plan.setup.seed.wrapping_add(seed_index.into());
        let first_set = seed_index * pairings.len() as u32;
        // The last seed's sets are partial if `games` is not a multiple of the set size.
        let rotations = set_size.min(plan.games - seed_index * set_size);
        for (set, pairing) in (first_set..).zip(&pairings) {
            for rotation in 0..rotations {
                let entrant = |side: &u32| pairing[((side + rotation) % set_size) as usize];
                let entrants = sides.iter().map(entrant).collect();
                let number = set * set_size + rotation + 1;
                fixtures.push(Fixture { number, set, seed, entrants });
            }
        }
    }
    fixtures
}

#[cfg(test)]
pub(super) mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Entrant;

    pub fn plan(entrants: usize, seats: usize, games: u32) -> Plan {
        let setup = bitstep_toy::rules::<1>().setup(&serde_json::json!({"seats": seats}), 5);
        Plan::new(setup.unwrap(), vec![Entrant::new("ai"); entrants], games)
    }

    #[test]
    fn every_pair_meets_and_every_entrant_has_every_seat_equally_often() {
        for (count, seats) in (2..=21).flat_map(|count| (2..=6).map(move |seats| (count, seats))) {
            let fixtures = fixtures(&plan(count, seats, count.min(seats) as u32));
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
            Vec::from_iter(
                fixtures(plan).into_iter().map(|fixture| (fixture.seed, fixture.entrants)),
            )
        };
        assert_eq!(seating(&plan(2, 2, 3)), [(5, vec![0, 1]), (5, vec![1, 0]), (6, vec![0, 1])]);
        let [fewer, more] = [3, 8].map(|games| fixtures(&plan(4, 2, games)));
        assert_eq!((fewer.len(), more.len()), (6 * 3, 6 * 8));
        assert!(fewer.iter().all(|fixture| more.contains(fixture)));
    }

    #[test]
    fn an_entrant_plays_all_the_seats_of_a_team() {
        let teams = vec![Team::new("Left", [0, 1]), Team::new("Right", [2, 3])];
        let fixtures = fixtures(&Plan { teams, ..plan(3, 4, 2) });
        let seatings: Vec<_> = fixtures.into_iter().map(|fixture| fixture.entrants).collect();
        assert_eq!(
            (seatings.len(), &seatings[..2]),
            (6, &[vec![0, 0, 1, 1], vec![1, 1, 0, 0]][..])
        );
    }

    #[test]
    fn a_gauntlet_has_only_the_pairings_of_the_first_entrant() {
        assert_eq!(Plan { gauntlet: true, ..plan(4, 2, 2) }.pairings(), [[0, 1], [0, 2], [0, 3]]);
    }

    #[test]
    fn every_match_is_in_one_shard() {
        let shards = ["1/3", " 2 / 3 ", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        for fixture in fixtures(&plan(5, 2, 5)) {
            assert_eq!(shards.iter().filter(|shard| shard.holds(&fixture)).count(), 1);
        }
        assert!(
            ["0/3", "4/3", "1/0", "1", "1/2/3"].iter().all(|text| text.parse::<Shard>().is_err())
        );
    }
}
