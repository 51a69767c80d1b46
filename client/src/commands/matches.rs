//! `play`, `host`, `find` and `join`: from flags to a running [`Driver`].

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use bitstep_arena::Seat;
use bitstep_core::{Pace, Setup};
use bitstep_net::internal::{Found, RoomSearch};
use bitstep_net::{Hosting, Invite, LinkChoice};
use bitstep_runtime::{
    Driver, Lineup, LocalOptions, Options, Preferences, ReplayFiles, Resumable, unfinished_replay,
};

use super::cli::{Here, Host, Join, NewMatch, Play, Referee};
use super::headless;
use crate::app::App;
use crate::config_file;
use crate::failure::{Failure, Status};
use crate::hosting::own_server::{self, Reach};
use crate::hosting::{Address, RoomServer};
use crate::output::Output;
use crate::platform::{self, interrupt};
use crate::program::{Program, random_seed};
use crate::running::Running;
use crate::settings::Settings;
use crate::shell::window;
use crate::way_back::WayBack;

pub fn play(program: &Program, flags: Play, out: Output) -> Result<Status, Failure> {
    let (setup, preferences) = first_match(program, &flags.game, out)?;
    let NewMatch { seats, frames, here, .. } = flags.game;
    let lineup = Lineup::local(&seats, setup.picks.len(), preferences)?;
    let mut options = runtime_options(program, &here, &lineup, None)?;
    options.start_bot = here.bots.starter(program, !here.headless, out);

    let mut local = LocalOptions::new(setup);
    local.frame_limit = frames;
    local.sync_test = flags.sync_test;
    run(program, Running::new(Driver::local(local, lineup, options)?, out), &here, out)
}

pub fn host(program: &Program, flags: Host, out: Output) -> Result<Status, Failure> {
    if flags.public {
        flags
            .server
            .as_ref()
            .context("a host's own server lists no rooms, so --public needs --server")?;
        check_link_for_strangers(&flags)?;
    }
    let here = &flags.game.here;
    let unfinished = flags
        .resume
        .as_deref()
        .map(|path| open_unfinished(program, path, &flags.game))
        .transpose()?;
    let (setup, preferences) = match &unfinished {
        Some(it) => (it.setup().clone(), preferences_for(program, it.setup(), here)?),
        None => first_match(program, &flags.game, out)?,
    };
    let seats = match &unfinished {
        Some(it) if flags.game.seats.is_empty() => {
            it.seats(&preferences.name, if here.headless { Seat::Ai(None) } else { Seat::Human })
        }
        _ => flags.game.seats.clone(),
    };
    let lineup = Lineup::host(&seats, setup.picks.len(), preferences)?;
    let mut options = runtime_options(program, here, &lineup, None)?;
    options.start_bot = here.bots.starter(program, true, out);
    options.links = flags.links.options();

    let rules = program.games.find(&setup.game, setup.rules).map_err(anyhow::Error::from)?;
    if flags.move_time.is_some() && rules.start(&setup)?.pace() != Pace::Turns {
        out.warning(&format!(
            "--move-time holds only in a game of turns, and {} is none",
            setup.game
        ));
    }
    let mut hosting = Hosting::new(setup, lineup.guest_seats());
    hosting.frame_limit = flags.game.frames;
    hosting.input_delay = flags.input_delay;
    hosting.rejoin_time = Duration::from_secs(flags.rejoin_time);
    hosting.move_time = flags.move_time;
    hosting.netcode = flags.netcode.into();
    hosting.referee = flags.referee.into();
    hosting.is_public = flags.public;

    note_room_that_was_cut_off(program, out);
    let server = match flags.server {
        Some(url) => {
            let public_url = flags.address.public_url.unwrap_or(url.clone());
            RoomServer::new(url, Address::new(public_url, Vec::new()))
        }
        None => {
            let reach = Reach {
                listen: flags.address.listen,
                public_url: flags.address.public_url,
                over_internet: flags.internet,
                tunnel_command: flags.tunnel_command,
                // The server passes these to every member, including the host.
                ice_servers: std::mem::take(&mut options.links.ice_servers),
                turn: flags.turn.setup(),
            };
            own_server::start_for_room(program, &reach)?
        }
    };
    let mut running = Running::host(server, hosting, unfinished, lineup, options, out)?;
    running.further_matches = further_matches(flags.matches);
    run(program, running, here, out)
}

