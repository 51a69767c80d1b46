//! From results to standings.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::entrants::Broken;
use crate::layout::replay_name;
use crate::plan::Plan;
use crate::rating::{Duel, rate};
use crate::record::{Record, Records};
use crate::sprt::{Decision, Sprt};

/// The outcome of a tournament, as far as it has been played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The game's name.
    pub game: String,
    /// The entrants' results, best first.
    pub standings: Vec<Standing>,
    /// Each entrant's share of the points against each other entrant, in the order of the
    /// standings; `None` where they did not meet.
    pub cross_table: Vec<Vec<Option<f64>>>,
    /// The bots that could not be entered, and those that failed in every match.
    pub broken: Vec<Broken>,
    /// The matches that a panic of the rules ended. They count as they stood.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub crashes: Vec<CrashedMatch>,
    /// How many matches have a result.
    pub played: usize,
    /// How many matches the plan has.
    pub planned: usize,
    /// Whether nothing is left to play.
    pub complete: bool,
    /// The sequential test's result, if the plan asks for the test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

/// A match in which the rules panicked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CrashedMatch {
    /// The panic's message, with its frame and its line.
    pub error: String,
    /// The frame that the rules were computing.
    pub frame: u32,
    /// The replay's path in the tournament's folder.
    pub replay: String,
}

impl CrashedMatch {
    fn of(record: &Record) -> Option<Self> {
        let (frame, replay) = (record.frames.saturating_add(1), replay_name(record.number));
        Some(Self { error: record.crash.clone()?, frame, replay })
    }
}

/// One entrant's results.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The [`Entrant::name`](super::Entrant::name).
    pub seat: String,
    /// The entrant's name, with a number appended if it is a duplicate.
    pub name: String,
    /// Matches played.
    pub games: u32,
    /// Matches in which the entrant alone came first.
    pub wins: u32,
    /// Matches in which the entrant shared first place.
    pub draws: u32,
    /// Matches in which the entrant did not come first.
    pub losses: u32,
    /// Matches in which the entrant's bot failed.
    pub faults: u32,
    /// The mean score, in the game's own points.
    pub mean_score: f64,
    /// The Elo rating. The mean of all entrants is 0.
    pub elo: f64,
    /// Half of the rating's 95% interval.
    pub elo_error: f64,
    /// The reason for the bot's first failure.
    pub first_fault: Option<String>,
}

impl Table {
    pub(super) fn new(plan: &Plan, records: &Records, sprt: Option<Sprt>) -> Self {
        let standings = standings(plan, records);
        let mut ranking: Vec<usize> = (0..standings.len()).collect();
        ranking.sort_by(|&a, &b| standings[b].elo.total_cmp(&standings[a].elo));

        let mut broken = plan.broken.clone();
        for standing in &standings {
            if standing.faults == standing.games
                && let Some(reason) = &standing.first_fault
            {
                broken.push(Broken { seat: standing.seat.clone(), reason: reason.clone() });
            }
        }

        let played = records.len();
        let planned = plan.match_count() as usize;
        let is_decided = sprt.as_ref().is_some_and(|sprt| sprt.decision != Decision::Undecided);
        Self {
            game: plan.setup.game.clone(),
            standings: ranking.iter().map(|&entrant| standings[entrant].clone()).collect(),
            cross_table: cross_table(records, &ranking),
            broken,
            crashes: records.values().filter_map(CrashedMatch::of).collect(),
            played,
            planned,
            complete: played == planned || is_decided,
            sprt,
        }
    }
}

/// The standings, in the order of the plan's entrants.
fn standings(plan: &Plan, records: &Records) -> Vec<Standing> {
    let mut standings = vec![Standing::default(); plan.entrants.len()];
    for record in records.values() {
        for entrant in record.pairing() {
            standings[entrant].count(record, entrant);
        }
    }
    let ratings = rate(standings.len(), &duels_by_set(records));
    for (entrant, name) in plan.distinct_names().into_iter().enumerate() {
        let standing = &mut standings[entrant];
        standing.seat = plan.entrants[entrant].name.clone();
        standing.name = name;
        standing.mean_score = rounded(standing.mean_score / f64::from(standing.games.max(1)), 6);
        standing.elo = rounded(ratings[entrant].elo, 1);
        standing.elo_error = rounded(ratings[entrant].error, 1);
    }
    standings
}

/// A duel for every two entrants of every match.
fn duels_by_set(records: &Records) -> Vec<Vec<Duel>> {
    let mut sets = BTreeMap::<u32, Vec<Duel>>::new();
    for record in records.values() {
        let pairing = record.pairing();
        let set = (record.number - 1) / pairing.len() as u32;
        for &first in &pairing {
            for &second in pairing.range(first + 1..) {
                let points = record.points(first, second).expect("both played");
                sets.entry(set).or_default().push(Duel { first, second, points });
            }
        }
    }
    sets.into_values().collect()
}

/// One entrant's points against another.
#[derive(Clone, Copy, Default)]
struct HeadToHead {
    points: f64,
    matches: u32,
}

impl HeadToHead {
    fn share(self) -> Option<f64> {
        (self.matches > 0).then(|| rounded(self.points / f64::from(self.matches), 6))
    }
}

/// Rows and columns follow the order of `ranking`.
fn cross_table(records: &Records, ranking: &[usize]) -> Vec<Vec<Option<f64>>> {
    let mut taken = vec![vec![HeadToHead::default(); ranking.len()]; ranking.len()];
    for record in records.values() {
        let pairing = record.pairing();
        for &entrant in &pairing {
            for &other in pairing.iter().filter(|&&other| other != entrant) {
                taken[entrant][other].points += record.points(entrant, other).expect("both played");
                taken[entrant][other].matches += 1;
            }
        }
    }
    let row = |entrant: usize| ranking.iter().map(|&other| taken[entrant][other].share()).collect();
    ranking.iter().copied().map(row).collect()
}

impl Standing {
    /// Adds one match. `mean_score` is a sum until all are counted.
    fn count(&mut self, record: &Record, entrant: usize) {
        let all_firsts = record.places.iter().filter(|&&place| place == 0).count();
        let own_firsts = record.seats_of(entrant).filter(|&seat| record.places[seat] == 0).count();
        if own_firsts == 0 {
            self.losses += 1;
        } else if own_firsts == all_firsts {
            self.wins += 1;
        } else {
            self.draws += 1;
        }
        self.games += 1;

        let scores: Vec<_> = record.seats_of(entrant).map(|seat| record.scores[seat]).collect();
        self.mean_score += scores.iter().sum::<f64>() / scores.len() as f64;

        let is_own = |seat: u8| record.entrants[usize::from(seat)] == entrant;
        if let Some(fault) = record.faults.iter().find(|fault| is_own(fault.seat)) {
            self.faults += 1;
            if self.first_fault.is_none() {
                self.first_fault = Some(fault.reason.clone());
            }
        }
    }
}

/// Hides the last bits, which differ between maths libraries. Adding 0 turns -0 into 0.
fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}
