//! One player's computer: a folder of its own, and perhaps a network and a display.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use bitstep_replays::Playback;
use serde_json::Value;
use tempfile::TempDir;

use super::{Display, Finished, Process, run_tool, wait_until};

pub struct Machine {
    folder: TempDir,
    /// The command prefix that runs a command in this machine's namespaces.
    enter: Vec<String>,
    display: Option<String>,
}

impl Machine {
    /// A machine on the real network stack, so its matches must use `--link relay` and listen on loopback.
    pub fn here() -> Self {
        Self::entered_by(Vec::new())
    }

    pub(super) fn entered_by(enter: Vec<String>) -> Self {
        Self { folder: TempDir::new().unwrap(), enter, display: None }
    }

    /// Another account on this machine's network stack.
    pub fn neighbour(&self) -> Self {
        Self::entered_by(self.enter.clone())
    }

    /// Runs every command under a wrapper, such as `env NAME=VALUE`.
    pub fn running_under(mut self, words: &str) -> Self {
        self.enter.extend(words.split(' ').map(str::to_owned));
        self
    }

    pub fn with_display(self, display: &Display) -> Self {
        Self { display: Some(display.name.clone()), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut words = self.enter.iter().map(OsStr::new).chain([program.as_ref()]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(&self.folder).env_remove("DISPLAY");
        // All but `BITSTEP_HOME` are for browsers and tools.
        for variable in ["BITSTEP_HOME", "HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"] {
            command.env(variable, self.folder.path());
        }
        command.envs(self.display.iter().map(|display| ("DISPLAY", display)));
        command
    }

    /// Runs a script, which must succeed, and returns its output.
    pub fn shell(&self, script: &str) -> String {
        run_tool(self.command("sh").args(["-ec", script]))
    }

    /// Starts `bitstep --json` with more arguments, which are split at spaces.
    pub fn start(&self, words: &str) -> Process {
        self.start_with(words.split(' '))
    }

    pub fn start_with<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Process {
        Process::start(self.command(program()).arg("--json").args(words))
    }

    pub fn run(&self, words: &str) -> Finished {
        self.start(words).finish()
    }

    /// Waits until a recording that is being written holds at least `frames` frames.
    pub fn wait_for_frames(&self, name: &str, frames: u32) {
        wait_until("frames in the recording", || {
            let file = File::open(self.path(name)).ok()?;
            let mut replay = Playback::open(file, &bitstep_catalogue::games()).ok()?;
            replay.play_to_end().unwrap();
            (replay.simulation().frame() >= frames).then_some(())
        });
    }

    /// Checks that `match.bsr` here and on the other machine are identical and verify, and returns
    /// the result of `replay verify`.
    #[track_caller]
    pub fn assert_same_match(&self, other: &Self) -> Value {
        fs::copy(other.path("match.bsr"), self.path("theirs.bsr")).unwrap();
        assert_eq!(self.run("replay diff match.bsr theirs.bsr").result(0)["identical"], true);
        self.run("replay verify match.bsr theirs.bsr").result(0)
    }
}

/// The path of the program under test. Cargo puts tests in `deps`, beside it. `BITSTEP_PROGRAM` overrides it.
pub fn program() -> PathBuf {
    if let Some(path) = std::env::var_os("BITSTEP_PROGRAM") {
        return path.into();
    }
    let name = format!("bitstep{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name(name);
    assert!(path.exists(), "{path:?} is not built; run the tests with --workspace");
    path
}
