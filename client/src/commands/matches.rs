//! `play`, `host` and `join`: from flags to a running [`Driver`].

use std::time::{Duration, Instant};

use bitstep_arena::Seat;
use bitstep_core::{Rules, Setup};
use bitstep_net::{Hosting, Netcode};

use super::cli::{self, Here, Host, Join, NewMatch, Play};
use super::{config_file, headless};
use crate::Program;
use crate::app::App;
use crate::driver::{Address, Company, Driver, Lineup, LocalSource, OnlineSource, Source, Venue};
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::platform::server::{self, Reach};
use crate::platform::{Destination, interrupt, window};
use crate::program::random_seed;
use crate::settings::Settings;

pub fn play(program: &Program, flags: Play, out: Output) -> Result<Status, Failure> {
    let (rules, setup, company) = first_match(program, &flags.game, out)?;
    let NewMatch { seats, frames, here, .. } = flags.game;
    let lineup = Lineup::local(&seats, setup.picks.len(), company)?;
    lineup.check(rules)?;
    let mut source = LocalSource::new(rules, setup, &lineup);
    (source.frame_limit, source.has_sync_test) = (frames, flags.sync_test);
    drive(program, Source::Local(Box::new(source)), lineup, destination(&here, None)?, &here, out)
}

pub fn host(program: &Program, flags: Host, out: Output) -> Result<Status, Failure> {
    let (rules, setup, company) = first_match(program, &flags.game, out)?;
    let lineup = Lineup::host(&flags.game.seats, setup.picks.len(), company)?;
    lineup.check(rules)?;
    let destination = destination(&flags.game.here, None)?;
    let mut hosting = Hosting::new(setup, lineup.guest_seats());
    (hosting.frame_limit, hosting.input_delay) = (flags.game.frames, flags.input_delay);
    hosting.rejoin_time = Duration::from_secs(flags.rejoin_time);
    hosting.netcode = match flags.netcode {
        cli::Netcode::Rollback => Netcode::Rollback,
        cli::Netcode::Lockstep => Netcode::Lockstep,
    };

    let (mut options, cli::Address { listen, public_url }) = (flags.links.options(), flags.address);
    let venue = match flags.server {
        Some(url) => Venue::new(url.clone(), Address::new(public_url.unwrap_or(url), Vec::new())),
        None => {
            // The server passes them to every member, this one too.
            let ice_servers = std::mem::take(&mut options.ice_servers);
            let (over_internet, tunnel_command) = (flags.internet, flags.tunnel_command);
            server::venue(
                program,
                &Reach { listen, public_url, over_internet, tunnel_command, ice_servers },
            )?
        }
    };
    let source = OnlineSource::host(program, venue, hosting, &lineup, options)?;
    drive(program, Source::Online(Box::new(source)), lineup, destination, &flags.game.here, out)
}

pub fn join(program: &Program, flags: Join, out: Output) -> Result<Status, Failure> {
    if flags.seed.is_some() || flags.config.is_some() || flags.frames.is_some() {
        out.warning("the host's --seed, --config and --frames hold for everyone; yours are unused");
    }
    let company = company(&flags.here, 1);
    let mut lineup = if flags.watch {
        Lineup::spectator(company)
    } else {
        Lineup::guest(&flags.seats, company)?
    };
    // Looking takes the seat's lock for a moment, which a spectator must leave to its player.
    let earlier = (!flags.watch).then(|| OnlineSource::earlier_recording(&flags.invite)).flatten();
    let destination = destination(&flags.here, earlier.as_deref())?;
    let source = OnlineSource::join(
        program,
        flags.invite,
        &flags.seats,
        &mut lineup,
        flags.links.options(),
    )?;
    drive(program, Source::Online(Box::new(source)), lineup, destination, &flags.here, out)
}

fn first_match<'a>(
    program: &'a Program,
    flags: &NewMatch,
    out: Output,
) -> anyhow::Result<(&'a Rules, Setup, Company)> {
    let rules = program.rules(flags.game.as_deref())?;
    let setup = config_file::setup(
        rules,
        flags.config.as_deref(),
        flags.seed.map_or_else(random_seed, Ok)?,
    )?;
    rules.start(&setup)?.remark().inspect(|remark| out.note(remark));
    let view =
        (!flags.here.headless).then(|| program.view(rules.name(), rules.version())).transpose()?;
    Ok((rules, setup, company(&flags.here, view.map_or(0, |kind| kind.most_people))))
}

fn company(here: &Here, most_people: usize) -> Company {
    let saved = || if here.headless { String::new() } else { Settings::load().0.name };
    let most_people = if here.headless { 0 } else { most_people };
    Company { name: here.name.clone().unwrap_or_else(saved), pick: here.pick.clone(), most_people }
}

fn destination(here: &Here, earlier: Option<&str>) -> anyhow::Result<Destination> {
    match &here.record {
        Some(path) => Destination::named(path, here.overwrite, earlier),
        None if here.headless || here.no_record => Ok(Destination::Off),
        None => Ok(Destination::Library),
    }
}

fn drive(
    program: &Program,
    source: Source,
    lineup: Lineup,
    destination: Destination,
    here: &Here,
    out: Output,
) -> Result<Status, Failure> {
    for seat in &lineup.seats {
        if let Seat::Bot { kind, .. } = seat {
            here.bots.options(program).check_kind(kind).map_err(anyhow::Error::msg)?;
        }
    }
    interrupt::catch()?;
    let (has_window, is_local, clock) =
        (lineup.has_window(), source.online().is_none(), Instant::now());
    let mut driver = Driver::new(program, source, lineup, destination, out);
    driver.start_bot = here.bots.starter(program, has_window || !is_local, out);
    // A room that cannot be entered is an error on the terminal, with no window to close.
    headless::run(&mut driver, clock, |driver| has_window && (is_local || driver.rules.is_some()));
    if driver.is_done() {
        return driver.close(Status::Failed);
    }
    window::run(App::new(program.clone(), out).with_match(driver), clock)
}
