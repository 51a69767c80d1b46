//! Bytes to and from a bot, through pipes or a socket. No call waits longer than it is told to.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use bitstep_core::Simulation;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::process::Process;
use super::{Heard, LogSink, Options, Problem, Protocol};

/// In bytes. An input for each of 4,096 pieces takes a third of it.
const MESSAGE_LIMIT: usize = 1 << 20;
const READ_SIZE: usize = 16 << 10;
/// A process closes its output a moment before its status can be had.
const EXIT_TIME: Duration = Duration::from_millis(250);
const AWAKE_TIME: Duration = Duration::from_micros(200);
const STOPPED: &str =
    "It must run until it is told that the match is over. Its log may say why it stopped.";

pub struct Wire {
    /// It goes out with the next [`receive`](Self::receive) or [`close`](Self::close).
    pub unsent: Vec<u8>,
    /// What has come of the next message.
    pub unread: Vec<u8>,
    pub process: Option<Process>,
    ends: Ends,
    has_exited: bool,
    /// Runs on the caller's thread: handing bytes to another would cost more than a bot's frame.
    runtime: Runtime,
}

enum Ends {
    Pipes(Option<ChildStdin>, ChildStdout),
    Listening(TcpListener),
    Socket(TcpStream),
    Closed,
}

impl Wire {
    pub fn open(protocol: &dyn Protocol, options: &Options, mut log: LogSink) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (mut ends, mut port) = (Ends::Closed, 0);
        if let Some(wanted) = protocol.port() {
            let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)));
            let listener = listener.map_err(|error| {
                io::Error::other(format!("cannot listen for a bot on port {wanted}: {error}"))
            })?;
            port = listener.local_addr()?.port();
            ends = Ends::Listening(listener);
        }
        let mut process = match protocol.command(port) {
            Some(line) => Some(Process::start(&line, protocol.port().is_none(), options, log)?),
            None => {
                log(&format!("Waiting for a bot to connect to 127.0.0.1, port {port}."));
                None
            }
        };
        if let Some((stdin, stdout)) =
            process.as_mut().and_then(|it| it.child.stdin.take().zip(it.child.stdout.take()))
        {
            let _inside = runtime.enter();
            ends = Ends::Pipes(Some(ChildStdin::from_std(stdin)?), ChildStdout::from_std(stdout)?);
        }
        Ok(Self {
            unsent: Vec::new(),
            unread: Vec::new(),
            process,
            ends,
            has_exited: false,
            runtime,
        })
    }

    pub fn process_id(&self) -> Option<u32> {
        self.process.as_ref().map(|it| it.child.id())
    }

    /// The next message, if it is whole within `wait`.
    pub fn receive(
        &mut self,
        wait: Duration,
        protocol: &mut dyn Protocol,
        game: &Simulation,
    ) -> Result<Option<Heard>, Problem> {
        let Self { runtime, ends, unsent, unread, .. } = self;
        // Each step keeps what it has done when the time is up.
        let exchange = async {
            loop {
                ends.write(unsent).await;
                if let Some((length, heard)) = protocol.hear(unread, game, unsent)? {
                    unread.drain(..length);
                    return Ok(Some(heard));
                }
                if unread.len() > MESSAGE_LIMIT {
                    let reason = format!("it wrote a line longer than {MESSAGE_LIMIT} bytes");
                    return Err(Problem::new(reason, "End each answer with a newline."));
                }
                ends.write(unsent).await;
                if !ends.read(unread).await {
                    return Ok(None);
                }
            }
        };
        let timed = async {
            tokio::select! {
                biased;
                heard = timeout(wait, exchange) => heard,
                never = stay_awake() => match never {},
            }
        };
        match runtime.block_on(timed) {
            Ok(heard) => heard?.map(Some).ok_or_else(|| self.departure()),
            Err(_) if self.has_exited => Err(self.departure()),
            Err(_) => {
                // A child of its own may hold the pipe open. It gets one more read for its last words.
                self.has_exited =
                    self.process.as_mut().and_then(|it| it.exit(Duration::ZERO)).is_some();
                Ok(None)
            }
        }
    }

    /// Sends no more, and waits for the end of the bot's output. Gives whether any more came.
    pub fn close(&mut self, wait: Duration) -> bool {
        let Self { runtime, ends, unsent, unread, .. } = self;
        unread.clear();
        let farewell = async {
            ends.write(unsent).await;
            match ends {
                Ends::Pipes(stdin, _) => *stdin = None,
                Ends::Socket(socket) => drop(socket.shutdown().await),
                Ends::Listening(_) | Ends::Closed => return,
            }
            while unread.len() < MESSAGE_LIMIT && ends.read(unread).await {}
        };
        drop(runtime.block_on(async { timeout(wait, farewell).await }));
        if matches!(self.ends, Ends::Socket(_)) {
            self.process.as_mut().and_then(|it| it.exit(EXIT_TIME));
        }
        !self.unread.is_empty()
    }

    /// Kills the bot and all that it started, and gives the last line of its log.
    pub fn end(&mut self) -> Option<String> {
        let last_line = self.process.take().and_then(|mut it| it.end());
        self.ends = Ends::Closed;
        last_line
    }

    fn departure(&mut self) -> Problem {
        let Some(status) = self.process.as_mut().and_then(|it| it.exit(EXIT_TIME)) else {
            let what =
                if matches!(self.ends, Ends::Pipes(..)) { "standard output" } else { "connection" };
            return Problem::new(format!("it closed its {what}"), STOPPED);
        };
        let last_line = self.end().map(|line| format!(": {line}")).unwrap_or_default();
        Problem::new(format!("it exited ({status}){last_line}"), STOPPED)
    }
}

/// Waking an idle core takes longer than a quick bot's answer. Any other work still comes first.
async fn stay_awake() -> Infallible {
    let since = Instant::now();
    while since.elapsed() < AWAKE_TIME {
        std::thread::yield_now();
        tokio::task::yield_now().await;
    }
    std::future::pending().await
}

impl Ends {
    /// A bot that takes no more is found out by its output.
    async fn write(&mut self, unsent: &mut Vec<u8>) {
        let sink: &mut (dyn AsyncWrite + Unpin) = match self {
            Self::Pipes(Some(stdin), _) => stdin,
            Self::Socket(socket) => socket,
            _ => return,
        };
        while !unsent.is_empty() {
            let written = sink.write(unsent).await.ok().filter(|&count| count > 0);
            unsent.drain(..written.unwrap_or(unsent.len()));
        }
        drop(sink.flush().await);
    }

    /// Gives whether there may be more.
    async fn read(&mut self, unread: &mut Vec<u8>) -> bool {
        unread.reserve(READ_SIZE);
        match self {
            Self::Pipes(_, stdout) => stdout.read_buf(unread).await.is_ok_and(|count| count > 0),
            Self::Socket(socket) => {
                // A bot that writes field by field would wait 40 ms for each acknowledgement.
                #[cfg(target_os = "linux")]
                drop(socket.set_quickack(true));
                socket.read_buf(unread).await.is_ok_and(|count| count > 0)
            }
            Self::Listening(listener) => {
                let Ok((socket, _)) = listener.accept().await else { return false };
                drop(socket.set_nodelay(true));
                *self = Self::Socket(socket);
                true
            }
            Self::Closed => false,
        }
    }
}
