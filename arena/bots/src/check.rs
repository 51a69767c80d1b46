//! A short match that tells a bot's author what the bot gets wrong.

use std::io;
use std::time::{Duration, Instant};

use bitstep_core::{Idle, Player, Reply, Rules, Setup, Simulation};
use serde::Serialize;

use crate::json_lines::ANSWER_ADVICE;
use crate::log::LogSink;
use crate::options::Options;
use crate::player::{Bot, EXIT_GRACE};
use crate::protocol::Problem;
use crate::quote::quote;
use bitstep_arena::{LocalMatch, Seat};

/// Caps the check's duration, so a slow bot plays fewer frames.
const PLAYING_TIME: Duration = Duration::from_secs(4);
/// Extra time to wait after a timeout, to tell a slow bot from a silent one.
const GRACE: Duration = Duration::from_secs(3);

/// How a bot did in one seat.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SeatReport {
    /// The seat that the bot played.
    pub seat: u8,
    /// The name that the bot reported.
    pub name: Option<String>,
    /// Whether the bot answered the start message. If not, the other seats would fail in the same
    /// way.
    pub started: bool,
    /// How many frames the bot answered.
    pub frames: usize,
    /// The median response time, in milliseconds.
    pub median_ms: f64,
    /// The longest response time, in milliseconds.
    pub slowest_ms: f64,
    /// What the bot got wrong, if anything.
    pub problem: Option<String>,
    /// How to fix the problem.
    pub advice: Option<String>,
    /// A flaw that does not affect the bot's result.
    pub warning: Option<String>,
}

/// What a bot got wrong, and what to do about it.
struct Finding {
    problem: String,
    advice: String,
}

/// Plays a bot in one seat against the game's default AI, for up to `frames` frames.
///
/// # Errors
///
/// If the match or the bot cannot be started. The bot's own mistakes go into the report instead.
pub fn check(
    who: &Seat,
    options: &Options,
    (rules, setup): (&Rules, &Setup),
    seat: u8,
    frames: u32,
    log: LogSink,
) -> io::Result<SeatReport> {
    let start = rules.start(setup).map_err(io::Error::other)?;
    let opponent = |seat| rules.ai(None, seat, setup.seed).unwrap_or(Box::new(Idle(seat)));
    let mut ais: Vec<_> = (0..start.seats()).map(opponent).collect();
    let mut bot = Bot::start(who, options, (rules, setup), seat, log)?;
    let mut problem = None;
    while problem.is_none() && !bot.has_said_hello() {
        problem = bot.listen(&start).err();
    }

    let start_with_pick = rules.start(&bot.setup).map_err(io::Error::other)?;
    let mut local = LocalMatch::new(start_with_pick, Some(frames));
    let mut times = Vec::new();
    let mut spent = Duration::ZERO;
    while problem.is_none() && !local.is_over() && spent < PLAYING_TIME {
        let ask = |asked, state: &Simulation, due| {
            if asked != seat {
                return ais[usize::from(asked)].input(state, due);
            }
            match bot.exchange(state) {
                Ok(Some(input)) => {
                    times.push(bot.stopwatch.waited());
                    spent += bot.stopwatch.waited();
                    Reply::Input(input)
                }
                Ok(None) => Reply::Wait,
                Err(found) => {
                    problem = Some(found);
                    Reply::Wait
                }
            }
        };
        local.step(ask).map_err(io::Error::other)?;
    }

    times.sort_unstable();
    let median = times.get(times.len() / 2).copied();
    let slowest = times.last().copied();
    let last = local.current();
    let finding = match problem {
        Some(problem) if problem.is_silence => Some(explain_silence(&problem, &mut bot, last)),
        Some(problem) => Some(explain(problem, &mut *ais[usize::from(seat)], last)),
        None => too_slow_for_real_time(median, last),
    };
    let mut report = SeatReport {
        seat,
        name: bot.name.clone(),
        started: bot.has_said_hello(),
        frames: times.len(),
        median_ms: millis(median.unwrap_or_default()),
        slowest_ms: millis(slowest.unwrap_or_default()),
        problem: None,
        advice: None,
        warning: None,
    };
    if let Some(Finding { problem, advice }) = finding {
        report.problem = Some(problem);
        report.advice = Some(advice);
    } else {
        report.warning = crash_at_the_end(&mut bot, last);
    }
    Ok(report)
}

fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// For a bad answer, the advice shows what `ai` would have played.
fn explain(problem: Problem, ai: &mut dyn Player, state: &Simulation) -> Finding {
    let mut advice = problem.advice.to_owned();
    if advice == ANSWER_ADVICE {
        let input = ai.input(state, Duration::ZERO).into_input();
        let example = state.describe_inputs(&[input])[0].to_string();
        advice += &format!(" An input looks like {}", quote(example.as_bytes()));
    }
    Finding { problem: problem.reason, advice }
}

fn too_slow_for_real_time(median: Option<Duration>, state: &Simulation) -> Option<Finding> {
    let median = median?;
    let period = state.pace().period()?;
    if median <= period {
        return None;
    }
    let problem = format!("too slow: it takes {median:.0?} for a frame that lasts {period:.0?}");
    let advice = "In a window or online it misses frames, and in a tournament it may use up its \
                  time for the match.";
    Some(Finding { problem, advice: advice.to_owned() })
}

fn crash_at_the_end(bot: &mut Bot, last: &Simulation) -> Option<String> {
    bot.say_goodbye(last);
    let status = bot.transport.exit_status(EXIT_GRACE / 4)?;
    if status.success() {
        return None;
    }
    Some(format!("it crashed when the match was over ({status}); the end message has no `state`"))
}

/// Diagnoses a timeout. A late answer means that the bot is slow, and an answer that arrives only
/// as the bot exits means that its output was not flushed.
fn explain_silence(problem: &Problem, bot: &mut Bot, state: &Simulation) -> Finding {
    let finding = |cause: &str, advice: &str| Finding {
        problem: format!("{cause} ({problem})"),
        advice: advice.to_owned(),
    };
    let since = Instant::now();
    if let Ok(Some(_)) = bot.transport.receive(GRACE, &mut *bot.protocol, state) {
        let flag = if bot.has_said_hello() { "timeout" } else { "start-timeout" };
        let delay = since.elapsed();
        let advice = format!("It came {delay:.0?} later. Speed it up, or raise --bot-{flag}.");
        return finding("too slow", &advice);
    }
    if !bot.transport.unread.is_empty() {
        let line = quote(&bot.transport.unread);
        let advice = format!("It wrote `{line}`. A line of JSON must end with a newline.");
        return finding("an unfinished answer", &advice);
    }
    let wrote_on_closing = bot.transport.close(EXIT_GRACE);
    if wrote_on_closing {
        let advice = "Its answer came only when its input was closed. Read one line at a time, \
                      and flush after each answer: in Python, print(..., flush=True).";
        return finding("unflushed output", advice);
    }
    let advice = "Answer the start message and every frame, and flush each answer. If it does \
                  so, it hangs.";
    finding("no answer", advice)
}
