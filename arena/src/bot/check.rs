//! A short match that tells a bot's author what the bot gets wrong.

use std::io;
use std::time::{Duration, Instant};

use bitstep_core::{Idle, Player, Reply, Rules, Setup, Simulation};
use serde::Serialize;

use super::problem::quote;
use super::{Awaited, Bot, FAREWELL, LogSink, Options, Problem};
use crate::LocalMatch;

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
}

/// Plays a bot in one seat against the game's default AI, for up to `frames` frames.
pub fn check(
    command: &str,
    options: &Options,
    (rules, setup): (&Rules, &Setup),
    seat: u8,
    frames: u32,
    log: LogSink,
) -> io::Result<SeatReport> {
    let mut game = LocalMatch::new(rules.start(setup).map_err(io::Error::other)?, Some(frames));
    let opponent = |seat| rules.ai(None, seat, setup.seed).unwrap_or(Box::new(Idle(seat)));
    let mut others: Vec<_> = (0..game.current().seats()).map(opponent).collect();
    let mut bot = Bot::start(command, options, setup, seat, log)?;
    let (mut times, mut spent, mut problem) = (Vec::new(), Duration::ZERO, None);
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
    let finding = match problem {
        Some(problem) => Some(explain(&problem, &mut bot, game.current())),
        None => too_slow_for_real_time(median, game.current()),
    };
    if finding.is_none() {
        bot.finish(game.current());
    }
    let millis = |time: Option<Duration>| time.unwrap_or_default().as_micros() as f64 / 1000.0;
    let (problem, advice) = finding.unzip();
    Ok(SeatReport {
        seat,
        started: bot.awaited != Awaited::Hello,
        name: bot.name,
        frames: times.len(),
        median_ms: millis(median),
        slowest_ms: millis(slowest),
        problem,
        advice,
    })
}

fn too_slow_for_real_time(median: Option<Duration>, game: &Simulation) -> Option<(String, String)> {
    let (median, period) = median.zip(game.pace().period()).filter(|(it, period)| it > period)?;
    let problem = format!("too slow: it takes {median:.0?} for a frame that lasts {period:.0?}");
    let advice = "A tournament waits for it, but in a window or online it misses frames.";
    Some((problem, advice.to_owned()))
}

fn explain(problem: &Problem, bot: &mut Bot, game: &Simulation) -> (String, String) {
    let input = || game.describe_inputs(&[Some(game.neutral_input(bot.seat))])[0].take();
    let example = || match bot.awaited {
        Awaited::Answer(frame) => {
            let answer = serde_json::json!({"frame": frame, "input": input()});
            format!("A right answer is {}", quote(answer.to_string().as_bytes()))
        }
        _ => r#"Answer the start message with {"name": "my bot"}"#.to_owned(),
    };
    let advice = match problem {
        Problem::NoHello(_) | Problem::NoAnswer(_) => return explain_silence(problem, bot),
        Problem::OutOfTime(_) => "Speed it up, or raise --bot-match-timeout.".to_owned(),
        Problem::Exited(..) | Problem::Closed => {
            "It must run until the end message. Its log may say why it stopped.".to_owned()
        }
        Problem::Stray(_) => "Standard output is for answers only. Print all else to standard \
                              error: in Python, print(..., file=sys.stderr)."
            .to_owned(),
        Problem::NotJson(..) => format!(
            "Write each answer on one line with a JSON library, and no NaN or Infinity. {}",
            example()
        ),
        Problem::EndlessLine => "End each answer with a newline.".to_owned(),
        Problem::WrongFrame(..) => {
            format!("Answer each frame once, with its number. {}", example())
        }
        Problem::Missing(..) | Problem::BadInput(_) => example(),
    };
    (problem.to_string(), advice)
}

/// An answer that comes by itself was slow. One that comes only as the bot exits was in a buffer.
fn explain_silence(problem: &Problem, bot: &mut Bot) -> (String, String) {
    let since = Instant::now();
    let (finding, advice) = if matches!(bot.pipes.receive(GRACE), Ok(Some(_))) {
        let flag = if bot.awaited == Awaited::Hello { "start-timeout" } else { "timeout" };
        let advice =
            format!("It came {:.0?} later. Speed it up, or raise --bot-{flag}.", since.elapsed());
        ("too slow", advice)
    } else if !bot.pipes.unfinished_line().is_empty() {
        let line = quote(bot.pipes.unfinished_line());
        ("no newline", format!("It wrote `{line}`. End each answer with a newline."))
    } else if bot.pipes.close(FAREWELL) {
        let advice = "Its answer came only when its input was closed. Read one line at a time, \
                      and flush after each answer: in Python, print(..., flush=True).";
        ("unflushed output", advice.to_owned())
    } else {
        let advice = "Answer the start message and every frame, each with one line, and flush it. \
                      If it does so, it hangs.";
        ("no answer", advice.to_owned())
    };
    (format!("{finding} ({problem})"), advice)
}
