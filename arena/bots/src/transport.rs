//! Bytes to and from a bot, through pipes or a socket. No call blocks beyond its timeout.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use bitstep_core::Simulation;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::runtime::Runtime;
use tokio::time::timeout;

use crate::log::LogSink;
use crate::options::Options;
use crate::process::Process;
use crate::protocol::{Heard, Problem, Protocol};

/// The longest message, in bytes. An input for each of 4,096 pieces takes a third of it.
const MESSAGE_LIMIT: usize = 1 << 20;
const READ_SIZE: usize = 16 << 10;
/// How long to wait for an exit status, which comes a moment after a process closes its output.
const EXIT_TIME: Duration = Duration::from_millis(250);
/// How long we spin for an answer before we sleep.
const AWAKE_TIME: Duration = Duration::from_micros(200);
const STOPPED_ADVICE: &str =
    "It must run until it is told that the match is over. Its log may say why it stopped.";

pub struct Transport {
    /// The send buffer, flushed by the next [`receive`](Self::receive) or [`close`](Self::close).
    pub unsent: Vec<u8>,
    /// The receive buffer: the bytes of the next message so far.
    pub unread: Vec<u8>,
    /// `None` if someone else starts the bot, and after [`end`](Self::end).
    process: Option<Process>,
    connection: Connection,
    has_exited: bool,
    /// Runs on the caller's thread: passing bytes to another thread would cost more than a bot's
    /// frame.
    runtime: Runtime,
}

enum Connection {
    /// Standard input is `None` once we have closed it.
    Pipes(Option<ChildStdin>, ChildStdout),
    Listening(TcpListener),
    Socket(TcpStream),
    Closed,
}

impl Transport {
    pub fn open(protocol: &dyn Protocol, options: &Options, mut log: LogSink) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut connection = Connection::Closed;
        let mut port = 0;
        if let Some(wanted) = protocol.port() {
            let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)));
            let listener = listener.map_err(|error| {
                io::Error::other(format!("cannot listen for a bot on port {wanted}: {error}"))
            })?;
            port = listener.local_addr()?.port();
            connection = Connection::Listening(listener);
        }
        let mut process = match protocol.command(port) {
            Some(line) => {
                Some(Process::start(&line, protocol.port().and(Some(port)), options, log)?)
            }
            None => {
                log(&format!("Waiting for a bot to connect to 127.0.0.1, port {port}."));
                None
            }
        };
        // A sandbox has its own loopback interface, so its listener on the same port replaces ours.
        if let Some(listener) = process.as_mut().and_then(|process| process.listener.take()) {
            let _inside = runtime.enter();
            listener.set_nonblocking(true)?;
            connection = Connection::Listening(TcpListener::from_std(listener)?);
        }
        if let Some(process) = &mut process
            && let Some(stdin) = process.child.stdin.take()
            && let Some(stdout) = process.child.stdout.take()
        {
            let _inside = runtime.enter();
            connection = Connection::Pipes(
                Some(ChildStdin::from_std(stdin)?),
                ChildStdout::from_std(stdout)?,
            );
        }
        Ok(Self {
            unsent: Vec::new(),
            unread: Vec::new(),
            process,
            connection,
            has_exited: false,
            runtime,
        })
    }

    pub fn process_id(&self) -> Option<u32> {
        self.process.as_ref().map(|process| process.child.id())
    }

    /// Returns the next message, if all of it arrives within `wait`.
    pub fn receive(
        &mut self,
        wait: Duration,
        protocol: &mut dyn Protocol,
        game: &Simulation,
    ) -> Result<Option<Heard>, Problem> {
        let Self { runtime, connection, unsent, unread, .. } = self;
        let exchange = connection.next_message(unsent, unread, protocol, game);
        let timed = async {
            tokio::select! {
                biased;
                heard = timeout(wait, exchange) => heard,
                never = stay_awake() => match never {},
            }
        };
        match runtime.block_on(timed) {
            Ok(Ok(Some(heard))) => Ok(Some(heard)),
            Ok(Ok(None)) => Err(self.departure()),
            Ok(Err(problem)) => Err(problem),
            Err(_timeout) if self.has_exited => Err(self.departure()),
            Err(_timeout) => {
                // The bot may have exited while its child holds the pipe open. Allow one more read.
                self.has_exited = self.exit_status(Duration::ZERO).is_some();
                Ok(None)
            }
        }
    }

    /// Closes the bot's input, and waits for the end of its output. Returns whether more output
    /// arrived.
    pub fn close(&mut self, wait: Duration) -> bool {
        let Self { runtime, connection, unsent, unread, .. } = self;
        unread.clear();
        let farewell = async {
            connection.write(unsent).await;
            match connection {
                Connection::Pipes(stdin, _) => *stdin = None,
                Connection::Socket(socket) => drop(socket.shutdown().await),
                Connection::Listening(_) | Connection::Closed => return,
            }
            while unread.len() < MESSAGE_LIMIT && connection.read(unread).await {}
        };
        drop(runtime.block_on(async { timeout(wait, farewell).await }));
        if matches!(self.connection, Connection::Socket(_)) {
            self.exit_status(EXIT_TIME);
        }
        !self.unread.is_empty()
    }

    /// Kills the bot and its descendants, and returns the last line of its log.
    pub fn end(&mut self) -> Option<String> {
        let last_line = self.process.take().and_then(|mut process| process.end());
        self.connection = Connection::Closed;
        last_line
    }

    /// The exit status, if we started the bot and it exits within `wait`.
    pub fn exit_status(&mut self, wait: Duration) -> Option<ExitStatus> {
        self.process.as_mut()?.exit_status(wait)
    }

    /// Explains why the bot's output has ended.
    fn departure(&mut self) -> Problem {
        if let Some(excess) = self.process.as_ref().and_then(Process::excess) {
            return Problem::new(excess, "Make it smaller, or raise --bot-memory.");
        }
        let Some(status) = self.exit_status(EXIT_TIME) else {
            let what = if matches!(self.connection, Connection::Pipes(..)) {
                "standard output"
            } else {
                "connection"
            };
            return Problem::new(format!("it closed its {what}"), STOPPED_ADVICE);
        };
        let last_line = self.end().map(|line| format!(": {line}")).unwrap_or_default();
        Problem::new(format!("it exited ({status}){last_line}"), STOPPED_ADVICE)
    }
}

