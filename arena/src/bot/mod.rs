//! External bots: programs in any language that play a seat through JSON Lines.

mod check;
mod guard;
mod log;
mod pipes;
mod problem;
mod protocol;
mod stopwatch;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use bitstep_core::{PackedInput, Player, Reply, Setup, Simulation};

pub use self::check::{SeatReport, check};
pub use self::log::LogSink;
use self::pipes::Pipes;
use self::problem::Problem;
use self::stopwatch::Stopwatch;

/// The longest that one call waits for a bot: without a clock to keep, and with one.
const PATIENT_WAIT: Duration = Duration::from_millis(50);
const REAL_TIME_WAIT: Duration = Duration::from_millis(1);
/// How long a bot may take to exit after its match, as to save what it has learnt.
const FAREWELL: Duration = Duration::from_secs(1);

/// How long a bot may take. `None` waits for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// To start, and answer the first message.
    pub start: Option<Duration>,
    /// For one frame.
    pub frame: Option<Duration>,
    /// For all the frames of a match that waits for it.
    pub whole_match: Option<Duration>,
}

impl Default for Limits {
    fn default() -> Self {
        let [start, frame, whole_match] = [10, 1, 300].map(Duration::from_secs).map(Some);
        Self { start, frame, whole_match }
    }
}

/// How bots are run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How long each may take.
    pub limits: Limits,
    /// A program and its arguments, to which a bot's command is added. `{folder}` in an argument
    /// stands for the bot's folder.
    pub wrapper: Vec<String>,
    /// Where the command runs; by default, where this program does.
    pub folder: Option<PathBuf>,
    /// Whether the match goes on without a late answer, repeating the last input.
    pub in_real_time: bool,
}

/// A running bot in one seat of one match. Dropping it ends its process and all that this started.
pub struct Bot {
    pipes: Pipes,
    stopwatch: Stopwatch,
    limits: Limits,
    in_real_time: bool,
    seat: u8,
    name: Option<String>,
    awaited: Awaited,
    last_input: Option<PackedInput>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Hello,
    Answer(u32),
    Nothing,
}

impl Bot {
    /// Has a shell run `command`, and tells it of the match. An error is this machine's, such as a
    /// missing wrapper; whatever the bot does wrong comes later, as [`Reply::Gone`].
    pub fn start(
        command: &str,
        options: &Options,
        setup: &Setup,
        seat: u8,
        log: LogSink,
    ) -> io::Result<Self> {
        let mut pipes = Pipes::open(command, options, log)?;
        pipes.send(&protocol::start(setup, seat));
        let Options { limits, in_real_time, .. } = *options;
        let (stopwatch, awaited) = (Stopwatch::start(pipes.process_id()), Awaited::Hello);
        let (name, last_input) = (None, None);
        Ok(Self { pipes, stopwatch, limits, in_real_time, seat, name, awaited, last_input })
    }

    /// `None` while the match must wait.
    fn exchange(&mut self, state: &Simulation) -> Result<Option<PackedInput>, Problem> {
        let repeats = self.in_real_time && state.pace().period().is_some();
        loop {
            if self.awaited == Awaited::Nothing {
                self.pipes.send(&protocol::frame(state));
                self.awaited = Awaited::Answer(state.frame());
                self.stopwatch.ask(self.limits.frame);
            }
            let Some(line) = self.receive()? else {
                let last = || self.last_input.clone().unwrap_or(state.neutral_input(self.seat));
                return Ok((repeats && self.awaited != Awaited::Hello).then(last));
            };
            let answered = self.awaited;
            if let Awaited::Answer(frame) = answered {
                self.last_input = Some(protocol::read_answer(&line, frame, state)?);
            } else {
                self.name = protocol::read_hello(&line)?;
                self.stopwatch = Stopwatch::start(self.pipes.process_id());
            }
            self.awaited = Awaited::Nothing;
            if answered == Awaited::Answer(state.frame()) {
                return Ok(self.last_input.clone());
            }
        }
    }

    /// Waits a little for a line, and holds the bot to its limits.
    fn receive(&mut self) -> Result<Option<Vec<u8>>, Problem> {
        let is_starting = self.awaited == Awaited::Hello;
        let limit = if is_starting { self.limits.start } else { self.limits.frame };
        let left = limit.map_or(Duration::MAX, |it| it.saturating_sub(self.stopwatch.waited()));
        let most = if self.in_real_time { REAL_TIME_WAIT } else { PATIENT_WAIT };
        let line = self.pipes.receive(left.clamp(REAL_TIME_WAIT, most))?;
        self.stopwatch.lap();

        if let Some(limit) = limit.filter(|it| line.is_none() && self.stopwatch.answer_is_over(*it))
        {
            return Err(if is_starting {
                Problem::NoHello(limit)
            } else {
                Problem::NoAnswer(limit)
            });
        }
        let budget = self.limits.whole_match.filter(|_| !is_starting && !self.in_real_time);
        match budget.filter(|it| self.stopwatch.total_is_over(*it)) {
            Some(budget) => Err(Problem::OutOfTime(budget)),
            None => Ok(line),
        }
    }
}

impl Player for Bot {
    fn input(&mut self, state: &Simulation, _due: Duration) -> Reply {
        match self.exchange(state) {
            Ok(input) => input.map_or(Reply::Wait, Reply::Input),
            Err(problem) => {
                self.pipes.end();
                Reply::Gone(problem.to_string())
            }
        }
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn finish(&mut self, last: &Simulation) {
        self.pipes.send(&protocol::end(last));
        self.pipes.close(FAREWELL);
        self.pipes.end();
    }
}
