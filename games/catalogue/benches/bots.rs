//! The figures of `docs/bots.md`: a trivial bot's frames a second, and the speedup from more jobs.

use std::error::Error;
use std::num::NonZero;
use std::time::Instant;

use bitstep_tournament::{Entrant, Folder, Plan, Run};
use serde_json::json;

const TRIVIAL: &str = r#"cmd:python3 -c '
import json, sys
input()
print("{}", flush=True)
for line in sys.stdin:
    frame = json.loads(line).get("frame")
    print(json.dumps({"frame": frame, "input": {"target": [0, 0]}}), flush=True)
'"#;
const FRAMES: u32 = 20_000;
const GAMES: u32 = 8;
const REPEATS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    for (name, seats) in [
        ("bot and idle", [TRIVIAL, "idle"]),
        ("two bots", [TRIVIAL; 2]),
        ("two AIs", ["ai:hard"; 2]),
    ] {
        let [one, two] = [frames_a_second(seats, 1)?, frames_a_second(seats, 2)?];
        println!(
            "{name}: {one:.0} frames/s with one job, {two:.0} with two: {:.2} times",
            two / one
        );
    }
    Ok(())
}

/// The median over whole tournaments, including the bots' start and the recording.
fn frames_a_second(seats: [&str; 2], jobs: usize) -> Result<f64, Box<dyn Error>> {
    let games = bitstep_catalogue::games();
    let setup =
        games.latest("hockey")?.setup(&json!({"goals_to_win": 60_000, "max_frames": FRAMES}), 1)?;
    let mut run = Run::default();
    run.jobs = NonZero::try_from(jobs)?;
    let mut times = Vec::new();
    for _ in 0..REPEATS {
        let (path, since) = (tempfile::tempdir()?, Instant::now());
        let mut folder = Folder::open(
            path.path(),
            Plan::new(setup.clone(), seats.map(Entrant::new).into(), GAMES),
            &games,
        )?;
        folder.play(&run, || false, |_| {})?;
        assert!(folder.report()?.standings.iter().all(|it| it.faults == 0), "a bot failed");
        times.push(since.elapsed());
    }
    times.sort_unstable();
    Ok(f64::from(FRAMES * GAMES) / times[REPEATS / 2].as_secs_f64())
}
