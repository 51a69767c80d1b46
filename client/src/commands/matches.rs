//! `play`, `host` and `join`: from flags to a running [`Driver`].

use anyhow::{Context, anyhow};
use bitstep_arena::Seat;
use bitstep_core::{Rules, Setup};
use bitstep_net::{Hosting, Invite, Online};
use serde_json::json;

use super::serve::OwnServer;
use crate::cli::{Here, Host, Join, Play};
use crate::driver::{Driver, Lineup, LocalSource, OnlineSource, Recordings};
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::{Program, config_file, headless, interrupt, window};

pub fn play(program: &Program, flags: Play, out: Output) -> Result<Status, Failure> {
    let (rules, setup) = first_match(program, &flags)?;
    let lineup = Lineup::local(&flags.seats, setup.picks.len(), &flags.here)?.checked(rules)?;
    let names = lineup.names("You").into_iter().flatten().collect();
    let source = LocalSource::new(rules.clone(), setup, names, flags.frames, !flags.here.headless);
    let driver = Driver::new(Box::new(source), rules, lineup, Recordings::new(&flags.here)?, out);
    drive(program, rules, driver, &flags.here)
}

pub fn host(program: &Program, flags: Host, out: Output) -> Result<Status, Failure> {
    let Host { play, server, address, links } = flags;
    let (rules, setup) = first_match(program, &play)?;
    let lineup = Lineup::host(&play.seats, setup.picks.len(), &play.here)?.checked(rules)?;
    let recordings = Recordings::new(&play.here)?;
    let mut hosting = Hosting::new(setup, lineup.names("Host"));
    hosting.frame_limit = play.frames;

    let mut own_server = None;
    let (ours, theirs) = match server {
        Some(url) => (url.clone(), url),
        None => own_server.insert(OwnServer::start_for_host(&address)?).urls(),
    };
    let room = Invite::random(ours)?;
    let online = Online::host(&room, hosting, &program.games, links.options())?;
    let reach = own_server.as_ref().filter(|_| address.public_url.is_none()).map(OwnServer::reach);
    let invite = room.through(address.public_url.unwrap_or(theirs));

    let source = Box::new(OnlineSource::new(online));
    let driver = Driver::new(source, rules, lineup, recordings, out).inviting(invite, reach);
    drive(program, rules, driver, &play.here)
}

pub fn join(program: &Program, flags: Join, out: Output) -> Result<Status, Failure> {
    if flags.seed.is_some() || flags.config.is_some() || flags.frames.is_some() {
        out.warning("the host's --seed, --config and --frames hold for everyone; yours are unused");
    }
    let lineup = Lineup::guest(flags.seat, &flags.here)?;
    let recordings = Recordings::new(&flags.here)?;
    let name = lineup.names("Guest").pop().flatten().unwrap_or_else(|| Seat::Remote.to_string());
    let online = Online::join(&flags.invite, &name, &program.games, flags.links.options())?;
    let rules = online.rules().clone();
    let lineup = lineup.checked(&rules)?;
    let driver = Driver::new(Box::new(OnlineSource::new(online)), &rules, lineup, recordings, out);
    drive(program, &rules, driver, &flags.here)
}

fn first_match<'a>(program: &'a Program, flags: &Play) -> anyhow::Result<(&'a Rules, Setup)> {
    let first = program.games.iter().next().map(Rules::name);
    let name = flags.game.as_deref().or(first).context("this program has no games")?;
    let rules = program.games.latest(&name.trim().to_lowercase())?;
    // 32 bits, so that it is short to type and exact in any JSON reader.
    let random = || getrandom::u32().map(u64::from).map_err(|error| anyhow!("no seed: {error}"));
    let seed = flags.seed.map_or_else(random, Ok)?;
    let setup = |config| -> anyhow::Result<Setup> {
        let setup = rules.setup(&config, seed)?;
        rules.start(&setup)?;
        Ok(setup)
    };
    let setup = match &flags.config {
        Some(path) => (config_file::read(path).and_then(setup))
            .with_context(|| format!("cannot use the config {}", path.display())),
        None => setup(json!({})),
    };
    Ok((rules, setup?))
}

fn drive(program: &Program, rules: &Rules, driver: Driver, here: &Here) -> Result<Status, Failure> {
    interrupt::catch()?;
    if here.headless { headless::run(driver) } else { window::run(driver, program.view(rules)?) }
}
