//! Child processes that cannot outlive or hang a test.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::NamedTempFile;

/// The timeout for a hung test. No healthy test should come near it.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdin(Stdio::piped());
        command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        let child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self { child, stdout, stderr }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Waits for a line of standard output, counted from 0.
    pub fn line(&mut self, number: usize) -> String {
        wait_until("a line of output", || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let stdout = read(&self.stdout);
            let line = stdout.split_inclusive('\n').nth(number).filter(|it| it.ends_with('\n'));
            assert!(line.is_some() || !has_ended, "it ended: {stdout}{}", read(&self.stderr));
            line.map(|line| line.trim().to_owned())
        })
    }

    pub fn json_line(&mut self, number: usize) -> Value {
        serde_json::from_str(&self.line(number)).unwrap()
    }

    /// Returns the string under `key` in the first line of JSON.
    pub fn first(&mut self, key: &str) -> String {
        let line = self.json_line(0);
        line[key].as_str().unwrap_or_else(|| panic!("no {key} in {line}")).to_owned()
    }

    /// Its standard error so far.
    pub fn log(&self) -> String {
        read(&self.stderr)
    }

    pub fn signal(&self, name: &str) {
        run_tool(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]));
    }

    /// Signals the process group, as a terminal's Ctrl-C does. The process must be the group's leader.
    pub fn signal_group(&self, name: &str) {
        run_tool(Command::new("sh").args(["-c", &format!("kill -{name} -{}", self.id())]));
    }

    /// Writes a line to its standard input.
    pub fn tell(&self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    #[track_caller]
    pub fn assert_running(&mut self) {
        let has_ended = self.child.try_wait().unwrap().is_some();
        assert!(!has_ended, "it ended: {}{}", read(&self.stdout), read(&self.stderr));
    }

    pub fn wait(&mut self) -> Option<i32> {
        wait_until("the program's end", || self.child.try_wait().unwrap()).code()
    }

    pub fn finish(mut self) -> Finished {
        let status = self.wait();
        let (stdout, stderr) = (read(&self.stdout), read(&self.stderr));
        assert!(!stderr.contains("panicked"), "{stderr}");
        Finished { status, stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

impl Finished {
    /// Every line of standard output, each of which must be JSON.
    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The last JSON line of a program that ended with `status`.
    #[track_caller]
    pub fn result(&self, status: i32) -> Value {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self.objects().pop().unwrap()
    }

    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        assert!(self.stderr.contains(words), "it does not say {words:?}: {self:#?}");
    }
}

fn read(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned()
}

/// Runs another program, which must succeed, and returns its output.
pub fn run_tool(command: &mut Command) -> String {
    let finished = Process::start(command).finish();
    assert_eq!(finished.status, Some(0), "{command:?}: {}", finished.stderr);
    finished.stdout
}

#[track_caller]
pub fn wait_until<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let since = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(since.elapsed() < PATIENCE, "waited too long for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
