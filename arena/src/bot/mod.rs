//! External bots: programs in any language that play a seat, through JSON Lines or a [`Protocol`]
//! of their own.

mod check;
mod guard;
mod json_lines;
mod log;
mod options;
mod process;
mod protocol;
mod stopwatch;
mod wire;

use std::io;
use std::task::Poll;
use std::time::Duration;

use bitstep_core::{PackedInput, Player, Reply, Rules, Setup, Simulation};
use serde_json::Value;

#[doc(hidden)]
pub use self::check::{SeatReport, check};
pub use self::guard::ProcessGuard;
pub use self::log::LogSink;
pub use self::options::Options;
pub use self::protocol::{Adapter, Heard, Limits, Open, Problem, Protocol};
use self::stopwatch::Stopwatch;
use self::wire::Wire;
use crate::Seat;

/// The longest that one call waits for a bot: without a clock to keep, and with one.
const PATIENT_WAIT: Duration = Duration::from_millis(50);
const REAL_TIME_WAIT: Duration = Duration::from_millis(1);
/// How long a bot may take to exit after its match, as to save what it has learnt.
const FAREWELL: Duration = Duration::from_secs(1);
/// The most characters of a bot's own text that are quoted.
const QUOTE_LIMIT: usize = 160;

/// A running bot in one seat of one match. Dropping it ends its process and all that this started.
pub struct Bot {
    wire: Wire,
    protocol: Box<dyn Protocol>,
    stopwatch: Stopwatch,
    limits: Limits,
    in_real_time: bool,
    rules: Rules,
    setup: Setup,
    seat: u8,
    awaited: Awaited,
    name: Option<String>,
    pick: Option<Value>,
    last_input: Option<PackedInput>,
    failure: Option<Problem>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Hello,
    Answer(u32),
    Nothing,
}

impl Bot {
    /// Starts `who`, which is a [`Seat::Bot`]. An error is the user's or this machine's, such as a
    /// missing wrapper; whatever the bot does wrong comes later, as [`Reply::Gone`].
    pub fn start(
        who: &Seat,
        options: &Options,
        (rules, setup): (&Rules, &Setup),
        seat: u8,
        log: LogSink,
    ) -> io::Result<Self> {
        let Seat::Bot { kind, argument } = who else {
            return Err(io::Error::other(format!(
                "`{who}` is no bot; give its command, as in \"cmd:python3 bot.py\""
            )));
        };
        let mut protocol =
            options.protocol((kind, argument), setup, seat).map_err(io::Error::other)?;
        let mut wire = Wire::open(&*protocol, options, log)?;
        protocol.greet(&mut wire.unsent);
        Ok(Self {
            stopwatch: Stopwatch::start(wire.process_id()),
            limits: options.limits(protocol.limits()),
            in_real_time: options.in_real_time,
            wire,
            protocol,
            rules: rules.clone(),
            setup: setup.clone(),
            seat,
            awaited: Awaited::Hello,
            name: None,
            pick: None,
            last_input: None,
            failure: None,
        })
    }

    /// `None` while the match must wait.
    fn exchange(&mut self, state: &Simulation) -> Result<Option<PackedInput>, Problem> {
        let repeats = self.in_real_time && state.pace().period().is_some();
        loop {
            if self.awaited == Awaited::Nothing {
                self.protocol.ask(state, &mut self.wire.unsent);
                self.awaited = Awaited::Answer(state.frame());
                self.stopwatch.ask(self.limits.frame);
            }
            let awaited = self.awaited;
            if !self.listen(state)? {
                let last = || self.last_input.clone().unwrap_or(state.neutral_input(self.seat));
                return Ok((repeats && awaited != Awaited::Hello).then(last));
            }
            if awaited == Awaited::Answer(state.frame()) {
                return Ok(self.last_input.clone());
            }
        }
    }

