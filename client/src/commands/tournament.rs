//! `tournament` and `tournament merge`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bitstep_tournament::{Entrant, Folder, Plan, Run, Shard, Table, TournamentError, entrants_in};
use clap::{Args, Subcommand, value_parser};
use indicatif::ProgressBar;
use serde_json::json;
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Style};

use super::bot::BotFlags;
use crate::Program;
use crate::failure::{Failure, Status};
use crate::output::{Output, plain};
use crate::platform::{self, interrupt};
use crate::program::random_seed;
use crate::{config_file, files, web_page};

/// With more entrants, the cross table is too wide for a terminal.
const CROSS_TABLE_LIMIT: usize = 10;
/// The seeds for each pairing, when `--games` is not given. Each is played with every rotation of the seats.
const DEFAULT_SEEDS: u32 = 5;
/// The most matches of an `--sprt` run, when `--games` is not given.
const DEFAULT_SPRT_MATCHES: u32 = 20_000;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Flags {
    #[command(subcommand)]
    merge: Option<Merge>,
    /// The game to play; GAME@N for version N of its rules [default: the program's first]
    game: Option<String>,
    /// An entrant: ai, ai:NAME, idle or cmd:COMMAND
    #[arg(long = "seat", value_name = "SEAT")]
    seats: Vec<String>,
    /// Enter each subfolder as a bot, under its name and in a sandbox
    #[arg(long = "bots", value_name = "DIR")]
    bot_folder: Option<PathBuf>,
    /// Run the bots of --bots with all your own rights
    #[arg(long)]
    no_sandbox: bool,
    /// The memory of a sandboxed bot, with all its processes [default: 1024]
    #[arg(long, value_name = "MIB", requires = "bot_folder", conflicts_with = "no_sandbox", value_parser = value_parser!(u32).range(16..))]
    bot_memory: Option<u32>,
    /// Matches for each pairing [default: five seeds, each with the seats rotated; with --sprt, 20000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Where the results, replays, logs and report go; a run that was stopped goes on there
    #[arg(long, value_name = "DIR", required = true)]
    out: Option<PathBuf>,
    /// Play only the pairings of the first entrant
    #[arg(long)]
    gauntlet: bool,
    /// For two entrants: stop once one is shown to be better, or they differ by less than --sprt-elo
    #[arg(long, conflicts_with = "shard")]
    sprt: bool,
    /// The difference that --sprt looks for
    #[arg(long, value_name = "ELO", default_value_t = 30, requires = "sprt", value_parser = value_parser!(u16).range(1..=400))]
    sprt_elo: u16,
    /// Matches at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Play only the I-th of N parts, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The first seed; `random` draws one that no bot can guess, and keeps it in the plan [default: random with --bots, and otherwise 1]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<FirstSeed>,
    /// A TOML file that changes the game's numbers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Stop each match after this many frames, and take the score as it stands [default: 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,
    #[command(flatten)]
    bots: BotFlags,
}

#[derive(Clone, Copy)]
enum FirstSeed {
    Given(u64),
    Random,
}

fn parse_seed(text: &str) -> Result<FirstSeed, String> {
    match text.trim() {
        word if word.eq_ignore_ascii_case("random") => Ok(FirstSeed::Random),
        number => number
            .parse()
            .map(FirstSeed::Given)
            .or(Err("give a whole number, or `random`".to_owned())),
    }
}

