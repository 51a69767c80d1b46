//! `bitstep pursuit map` and `bitstep pursuit solve`.

use std::error::Error;
use std::path::{Path, PathBuf};

use bitstep::Invocation;
use bitstep_core::Game;
use bitstep_game_views::capture_map::{Map, picture};
use bitstep_games::pursuit::{Car, Input, POLICE, Point, Pursuit, Solution, Solving, State};
use clap::Parser;
use indicatif::ProgressBar;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Capture maps, and the value of a position. Both take --json.
#[derive(Parser)]
#[command(bin_name = "bitstep pursuit")]
enum Command {
    /// The police moves to a capture from each crossing, for each car alone
    Map {
        /// The cars [default: one at the origin, facing north]
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
        /// Also draw the map, as SVG
        #[arg(long, value_name = "FILE")]
        picture: Option<PathBuf>,
        /// Let --picture replace a file
        #[arg(long, requires = "picture")]
        overwrite: bool,
    },
    /// The value of a start, and the best line of play
    Solve {
        /// The start [default: that of `bitstep play pursuit`]
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
}

/// Runs the subcommand that the invocation names.
///
/// # Errors
///
/// If the config cannot be read or is not valid, or the picture cannot be written.
pub fn run(invocation: &Invocation) -> Result<()> {
    match Command::parse_from(invocation.words()) {
        Command::Map { config, picture, overwrite } => {
            let map = match config {
                Some(path) => {
                    let (_, state) = start(invocation, Some(&path))?;
                    Map::of(&state.cars)
                }
                None => Map::of(&[Car::default()]),
            };
            if let Some(path) = picture {
                save(&path, &picture::svg(&map), overwrite)?;
            }
            invocation.result(&map.json(), &map.text());
        }
        Command::Solve { config } => {
            let (game, state) = start(invocation, config.as_deref())?;
            let report = solve(&game, state);
            invocation.result(&report.json, &report.text);
        }
    }
    Ok(())
}

fn start(invocation: &Invocation, config: Option<&Path>) -> Result<(Pursuit, State)> {
    let setup = invocation.setup(Pursuit::NAME, config)?;
    let game = Pursuit::new(&serde_json::from_value(setup.config)?)?;
    let state = game.start(0, &[(), ()])?;
    Ok((game, state))
}

fn save(path: &Path, picture: &str, overwrite: bool) -> Result<()> {
    let failure = |cause: &str| format!("cannot write {}: {cause}", path.display()).into();
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        return Err(failure("the picture is SVG, so its name must end in .svg"));
    }
    if path.exists() && !overwrite {
        return Err(failure("it exists; choose another name, or add --overwrite"));
    }
    std::fs::write(path, picture).map_err(|error| failure(&error.to_string()))
}

/// One result, as JSON and as text.
struct Report {
    json: Value,
    text: Vec<String>,
}

fn solve(game: &Pursuit, mut state: State) -> Report {
    let solution = solve_with_progress_bar(game);
    let moves_to_catch = solution.moves_to_catch(&state);
    let bound = if state.cars.len() > 2 { " at most, by the best pair of cars" } else { "" };
    let verdict = match moves_to_catch {
        Some(moves) => format!("Police moves to a capture: {moves}{bound}"),
        None => game.no_capture(),
    };

    let mut text = vec![format!("{verdict}.")];
    let mut best_line = Vec::new();
    if moves_to_catch.is_some() {
        while !game.standing(&state).finished {
            let input = solution.best_move(game, &state);
            let played = play(game, &mut state, &input);
            best_line.push(played.json);
            text.extend(played.text);
        }
        if !state.is_caught() {
            text.push("The move limit comes first.".to_owned());
        }
    }
    let json = json!({
        "moves": moves_to_catch,
        "radius": game.radius(),
        "verdict": verdict,
        "line": best_line,
    });
    Report { json, text }
}

fn solve_with_progress_bar(game: &Pursuit) -> Solution {
    let bar = ProgressBar::new(100);
    loop {
        match game.solve_a_little() {
            Solving::Done(solution) => {
                bar.finish_and_clear();
                return solution;
            }
            Solving::InProgress(percent) => bar.set_position(percent.into()),
        }
    }
}

/// Plays one side's move, and describes it.
fn play(game: &Pursuit, state: &mut State, input: &Input) -> Report {
    let is_police = state.to_move == POLICE;
    let turns = describe_turns(game, state, input);
    game.step(state, &[Some(input.clone()), Some(input.clone())], &mut Vec::new());
    if is_police {
        Report {
            json: json!({"input": {"cars": input.cars}, "state": state}),
            text: vec![format!("{:3}. police: {turns}", state.moves)],
        }
    } else {
        let Point(x, y) = state.evader.position;
        Report {
            json: json!({"input": {"step": input.step}, "state": state}),
            text: vec![format!("     evader: {}, to ({x}, {y})", word(&json!(input.step)))],
        }
    }
}

/// Such as "straight, parked, right".
fn describe_turns(game: &Pursuit, state: &State, input: &Input) -> String {
    let mut words = Vec::new();
    for (&car, turn) in state.cars.iter().zip(&input.cars) {
        let is_parked = game.is_parked(car, state);
        words.push(if is_parked { "parked".to_owned() } else { word(&json!(turn)) });
    }
    words.join(", ")
}

/// A turn or a heading as JSON spells it, without the quotes.
fn word(value: &Value) -> String {
    value.to_string().replace('"', "")
}
