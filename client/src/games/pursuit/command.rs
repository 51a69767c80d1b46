//! `bitstep pursuit map` and `bitstep pursuit solve`.

use std::error::Error;
use std::path::{Path, PathBuf};

use bitstep::Invocation;
use bitstep_core::Game;
use bitstep_games::pursuit::{Car, POLICE, Point, Pursuit, State};
use clap::Parser;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::map::Map;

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

pub fn run(invocation: &Invocation) -> Result<()> {
    let start = |config: Option<&Path>| -> Result<(Pursuit, State)> {
        let game = Pursuit::new(&serde_json::from_value(
            invocation.setup(Pursuit::NAME, config)?.config,
        )?)?;
        let state = game.start(0, &[(), ()])?;
        Ok((game, state))
    };
    let (object, lines) = match Command::parse_from(invocation.words()) {
        Command::Map { config, picture, overwrite } => {
            let cars = match config {
                Some(path) => start(Some(&path))?.1.cars,
                None => vec![Car::default()],
            };
            let map = Map::of(&cars);
            picture.iter().try_for_each(|path| save(path, &map.svg(), overwrite))?;
            (map.json(), map.text())
        }
        Command::Solve { config } => solve(start(config.as_deref())?),
    };
    invocation.result(&object, &lines);
    Ok(())
}

fn save(path: &Path, picture: &str, overwrite: bool) -> Result<()> {
    let saved = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")) {
        false => Err("the picture is SVG, so its name must end in .svg".to_owned()),
        true if path.exists() && !overwrite => {
            Err("it exists; choose another name, or add --overwrite".to_owned())
        }
        true => std::fs::write(path, picture).map_err(|error| error.to_string()),
    };
    Ok(saved.map_err(|cause| format!("cannot write {}: {cause}", path.display()))?)
}

fn solve((game, mut state): (Pursuit, State)) -> (Value, Vec<String>) {
    let bar = ProgressBar::new(100);
    let solution = loop {
        match game.solve_a_little() {
            Ok(solution) => break solution,
            Err(percent) => bar.set_position(percent.into()),
        }
    };
    bar.finish_and_clear();

    let (value, mut line, mut lines) = (solution.moves_to_catch(&state), Vec::new(), Vec::new());
    let words = |value: Value| value.to_string().replace(['"', '[', ']'], "").replace(',', ", ");
    while value.is_some() && !game.standing(&state).finished {
        let (input, is_police) = (solution.best_move(&game, &state), state.to_move == POLICE);
        let turn = |(car, turn): (&Car, _)| {
            if game.is_parked(*car, &state) { json!("parked") } else { json!(turn) }
        };
        let turns = words(state.cars.iter().zip(&input.cars).map(turn).collect());
        game.step(&mut state, &[Some(input.clone()), Some(input.clone())], &mut Vec::new());
        let Point(x, y) = state.evader.position;
        line.push(json!({"input": if is_police { json!({"cars": input.cars}) } else { json!({"step": input.step}) }, "state": state}));
        lines.push(match is_police {
            true => format!("{:3}. police: {turns}", state.moves),
            false => format!("     evader: {}, to ({x}, {y})", words(json!(input.step))),
        });
    }
    let bound = if state.cars.len() > 2 { " at most, by the best pair of cars" } else { "" };
    let verdict = value
        .map_or(game.no_capture(), |moves| format!("Police moves to a capture: {moves}{bound}"));
    lines.insert(0, format!("{verdict}."));
    if value.is_some() && !state.is_caught() {
        lines.push("The move limit comes first.".to_owned());
    }
    (json!({"moves": value, "radius": game.radius(), "verdict": verdict, "line": line}), lines)
}