/// Joins a public room, or else hosts one. A room that does not let us in is passed over.
pub fn find(program: &Program, mut flags: Host, out: Output) -> Result<Status, Failure> {
    if flags.resume.is_some() {
        return Err(anyhow!("a match is resumed with friends, so use `host --resume`").into());
    }
    flags.server = flags.server.or_else(|| Settings::load().0.server.parse().ok());
    let server =
        flags.server.clone().context("strangers meet on a server, so give --server URL")?;
    check_link_for_strangers(&flags)?;
    let here = &flags.game.here;
    let (setup, preferences) = first_match(program, &flags.game, out)?;
    let rules = program.games.find(&setup.game, setup.rules).map_err(anyhow::Error::from)?;
    let as_host = Lineup::host(&flags.game.seats, setup.picks.len(), preferences.clone())?;
    let is_own = |seat: &Seat| !matches!(seat, Seat::Remote | Seat::Open(_));
    let own: Vec<Seat> = as_host.seats().iter().filter(|seat| is_own(seat)).cloned().collect();
    let seats = (own.len() as u8, as_host.guest_seats().len() as u8);
    if own.is_empty() {
        return Err(anyhow!("`find` needs a seat to play; to referee, use `host --public`").into());
    }

    let mut tried = Vec::new();
    while let Some(invite) = seek(RoomSearch::seats(server.clone(), rules, seats, &tried)?)? {
        let lineup = Lineup::guest(&own, preferences.clone())?;
        let mut options = runtime_options(program, here, &lineup, None)?;
        options.start_bot = here.bots.starter(program, true, out);
        options.links = flags.links.options();
        let mut running = Running::join_strangers(program, invite.clone(), lineup, options, out)?;
        interrupt::catch()?;
        let clock = Instant::now();
        headless::run(&mut running, clock, |it| it.has_found_seat().is_some());
        if running.has_found_seat() == Some(true) || interrupt::is_asked() {
            running.further_matches = further_matches(flags.matches);
            out.note(&format!(
                "You have a seat in {invite}. The match starts when all are there and ready."
            ));
            return run_since(clock, program, running, here, out);
        }
        running.driver.close();
        tried.push(invite);
    }
    out.note("Nobody is waiting, so you open a public room.");
    flags.public = true;
    if as_host.has_people() && !matches!(flags.referee, Referee::Off) {
        let open =
            |seat: &Seat| if *seat == Seat::Remote { Seat::Open(None) } else { seat.clone() };
        flags.game.seats = as_host.seats().iter().map(open).collect();
    }
    host(program, flags, out)
}

fn check_link_for_strangers(flags: &Host) -> Result<()> {
    let advice = "strangers may allow only the relay, so give --direct in place of --link webrtc";
    anyhow::ensure!(flags.links.options().choice != LinkChoice::WebRtc, advice);
    Ok(())
}

