//! `tournament` and `tournament merge`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bitstep_arena::tournament::{Entrant, Folder, Plan, Run, Shard, Table, entrants_in};
use clap::{Args, Subcommand, value_parser};
use serde_json::json;
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Style};

use super::bot::BotFlags;
use super::{config_file, files};
use crate::Program;
use crate::failure::{Failure, Status};
use crate::output::{Output, plain};
use crate::platform::{self, interrupt};

/// With more entrants, the cross table is too wide for a terminal.
const CROSS_TABLE_LIMIT: usize = 10;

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
    /// Enter each subfolder as a bot, under its name
    #[arg(long = "bots", value_name = "DIR")]
    bot_folder: Option<PathBuf>,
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
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A TOML file that changes the game's numbers
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Stop each match after this many frames, and take the score as it stands [default: 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,
    #[command(flatten)]
    bots: BotFlags,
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
    if let Some(Merge::Merge { shards, out: path }) = &flags.merge {
        let plans = shards
            .iter()
            .map(|shard| Folder::plan_in(shard, &program.games))
            .collect::<Result<Vec<_>, _>>()?;
        let plan = plans.into_iter().max_by_key(|plan| plan.games).context("no shard is given")?;
        let mut folder = Folder::open(path, plan, &program.games)?;
        shards.iter().try_for_each(|shard| folder.merge(shard))?;
        let table = report(&mut folder, path, out)?;
        return Ok(status(table.complete, "matches are missing: merge the other shards too", out));
    }
    let path = flags.out.as_deref().context("--out is needed")?;
    let mut folder = Folder::open(path, plan(program, &flags, out)?, &program.games)?;
    let mut run = Run::default();
    run.jobs = flags.jobs.and_then(|jobs| NonZero::new(jobs.into())).unwrap_or(run.jobs);
    run.shard = flags.shard.unwrap_or(Shard::WHOLE);
    (run.date, run.build) = (platform::date(), program.build());

    interrupt::catch()?;
    let mut bar = None;
    let played = folder.play(&run, interrupt::is_asked, |progress| {
        let (played, planned) = (progress.played, progress.planned);
        let bar = bar.get_or_insert_with(|| {
            if played > 0 {
                out.note(&format!("{played} of {planned} matches are kept from an earlier run. If a bot has changed since, give another --out."));
            }
            files::progress_bar(planned).with_position(played as u64)
        });
        bar.set_position(played as u64);
    });
    bar.inspect(|bar| bar.finish_and_clear());
    played?;
    let is_done = report(&mut folder, path, out)?.complete || !interrupt::is_asked();
    Ok(status(is_done, "it was stopped: give the same command to go on", out))
}

fn plan(program: &Program, flags: &Flags, out: Output) -> Result<Plan> {
    let rules = program.rules(flags.game.as_deref())?;
    let setup = config_file::setup(rules, flags.config.as_deref(), flags.seed)?;
    let (found, broken) =
        flags.bot_folder.as_deref().map(entrants_in).transpose()?.unwrap_or_default();
    for it in &broken {
        out.warning(&format!("{} is left out: {}", it.seat, it.reason));
    }
    let entrants = flags.seats.iter().map(|typed| Entrant::new(typed)).chain(found).collect();
    let mut plan = Plan::new(setup, entrants, 0);
    let size = plan.table_size() as u32;
    plan.games = flags.games.unwrap_or(if flags.sprt { 20_000 } else { 5 * size });
    (plan.broken, plan.gauntlet, plan.frames) = (broken, flags.gauntlet, flags.frames);
    (plan.sprt, plan.bots) = (flags.sprt.then_some(flags.sprt_elo), flags.bots.options(program));
    let few = "give each entrant with --seat, or a subfolder for each with --bots";
    anyhow::ensure!(plan.entrants.len() >= 2, "a tournament needs two entrants or more: {few}");
    plan.check(&program.games)?;
    if !plan.games.is_multiple_of(size) {
        out.warning(&format!(
            "--games is no multiple of {size}, so the last seed is not played from every seat"
        ));
    }
    Ok(plan)
}

fn status(is_done: bool, otherwise: &str, out: Output) -> Status {
    if is_done {
        return Status::Success;
    }
    out.warning(otherwise);
    Status::Failed
}

fn report(folder: &mut Folder, path: &Path, out: Output) -> Result<Table> {
    let (table, page) = (folder.report()?, path.join(Folder::REPORT).display().to_string());
    let mut lines = standings(&table);
    if table.standings.len() <= CROSS_TABLE_LIMIT {
        lines.extend([String::new()].into_iter().chain(cross_table(&table)));
    }
    lines.push(String::new());
    lines.extend(table.broken.iter().map(|it| format!("Broken: {}: {}", it.seat, it.reason)));
    lines.extend(table.sprt.iter().map(|sprt| sprt.in_words()));
    lines.push(format!("{} of {} matches. Report: {page}", table.played, table.planned));
    let mut object = json!(table);
    object["report"] = page.into();
    out.result(&object, &lines);
    Ok(table)
}

fn standings(table: &Table) -> Vec<String> {
    let titles = ["Elo", "±", "games", "won", "drawn", "lost", "faults", "mean score"];
    grid(table, titles.map(str::to_owned).into(), |index| {
        let it = &table.standings[index];
        let counts = [it.games, it.wins, it.draws, it.losses, it.faults].map(|it| it.to_string());
        let rating = [format!("{:+.0}", it.elo), format!("{:.0}", it.elo_error)];
        [&rating[..], &counts, &[format!("{:.2}", it.mean_score)]].concat()
    })
}

fn cross_table(table: &Table) -> Vec<String> {
    let titles = (1..=table.standings.len()).map(|rank| format!("v {rank}")).collect();
    let cell =
        |share: &Option<f64>| share.map_or("-".to_owned(), |it| format!("{:.0}%", it * 100.0));
    grid(table, titles, |index| table.cross_table[index].iter().map(cell).collect())
}

/// A row for each entrant.
fn grid(table: &Table, titles: Vec<String>, cells: impl Fn(usize) -> Vec<String>) -> Vec<String> {
    let mut rows = Builder::default();
    rows.push_record([String::new(), String::new()].into_iter().chain(titles));
    for (index, it) in table.standings.iter().enumerate() {
        rows.push_record(
            [(index + 1).to_string(), plain(&it.name)].into_iter().chain(cells(index)),
        );
    }
    let mut grid = rows.build();
    grid.with(Style::blank()).with(Alignment::right()).modify(Columns::one(1), Alignment::left());
    grid.to_string().lines().map(|line| line.trim_end().to_owned()).collect()
}
