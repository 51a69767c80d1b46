//! The flags for external bots, and `bot check`.

use std::path::PathBuf;

use bitstep_arena::Seat;
use bitstep_bots::{Bot, LogSink, Options, SeatReport};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::Program;
use crate::config_file;
use crate::failure::{Failure, Status};
use crate::output::Output;
use bitstep_runtime::StartBot;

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
    /// Run each bot inside this command; {folder} stands for the bot's folder
    #[arg(long, value_name = "COMMAND", value_parser = split_wrapper)]
    bot_wrapper: Option<Wrapper>,
}

/// A newtype, because clap treats a bare `Vec` as a repeated flag.
#[derive(Clone)]
struct Wrapper {
    words: Vec<String>,
}

fn split_wrapper(text: &str) -> Result<Wrapper, &'static str> {
    let words = crate::platform::split_command(text.trim()).ok_or("a quote is not closed")?;
    if words.is_empty() { Err("it is empty") } else { Ok(Wrapper { words }) }
}

impl BotFlags {
    pub fn options(&self, program: &Program) -> Options {
        Options {
            timeout_ms: self.bot_timeout,
            start_timeout_ms: self.bot_start_timeout,
            match_timeout_ms: self.bot_match_timeout,
            wrapper: self.bot_wrapper.as_ref().map(|it| it.words.clone()).unwrap_or_default(),
            adapters: program.adapters.clone(),
            ..Options::default()
        }
    }

    /// Returns the callback that starts a bot. The bots log to standard error.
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
    let options = flags.bots.options(program);
    let mut reports = Vec::new();
    for seat in 0..setup.picks.len() as u8 {
        let report = bitstep_bots::check(
            &flags.seat,
            &options,
            (rules, &setup),
            seat,
            flags.frames,
            log(seat, out),
        )?;
        let has_started = report.started;
        reports.push(report);
        // A bot that cannot start would fail in the same way in every other seat.
        if !has_started {
            break;
        }
    }
    if let Some(warning) = reports.iter().find_map(|report| report.warning.as_ref()) {
        out.warning(warning);
    }

    let is_ok = reports.iter().all(|report| report.problem.is_none());
    let verdict = if is_ok { "The bot works." } else { "The bot has a problem." };
    let mut lines: Vec<_> = reports.iter().flat_map(report_lines).collect();
    lines.push(verdict.to_owned());
    out.result(&json!({"ok": is_ok, "game": setup.game, "seats": reports}), &lines);
    Ok(if is_ok { Status::Success } else { Status::Failed })
}

fn report_lines(report: &SeatReport) -> Vec<String> {
    let SeatReport { seat, frames, median_ms, slowest_ms, .. } = report;
    if let (Some(problem), Some(advice)) = (&report.problem, &report.advice) {
        vec![format!("Seat {seat}, after {frames} frames: {problem}"), format!("  {advice}")]
    } else {
        vec![format!(
            "Seat {seat}: {frames} frames answered, in {median_ms} ms at the median and {slowest_ms} ms at worst"
        )]
    }
}
