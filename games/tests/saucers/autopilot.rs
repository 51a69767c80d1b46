//! The autopilot: what a person's orders do, and that none of them crashes the team.

use bitstep_core::{Controller, Fixed, Rng};
use bitstep_games::saucers::{Autopilot, Cause, Control, Input, Orders, Saucers, State};
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde_json::json;

use crate::{Race, ai, fixed};

const ONE_LINE: u8 = u8::MAX;

/// `decide` is called before each frame.
struct Person<F> {
    autopilot: Autopilot,
    orders: Orders,
    decide: F,
}

trait Decide: FnMut(&mut Autopilot, &mut Orders, &Saucers, &State) + Send + 'static {}
impl<F: FnMut(&mut Autopilot, &mut Orders, &Saucers, &State) + Send + 'static> Decide for F {}

impl<F: Decide> Controller<Saucers> for Person<F> {
    fn input(&mut self, game: &Saucers, state: &State) -> Input {
        (self.decide)(&mut self.autopilot, &mut self.orders, game, state);
        self.autopilot.input(game, state, self.orders)
    }
}

/// Races a person's team against `ai:formation`.
fn race(seed: u64, decide: impl Decide, watch: impl FnMut(&State, &[Input; 2], &State)) -> Race {
    let race = Race::new(json!({}), seed);
    let orders = Orders { speed: race.game.best_speed(), drift: Fixed::ZERO, by_hand: None };
    let person = Person { autopilot: Autopilot::new(&race.game, &race.state, 0), orders, decide };
    race.run([Box::new(person), ai("formation", 1)], watch)
}

/// CI plays a few seeds, and `cargo xtask long endurance` a thousand.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("RACES").map_or(24, |count| count.parse().unwrap())
}

fn crashes(race: &Race) -> Vec<Cause> {
    race.state.team(0).filter_map(|(_, saucer)| saucer.cause).collect()
}

/// Returns the share of the races that are won, and asserts that none has a crash.
fn share_won(what: &str, play: impl Fn(u64) -> Race + Sync) -> f64 {
    let races: Vec<_> = seeds().into_par_iter().map(|seed| (seed, play(seed))).collect();
    let crashed = races.iter().map(|(seed, race)| (seed, crashes(race)));
    let crashed: Vec<_> = crashed.filter(|(_, causes)| !causes.is_empty()).collect();
    let scores = races.iter().map(|(_, race)| race.scores());
    let wins = scores.clone().filter(|[own, rival]| own > rival).count();
    let mean = scores.map(|[own, _]| own).sum::<f64>() / races.len() as f64;
    println!("{what}: {wins} wins of {}, mean {mean:.0} m", races.len());
    assert!(crashed.is_empty(), "{} crashed: {crashed:?}", crashed.len());
    wins as f64 / races.len() as f64
}

#[test]
fn hands_off_it_is_safe_and_loses_to_formation() {
    assert!(share_won("hands off", |seed| race(seed, |_, _, _, _| {}, |_, _, _| {})) < 0.2);
}

#[test]
fn one_line_after_three_seconds_wins() {
    let script = |autopilot: &mut Autopilot, _: &mut Orders, game: &Saucers, state: &State| {
        if state.frame == 60 {
            autopilot.set_line_length(game, state, ONE_LINE);
        }
    };
    assert!(share_won("one line", |seed| race(seed, script, |_, _, _| {})) > 0.8);
}

#[test]
fn sending_any_saucer_to_either_end_at_any_time_in_any_shape_crashes_none() {
    share_won("any picks", |seed| {
        let mut rng = Rng::new(seed);
        let decide =
            move |autopilot: &mut Autopilot, _: &mut Orders, game: &Saucers, state: &State| {
                if state.frame == 0 {
                    autopilot.set_line_length(game, state, [2, 4, ONE_LINE][seed as usize % 3]);
                }
                // About once in ten seconds.
                match rng.below(400) {
                    0 => autopilot.send_to_front(rng.below(8) as usize),
                    1 => autopilot.send_to_back(rng.below(8) as usize),
                    _ => {}
                }
            };
        race(seed, decide, |_, _, _| {})
    });
}

#[test]
fn the_saucer_at_the_front_is_spent_first_and_the_one_at_the_back_last() {
    for index in [1, 6] {
        let order_of_spending = |send: fn(&mut Autopilot, usize)| {
            let decide =
                move |autopilot: &mut Autopilot, _: &mut Orders, game: &Saucers, state: &State| {
                    if state.frame == 0 {
                        autopilot.set_line_length(game, state, ONE_LINE);
                        send(autopilot, index);
                    }
                };
            let mut spent = Vec::new();
            race(2, decide, |before, _, after| {
                let is_spent = |it: &usize| {
                    before.saucers[*it].is_powered() && !after.saucers[*it].is_powered()
                };
                spent.extend((0..8).filter(is_spent));
            });
            spent
        };
        assert_eq!(order_of_spending(Autopilot::send_to_front).first(), Some(&index));
        assert_eq!(order_of_spending(Autopilot::send_to_back).last(), Some(&index));

        // The leader can be told to stay in front, while another saucer is on its way there.
        let after_all_others = |autopilot: &mut Autopilot, index: usize| {
            let leader = autopilot.leaders()[0];
            autopilot.send_to_front(index);
            autopilot.send_to_front(leader);
        };
        assert_eq!(
            order_of_spending(after_all_others).first(),
            order_of_spending(|_, _| {}).first()
        );
    }
}

#[test]
fn a_person_flies_one_saucer_and_the_autopilot_the_rest() {
    let control = Control::new(Fixed::ONE, Fixed::int(5));
    let decide =
        move |autopilot: &mut Autopilot, orders: &mut Orders, game: &Saucers, state: &State| {
            orders.by_hand = Some((3, control));
            if state.frame == 0 {
                autopilot.set_line_length(game, state, ONE_LINE);
            }
        };
    let race = race(2, decide, |before, inputs, _| {
        assert!(inputs[0].saucers[3] == control || !before.saucers[3].is_flying());
    });
    assert!(race.scores()[0] > 300.0, "{:?}", race.scores());
}

#[test]
fn a_person_steers_and_throttles_the_formation_and_it_keeps_to_the_track() {
    let at_frame_400 = |speed, drift| {
        let mut sums = [0.0; 2];
        let decide =
            move |autopilot: &mut Autopilot, orders: &mut Orders, game: &Saucers, state: &State| {
                *orders = Orders { speed: fixed(speed), drift: fixed(drift), by_hand: None };
                if state.frame == 0 {
                    autopilot.set_line_length(game, state, ONE_LINE);
                }
            };
        let race = race(2, decide, |_, _, state| {
            for (_, saucer) in state.team(0).filter(|_| state.frame == 400) {
                sums = [sums[0] + saucer.position.x.to_f64(), sums[1] + saucer.position.y.to_f64()];
            }
        });
        assert!(race.state.team(0).all(|(_, saucer)| saucer.cause != Some(Cause::OffTrack)));
        sums.map(|sum| sum / 8.0)
    };
    let ([slow_x, left_y], [fast_x, right_y]) = (at_frame_400(3.0, 1.2), at_frame_400(7.0, -0.4));
    assert!(
        fast_x > slow_x + 50.0 && left_y > right_y + 5.0,
        "{slow_x} {fast_x} {left_y} {right_y}"
    );
}
