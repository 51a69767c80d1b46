//! The figures of `docs/games/pursuit.md`: the solver's time, and `ai:zones` beside exact play.

use std::time::Instant;

use bitstep_core::{Controller, Game, Rng};
use bitstep_games::pursuit::{Car, Config, Exact, Heading, POLICE, Point, Pursuit, State, Zones};

const STARTS: u32 = 20_000;

fn main() {
    for radius in [16, 22, 31] {
        let (game, since) = (chase([Car::default(); 2], false, radius).0, Instant::now());
        game.solve();
        println!("radius {radius}: solved in {:.2?}", since.elapsed());
    }
    println!("| within | cars | zones | zones against exact | exact | worst |");
    for (reach, waits) in [(7, true), (7, false), (10, true), (10, false)] {
        let mut rng = Rng::new(1);
        let mut any_car = || {
            let [x, y, heading] =
                [2 * reach + 1, 2 * reach + 1, 4].map(|count| rng.below(count as u32) as i32);
            Car { position: Point(x - reach, y - reach), heading: Heading::ALL[heading as usize] }
        };
        let is_free = |cars: &[Car; 2]| cars.iter().all(|car| car.position.reach() > 1);
        let starts = std::iter::repeat_with(|| [any_car(), any_car()]).filter(is_free);
        let starts: Vec<_> = starts.take(STARTS as usize).collect();
        let captures = |police: Player, evader: Player| {
            let moves: Vec<_> = starts
                .iter()
                .filter_map(|&cars| play(chase(cars, waits, 22), police, evader))
                .collect();
            (moves.len() * 1000 / STARTS as usize, moves.into_iter().max().unwrap_or(0))
        };
        let (zones, exact): (Player, Player) =
            (|game, state| Zones.input(game, state), |game, state| Exact.input(game, state));
        let all = [captures(zones, zones), captures(zones, exact), captures(exact, exact)];
        let shares =
            all.map(|(permille, _)| format!("{}.{}%", permille / 10, permille % 10)).join(" | ");
        println!(
            "| {reach} | {} | {shares} | {} |",
            if waits { "wait" } else { "drive" },
            all[2].1
        );

        let value = |cars, radius| {
            let (game, state) = chase(cars, waits, radius);
            game.solve().moves_to_catch(&state)
        };
        for radius in [16, 22].into_iter().filter(|_| !waits) {
            let changed =
                starts.iter().filter(|&&cars| value(cars, radius) != value(cars, 31)).count();
            let worst = starts.iter().filter_map(|&cars| value(cars, radius)).max();
            println!(
                "  at radius {radius}, {changed} values are over those at 31; the worst is {worst:?}"
            );
        }
    }
}

type Player = fn(&Pursuit, &State) -> bitstep_games::pursuit::Input;

/// The evader is at the origin.
fn chase(cars: [Car; 2], waits: bool, radius: u8) -> (Pursuit, State) {
    let mut config = Config::default();
    (config.cars, config.evader) = (cars.into(), cars[0].position * -1);
    (config.wait_outside_zone, config.radius) = (waits, Some(radius));
    let game = Pursuit::new(&config).expect("a legal config");
    let state = game.start(0, &[(), ()]).expect("any config starts");
    (game, state)
}

fn play((game, mut state): (Pursuit, State), police: Player, evader: Player) -> Option<u32> {
    while !game.standing(&state).finished {
        let input =
            if state.to_move == POLICE { police(&game, &state) } else { evader(&game, &state) };
        game.step(&mut state, &[Some(input.clone()), Some(input)], &mut Vec::new());
    }
    state.is_caught().then_some(state.moves)
}
