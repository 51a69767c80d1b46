//! Seeded mallets that smash, trap, squeeze and shake the puck.

use bitstep_core::{Fixed, Rng, Vec2, codec};
use bitstep_games::hockey::{Body, Input, State};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{AnyTable, floats, speed};

/// The length of one match.
const FRAMES: u32 = 3000;

/// `ROUGH_FRAMES` sets how many frames are searched for an escape; the other tests scale with it.
fn enough_matches() -> ProptestConfig {
    let asked = std::env::var("ROUGH_FRAMES").map(|it| it.parse().expect("a count of frames"));
    ProptestConfig::with_cases(asked.unwrap_or(768_000_u32).div_ceil(FRAMES))
}

struct Ruffian {
    rng: Rng,
    /// The aim point's offset from the puck, and how far the mallet shakes about that point.
    habit: (Vec2, Fixed),
}

impl Ruffian {
    fn all<const N: usize>(seed: u64) -> [Self; N] {
        let seeds = std::array::from_fn(|seat| seed.wrapping_add(seat as u64));
        seeds.map(|seed| Self { rng: Rng::new(seed), habit: (Vec2::ZERO, Fixed::ZERO) })
    }

    fn within(&mut self, range: Fixed) -> Vec2 {
        Vec2::new(self.rng.between(-range, range), self.rng.between(-range, range))
    }

    fn input<const N: usize>(&mut self, state: &State<N>) -> Input {
        if self.rng.below(20) == 0 {
            let mut size = || Fixed::ratio([0, 2, 50, 400][self.rng.below(4) as usize], 1000);
            let (offset, shake) = (size(), size());
            self.habit = (self.within(offset), shake);
        }
        Input::toward(state.puck.position + self.habit.0 + self.within(self.habit.1))
    }
}

fn any_config() -> impl Strategy<Value = Value> {
    let share = || prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
    let wild = (share(), share(), share(), 1.0..50.0, 1.0..50.0).prop_map(
        |(wall, mallet, grip, puck_speed, mallet_speed): (f64, f64, f64, f64, f64)| {
            json!({
                "wall_restitution": wall, "mallet_restitution": mallet, "mallet_grip": grip,
                "puck_top_speed": puck_speed, "mallet_top_speed": mallet_speed,
            })
        },
    );
    let fastest = json!({"puck_top_speed": 50, "mallet_top_speed": 50});
    prop_oneof![Just(json!({})), Just(fastest), wild].prop_map(|mut config| {
        config["goals_to_win"] = json!(1000);
        config["pause_frames"] = json!(2);
        config
    })
}

/// How far a disc on a default table sticks out past the walls, computed independently in floats.
fn protrusion(body: &Body, radius: f64, half_width: f64) -> f64 {
    let [x, y] = floats(body.position).map(f64::abs);
    (x + 0.14 - half_width).max(0.0).hypot((y - 0.834).max(0.0)) + radius - 0.14
}

fn check_invariants<const N: usize>(table: &AnyTable<N>) -> Result<(), TestCaseError> {
    let State { puck, mallets, pause, .. } = &table.state;
    let [x, y] = floats(puck.position).map(f64::abs);
    let (half_width, post) = if N == 2 { (0.519, 0.125) } else { (0.75, 0.25) };
    let between_posts = x < post && (x - post).hypot(y - 0.974) > 0.03165 - 1e-5 && y < 0.974;
    let in_goal = *pause > 0 && x < post - 0.03165 + 1e-5;
    prop_assert!(
        protrusion(puck, 0.03165, half_width) < 1e-5 || between_posts || in_goal,
        "escaped: {puck:?}"
    );
    prop_assert!(puck.velocity.is_within(table.game.config().puck_top_speed));
    for (mallet, home) in mallets.iter().zip([-1.0, 1.0, -1.0, 1.0]) {
        let overlap = 0.0798 - (puck.position - mallet.position).length().to_f64();
        prop_assert!(overlap < 1e-5, "overlap of {overlap}: {:?}", table.state);
        prop_assert!(protrusion(mallet, 0.04815, half_width) < 1e-6);
        prop_assert!(mallet.position.y.to_f64() * home > 0.04815 - 1e-6);
        prop_assert!(speed(mallet) < table.game.config().mallet_top_speed.to_f64() + 1e-5);
    }
    for (mallet, partner) in mallets.iter().zip(&mallets[2..]) {
        let overlap = 0.0963 - (mallet.position - partner.position).length().to_f64();
        prop_assert!(overlap < 1e-5, "partners overlap by {overlap}: {:?}", table.state);
    }
    Ok(())
}

/// The state mirrored across the table, or along it with the seats swapped.
fn mirrored<const N: usize>(state: &State<N>, flip: fn(Vec2) -> Vec2, swap: bool) -> State<N> {
    let mut state = state.clone();
    for body in state.mallets.iter_mut().chain([&mut state.puck]) {
        *body = Body { position: flip(body.position), velocity: flip(body.velocity) };
    }
    if swap {
        state.mallets.chunks_mut(2).for_each(<[_]>::reverse);
        state.score.reverse();
        state.side = 1 - state.side;
    }
    state
}

macro_rules! rough_tests {
    ($module:ident, $seats:literal) => {
        mod $module {
            use super::*;

            type Table = AnyTable<$seats>;

            proptest! {
                #![proptest_config(enough_matches())]

                #[test]
                fn the_puck_never_escapes_or_overlaps(config in any_config(), seed: u64) {
                    let (mut table, mut players) = (Table::new(config, seed), Ruffian::all(seed));
                    for _ in 0..FRAMES {
                        table.step(players.each_mut().map(|player| player.input(&table.state)));
                        check_invariants(&table)?;
                    }
                    prop_assert!(table.hits() > 0);
                }

                #[test]
                fn a_mirrored_match_mirrors_exactly(config in any_config(), seed: u64, swap: bool) {
                    let flip: fn(Vec2) -> Vec2 =
                        if swap { |v| Vec2::new(v.x, -v.y) } else { |v| Vec2::new(-v.x, v.y) };
                    let (mut table, mut players) = (Table::new(config, seed), Ruffian::all(seed));
                    let mut twin = Table { state: mirrored(&table.state, flip, swap), ..table.clone() };
                    for _ in 0..FRAMES {
                        let inputs = players.each_mut().map(|player| player.input(&table.state));
                        let mut twins = inputs.map(|input| Input::toward(flip(input.target().unwrap())));
                        if swap {
                            twins.chunks_mut(2).for_each(<[_]>::reverse);
                        }
                        table.step(inputs);
                        twin.step(twins);
                        prop_assert_eq!(&twin.state, &mirrored(&table.state, flip, swap));
                    }
                }

                #[test]
                fn save_load_and_step_equals_step(config in any_config(), seed: u64) {
                    let (mut table, mut players) = (Table::new(config, seed), Ruffian::all(seed));
                    let mut reloaded = table.clone();
                    for _ in 0..FRAMES / 5 {
                        let inputs = players.each_mut().map(|player| player.input(&table.state));
                        reloaded.state = codec::from_canonical(&codec::canonical(&reloaded.state)).unwrap();
                        table.step(inputs);
                        reloaded.step(inputs);
                        prop_assert_eq!(&reloaded.state, &table.state);
                    }
                }
            }
        }
    };
}

rough_tests!(singles, 2);
rough_tests!(doubles, 4);