    /// Waits a little for what is awaited, and gives whether it came.
    fn listen(&mut self, state: &Simulation) -> Result<bool, Problem> {
        let limit =
            if self.awaited == Awaited::Hello { self.limits.start } else { self.limits.frame };
        let left = limit.map_or(Duration::MAX, |it| it.saturating_sub(self.stopwatch.waited()));
        let most = if self.in_real_time { REAL_TIME_WAIT } else { PATIENT_WAIT };
        let heard =
            self.wire.receive(left.clamp(REAL_TIME_WAIT, most), &mut *self.protocol, state)?;
        self.stopwatch.lap();
        match heard {
            Some(Heard::Hello { name, pick }) => self.take_hello(name, pick)?,
            Some(Heard::Input(input)) => {
                (self.last_input, self.awaited) = (Some(input), Awaited::Nothing)
            }
            None => self.check_silence(limit)?,
        }
        self.check_totals().and(Ok(self.awaited == Awaited::Nothing))
    }

    fn take_hello(&mut self, name: Option<String>, pick: Option<Value>) -> Result<(), Problem> {
        if let Some(Err(error)) =
            pick.clone().map(|it| self.rules.pick(&mut self.setup, self.seat, it))
        {
            let reason = format!("a bad pick: {}", quote(error.to_string().as_bytes()));
            return Err(Problem::new(reason, "The game's page says what may be picked."));
        }
        self.stopwatch = Stopwatch::start(self.wire.process_id());
        (self.name, self.pick, self.awaited) = (name, pick, Awaited::Nothing);
        Ok(())
    }

    fn check_silence(&self, limit: Option<Duration>) -> Result<(), Problem> {
        let Some(limit) = limit.filter(|it| self.stopwatch.answer_is_over(*it)) else {
            return Ok(());
        };
        let what = if self.awaited == Awaited::Hello { " to the start message" } else { "" };
        let reason = format!("timeout: no answer{what} within {} ms", limit.as_millis());
        Err(Problem { is_silence: true, ..Problem::new(reason, "") })
    }

    fn check_totals(&self) -> Result<(), Problem> {
        let waited = self
            .limits
            .whole_match
            .filter(|it| !self.in_real_time && self.stopwatch.total_is_over(*it));
        let (budget, of) =
            match (waited, self.limits.processor.filter(|it| self.stopwatch.running() > *it)) {
                _ if self.awaited == Awaited::Hello => return Ok(()),
                (Some(budget), _) => (budget, ""),
                (_, Some(budget)) => (budget, " of processor time"),
                _ => return Ok(()),
            };
        let reason = format!(
            "timeout: too slow, it has used the {} ms{of} that it has for a match",
            budget.as_millis()
        );
        Err(Problem::new(reason, "Speed it up, or raise --bot-match-timeout."))
    }

    fn fail(&mut self, problem: Problem) {
        self.wire.end();
        self.failure = Some(problem);
    }
}

impl Player for Bot {
    fn input(&mut self, state: &Simulation, _due: Duration) -> Reply {
        loop {
            if let Some(problem) = &self.failure {
                return Reply::Gone(problem.to_string());
            }
            match self.exchange(state) {
                Ok(input) => return input.map_or(Reply::Wait, Reply::Input),
                Err(problem) => self.fail(problem),
            }
        }
    }

    fn pick(&mut self, start: &Simulation) -> Poll<Option<Value>> {
        if self.awaited == Awaited::Hello && self.failure.is_none() {
            match self.listen(start) {
                Ok(true) => {}
                Ok(false) => return Poll::Pending,
                Err(problem) => self.fail(problem),
            }
        }
        Poll::Ready(self.pick.clone())
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn finish(&mut self, last: &Simulation) {
        self.protocol.finish(last, &mut self.wire.unsent);
        self.wire.close(FAREWELL);
        self.wire.end();
    }
}

fn quote(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    let mut characters = text.trim().chars();
    let start: String = characters.by_ref().take(QUOTE_LIMIT).collect();
    bitstep_core::text::printable(&start) + if characters.next().is_some() { "..." } else { "" }
}
