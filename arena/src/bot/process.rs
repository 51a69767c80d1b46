//! A bot's process.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::guard::ProcessGuard;
use super::log::{Log, LogSink};
use super::options::Options;

pub struct Process {
    pub child: Child,
    guard: Option<ProcessGuard>,
    log: Log,
}

impl Process {
    /// Unless it `talks_on_stdio`, its standard output is a part of its log.
    pub fn start(
        line: &str,
        talks_on_stdio: bool,
        options: &Options,
        sink: LogSink,
    ) -> io::Result<Self> {
        let mut command = shell_command(line, options)?;
        let (log_reader, log_writer) = io::pipe()?;
        if talks_on_stdio {
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
        } else {
            command.stdin(Stdio::null()).stdout(log_writer.try_clone()?);
        }
        command.stderr(log_writer);
        let (child, guard) = ProcessGuard::spawn(&mut command).map_err(|error| {
            io::Error::other(format!("cannot run {}: {error}", command.get_program().display()))
        })?;
        Ok(Self { child, guard: Some(guard), log: Log::read(log_reader, sink)? })
    }

    /// Its status, if it exits within `wait`.
    pub fn exit_status(&mut self, wait: Duration) -> Option<ExitStatus> {
        let since = Instant::now();
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || since.elapsed() >= wait {
                return status;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Kills it and all that it started, and gives the last line of its log.
    pub fn end(&mut self) -> Option<String> {
        drop(self.guard.take());
        // Without this the wait could hang, if the bot had done away with its guard.
        drop(self.child.kill());
        drop(self.child.wait());
        self.log.finish()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Runs `line` in the system's shell, inside the wrapper if there is one.
fn shell_command(line: &str, options: &Options) -> io::Result<Command> {
    let folder = std::path::absolute(options.folder.as_deref().unwrap_or(".".as_ref()))?;
    let wrapper =
        options.wrapper.iter().map(|word| word.replace("{folder}", &folder.to_string_lossy()));
    let shell = if cfg!(windows) { "cmd" } else { "sh" };
    let mut words = wrapper.chain([shell.to_owned()]);
    let mut command = Command::new(words.next().expect("there is at least the shell"));
    command.args(words);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""))
        .current_dir(folder);
    // The wrapper starts outside the bot's folder, whose files must not stand in for its own.
    #[cfg(unix)]
    match options.folder {
        Some(_) => command.args(["-c", r#"cd "$0" && exec sh -c "$1""#]).arg(folder).arg(line),
        None => command.args(["-c", line]),
    };
    Ok(command)
}
