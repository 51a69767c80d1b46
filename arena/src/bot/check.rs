//! A short match that tells a bot's author what the bot gets wrong.

use std::io;
use std::time::{Duration, Instant};

use bitstep_core::{Idle, Reply, Rules, Setup, Simulation};
use serde::Serialize;

use super::{Awaited, Bot, FAREWELL, LogSink, Options, Problem, json_lines, quote};
use crate::{LocalMatch, Seat};

/// A slow bot is not kept for all the frames.
const PLAYING_TIME: Duration = Duration::from_secs(4);
/// After a time-out, how much longer an answer is awaited, to tell a slow bot from a silent one.
const GRACE: Duration = Duration::from_secs(3);

/// How a bot did in one seat.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SeatReport {
    /// Which seat.
    pub seat: u8,
    /// What the bot calls itself.
    pub name: Option<String>,
    /// Whether it answered the start message. If not, other seats would show the same.
    pub started: bool,
    /// How many frames it answered.
    pub frames: usize,
    /// The time that it took for a frame, in milliseconds: the median.
    pub median_ms: f64,
    /// The same, for its slowest frame.
    pub slowest_ms: f64,
    /// What it got wrong, if anything.
    pub problem: Option<String>,
    /// What to do about that.
    pub advice: Option<String>,
    /// What is amiss, but costs it nothing.
    pub warning: Option<String>,
}

/// Plays a bot in one seat against the game's default AI, for up to `frames` frames.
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
    let mut others: Vec<_> = (0..start.seats()).map(opponent).collect();
    let mut bot = Bot::start(who, options, (rules, setup), seat, log)?;
    let mut problem = None;
    while problem.is_none() && bot.awaited == Awaited::Hello {
        problem = bot.listen(&start).err();
    }

    let mut game =
        LocalMatch::new(rules.start(&bot.setup).map_err(io::Error::other)?, Some(frames));
    let (mut times, mut spent) = (Vec::new(), Duration::ZERO);
    while problem.is_none() && !game.is_over() && spent < PLAYING_TIME {
        let ask = |asked, state: &Simulation, due| {
            if asked != seat {
                return others[usize::from(asked)].input(state, due);
            }
            let input = bot.exchange(state).map_err(|found| problem = Some(found)).ok().flatten();
            if input.is_some() {
                times.push(bot.stopwatch.waited());
                spent += bot.stopwatch.waited();
            }
            input.map_or(Reply::Wait, Reply::Input)
        };
        game.step(ask).map_err(io::Error::other)?;
    }

    times.sort_unstable();
    let [median, slowest] = [times.get(times.len() / 2), times.last()].map(|it| it.copied());
    let (last, started) = (game.current(), bot.awaited != Awaited::Hello);
    let finding = match problem {
        Some(problem) if problem.is_silence => Some(explain_silence(&problem, &mut bot, last)),
        Some(Problem { reason, advice, .. }) if advice == json_lines::ANSWER => {
            let example = others[usize::from(seat)].input(last, Duration::ZERO).into_input();
            let example = last.describe_inputs(&[example])[0].to_string();
            Some((reason, format!("{advice} An input looks like {}", quote(example.as_bytes()))))
        }
        Some(Problem { reason, advice, .. }) => Some((reason, advice.to_owned())),
        None => too_slow_for_real_time(median, last),
    };
    let warning = finding.is_none().then(|| crash_at_the_end(&mut bot, last)).flatten();
    let millis = |time: Option<Duration>| time.unwrap_or_default().as_micros() as f64 / 1000.0;
    let (problem, advice) = finding.unzip();
    let (median_ms, slowest_ms) = (millis(median), millis(slowest));
    Ok(SeatReport {
        seat,
        started,
        name: bot.name,
        frames: times.len(),
        median_ms,
        slowest_ms,
        problem,
        advice,
        warning,
    })
}

fn too_slow_for_real_time(median: Option<Duration>, game: &Simulation) -> Option<(String, String)> {
    let (median, period) = median.zip(game.pace().period()).filter(|(it, period)| it > period)?;
    let problem = format!("too slow: it takes {median:.0?} for a frame that lasts {period:.0?}");
    let advice = "In a window or online it misses frames, and in a tournament it may use up its time for the match.";
    Some((problem, advice.to_owned()))
}

fn crash_at_the_end(bot: &mut Bot, last: &Simulation) -> Option<String> {
    bot.protocol.finish(last, &mut bot.wire.unsent);
    bot.wire.close(FAREWELL);
    let status = bot.wire.process.as_mut()?.exit(FAREWELL / 4).filter(|it| !it.success())?;
    Some(format!("it crashed when the match was over ({status}); the end message has no `state`"))
}

/// An answer that comes by itself was slow. One that comes only as the bot exits was in a buffer.
fn explain_silence(problem: &Problem, bot: &mut Bot, game: &Simulation) -> (String, String) {
    let since = Instant::now();
    let (finding, advice) = if matches!(
        bot.wire.receive(GRACE, &mut *bot.protocol, game),
        Ok(Some(_))
    ) {
        let flag = if bot.awaited == Awaited::Hello { "start-timeout" } else { "timeout" };
        let advice =
            format!("It came {:.0?} later. Speed it up, or raise --bot-{flag}.", since.elapsed());
        ("too slow", advice)
    } else if !bot.wire.unread.is_empty() {
        let line = quote(&bot.wire.unread);
        (
            "an unfinished answer",
            format!("It wrote `{line}`. A line of JSON must end with a newline."),
        )
    } else if bot.wire.close(FAREWELL) {
        let advice = "Its answer came only when its input was closed. Read one line at a time, \
                      and flush after each answer: in Python, print(..., flush=True).";
        ("unflushed output", advice.to_owned())
    } else {
        let advice = "Answer the start message and every frame, and flush each answer. If it does \
                      so, it hangs.";
        ("no answer", advice.to_owned())
    };
    (format!("{finding} ({problem})"), advice)
}