/// Waits for the server's choice of a room.
fn seek(mut search: RoomSearch) -> Result<Option<Invite>, Failure> {
    let clock = Instant::now();
    loop {
        match search.poll(clock.elapsed()).transpose()? {
            Some(Found::Seats(invite)) => return Ok(Some(invite)),
            Some(Found::Nobody | Found::Rooms(_)) => return Ok(None),
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}

fn further_matches(matches: Option<u64>) -> u64 {
    matches.map_or(0, |count| count.checked_sub(1).unwrap_or(u64::MAX))
}

/// Reads the replay that `--resume` names, and checks it against the other flags.
fn open_unfinished(program: &Program, path: &Path, flags: &NewMatch) -> Result<Resumable, Failure> {
    let refusal = |cause: String| format!("cannot resume {}: {cause}", path.display());
    let unreadable = |error: std::io::Error| anyhow!(refusal(error.to_string()));
    let whole_path = path.canonicalize().map_err(unreadable)?;
    let bytes = platform::read_replay(&whole_path.to_string_lossy(), 0).map_err(unreadable)?;
    let unfinished = Resumable::open(&whole_path.to_string_lossy(), &bytes, &program.games)
        .map_err(|error| anyhow!(refusal(error.to_string())))?;
    let (game, last) = (&unfinished.setup().game, unfinished.last().frame());
    let is_record = |record: &PathBuf| record.canonicalize().is_ok_and(|it| it == whole_path);
    let problem = match (&flags.game, flags.frames) {
        (Some(named), _) if program.rules(Some(named))?.name() != game => {
            format!("it is a match of {game}, not of {named}")
        }
        (_, Some(limit)) if limit <= last => {
            format!("it has {last} frames already, and --frames counts from frame 0")
        }
        _ if flags.here.record.as_ref().is_some_and(is_record) => {
            "--record must name another file, so that a failure cannot lose this one".to_owned()
        }
        _ => return Ok(unfinished),
    };
    Err(anyhow!(refusal(problem)).into())
}

/// Says how to rejoin a recent room. After a crash, a host may rerun the same command while the guests
/// wait in the old room.
fn note_room_that_was_cut_off(program: &Program, out: Output) {
    let hosted = WayBack::recent().into_iter().find(|way| way.is_host);
    if let Some(link) = hosted.and_then(|way| way.first_link()) {
        out.note(&format!(
            "This opens a new room. To go back to the one that was cut off a short while ago, \
             stop this and run: {} join {link}",
            program.name
        ));
    }
}

pub fn join(program: &Program, flags: Join, out: Output) -> Result<Status, Failure> {
    if flags.seed.is_some() || flags.config.is_some() || flags.frames.is_some() {
        out.warning("the host's --seed, --config and --frames hold for everyone; yours are unused");
    }
    let here = &flags.here;
    let preferences = preferences(here, program.most_people());
    let (lineup, unfinished) = if flags.watch {
        // Looking for a replay briefly takes the seat's lock, which a spectator must leave to the player.
        (Lineup::spectator(preferences), None)
    } else {
        let lineup = Lineup::guest(&flags.seats, preferences)?;
        (lineup, unfinished_replay(&*platform::token_store(), &flags.invite))
    };
    let mut options = runtime_options(program, here, &lineup, unfinished.as_deref())?;
    options.start_bot = here.bots.starter(program, true, out);
    options.links = flags.links.options();
    let mut running = Running::join(program, flags.invite, lineup, options, out)?;
    if let Some(team) = flags.team {
        running.choose_team(team);
    }
    run(program, running, here, out)
}

fn first_match(program: &Program, flags: &NewMatch, out: Output) -> Result<(Setup, Preferences)> {
    let rules = program.rules(flags.game.as_deref())?;
    let seed = flags.seed.map_or_else(random_seed, Ok)?;
    let setup = config_file::setup(rules, flags.config.as_deref(), seed)?;
    if let Some(remark) = rules.start(&setup)?.remark() {
        out.note(&remark);
    }
    let preferences = preferences_for(program, &setup, &flags.here)?;
    Ok((setup, preferences))
}

fn preferences_for(program: &Program, setup: &Setup, here: &Here) -> Result<Preferences> {
    let most_people = match here.headless {
        true => 0,
        false => program.view(&setup.game, setup.rules)?.most_people,
    };
    Ok(preferences(here, most_people))
}

/// `most_people` is ignored in a headless match.
fn preferences(here: &Here, most_people: usize) -> Preferences {
    let name = match &here.name {
        Some(name) => name.clone(),
        None if here.headless => String::new(),
        None => Settings::load().0.name,
    };
    let mut preferences = Preferences::named(&name);
    preferences.pick = here.pick.clone();
    preferences.most_people = if here.headless { 0 } else { most_people };
    preferences
}

/// `unfinished` is the replay file of a match being rejoined, which recording may continue.
fn runtime_options(
    program: &Program,
    here: &Here,
    lineup: &Lineup,
    unfinished: Option<&str>,
) -> Result<Options> {
    for seat in lineup.seats() {
        if let Seat::Bot { kind, .. } = seat {
            here.bots.options(program).check_kind(kind).map_err(anyhow::Error::msg)?;
        }
    }
    let mut options = program.runtime_options();
    if let Some(path) = &here.record {
        let files = ReplayFiles::at(path, here.overwrite, unfinished).map_err(|error| {
            let exists = error.kind() == ErrorKind::AlreadyExists;
            let advice = if exists { ", or add --overwrite" } else { "" };
            anyhow!("cannot record to {}: {error}{advice}", path.display())
        })?;
        options.replays = Some(Box::new(files));
    } else if here.no_record {
        options.replays = None;
    } else if here.headless {
        options.crash_replays = options.replays.take();
    }
    Ok(options)
}

fn run(program: &Program, running: Running, here: &Here, out: Output) -> Result<Status, Failure> {
    interrupt::catch()?;
    run_since(Instant::now(), program, running, here, out)
}

fn run_since(
    clock: Instant,
    program: &Program,
    mut running: Running,
    here: &Here,
    out: Output,
) -> Result<Status, Failure> {
    // Open the window only once in the room, so that a failure to enter is an error on the terminal.
    let wants_window = |running: &Running| {
        !here.headless && (!running.is_online() || running.driver.rules().is_some())
    };
    headless::run(&mut running, clock, wants_window);
    if running.is_done() {
        return running.close(Status::Failed);
    }
    window::run(App::new(program.clone(), out).with_match(running), clock)
}
