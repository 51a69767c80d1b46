//! Online play and replays from a loop of your own, as in another engine: no macroquad.
//! Here one process is the server and both players.

#![allow(
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "this loop is not the rules: it needs a clock, and prints"
)]

use std::net::TcpListener;
use std::time::{Duration, Instant};

use bitstep_core::{PackedInput, Reply, Vec2};
use bitstep_net::{Hosting, LinkChoice, Server, ServerOptions};
use bitstep_runtime::{Driver, Lineup, Options, Phase, Preferences, Presenter, ReplayFiles};
use sumo::{Push, Sumo};

fn options() -> Options {
    let mut options = Options::new(sumo::games());
    options.replays = Some(Box::new(ReplayFiles::in_folder("target/replays")));
    options.links.choice = LinkChoice::Relay;
    options
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clock = Instant::now();
    let server = Server::start(TcpListener::bind("127.0.0.1:0")?, ServerOptions::default())?;
    let setup = sumo::games().latest("sumo")?.setup(&serde_json::json!({"bouts_to_win": 1}), 1)?;
    let lineup = Lineup::host(&[], 2, Preferences::named("Host"))?;
    let hosting = Hosting::new(setup, lineup.guest_seats());
    let mut host = Driver::host(server.address().into(), hosting, lineup, options())?;
    while host.phase() == Phase::Entering {
        host.update(clock.elapsed(), |_, _, _| Reply::Wait);
    }
    let lineup = Lineup::guest(&[], Preferences::named("Guest"))?;
    let mut guest = Driver::join(host.invite().ok_or("no room")?.clone(), lineup, options())?;

    let push = |stick| Reply::Input(PackedInput::new(&Push::toward(stick)));
    let mut presenter = Presenter::default();
    while !host.is_idle() || !guest.is_idle() {
        host.update(clock.elapsed(), |_, _, _| push(Vec2::ZERO));
        guest.update(clock.elapsed(), |_, _, _| push(Vec2::X));
        while let Some(_news) = host.poll_event().or_else(|| guest.poll_event()) {}
        // Your engine would play each cue's sound here, and then draw `presenter.picture()`.
        presenter.follow::<Sumo>(host.frames(), |_cue| {});
        std::thread::sleep(Duration::from_millis(5));
    }
    // The ending says whether the match finished, was aborted or desynced, and so does the replay.
    let report = host.report().ok_or("no match was played")?;
    println!("{:?}, recorded in {:?}", report.ending, report.replay);
    assert!(report.ending.is_as_agreed() && report.last.standing().winner() == Some(0));
    Ok(())
}
