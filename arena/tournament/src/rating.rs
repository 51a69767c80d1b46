//! Elo ratings that fit the results best, and their errors.
//!
//! With strengths `r` in natural units, `i` expects `p = 1 / (1 + exp(r[j] - r[i]))` points from `j`.
//! The best fit makes each entrant's expected points equal its real ones; Newton's method finds it.
//! The matches of a set share a seed and are not independent, so the covariance is `H⁺ M H⁺`, where
//! `H` is the likelihood's curvature and `M` sums each set's squared residuals.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use nalgebra::{DMatrix, DVector};

const ELO_PER_UNIT: f64 = 400.0 / LN_10;
/// The half-width of a 95% interval, in standard deviations.
const SPREAD: f64 = 1.96;
/// The iteration limit of Newton's method.
const MOST_STEPS: usize = 100;

/// The points that `first` scored against `second` in one match, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Duel {
    pub first: usize,
    pub second: usize,
    pub points: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// The mean of all ratings is 0.
    pub elo: f64,
    /// Half of the 95% interval.
    pub error: f64,
}

/// Rates `count` entrants from the duels of each set. As a prior, each entrant gets one drawn
/// match, shared among all the others, so that an entrant who wins everything has a finite rating.
pub fn rate(count: usize, sets: &[Vec<Duel>]) -> Vec<Rating> {
    let prior = 1.0 / (count - 1) as f64;
    let mut games = DMatrix::from_fn(count, count, |i, j| if i == j { 0.0 } else { prior });
    let mut points = DVector::from_element(count, 0.5);
    for &Duel { first, second, points: won } in sets.iter().flatten() {
        games[(first, second)] += 1.0;
        games[(second, first)] += 1.0;
        points[first] += won;
        points[second] += 1.0 - won;
    }

    let strengths = fit(&games, &points);
    let inverse = inverse_curvature(&games, &strengths);
    let covariance = &inverse * scatter(sets, &strengths, prior) * &inverse;
    let error = |i| SPREAD * covariance[(i, i)].max(0.0).sqrt() * ELO_PER_UNIT;
    (0..count).map(|i| Rating { elo: strengths[i] * ELO_PER_UNIT, error: error(i) }).collect()
}

/// Finds the strengths at which each entrant's expected points equal `points`. `games` counts the
/// matches of each pair.
fn fit(games: &DMatrix<f64>, points: &DVector<f64>) -> DVector<f64> {
    let mut strengths = DVector::zeros(points.len());
    for _ in 0..MOST_STEPS {
        let expected = games.component_mul(&chances(&strengths)).column_sum();
        let step = inverse_curvature(games, &strengths) * (points - expected);
        // A full step from far away can overshoot.
        strengths += &step / step.amax().max(1.0);
        if step.amax() < 1e-10 {
            break;
        }
    }
    strengths
}

/// `M`: how far the sets' points stray from those expected. `prior` is each pair's share of the
/// drawn match.
fn scatter(sets: &[Vec<Duel>], strengths: &DVector<f64>, prior: f64) -> DMatrix<f64> {
    let count = strengths.len();
    // The drawn match has a coin toss's variance, so that identical sets never give an error of
    // zero.
    let mut scatter = laplacian(DMatrix::from_element(count, count, prior / 4.0));
    // The fit uses up one degree of freedom for each rating but one.
    let small_sample = sets.len() as f64 / sets.len().saturating_sub(count - 1).max(1) as f64;
    let chances = chances(strengths);
    for set in sets {
        let mut residuals = BTreeMap::<usize, f64>::new();
        for &Duel { first, second, points } in set {
            *residuals.entry(first).or_default() += points - chances[(first, second)];
            *residuals.entry(second).or_default() -= points - chances[(first, second)];
        }
        for (&i, a) in &residuals {
            for (&j, b) in &residuals {
                scatter[(i, j)] += a * b * small_sample;
            }
        }
    }
    scatter
}

/// The expected points from one match, for a player who is `elo` ahead.
pub fn expected_points(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_UNIT).exp())
}

/// At `(i, j)`, the points that `i` expects from a match against `j`.
fn chances(strengths: &DVector<f64>) -> DMatrix<f64> {
    let chance = |i: usize, j: usize| expected_points((strengths[i] - strengths[j]) * ELO_PER_UNIT);
    DMatrix::from_fn(strengths.len(), strengths.len(), chance)
}

