//! Bytes to and from a bot, through pipes or a socket. No call waits longer than it is told to.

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

/// In bytes. An input for each of 4,096 pieces takes a third of it.
const MESSAGE_LIMIT: usize = 1 << 20;
const READ_SIZE: usize = 16 << 10;
/// A process closes its output a moment before its status can be had.
const EXIT_TIME: Duration = Duration::from_millis(250);
/// How long we spin for an answer before we sleep.
const AWAKE_TIME: Duration = Duration::from_micros(200);
const STOPPED_ADVICE: &str =
    "It must run until it is told that the match is over. Its log may say why it stopped.";

pub struct Transport {
    /// It goes out with the next [`receive`](Self::receive) or [`close`](Self::close).
    pub unsent: Vec<u8>,
    /// What has come of the next message.
    pub unread: Vec<u8>,
    /// `None` if someone else starts the bot, and after [`end`](Self::end).
    process: Option<Process>,
    connection: Connection,
    has_exited: bool,
    /// Runs on the caller's thread: handing bytes to another would cost more than a bot's frame.
    runtime: Runtime,
}

enum Connection {
    /// The input is `None` once we have closed it.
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
        // A sandbox has a loopback of its own, on which the same port takes the place of ours.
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

    /// The next message, if it is whole within `wait`.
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
                // A child of its own may hold the pipe open. It gets one more read for its last words.
                self.has_exited = self.exit_status(Duration::ZERO).is_some();
                Ok(None)
            }
        }
    }

    /// Sends no more, and waits for the end of the bot's output. Gives whether any more came.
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

    /// Kills the bot and all that it started, and gives the last line of its log.
    pub fn end(&mut self) -> Option<String> {
        let last_line = self.process.take().and_then(|mut process| process.end());
        self.connection = Connection::Closed;
        last_line
    }

    /// The status of the bot's process, if it has one and that exits within `wait`.
    pub fn exit_status(&mut self, wait: Duration) -> Option<ExitStatus> {
        self.process.as_mut()?.exit_status(wait)
    }

    /// Says how a bot has gone, after its output has ended.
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

/// Waking an idle core takes longer than a quick bot's answer. Any other work still comes first.
async fn stay_awake() -> Infallible {
    let since = Instant::now();
    while since.elapsed() < AWAKE_TIME {
        std::thread::yield_now();
        tokio::task::yield_now().await;
    }
    std::future::pending().await
}

impl Connection {
    /// Sends what is unsent, and reads until a message is whole; `None` if the bot's output ends
    /// first. It can be cancelled at any `await`, as all its progress is in the two buffers.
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

    /// What the bot no longer takes is dropped. That it has gone shows when we read.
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
