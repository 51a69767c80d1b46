//! A tournament's entrants, and finding them in a folder of bots.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use bitstep_core::Setup;
use serde::{Deserialize, Serialize};

use crate::digest::digest_of;
use crate::error::{Result, at};
use crate::files::is_left_by_tools;
use crate::layout::PLAN;
use bitstep_arena::Seat;
use bitstep_bots::Options;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const COMMAND_FILE: &str = "command.txt";
/// The largest command file, in bytes.
const COMMAND_LIMIT: u64 = 4096;
/// Interpreters and their script names, in search order.
const KNOWN_SCRIPTS: [(&str, &str); 4] =
    [(PYTHON, "bot.py"), (PYTHON, "main.py"), ("node", "bot.js"), ("sh", "run.sh")];

/// A bot's command line, or why it has none.
type FoundCommand = std::result::Result<String, Box<dyn std::error::Error>>;

/// A player in a tournament.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entrant {
    /// The display name. It may be any text, and never becomes part of a path or a command.
    pub name: String,
    /// Who plays, in the syntax of a [`Seat`](bitstep_arena::Seat).
    pub player: String,
    /// A bot's working directory. It is not saved, as it may differ between machines.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// The hash of the files in `folder`, once they have been [noted](Self::note_files).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) digest: Option<String>,
}

/// A bot that cannot play at all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Broken {
    /// The [`Entrant::name`].
    pub seat: String,
    /// Why the bot cannot play.
    pub reason: String,
}

impl Entrant {
    /// An entrant for a `--seat` value, which is also its name.
    pub fn new(typed: &str) -> Self {
        Self { name: typed.to_owned(), player: typed.to_owned(), folder: None, digest: None }
    }

    /// Records a hash of the bot's files, so that a later change is detected. Only for a sandboxed
    /// bot, as any other may write to its folder.
    pub fn note_files(&mut self) {
        self.digest = self.folder.as_deref().map(digest_of);
    }
}

/// Returns a bot for each subfolder, sorted by name, and the subfolders with nothing to run.
///
/// # Errors
///
/// If the folder cannot be listed.
pub fn entrants_in(
    folder: &Path,
    options: &Options,
    setup: &Setup,
) -> Result<(Vec<Entrant>, Vec<Broken>)> {
    let mut entrants = Vec::new();
    let mut broken = Vec::new();
    for path in paths_in(folder).map_err(at(folder))? {
        let name = name_of(&path);
        let holds_a_tournament = path.join(PLAN).exists();
        if !path.is_dir() || holds_a_tournament {
            if is_python(&name) {
                let reason = "a bot needs a subfolder of its own".to_owned();
                broken.push(Broken { seat: name, reason });
            }
            continue;
        }
        match command_in(&path).and_then(|line| player(line, options, setup)) {
            Ok(player) => entrants.push(Entrant { name, player, folder: Some(path), digest: None }),
            Err(reason) => broken.push(Broken { seat: name, reason: reason.to_string() }),
        }
    }
    Ok((entrants, broken))
}

/// Turns a bot's command into a seat. The command may start with a protocol, as in
/// `raic:./strategy`.
fn player(line: String, options: &Options, setup: &Setup) -> FoundCommand {
    match line.parse() {
        Ok(Seat::Bot { kind, argument }) if options.check_kind(&kind).is_ok() => {
            match options.protocol(&kind, &argument, setup, 0)?.command(0) {
                Some(_) => Ok(line),
                None => Err(format!("`{kind}:` starts no program").into()),
            }
        }
        _ => Ok(format!("cmd:{line}")),
    }
}

/// A folder's entries, sorted, without those that tools create.
fn paths_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if !is_left_by_tools(&name_of(&path)) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_python(name: &str) -> bool {
    name.to_lowercase().ends_with(".py")
}

fn find_file<'a>(files: &'a [String], wanted: &str) -> Option<&'a String> {
    files.iter().find(|name| name.eq_ignore_ascii_case(wanted))
}

/// The interpreter to run, and its script among `files`.
fn find_script(files: &[String]) -> Option<(&'static str, &String)> {
    for (program, script) in KNOWN_SCRIPTS {
        if let Some(name) = find_file(files, script) {
            return Some((program, name));
        }
    }
    let python_files: Vec<_> = files.iter().filter(|name| is_python(name)).collect();
    match python_files[..] {
        [only] => Some((PYTHON, only)),
        _ => None,
    }
}

fn command_in(folder: &Path) -> FoundCommand {
    let paths = paths_in(folder)?;
    let files: Vec<_> =
        paths.iter().filter(|path| path.is_file()).map(|path| name_of(path)).collect();
    if let Some(name) = find_file(&files, COMMAND_FILE) {
        return command_file(folder, name).map_err(|error| format!("{name}: {error}").into());
    }
    let Some((program, name)) = find_script(&files) else {
        return Err(format!(
            "it has no {COMMAND_FILE}, bot.py, main.py, bot.js, run.sh or lone .py file"
        )
        .into());
    };
    // The name goes into a command, inside quotes that both `sh` and `cmd` accept.
    if !name.chars().all(|character| character.is_alphanumeric() || " ._-()".contains(character)) {
        return Err(format!("rename {name} to bot.py").into());
    }
    Ok(format!("{program} \"./{name}\""))
}

fn command_file(folder: &Path, name: &str) -> FoundCommand {
    // We read the file with the user's rights and hand its text to the bot, so it must be the bot's
    // own.
    let path = folder.join(name).canonicalize()?;
    if !path.starts_with(folder.canonicalize()?) {
        return Err("it is a link to a file outside the bot's folder".into());
    }
    let file = File::open(path)?;
    if file.metadata()?.len() > COMMAND_LIMIT {
        return Err(format!("it is over the limit of {COMMAND_LIMIT} bytes").into());
    }
    let mut text = String::new();
    file.take(COMMAND_LIMIT).read_to_string(&mut text)?;
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
    let commands: Vec<_> =
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    match commands[..] {
        [line] if !line.contains('\0') => Ok(line.to_owned()),
        _ => Err("it must hold one command, on one line of UTF-8".into()),
    }
}