fn laplacian(weights: DMatrix<f64>) -> DMatrix<f64> {
    DMatrix::from_diagonal(&weights.column_sum()) - weights
}

/// `H⁺`, for vectors that sum to 0. Adding 1 to every element pins the mean, which no match
/// determines.
fn inverse_curvature(games: &DMatrix<f64>, strengths: &DVector<f64>) -> DMatrix<f64> {
    let weights = games.component_mul(&chances(strengths).map(|p| p * (1.0 - p)));
    laplacian(weights).add_scalar(1.0).try_inverse().expect("the drawn matches join all entrants")
}

#[cfg(test)]
mod tests {
    use bitstep_core::Rng;

    use super::*;

    fn sets(first: usize, second: usize, count: usize, points: [f64; 2]) -> Vec<Vec<Duel>> {
        vec![points.map(|points| Duel { first, second, points }).into(); count]
    }

    #[track_caller]
    fn assert_near(value: f64, expected: f64) {
        assert!((value - expected).abs() < 0.01, "{value} is not {expected}");
    }

    /// Of 10 sets, 6 are won twice, 3 are split and 1 is lost twice. With the drawn match,
    /// p = 15.5/21 = 0.738095, and the gap is 400 log10(15.5/5.5) = 179.99.
    /// The residuals are 0.523810, -0.476190 and -1.476190, whose squares sum to 4.505669.
    /// M = 4.505669 × 10/9 + 0.25 = 5.256299 and H = 21 p (1 - p) = 4.059524, so the gap's
    /// deviation is √M / H = 0.564761 units, or 98.109 Elo. Each rating has half of both.
    #[test]
    fn two_entrants_agree_with_a_worked_example() {
        let all = [sets(0, 1, 6, [1.0, 1.0]), sets(0, 1, 3, [1.0, 0.0]), sets(0, 1, 1, [0.0, 0.0])];
        let ratings = rate(2, &all.concat());
        assert_near(ratings[0].elo, 179.99 / 2.0);
        assert_near(ratings[1].elo, -179.99 / 2.0);
        assert_near(ratings[0].error, 1.96 * 98.109 / 2.0);
    }

    #[test]
    fn the_same_points_are_surer_when_each_seed_is_split() {
        let split = rate(2, &sets(0, 1, 50, [1.0, 0.0]))[0];
        let swept = rate(2, &[sets(0, 1, 25, [1.0, 1.0]), sets(0, 1, 25, [0.0, 0.0])].concat())[0];
        assert_near(split.elo, swept.elo);
        assert!(split.error > 0.0 && split.error * 10.0 < swept.error, "{split:?} {swept:?}");
    }

    #[test]
    fn a_long_chain_of_clean_sweeps_is_finite_and_in_order() {
        let chain: Vec<_> = (0..40).flat_map(|i| sets(i, i + 1, 500, [1.0, 1.0])).collect();
        let ratings = rate(41, &chain);
        assert!(ratings.iter().all(|rating| rating.elo.is_finite() && rating.error.is_finite()));
        assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo), "{ratings:?}");
    }

    /// For half of the seeds, one random number decides both matches.
    #[test]
    fn the_interval_holds_the_true_rating_95_times_in_100() {
        let truth = [150.0, 60.0, -30.0, -180.0];
        let mut rng = Rng::new(1);
        let mut held = 0;
        let mut lot = || f64::from(rng.below(1 << 30)) / f64::from(1 << 30);
        for _ in 0..500 {
            let pairs = (0..4).flat_map(|i| (0..i).flat_map(move |j| [(i, j); 20]));
            let set = |(first, second): (usize, usize)| {
                let chance = 1.0 / (1.0 + 10_f64.powf((truth[second] - truth[first]) / 400.0));
                let one = lot();
                let points = [one, if lot() < 0.5 { one } else { lot() }]
                    .map(|draw| f64::from(draw < chance));
                sets(first, second, 1, points).remove(0)
            };
            let ratings = rate(4, &pairs.map(set).collect::<Vec<_>>());
            held += ratings
                .iter()
                .zip(truth)
                .filter(|(rating, elo)| (rating.elo - elo).abs() < rating.error)
                .count();
        }
        assert!((1860..=1940).contains(&held), "{held} of 2000");
    }
}