#[derive(Subcommand)]
enum Merge {
    /// Join the folders of a tournament's shards, and rate them together
    Merge {
        #[arg(required = true, value_name = "SHARD_DIR")]
        shards: Vec<PathBuf>,
        /// Where the whole tournament goes
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

pub fn run(program: &Program, flags: Flags, out: Output) -> Result<Status, Failure> {
    match &flags.merge {
        Some(Merge::Merge { shards, out: path }) => merge(program, shards, path, out),
        None => play(program, &flags, out),
    }
}

fn merge(
    program: &Program,
    shards: &[PathBuf],
    path: &Path,
    out: Output,
) -> Result<Status, Failure> {
    let mut plans = Vec::new();
    for shard in shards {
        plans.push(Folder::plan_in(shard, &program.games)?);
    }
    let longest_plan =
        plans.into_iter().max_by_key(|plan| plan.games).context("no shard is given")?;
    let mut folder = Folder::open(path, longest_plan, &program.games)?;
    for shard in shards {
        folder.merge(shard)?;
    }
    let table = report(program, &mut folder, path, out)?;
    if !table.complete {
        out.warning("matches are missing: merge the other shards too");
        return Ok(Status::Failed);
    }
    Ok(Status::Success)
}

fn play(program: &Program, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let path = flags.out.as_deref().context("--out is needed")?;
    let mut folder = Folder::open(path, plan(program, flags, path, out)?, &program.games)?;
    let mut run = Run::default();
    if let Some(jobs) = flags.jobs.and_then(|jobs| NonZero::new(jobs.into())) {
        run.jobs = jobs;
    }
    run.shard = flags.shard.unwrap_or(Shard::WHOLE);
    run.is_sandboxed = !flags.no_sandbox;
    run.date = platform::date();
    run.build = program.build();

    interrupt::catch()?;
    let mut bar = None;
    let outcome = folder.play(&run, interrupt::is_asked, |progress| {
        let bar =
            bar.get_or_insert_with(|| start_progress_bar(progress.played, progress.planned, out));
        bar.set_position(progress.played as u64);
    });
    if let Some(bar) = bar {
        bar.finish_and_clear();
    }
    outcome.map_err(|error| with_advice_on_jobs(error, run.jobs.get()))?;

    let table = report(program, &mut folder, path, out)?;
    if run.is_sandboxed && flags.bot_folder.is_some() && !table.broken.is_empty() {
        out.note(
            "A bot of --bots can write only to /tmp, and has no network. Bots that you trust get \
             more with --no-sandbox.",
        );
    }
    if !table.complete && interrupt::is_asked() {
        out.warning("it was stopped: give the same command to go on");
        return Ok(Status::Failed);
    }
    Ok(Status::Success)
}

/// Suggests a smaller `--jobs` if the error may come from a limit on threads, processes or open files.
fn with_advice_on_jobs(error: TournamentError, jobs: usize) -> anyhow::Error {
    // A file error keeps only the text of its cause, so match on that.
    let is_shortage = matches!(error, TournamentError::System(_))
        || error.to_string().contains("Too many open files");
    if !is_shortage || jobs == 1 {
        return error.into();
    }
    anyhow::anyhow!(
        "{error}. {jobs} matches at once may be too many for this system's limits: give a smaller \
         --jobs, or raise `ulimit -n`"
    )
}

fn start_progress_bar(played: usize, planned: usize, out: Output) -> ProgressBar {
    if played > 0 {
        out.note(&format!(
            "{played} of {planned} matches are kept from an earlier run. \
             If a bot that is not sandboxed has changed since, give another --out."
        ));
    }
    files::progress_bar(planned).with_position(played as u64)
}

fn first_seed(program: &Program, flags: &Flags, path: &Path) -> Result<u64> {
    match flags.seed {
        Some(FirstSeed::Given(seed)) => return Ok(seed),
        None if flags.bot_folder.is_none() => return Ok(1),
        Some(FirstSeed::Random) | None => {}
    }
    // A resumed run keeps its seed.
    if let Ok(earlier) = Folder::plan_in(path, &program.games) {
        return Ok(earlier.setup.seed);
    }
    anyhow::ensure!(
        flags.shard.is_none(),
        "a random seed, the default for --bots, cannot go with --shard, as each shard would draw its \
         own: give them all the same --seed, a large number that the bots' authors do not know"
    );
    random_seed()
}

fn plan(program: &Program, flags: &Flags, path: &Path, out: Output) -> Result<Plan> {
    let rules = program.rules(flags.game.as_deref())?;
    let seed = first_seed(program, flags, path)?;
    let options = flags.bots.options(program);
    let setup = config_file::setup(rules, flags.config.as_deref(), seed)?;
    let (found, broken) = match &flags.bot_folder {
        Some(folder) => entrants_in(folder, &options, &setup)?,
        None => (Vec::new(), Vec::new()),
    };
    for bot in &broken {
        out.warning(&format!("{} is left out: {}", bot.seat, bot.reason));
    }
    let mut entrants: Vec<_> = flags.seats.iter().map(|seat| Entrant::new(seat)).collect();
    entrants.extend(found);
    if !flags.no_sandbox {
        entrants.iter_mut().for_each(Entrant::note_files);
    }

    let mut plan = Plan::new(setup, entrants, 0);
    plan.find_teams(&program.games)?;
    let seat_count = plan.table_size() as u32;
    let default_matches =
        if flags.sprt { DEFAULT_SPRT_MATCHES } else { DEFAULT_SEEDS * seat_count };
    plan.games = flags.games.unwrap_or(default_matches);
    plan.broken = broken;
    plan.gauntlet = flags.gauntlet;
    plan.frames = flags.frames;
    plan.sprt = flags.sprt.then_some(flags.sprt_elo);
    plan.bots = options;
    plan.bot_memory_mib = flags.bot_memory;

    let advice = "give each entrant with --seat, or a subfolder for each with --bots";
    anyhow::ensure!(plan.entrants.len() >= 2, "a tournament needs two entrants or more: {advice}");
    plan.check(&program.games)?;
    if !flags.no_sandbox
        && let Err(error) = plan.check_sandbox()
    {
        anyhow::bail!("{error}, or give --no-sandbox to run the bots with all your own rights");
    }
    if !plan.games.is_multiple_of(seat_count) {
        out.warning(&format!(
            "--games is no multiple of {seat_count}, so the last seed is not played from every seat"
        ));
    }
    Ok(plan)
}

/// Writes the report page, and prints the standings.
fn report(program: &Program, folder: &mut Folder, path: &Path, out: Output) -> Result<Table> {
    let viewer = web_page::for_replay(program, None)?;
    let table = folder.report_with_viewer(viewer.as_deref())?;
    let page = path.join(Folder::REPORT).display().to_string();
    let mut lines = standings(&table);
    if table.standings.len() <= CROSS_TABLE_LIMIT {
        lines.push(String::new());
        lines.extend(cross_table(&table));
    }
    lines.push(String::new());
    for bot in &table.broken {
        lines.push(format!("Broken: {}: {}", bot.seat, bot.reason));
    }
    if let Some(first) = table.crashes.first() {
        let (count, replay) = (table.crashes.len(), path.join(&first.replay));
        lines.push(format!("Crashed: {count} of the matches, which count as they stood."));
        lines.push(format!("In {}, {}", replay.display(), first.error));
    }
    if let Some(sprt) = &table.sprt {
        lines.push(sprt.in_words());
    }
    lines.push(format!("{} of {} matches. Report: {page}", table.played, table.planned));
    let mut object = json!(table);
    object["report"] = page.into();
    out.result(&object, &lines);
    Ok(table)
}

fn standings(table: &Table) -> Vec<String> {
    let titles = ["Elo", "±", "games", "won", "drawn", "lost", "faults", "mean score"];
    grid(table, titles.map(str::to_owned).into(), |index| {
        let standing = &table.standings[index];
        vec![
            format!("{:+.0}", standing.elo),
            format!("{:.0}", standing.elo_error),
            standing.games.to_string(),
            standing.wins.to_string(),
            standing.draws.to_string(),
            standing.losses.to_string(),
            standing.faults.to_string(),
            format!("{:.2}", standing.mean_score),
        ]
    })
}

fn cross_table(table: &Table) -> Vec<String> {
    let titles = (1..=table.standings.len()).map(|rank| format!("v {rank}")).collect();
    let cell = |share: &Option<f64>| match share {
        Some(share) => format!("{:.0}%", share * 100.0),
        None => "-".to_owned(),
    };
    grid(table, titles, |index| table.cross_table[index].iter().map(cell).collect())
}

/// A row for each entrant: its rank, its name, and the `cells` for its index in the standings.
fn grid(table: &Table, titles: Vec<String>, cells: impl Fn(usize) -> Vec<String>) -> Vec<String> {
    let mut rows = Builder::default();
    rows.push_record([String::new(), String::new()].into_iter().chain(titles));
    for (index, standing) in table.standings.iter().enumerate() {
        let mut row = vec![(index + 1).to_string(), plain(&standing.name)];
        row.extend(cells(index));
        rows.push_record(row);
    }
    let mut grid = rows.build();
    grid.with(Style::blank()).with(Alignment::right()).modify(Columns::one(1), Alignment::left());
    grid.to_string().lines().map(|line| line.trim_end().to_owned()).collect()
}
