//! A bot's process, and lines to and from it. No call waits longer than it is told to.

use std::collections::VecDeque;
use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::guard::Guard;
use super::log::{Log, LogSink};
use super::{Options, Problem};

/// In bytes. An input for each of 4,096 pieces takes a third of it.
pub const LINE_LIMIT: usize = 1 << 20;
/// A process closes its output a moment before its status can be had.
const EXIT_TIME: Duration = Duration::from_millis(250);

pub struct Pipes {
    child: Child,
    guard: Option<Guard>,
    log: Log,
    stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
    unsent: VecDeque<u8>,
    line: Vec<u8>,
    has_exited: bool,
    /// Runs on the caller's thread: handing lines to another would cost more than a bot's frame.
    runtime: Runtime,
}

impl Pipes {
    pub fn open(line: &str, options: &Options, sink: LogSink) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut command = command(line, options)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, guard) = Guard::spawn(&mut command).map_err(|error| {
            io::Error::other(format!("cannot run {}: {error}", command.get_program().display()))
        })?;
        const PIPED: &str = "all three are piped";
        let log = Log::read(child.stderr.take().expect(PIPED), sink)?;
        let (stdin, stdout) = {
            let _inside = runtime.enter();
            let stdin = ChildStdin::from_std(child.stdin.take().expect(PIPED))?;
            (Some(stdin), BufReader::new(ChildStdout::from_std(child.stdout.take().expect(PIPED))?))
        };
        let (guard, (unsent, line, has_exited)) = (Some(guard), Default::default());
        Ok(Self { child, guard, log, stdin, stdout, unsent, line, has_exited, runtime })
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// The message goes out with the next [`receive`](Self::receive) or [`close`](Self::close).
    pub fn send(&mut self, message: &Value) {
        serde_json::to_writer(&mut self.unsent, message).expect("memory takes any JSON");
        self.unsent.push_back(b'\n');
    }

    /// The next line, if it is whole within `wait`.
    pub fn receive(&mut self, wait: Duration) -> Result<Option<Vec<u8>>, Problem> {
        let Self { runtime, stdin, stdout, unsent, line, .. } = self;
        // Both steps keep what they have done when the time is up.
        let exchange = async {
            flush(stdin, unsent).await;
            stdout.take((LINE_LIMIT + 1 - line.len()) as u64).read_until(b'\n', line).await
        };
        let is_complete = runtime.block_on(async { timeout(wait, exchange).await.is_ok() });
        if self.line.len() > LINE_LIMIT {
            Err(Problem::EndlessLine)
        } else if self.line.ends_with(b"\n") {
            Ok(Some(std::mem::take(&mut self.line)))
        } else if is_complete || self.has_exited {
            Err(self.departure())
        } else {
            // A child of its own may hold the pipe open. It gets one more read for its last line.
            self.has_exited = matches!(self.child.try_wait(), Ok(Some(_)));
            Ok(None)
        }
    }

    /// What has come of a line that has no end yet.
    pub fn unfinished_line(&self) -> &[u8] {
        &self.line
    }

    /// Closes the bot's input, and waits for the end of its output. Gives whether any more came.
    pub fn close(&mut self, wait: Duration) -> bool {
        let Self { runtime, stdin, stdout, unsent, .. } = self;
        let (mut stdin, mut rest) = (stdin.take(), Vec::new());
        if stdin.is_some() {
            let farewell = async {
                flush(&mut stdin, unsent).await;
                drop(stdin);
                stdout.take(LINE_LIMIT as u64).read_to_end(&mut rest).await
            };
            drop(runtime.block_on(async { timeout(wait, farewell).await }));
        }
        !rest.is_empty()
    }

    /// Kills the bot and all that it started, and gives the last line of its log.
    pub fn end(&mut self) -> Option<String> {
        drop(self.guard.take());
        // Without this the wait could hang, if the bot had done away with its guard.
        drop(self.child.kill());
        drop(self.child.wait());
        self.stdin = None;
        self.log.finish()
    }

    fn departure(&mut self) -> Problem {
        let since = Instant::now();
        while since.elapsed() < EXIT_TIME {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Problem::Exited(status.to_string(), self.end());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Problem::Closed
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        self.end();
    }
}

/// A bot that takes no more is found out by its output.
async fn flush(stdin: &mut Option<ChildStdin>, unsent: &mut VecDeque<u8>) {
    if let Some(stdin) = stdin {
        drop(stdin.write_all_buf(unsent).await);
        drop(stdin.flush().await);
    }
    unsent.clear();
}

fn command(line: &str, options: &Options) -> io::Result<Command> {
    let folder = std::path::absolute(options.folder.as_deref().unwrap_or(".".as_ref()))?;
    let wrapper =
        options.wrapper.iter().map(|it| it.replace("{folder}", &folder.to_string_lossy()));
    let mut words = wrapper.chain([if cfg!(windows) { "cmd" } else { "sh" }.to_owned()]);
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
