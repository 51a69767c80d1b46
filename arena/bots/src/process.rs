//! A bot's process.

use std::io;
use std::net::TcpListener;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::guard::ProcessGuard;
use crate::log::{Log, LogSink};
use crate::options::Options;
use crate::sandbox::{Doorway, Watch};
use crate::wrapper::wrapper_words;

pub struct Process {
    pub child: Child,
    /// The listener on the sandbox's loopback interface, if the bot is sandboxed and connects to a
    /// port.
    pub listener: Option<TcpListener>,
    guard: Option<ProcessGuard>,
    watch: Option<Watch>,
    log: Log,
}

impl Process {
    /// Starts a bot. If it connects to a `port`, its standard output goes to its log.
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
        // The command holds the bot's ends of the log pipe and the doorway socket open.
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

    /// Returns the exit status, if the process exits within `wait`.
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

    /// Why the sandbox was killed, if it exceeded a limit.
    pub fn excess(&self) -> Option<&str> {
        self.watch.as_ref()?.excess()
    }

    /// Kills the process and its descendants, and returns the last line of its log.
    pub fn end(&mut self) -> Option<String> {
        self.watch = None;
        drop(self.guard.take());
        // Without this kill, `wait` could hang if the bot had killed its guard's watcher.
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

/// Builds a command that runs `line` in the system's shell, inside the wrapper and sandbox, if any.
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
    // The wrapper starts outside the bot's folder, so that the bot's files cannot shadow the
    // wrapper's.
    #[cfg(unix)]
    match options.folder {
        Some(_) => command.args(["-c", r#"cd "$0" && exec sh -c "$1""#]).arg(folder).arg(line),
        None => command.args(["-c", line]),
    };
    Ok(command)
}