/// Spins briefly, because waking an idle core takes longer than a quick bot's answer. Yields to any
/// other work.
async fn stay_awake() -> Infallible {
    let since = Instant::now();
    while since.elapsed() < AWAKE_TIME {
        std::thread::yield_now();
        tokio::task::yield_now().await;
    }
    std::future::pending().await
}

impl Connection {
    /// Flushes `unsent`, and reads until a message is complete; `None` if the bot's output ends
    /// first. Cancel-safe, as all progress is kept in the two buffers.
    async fn next_message(
        &mut self,
        unsent: &mut Vec<u8>,
        unread: &mut Vec<u8>,
        protocol: &mut dyn Protocol,
        game: &Simulation,
    ) -> Result<Option<Heard>, Problem> {
        loop {
            self.write(unsent).await;
            if let Some((length, heard)) = protocol.hear(unread, game, unsent)? {
                unread.drain(..length);
                return Ok(Some(heard));
            }
            if unread.len() > MESSAGE_LIMIT {
                let reason = format!("it wrote a line longer than {MESSAGE_LIMIT} bytes");
                return Err(Problem::new(reason, "End each answer with a newline."));
            }
            // The protocol may have replied to a part of a message.
            self.write(unsent).await;
            if !self.read(unread).await {
                return Ok(None);
            }
        }
    }

    /// Discards the bytes if the write fails. The next read detects the disconnect.
    async fn write(&mut self, unsent: &mut Vec<u8>) {
        let sink: &mut (dyn AsyncWrite + Unpin) = match self {
            Self::Pipes(Some(stdin), _) => stdin,
            Self::Socket(socket) => socket,
            _ => return,
        };
        while !unsent.is_empty() {
            match sink.write(unsent).await {
                Ok(0) | Err(_) => unsent.clear(),
                Ok(written) => {
                    unsent.drain(..written);
                }
            }
        }
        drop(sink.flush().await);
    }

    /// Reads into `unread`. Returns `false` at the end of the stream or on an error.
    async fn read(&mut self, unread: &mut Vec<u8>) -> bool {
        unread.reserve(READ_SIZE);
        match self {
            Self::Pipes(_, stdout) => stdout.read_buf(unread).await.is_ok_and(|count| count > 0),
            Self::Socket(socket) => {
                // A bot that writes field by field would wait 40 ms for each delayed ACK.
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
