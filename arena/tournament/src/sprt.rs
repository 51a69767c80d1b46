//! Wald's sequential probability ratio test (SPRT) of whether one of two entrants is better.
//!
//! A sample is the first entrant's mean points over one set. With their mean `m` and variance `v`,
//! the log-likelihood ratio of a true mean `s` against ½ is about `n (s - ½) (2m - s - ½) / 2v`. It
//! is worked out for each entrant as the better one.

use serde::Serialize;

use crate::plan::Plan;
use crate::rating::expected_points;
use crate::record::Records;

/// The chance of wrongly naming a given entrant as better, when the two are equal.
const FALSE_CLAIM: f64 = 0.025;
/// The chance of missing a real difference.
const MISS: f64 = 0.05;

/// Where the sequential test stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sprt {
    /// The Elo difference that is tested for.
    pub elo: u16,
    /// The verdict so far.
    pub decision: Decision,
    /// The name of the better entrant, if one is.
    pub better: Option<String>,
    /// For each entrant, the log-likelihood ratio of being `elo` better against being equal.
    pub llr: [f64; 2],
    /// The lower and upper bounds. Both ratios at or below the lower rule a difference out, and
    /// either at or above the upper shows one.
    pub bounds: [f64; 2],
}

/// What the sequential test has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    /// One entrant is better.
    Better,
    /// The entrants differ by less than the tested difference.
    Equal,
    /// The test needs more matches.
    Undecided,
}

impl Sprt {
    /// The decision, in a sentence.
    pub fn in_words(&self) -> String {
        match (&self.better, self.decision) {
            (Some(name), _) => format!("The SPRT shows that {name} is better."),
            (_, Decision::Equal) => {
                format!("The SPRT shows that the two differ by less than {} Elo.", self.elo)
            }
            _ => "The SPRT has not decided; it needs more games.".to_owned(),
        }
    }
}

/// The running test. It takes whole sets in seed order, so it stops at the same set however the
/// matches were run.
pub struct SequentialTest {
    elo: u16,
    names: Vec<String>,
    sets: u32,
    sum: f64,
    sum_of_squares: f64,
}

impl SequentialTest {
    /// `None` unless the plan asks for the test.
    pub fn new(plan: &Plan) -> Option<Self> {
        // The prior is one set won and one lost, so that a few identical sets cannot seem certain.
        Some(Self {
            elo: plan.sprt?,
            names: plan.distinct_names(),
            sets: 0,
            sum: 1.0,
            sum_of_squares: 1.0,
        })
    }

    /// Adds the next complete sets, and returns whether the test has decided.
    pub fn advance(&mut self, records: &Records) -> bool {
        while self.result().decision == Decision::Undecided {
            let points = |number| records.get(&number)?.points(0, 1);
            let Some(first) = points(self.matches() + 1) else { return false };
            let Some(second) = points(self.matches() + 2) else { return false };
            self.add((first + second) / 2.0);
        }
        true
    }

    /// How many matches the test has used.
    pub fn matches(&self) -> u32 {
        self.sets * 2
    }

    pub fn result(&self) -> Sprt {
        // Includes the two sets of the prior.
        let count = f64::from(self.sets + 2);
        let mean = self.sum / count;
        let variance = self.sum_of_squares / count - mean * mean;
        let llr = [1.0, -1.0].map(|sign| {
            let claim = expected_points(sign * f64::from(self.elo));
            count * (claim - 0.5) * (2.0 * mean - claim - 0.5) / (2.0 * variance)
        });
        let lower = (MISS / (1.0 - FALSE_CLAIM)).ln();
        let upper = ((1.0 - MISS) / FALSE_CLAIM).ln();
        let better = llr.iter().position(|&ratio| ratio >= upper);
        let better = better.map(|entrant| self.names[entrant].clone());
        let decision = match better {
            Some(_) => Decision::Better,
            None if llr.iter().all(|&ratio| ratio <= lower) => Decision::Equal,
            None => Decision::Undecided,
        };
        let rounded = |values: [f64; 2]| values.map(|value| (value * 1000.0).round() / 1000.0);
        Sprt { elo: self.elo, decision, better, llr: rounded(llr), bounds: rounded([lower, upper]) }
    }

    fn add(&mut self, points: f64) {
        self.sets += 1;
        self.sum += points;
        self.sum_of_squares += points * points;
    }
}

#[cfg(test)]
mod tests {
    use bitstep_core::Rng;

    use super::*;
    use crate::schedule::tests::plan;

    fn sequence(elo: u16) -> SequentialTest {
        SequentialTest::new(&Plan { sprt: Some(elo), ..plan(2, 2, 2) }).unwrap()
    }

    /// 6 sets won, 3 split and 1 lost, and the two that it starts with: n = 12, m = 8.5/12 and
    /// v = 7.75/12 - m² = 0.144097. At 50 Elo s = 0.571463, so the ratios are
    /// 12 × 0.071463 × 0.345204 / 0.288194 and 12 × -0.071463 × 0.488130 / 0.288194.
    /// Wald's bounds are ln(0.05/0.975) and ln(0.95/0.025).
    #[test]
    fn the_ratios_and_bounds_agree_with_a_worked_example() {
        let mut test = sequence(50);
        for points in [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.5, 0.5, 0.5, 0.0] {
            test.add(points);
        }
        let Sprt { llr, bounds, decision, .. } = test.result();
        assert_eq!(
            (llr, bounds, decision),
            ([1.027, -1.452], [-2.970, 3.638], Decision::Undecided)
        );
    }

    #[test]
    fn it_is_wrong_about_as_seldom_as_it_claims() {
        let mut rng = Rng::new(1);
        let mut verdicts_of_1000 = |chance_in_1000, wanted: Option<&str>| {
            let mut verdict = || {
                let mut test = sequence(50);
                while test.result().decision == Decision::Undecided {
                    let mut play = || f64::from(rng.below(1000) < chance_in_1000);
                    test.add((play() + play()) / 2.0);
                }
                test.result().better
            };
            (0..1000).filter(|_| verdict().as_deref() == wanted).count()
        };
        let right = [(500, None), (571, Some("ai")), (429, Some("ai (2)"))]
            .map(|(chance, wanted)| verdicts_of_1000(chance, wanted));
        assert!(right.iter().all(|count| (930..=980).contains(count)), "{right:?}");
    }
}
