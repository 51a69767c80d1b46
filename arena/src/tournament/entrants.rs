//! Who plays, and finding them in a folder of bots.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::PLAN;
use super::{Result, at};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const COMMAND_FILE: &str = "command.txt";
/// In bytes.
const COMMAND_LIMIT: u64 = 4096;

/// A player in a tournament.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {
    /// Any text. It never becomes part of a path or a command.
    pub name: String,
    /// Who plays, as a [`Seat`](crate::Seat) is typed.
    pub player: String,
    /// Where a bot's command runs. It is not saved, as it may differ between machines.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

/// A bot that cannot play at all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Broken {
    /// The [`Entrant::name`].
    pub seat: String,
    /// Why not.
    pub reason: String,
}

impl Entrant {
    /// A seat, named as it was typed.
    pub fn new(typed: &str) -> Self {
        Self { name: typed.to_owned(), player: typed.to_owned(), folder: None }
    }
}

/// A bot for each subfolder, in order of name; and the subfolders with nothing to run.
pub fn entrants_in(folder: &Path) -> Result<(Vec<Entrant>, Vec<Broken>)> {
    let (mut entrants, mut broken) = (Vec::new(), Vec::new());
    for path in paths_in(folder).map_err(at(folder))? {
        let name = name_of(&path);
        if !path.is_dir() || path.join(PLAN).exists() {
            let is_script = name.to_lowercase().ends_with(".py");
            broken.extend(is_script.then(|| Broken {
                seat: name,
                reason: "a bot needs a subfolder of its own".to_owned(),
            }));
            continue;
        }
        match command_in(&path) {
            Ok(line) => {
                let player = format!("cmd:{line}");
                entrants.push(Entrant { name, player, folder: Some(path) });
            }
            Err(reason) => broken.push(Broken { seat: name, reason: reason.to_string() }),
        }
    }
    Ok((entrants, broken))
}

/// Less what tools leave behind, such as `.git`, `__pycache__` and `__MACOSX`.
fn paths_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| ![".", "__"].iter().any(|start| name_of(path).starts_with(start)));
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn command_in(folder: &Path) -> std::result::Result<String, Box<dyn std::error::Error>> {
    let files: Vec<_> =
        paths_in(folder)?.iter().filter(|it| it.is_file()).map(|it| name_of(it)).collect();
    let find = |wanted: &str| files.iter().find(|name| name.eq_ignore_ascii_case(wanted));
    if let Some(name) = find(COMMAND_FILE) {
        return command_file(&folder.join(name)).map_err(|error| format!("{name}: {error}").into());
    }
    let mut scripts = files.iter().filter(|name| name.to_lowercase().ends_with(".py"));
    let only_script = scripts.next().filter(|_| scripts.next().is_none());
    let known = [(PYTHON, "bot.py"), (PYTHON, "main.py"), ("node", "bot.js"), ("sh", "run.sh")];
    let found = known.into_iter().find_map(|(program, name)| Some((program, find(name)?)));
    let Some((program, name)) = found.or(only_script.map(|name| (PYTHON, name))) else {
        return Err(format!(
            "it has no {COMMAND_FILE}, bot.py, main.py, bot.js, run.sh or lone .py file"
        )
        .into());
    };
    // The name goes into a command, between quotes that both `sh` and `cmd` take.
    if !name.chars().all(|it| it.is_alphanumeric() || " ._-()".contains(it)) {
        return Err(format!("rename {name} to bot.py").into());
    }
    Ok(format!("{program} \"./{name}\""))
}

fn command_file(path: &Path) -> std::result::Result<String, Box<dyn std::error::Error>> {
    let (file, mut text) = (File::open(path)?, String::new());
    if file.metadata()?.len() > COMMAND_LIMIT {
        return Err(format!("it is over the limit of {COMMAND_LIMIT} bytes").into());
    }
    file.take(COMMAND_LIMIT).read_to_string(&mut text)?;
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
    match lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>()[..] {
        [line] if !line.contains('\0') => Ok(line.to_owned()),
        _ => Err("it must hold one command, on one line of UTF-8".into()),
    }
}
