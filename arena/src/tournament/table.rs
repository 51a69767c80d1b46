//! From results to standings.

use std::collections::BTreeMap;

use serde::Serialize;

use super::folder::Records;
use super::play::Record;
use super::rating::{Duel, rate};
use super::{Broken, Decision, Plan, Sprt};

/// The outcome of a tournament, as far as it has been played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// The game's name.
    pub game: String,
    /// The best first.
    pub standings: Vec<Standing>,
    /// The share of the points that each took from each other, in the order of the standings;
    /// `None` where they did not meet.
    pub cross_table: Vec<Vec<Option<f64>>>,
    /// Those who could not be entered, and those who failed in every match.
    pub broken: Vec<Broken>,
    /// How many matches have a result.
    pub played: usize,
    /// How many the plan has.
    pub planned: usize,
    /// Whether nothing is left to play.
    pub complete: bool,
    /// If the plan asks for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

/// One entrant's results.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The [`Entrant::name`](super::Entrant::name).
    pub seat: String,
    /// The same, with a number if an earlier entrant has it too.
    pub name: String,
    /// Its matches.
    pub games: u32,
    /// Those in which it was first, alone.
    pub wins: u32,
    /// Those in which it shared first place.
    pub draws: u32,
    /// The rest.
    pub losses: u32,
    /// Those in which its bot failed.
    pub faults: u32,
    /// In the game's own points.
    pub mean_score: f64,
    /// The mean of all entrants is 0.
    pub elo: f64,
    /// Half of the rating's 95% interval.
    pub elo_error: f64,
    /// Why it failed, the first time that it did.
    pub first_fault: Option<String>,
}

impl Table {
    pub(super) fn new(plan: &Plan, records: &Records, sprt: Option<Sprt>) -> Self {
        let count = plan.entrants.len();
        let mut standings = vec![Standing::default(); count];
        let mut sets = BTreeMap::<_, Vec<Duel>>::new();
        let mut taken = vec![vec![(0.0, 0); count]; count];
        for record in records.values() {
            let table = record.table();
            for &first in &table {
                standings[first].count(record, first);
                for &second in table.iter().filter(|&&other| other != first) {
                    let points = record.points(first, second).expect("both are at the table");
                    let (sum, games) = &mut taken[first][second];
                    (*sum, *games) = (*sum + points, *games + 1);
                    let set = sets.entry((record.number - 1) / table.len() as u32).or_default();
                    set.extend((first < second).then_some(Duel { first, second, points }));
                }
            }
        }
        let ratings = rate(count, &Vec::from_iter(sets.into_values()));
        for (index, (standing, name)) in standings.iter_mut().zip(plan.distinct_names()).enumerate()
        {
            (standing.seat, standing.name) = (plan.entrants[index].name.clone(), name);
            standing.mean_score =
                rounded(standing.mean_score / f64::from(standing.games.max(1)), 6);
            standing.elo = rounded(ratings[index].elo, 1);
            standing.elo_error = rounded(ratings[index].error, 1);
        }

        let mut order = Vec::from_iter(0..count);
        order.sort_by(|&a, &b| standings[b].elo.total_cmp(&standings[a].elo));
        let share =
            |(sum, games): (f64, u32)| (games > 0).then(|| rounded(sum / f64::from(games), 6));
        let row = |&of: &usize| order.iter().map(|&other| share(taken[of][other])).collect();
        let never_played = standings.iter().filter(|it| it.faults == it.games).filter_map(|it| {
            Some(Broken { seat: it.seat.clone(), reason: it.first_fault.clone()? })
        });
        let (played, planned) = (records.len(), plan.tables().len() * plan.games as usize);
        Self {
            game: plan.setup.game.clone(),
            cross_table: order.iter().map(row).collect(),
            broken: plan.broken.iter().cloned().chain(never_played).collect(),
            standings: order.iter().map(|&index| standings[index].clone()).collect(),
            complete: played == planned
                || sprt.as_ref().is_some_and(|it| it.decision != Decision::Undecided),
            played,
            planned,
            sprt,
        }
    }
}

impl Standing {
    /// `mean_score` is a sum until all are counted.
    fn count(&mut self, record: &Record, entrant: usize) {
        let is_first = |seat: usize| record.places[seat] == 0;
        let firsts = record.places.iter().filter(|&&place| place == 0).count();
        *match record.seats_of(entrant).filter(|&seat| is_first(seat)).count() {
            0 => &mut self.losses,
            own if own == firsts => &mut self.wins,
            _ => &mut self.draws,
        } += 1;
        self.games += 1;
        let scores: Vec<_> = record.seats_of(entrant).map(|seat| record.scores[seat]).collect();
        self.mean_score += scores.iter().sum::<f64>() / scores.len() as f64;
        if let Some(fault) =
            record.faults.iter().find(|it| record.entrants[usize::from(it.seat)] == entrant)
        {
            self.faults += 1;
            self.first_fault.get_or_insert_with(|| fault.reason.clone());
        }
    }
}

/// Hides the last bits, which differ between maths libraries. Adding 0 turns -0 into 0.
fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}
