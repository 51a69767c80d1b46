//! The flags for external bots, and `bot check`.

use std::path::PathBuf;

use bitstep_arena::Seat;
use bitstep_arena::bot::{self, Bot, LogSink, Options, SeatReport};
use clap::{Args, Subcommand};
use serde_json::json;

use super::config_file;
use crate::Program;
use crate::driver::StartBot;
use crate::failure::{Failure, Status};
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Play a short match in each seat, and explain what the bot gets wrong
    Check(Check),
}

#[derive(Args)]
pub struct Check {
    /// The game that the bot plays
    game: String,
    /// The bot, such as "cmd:python3 bot.py"
    seat: Seat,
    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A TOML file that changes the game's numbers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The most frames in each seat
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    #[command(flatten)]
    bots: BotFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Bots")]
pub struct BotFlags {
    /// A bot's time for a frame [default: 1000]; 0 waits for ever, and lifts the other two limits
    #[arg(long, value_name = "MS")]
    bot_timeout: Option<u32>,
    /// Its time to start [default: 10000]; 0 waits for ever
    #[arg(long, value_name = "MS")]
    bot_start_timeout: Option<u32>,
    /// Its time for all the frames of a headless local match [default: 300000]; 0 waits for ever
    #[arg(long, value_name = "MS")]
    bot_match_timeout: Option<u32>,
    /// Run each bot inside this command, such as a sandbox; {folder} stands for the bot's folder
    #[arg(long, value_name = "COMMAND", value_parser = words)]
    bot_wrapper: Option<Words>,
}

#[derive(Clone)]
struct Words(Vec<String>);

fn words(text: &str) -> Result<Words, &'static str> {
    let words = crate::platform::split_command(text.trim()).ok_or("a quote is not closed")?;
    if words.is_empty() { Err("it is empty") } else { Ok(Words(words)) }
}

impl BotFlags {
    pub fn options(&self, program: &Program) -> Options {
        let mut options = Options::default();
        (options.timeout_ms, options.start_timeout_ms) = (self.bot_timeout, self.bot_start_timeout);
        options.match_timeout_ms = self.bot_match_timeout;
        options.wrapper = self.bot_wrapper.clone().map(|it| it.0).unwrap_or_default();
        options.adapters.clone_from(&program.adapters);
        options
    }

    /// Its bots log to standard error.
    pub fn starter(&self, program: &Program, in_real_time: bool, out: Output) -> StartBot {
        let mut options = self.options(program);
        options.in_real_time = in_real_time;
        Box::new(move |who, rules, setup, seat| {
            Ok(Box::new(Bot::start(who, &options, (rules, setup), seat, log(seat, out))?))
        })
    }
}

fn log(seat: u8, out: Output) -> LogSink {
    Box::new(move |line| out.note(&format!("[seat {seat}] {line}")))
}

pub fn check(program: &Program, flags: &Check, out: Output) -> Result<Status, Failure> {
    let rules = program.rules(Some(&flags.game))?;
    let setup = config_file::setup(rules, flags.config.as_deref(), flags.seed)?;
    let (options, mut seats) = (flags.bots.options(program), Vec::<SeatReport>::new());
    for seat in 0..setup.picks.len() as u8 {
        if seats.iter().all(|it| it.started) {
            seats.push(bot::check(
                &flags.seat,
                &options,
                (rules, &setup),
                seat,
                flags.frames,
                log(seat, out),
            )?);
        }
    }
    seats.iter().find_map(|it| it.warning.as_ref()).inspect(|warning| out.warning(warning));
    let ok = seats.iter().all(|it| it.problem.is_none());
    let verdict = if ok { "The bot works." } else { "The bot has a problem." };
    let lines: Vec<_> = seats.iter().flat_map(lines).chain([verdict.to_owned()]).collect();
    out.result(&json!({"ok": ok, "game": setup.game, "seats": seats}), &lines);
    Ok(if ok { Status::Success } else { Status::Failed })
}

fn lines(report: &SeatReport) -> Vec<String> {
    let SeatReport { seat, frames, median_ms, slowest_ms, .. } = report;
    match report.problem.as_ref().zip(report.advice.as_ref()) {
        Some((problem, advice)) => {
            vec![format!("Seat {seat}, after {frames} frames: {problem}"), format!("  {advice}")]
        }
        None => vec![format!(
            "Seat {seat}: {frames} frames answered, in {median_ms} ms at the median and {slowest_ms} ms at worst"
        )],
    }
}
