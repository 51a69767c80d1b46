//! A running bot as a [`Player`]: requests, answers and timeouts.

use std::io;
use std::task::Poll;
use std::time::Duration;

use bitstep_core::{PackedInput, Player, Reply, Rules, Setup, Simulation};
use serde_json::Value;

use crate::log::LogSink;
use crate::options::Options;
use crate::protocol::{Heard, Limits, Problem, Protocol};
use crate::quote::quote;
use crate::stopwatch::Stopwatch;
use crate::transport::Transport;
use bitstep_arena::Seat;

/// The longest that one call blocks on a bot, when the match is not in real time.
const PATIENT_WAIT: Duration = Duration::from_millis(50);
/// The longest that one call blocks in real time, and the shortest wait in any match.
const REAL_TIME_WAIT: Duration = Duration::from_millis(1);
/// How long a bot may take to exit after its match, for example to save what it has learnt.
pub const EXIT_GRACE: Duration = Duration::from_secs(1);

/// A running bot in one seat of one match. Dropping it kills the bot's process and its descendants.
pub struct Bot {
    pub(super) transport: Transport,
    pub(super) protocol: Box<dyn Protocol>,
    pub(super) stopwatch: Stopwatch,
    limits: Limits,
    in_real_time: bool,
    rules: Rules,
    /// Includes the bot's pick, once it has said hello.
    pub(super) setup: Setup,
    seat: u8,
    awaited: Awaited,
    pub(super) name: Option<String>,
    pick: Option<Value>,
    last_input: Option<PackedInput>,
    failure: Option<Problem>,
}

/// The message that we expect from the bot.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Hello,
    /// The bot's input for this frame.
    Answer(u32),
    Nothing,
}

impl Bot {
    /// Starts `who`, which is a [`Seat::Bot`].
    ///
    /// # Errors
    ///
    /// If the user or this machine is at fault, as with a missing wrapper. The bot's own failures
    /// are reported later, as [`Reply::Gone`].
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
            options.protocol(kind, argument, setup, seat).map_err(io::Error::other)?;
        let mut transport = Transport::open(&*protocol, options, log)?;
        let start = rules.start(setup).map_err(io::Error::other)?;
        if !start.teams().is_empty() {
            protocol.note_teams(start.teams());
        }
        protocol.greet(&mut transport.unsent);
        Ok(Self {
            stopwatch: Stopwatch::start(transport.process_id()),
            limits: options.limits(protocol.limits()),
            in_real_time: options.in_real_time,
            transport,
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

    pub(super) fn has_said_hello(&self) -> bool {
        self.awaited != Awaited::Hello
    }

    /// Tells the bot that the match is over, and gives it a moment to exit.
    pub(super) fn say_goodbye(&mut self, last: &Simulation) {
        self.protocol.finish(last, &mut self.transport.unsent);
        self.transport.close(EXIT_GRACE);
    }

    /// Requests the input that follows `state`, once any earlier request has been answered. Returns
    /// `None` while the match must wait.
    pub(super) fn exchange(&mut self, state: &Simulation) -> Result<Option<PackedInput>, Problem> {
        let repeats_when_late = self.in_real_time && state.pace().period().is_some();
        loop {
            if self.awaited == Awaited::Nothing {
                self.protocol.ask(state, &mut self.transport.unsent);
                self.awaited = Awaited::Answer(state.frame());
                self.stopwatch.ask(self.limits.frame);
            }
            let awaited = self.awaited;
            if !self.listen(state)? {
                if !repeats_when_late || awaited == Awaited::Hello {
                    return Ok(None);
                }
                let repeated = self.last_input.clone().unwrap_or(state.neutral_input(self.seat));
                return Ok(Some(repeated));
            }
            if awaited == Awaited::Answer(state.frame()) {
                return Ok(self.last_input.clone());
            }
        }
    }

    /// Waits briefly for the expected message, and returns whether it arrived.
    pub(super) fn listen(&mut self, state: &Simulation) -> Result<bool, Problem> {
        let limit =
            if self.awaited == Awaited::Hello { self.limits.start } else { self.limits.frame };
        let left =
            limit.map_or(Duration::MAX, |limit| limit.saturating_sub(self.stopwatch.waited()));
        let longest = if self.in_real_time { REAL_TIME_WAIT } else { PATIENT_WAIT };
        let wait = left.clamp(REAL_TIME_WAIT, longest);
        let heard = self.transport.receive(wait, &mut *self.protocol, state)?;
        self.stopwatch.lap();
        match heard {
            Some(Heard::Hello { name, pick }) => self.take_hello(name, pick)?,
            Some(Heard::Input(input)) => {
                self.last_input = Some(input);
                self.awaited = Awaited::Nothing;
            }
            None => self.check_silence(limit)?,
        }
        self.check_totals()?;
        Ok(self.awaited == Awaited::Nothing)
    }

    fn take_hello(&mut self, name: Option<String>, pick: Option<Value>) -> Result<(), Problem> {
        if let Some(pick) = &pick
            && let Err(error) = self.rules.pick(&mut self.setup, self.seat, pick.clone())
        {
            let reason = format!("a bad pick: {}", quote(error.to_string().as_bytes()));
            return Err(Problem::new(reason, "The game's page says what may be picked."));
        }
        self.stopwatch = Stopwatch::start(self.transport.process_id());
        self.name = name;
        self.pick = pick;
        self.awaited = Awaited::Nothing;
        Ok(())
    }

    fn check_silence(&self, limit: Option<Duration>) -> Result<(), Problem> {
        let Some(limit) = limit.filter(|&limit| self.stopwatch.answer_is_over(limit)) else {
            return Ok(());
        };
        let what = if self.awaited == Awaited::Hello { " to the start message" } else { "" };
        let reason = format!("timeout: no answer{what} within {} ms", limit.as_millis());
        Err(Problem { is_silence: true, ..Problem::new(reason, "") })
    }

    /// Enforces the time limits for the whole match.
    fn check_totals(&self) -> Result<(), Problem> {
        if !self.has_said_hello() {
            return Ok(());
        }
        if let Some(budget) = self.limits.whole_match
            && !self.in_real_time
            && self.stopwatch.total_is_over(budget)
        {
            return Err(over_budget(&format!("{} ms", budget.as_millis())));
        }
        if let Some(budget) = self.limits.processor
            && self.stopwatch.running() > budget
        {
            return Err(over_budget(&format!("{} ms of processor time", budget.as_millis())));
        }
        Ok(())
    }

    fn fail(&mut self, problem: Problem) {
        self.transport.end();
        self.failure = Some(problem);
    }
}

fn over_budget(budget: &str) -> Problem {
    let reason = format!("timeout: too slow, it has used the {budget} that it has for a match");
    Problem::new(reason, "Speed it up, or raise --bot-match-timeout.")
}

impl Player for Bot {
    fn input(&mut self, state: &Simulation, _due: Duration) -> Reply {
        if let Some(problem) = &self.failure {
            return Reply::Gone(problem.to_string());
        }
        match self.exchange(state) {
            Ok(Some(input)) => Reply::Input(input),
            Ok(None) => Reply::Wait,
            Err(problem) => {
                let reason = problem.to_string();
                self.fail(problem);
                Reply::Gone(reason)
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
        self.say_goodbye(last);
        self.transport.end();
    }
}
