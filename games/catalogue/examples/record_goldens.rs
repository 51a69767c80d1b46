//! Records `games/catalogue/golden/` afresh: matches that between them reach every branch of the rules, and
//! the reference report of the determinism check.
//!
//! `cargo run -p bitstep-catalogue --example record_goldens`

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Duration;

use bitstep_arena::determinism::{REFERENCE, check};
use bitstep_core::{Fixed, PackedInput, Reply, Rng, Rules, Simulation, Vec2};
use bitstep_games::{hockey, saucers, tanks};
use bitstep_replays::{Ending, Header, Reason, Recorder};
use serde_json::{Value, json};

use self::Seat::{Ai, Erratic, Idle, LeavesAt, Presses, Reckless, Rough};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/golden");
const SEED: u64 = 1;

/// A match's file name, config and seats. It is played to its end.
type Golden = (&'static str, Value, Vec<Seat>);

fn drill(position: [f64; 2], velocity: [f64; 2]) -> Value {
    json!({"position": position, "velocity": velocity})
}

fn saucer(team: u8, position: [f64; 2], velocity: [f64; 2]) -> Value {
    json!({"team": team, "position": position, "velocity": velocity})
}

fn hockey_matches() -> Vec<Golden> {
    let fastest = json!({
        "mallet_grip": 1, "puck_top_speed": 50, "mallet_top_speed": 50, "pause_frames": 2,
        "goals_to_win": 100, "max_frames": 400, "puck": drill([0.3, 0.2], [-30.0, 40.0]),
    });
    // With no loss at any bounce, a puck in a narrow gap needs more impacts than a frame allows.
    let wedged = json!({
        "wall_restitution": 1, "mallet_restitution": 1, "mallet_grip": 0, "puck_damping": 0,
        "puck_top_speed": 50, "max_frames": 30, "puck": drill([0.0, 0.0], [0.0, 50.0]),
    });
    let cornered = json!({"puck": drill([0.455612, -0.910612], [0.0, 0.0]), "max_frames": 900});
    let crowded = json!({"puck": drill([0.01, -0.82], [0.0, 0.0]), "max_frames": 30});
    let centred =
        json!({"puck": drill([0.0, 0.0], [0.0, 0.0]), "foul_frames": 40, "max_frames": 60});
    let cramped = json!({
        "table_length": 1, "puck_radius": 0.06, "mallet_radius": 0.06, "corner_radius": 0.2,
        "puck": drill([0.3, 0.1], [0.0, 0.0]), "foul_frames": 20, "max_frames": 50,
    });
    vec![
        ("ai-match", json!({"goals_to_win": 2}), vec![Ai("classic"), Ai("expert")]),
        ("rough-mallets", json!({"max_frames": 1500, "pause_frames": 5}), vec![Rough; 2]),
        ("fastest-drill", fastest, vec![Rough; 2]),
        ("wedged-drill", wedged, vec![Presses([0, -81]), Presses([0, 81])]),
        ("crowded-drill", crowded, vec![Idle; 2]),
        ("centre-line", centred, vec![Presses([0, 0]); 2]),
        ("blocked-serves", cramped, vec![Presses([0, -200]), Presses([0, 300])]),
        ("fouls-and-draw", cornered, vec![Idle; 2]),
        ("forfeit", json!({}), vec![LeavesAt(100), Ai("classic")]),
    ]
}

fn doubles_matches() -> Vec<Golden> {
    let fastest = json!({
        "puck_top_speed": 50, "mallet_top_speed": 50, "pause_frames": 2, "goals_to_win": 100,
        "max_frames": 150, "puck": drill([0.01, -0.82], [-30.0, 40.0]),
    });
    let blocked =
        json!({"puck": drill([0.5, 0.0], [0.0, 0.0]), "foul_frames": 20, "max_frames": 70});
    let blockers = [[0, -487], [0, 487], [0, -243], [0, 487]].map(Presses).into();
    vec![
        (
            "ai-match",
            json!({"max_frames": 400}),
            ["easy", "medium", "hard", "expert"].map(Ai).into(),
        ),
        ("rough-mallets", fastest, vec![Rough; 4]),
        ("blocked-serves", blocked, blockers),
        ("forfeit", json!({}), vec![LeavesAt(20), Idle, LeavesAt(40), Idle]),
    ]
}

fn saucer_races() -> Vec<Golden> {
    let starts = vec![
        // A bump that passes down a row, a crash head on, and a pincer within one instant.
        saucer(0, [10.0, 0.0], [4.8, 0.0]),
        saucer(0, [12.01, 0.0], [4.0, 0.0]),
        saucer(1, [14.02, 0.0], [4.0, 0.0]),
        saucer(0, [18.0, 5.0], [100.0, 0.0]),
        saucer(1, [23.0, 5.5], [-100.0, 0.0]),
        saucer(0, [70.0, 0.0], [4.0, 0.0]),
        saucer(1, [70.0, 2.05], [4.0, -2.0]),
        saucer(0, [70.0, -2.05], [4.0, 2.0]),
        // A touch too gentle to count.
        saucer(0, [85.0, 1.0], [4.0, -0.000_000_1]),
        saucer(1, [85.0, -1.0], [4.0, 0.0]),
        // Over each edge, too slow from the start, exactly at the minimum speed, and with no fuel.
        saucer(0, [100.0, 19.5], [1.0, 4.0]),
        saucer(1, [0.5, -10.0], [-4.0, 0.0]),
        saucer(1, [120.0, 0.0], [0.5, 0.0]),
        saucer(0, [140.0, 0.0], [1.0, 0.0]),
        json!({"team": 1, "position": [160, 0], "fuel": 0}),
    ];
    // A row that touches, with each saucer faster than the next: each must bounce off every other.
    let pile_up =
        (0..20).map(f64::from).map(|at| saucer(0, [2.0 * at, 0.0], [5.0 - at / 32.0, 0.0]));
    let pile_up: Vec<_> = pile_up.collect();
    vec![
        ("ai-race", json!({"team_size": 4, "fuel": 4}), vec![Ai("formation"), Ai("expert")]),
        ("random-inputs", json!({"team_size": 12, "fuel": 1}), vec![Erratic; 2]),
        ("explicit-starts", json!({"saucers": starts}), vec![Idle; 2]),
        ("pile-up", json!({"saucers": pile_up, "max_frames": 10}), vec![Idle; 2]),
        ("long-frames", json!({"team_size": 2, "step_ms": 1000, "mass": 0.1}), vec![Erratic, Idle]),
        ("gone-seat", json!({"team_size": 2, "fuel": 1}), vec![Ai("cruise"), LeavesAt(20)]),
        (
            "crews",
            json!({"pilots": 2, "team_size": 3, "fuel": 1}),
            vec![Ai("formation"), LeavesAt(20), Ai("expert"), LeavesAt(40)],
        ),
    ]
}

fn tank_battles() -> Vec<Golden> {
    // Small fields, quick guns and many bonuses pack many events into few ticks.
    let brawl = |format, table| {
        let quick = json!({"reload": 25, "power": 20_000, "hull": 30});
        json!({
            "format": format, "table": table, "max_frames": 500, "medium": quick, "heavy": quick, "destroyer": quick,
            "field": {"width": 640, "height": 520, "start_radius": 190, "start_spread": 40},
            "bonuses": {"interval": 6, "life": 90}, "premium": {"speed_factor": 0.9},
        })
    };
    let weak = json!({"hull": 10, "reload": 30});
    let frail =
        json!({"medium": weak, "heavy": weak, "format": "2x3", "field": {"start_radius": 220}});
    vec![
        ("ai-battle", frail, vec![Ai("expert"), Idle]),
        ("brawl-6x1", brawl("6x1", "default"), vec![Reckless; 6]),
        ("brawl-3x2", brawl("3x2", "early"), vec![Reckless, Reckless, LeavesAt(50)]),
        ("brawl-2x3", brawl("2x3", "late"), vec![Reckless; 2]),
        ("heap-and-all-crash", json!({"field": {"start_radius": 0}}), vec![LeavesAt(60); 6]),
    ]
}

fn chases() -> Vec<Golden> {
    let car = |x: i32, y: i32, heading| json!({"position": [x, y], "heading": heading});
    let four = [car(0, 0, "north"), car(9, 6, "west"), car(-6, 9, "east"), car(40, 40, "south")];
    let parked = json!({"cars": four, "evader": [2, 7], "wait_outside_zone": true});
    let lone = |evader: [i32; 2]| json!({"cars": [car(0, 0, "north")], "evader": evader, "move_limit": 12});
    vec![
        ("best-play", json!({}), vec![Ai("exact"); 2]),
        ("parked-cars", parked, vec![Ai("zones"); 2]),
        ("escape", lone([-4, 0]), vec![Ai("zones"); 2]),
        ("walks-in", json!({"cars": [car(0, 0, "south")], "evader": [1, -4]}), vec![Idle; 2]),
        ("caught-at-once", lone([1, 1]), vec![Idle; 2]),
        ("forfeit", json!({}), vec![Idle, LeavesAt(2)]),
    ]
}

#[derive(Clone, Copy)]
enum Seat {
    Ai(&'static str),
    Idle,
    /// Idles, and leaves at this frame.
    LeavesAt(u32),
    /// A mallet that heads for one point, given in millimetres.
    Presses([i64; 2]),
    /// A mallet that smashes, traps and shakes the puck.
    Rough,
    /// Saucers with random controls. The last saucer's control is sometimes missing.
    Erratic,
    /// Tanks that hold a random move for a while.
    Reckless,
}

type Inputs = Box<dyn FnMut(&Simulation) -> Option<PackedInput>>;

impl Seat {
    fn inputs(self, rules: &Rules, seat: u8) -> Result<Inputs, Box<dyn Error>> {
        let mut rng = Rng::new(SEED + u64::from(seat));
        Ok(match self {
            Ai(name) => {
                let mut ai = rules.ai(Some(name), seat, SEED)?;
                Box::new(move |live| {
                    std::iter::repeat_with(|| ai.input(live, Duration::ZERO))
                        .find_map(Reply::into_input)
                })
            }
            Idle => Box::new(move |live| Some(live.neutral_input(seat))),
            LeavesAt(frame) => {
                Box::new(move |live| (live.frame() < frame).then(|| live.neutral_input(seat)))
            }
            Presses(point) => {
                let target = point.map(|millimetres| Fixed::ratio(millimetres, 1000)).into();
                Box::new(move |_| Some(PackedInput::new(&hockey::Input::toward(target))))
            }
            Reckless => reckless_tanks(rng, seat),
            Rough => rough_mallet(rng),
            Erratic => Box::new(move |live| {
                let size = live.typed::<saucers::Saucers>()?.1.team(seat).count();
                let given = size - rng.below(2) as usize;
                let saucers = (0..given).map(|_| any_control(&mut rng)).collect();
                Some(PackedInput::new(&saucers::Input { saucers }))
            }),
        })
    }
}

fn rough_mallet(mut rng: Rng) -> Inputs {
    let within =
        |rng: &mut Rng, range: Fixed| Vec2::from([(); 2].map(|()| rng.between(-range, range)));
    let (mut offset, mut shake) = (Vec2::ZERO, Fixed::ZERO);
    Box::new(move |live| {
        if rng.below(20) == 0 {
            let sizes =
                [(); 2].map(|()| Fixed::ratio([0, 2, 50, 400][rng.below(4) as usize], 1000));
            (offset, shake) = (within(&mut rng, sizes[0]), sizes[1]);
        }
        let singles = live.typed::<hockey::Hockey>().map(|(_, state)| state.puck);
        let puck = singles.or_else(|| Some(live.typed::<hockey::Doubles>()?.1.puck))?.position;
        Some(PackedInput::new(&hockey::Input::toward(puck + offset + within(&mut rng, shake))))
    })
}

fn reckless_tanks(mut rng: Rng, seat: u8) -> Inputs {
    use tanks::Fire;
    let mut input = tanks::Input::default();
    Box::new(move |live| {
        if live.frame() % 60 == 0 {
            let any_move = |_| {
                let [left, right, turret] =
                    [(); 3].map(|()| Fixed::int([1, 1, 0, -1][rng.below(4) as usize]));
                let fire = [Fire::None, Fire::Regular, Fire::Premium, Fire::PremiumPreferred];
                tanks::Move::new([left, right], turret, fire[rng.below(4) as usize])
            };
            input.tanks = live.typed::<tanks::Tanks>()?.1.team(seat).map(any_move).collect();
        }
        Some(PackedInput::new(&input))
    })
}

fn any_control(rng: &mut Rng) -> saucers::Control {
    let flow = rng.between(Fixed::ZERO, Fixed::ONE);
    saucers::Control::new(flow, rng.between(Fixed::int(-25), Fixed::int(25)))
}

fn record(rules: &Rules, config: &Value, seats: &[Seat]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut header = Header::new(rules.setup(config, SEED)?);
    // So that every machine writes the same files.
    header.platform.clear();
    if rules.name() == "tanks" {
        let types = [json!(["medium"]), json!(["heavy"]), json!(["destroyer"])];
        header.setup.picks = types.into_iter().cycle().take(seats.len()).collect();
    }
    let mut live = rules.start(&header.setup)?;
    let mut recorder = Recorder::new(Vec::new(), &header, &live)?;
    let players = (0..).zip(seats).map(|(seat, who)| who.inputs(rules, seat));
    let mut players = players.collect::<Result<Vec<_>, _>>()?;
    // Record one frame past the end, to check that the rules change nothing after it.
    let mut had_ended = false;
    while !had_ended {
        had_ended = live.standing().finished;
        live.step(&Vec::from_iter(players.iter_mut().map(|player| player(&live))))?;
        recorder.record(&live)?;
    }
    Ok(recorder.finish(&Ending::new(Reason::Finished))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (games, folder) = (bitstep_catalogue::games(), Path::new(FOLDER));
    let mut files = Vec::new();
    for (game, goldens) in [
        ("hockey", hockey_matches()),
        ("doubles", doubles_matches()),
        ("saucers", saucer_races()),
        ("tanks", tank_battles()),
        ("pursuit", chases()),
    ] {
        fs::create_dir_all(folder.join(game))?;
        for (name, config, seats) in goldens {
            let path = format!("{game}/{name}.bsr");
            let file = record(games.latest(game)?, &config, &seats)
                .map_err(|error| format!("{path}: {error}"))?;
            println!("{:6} bytes  {path}", file.len());
            fs::write(folder.join(&path), &file)?;
            files.push((path, file));
        }
    }
    let files: Vec<_> = files.iter().map(|(path, file)| (&path[..], &file[..])).collect();
    let report = check(&games, &files);
    if let Some(case) = report.cases.iter().find(|case| !case.ok) {
        return Err(case.to_string().into());
    }
    // One case per line: the file is built into the web client, and people read its diffs.
    let reference = serde_json::to_string(&report)?.replace("{\"name\"", "\n{\"name\"");
    let reference =
        reference.replace(",\"ok\":true}", "}").replace(",\"ok\":true,\"trail", ",\"trail");
    fs::write(folder.join(REFERENCE), reference + "\n")?;
    println!("digest {}", report.digest);
    Ok(())
}
