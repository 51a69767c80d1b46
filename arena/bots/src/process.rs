//! A bot's process.

use std::io;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::guard::ProcessGuard;
use crate::log::{Log, LogSink};
use crate::options::Options;
use crate::sandbox::{Doorway, Watch};

pub struct Process {
    pub child: Child,
    /// For a bot that connects to a port in a sandbox, the listener on that sandbox's loopback.
    pub listener: Option<TcpListener>,
    guard: Option<ProcessGuard>,
    watch: Option<Watch>,
    log: Log,
}

impl Process {
    /// If it connects to a `port`, its standard output is a part of its log.
    pub fn start(
        line: &str,
        port: Option<u16>,
        options: &Options,
        sink: LogSink,
    ) -> io::Result<Self> {
        let mut command = shell_command(line, port, options)?;
        let (log_reader, log_writer) = io::pipe()?;
        let mut doorway = None;
        if port.is_none() {
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
        } else {
            command.stdin(Stdio::null()).stdout(log_writer.try_clone()?);
            if options.sandbox.is_some() {
                doorway = Some(Doorway::attach(&mut command)?);
            }
        }
        command.stderr(log_writer);
        let (child, guard) = ProcessGuard::spawn(&mut command).map_err(|error| {
            io::Error::other(format!("cannot run {}: {error}", command.get_program().display()))
        })?;
        // It holds the bot's ends of the log and of the doorway.
        drop(command);
        let log = Log::read(log_reader, sink)?;
        let mut process = Self { child, listener: None, guard: Some(guard), watch: None, log };
        if let Some(sandbox) = &options.sandbox {
            process.watch = Some(sandbox.watch(&process.child)?);
        }
        process.listener = doorway.map(Doorway::listener).transpose().map_err(|error| {
            let last_line = process.end().unwrap_or_default();
            io::Error::other(format!("cannot listen for a bot: {error}: {last_line}"))
        })?;
        Ok(process)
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

    /// The limit for which its sandbox was ended, if it was.
    pub fn excess(&self) -> Option<&str> {
        self.watch.as_ref()?.excess()
    }

    /// Kills it and all that it started, and gives the last line of its log.
    pub fn end(&mut self) -> Option<String> {
        self.watch = None;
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

/// The wrapper for the bot of this folder.
pub fn wrapper_words(wrapper: &[String], folder: &Path) -> Vec<String> {
    wrapper.iter().map(|word| word.replace("{folder}", &folder.to_string_lossy())).collect()
}

/// Runs `line` in the system's shell, inside the wrapper and the sandbox if it has them.
fn shell_command(line: &str, port: Option<u16>, options: &Options) -> io::Result<Command> {
    let folder = options.folder.as_deref().unwrap_or(".".as_ref());
    let folder = if options.sandbox.is_some() {
        folder.canonicalize()
    } else {
        std::path::absolute(folder)
    }?;
    let shell = if cfg!(windows) { "cmd" } else { "sh" };
    let mut words = wrapper_words(&options.wrapper, &folder).into_iter().chain([shell.to_owned()]);
    let mut command = match &options.sandbox {
        Some(sandbox) => sandbox.command(&folder, port),
        None => Command::new(words.next().expect("there is at least the shell")),
    };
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
