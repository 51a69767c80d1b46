//! Refereed matches of the crowd game: 60 frames a second, with 4-byte inputs that change six times a second.

use std::time::Duration;

use crate::network::{Network, crowd};
use crate::rogue::{Misdeed, Rogue};

const FAULTS: &str = "ping=100ms,loss=5%";
const SECONDS: u32 = 10;
/// Long enough for no measurement to reach the end.
const FRAMES: u32 = 100_000;

pub fn measure() {
    println!(
        "| machines | a player's download | its upload | inputs replaced | stalls | the referee's time a frame | its upload |"
    );
    println!("|---|---|---|---|---|---|---|");
    for machines in [16, 128, 250] {
        measure_size(machines);
    }
    println!(
        "\n| one of 16, for 5 s | the others' stalls | their input delay | it is in time again after |"
    );
    println!("|---|---|---|---|");
    measure_trouble("900 ms and 20% loss", |it| it.set_faults_of(1, "ping=900ms,loss=20%"));
    measure_trouble("frozen", |it| it.peers[1].is_frozen = true);
    measure_trouble("cut off", |it| it.split_off(&[1]));
    measure_trouble("flooding", |it| {
        it.rogue = Some(Rogue::new(1, 0, Misdeed::Floods, 1).under_a_referee());
    });
    println!("\n| machines | the others play on after the referee quits | dies |\n|---|---|---|");
    for machines in [3, 16, 128] {
        let [quit, death] = [true, false].map(|quits| succession(machines, quits).as_secs_f64());
        println!("| {machines} | {quit:.1} s | {death:.1} s |");
    }
}

fn under_way(machines: u8) -> Network {
    let mut network = crowd(machines, FRAMES, 1);
    network =
        network.with(|config| config.rejoin_time = Duration::from_secs(30)).with_faults(FAULTS);
    network.peers.iter_mut().for_each(|peer| peer.keeps_frames = false);
    network.run_for(3000);
    network
}

fn measure_size(machines: u8) {
    let mut network = under_way(machines);
    for peer in &mut network.peers {
        (peer.bytes_sent, peer.bytes_received, peer.busy) = (0, 0, Duration::ZERO);
    }
    network.run_for(u64::from(SECONDS) * 1000);
    let (referee, players) = network.peers.split_first().expect("a referee");
    let rate = |bytes: usize| bytes as f64 / f64::from(SECONDS) / 1000.0;
    let down = rate(players.iter().map(|it| it.bytes_received).max().unwrap_or(0));
    let up = rate(players.iter().map(|it| it.bytes_sent).max().unwrap_or(0));
    let late: u32 = referee.session.late_inputs().iter().sum();
    let inputs = referee.session.settled().frame() * players.len() as u32;
    let stalls: u64 = network.peers.iter().map(|it| it.session.stats().stalls).sum();
    println!(
        "| {machines} | {down:.1} kB/s | {up:.1} kB/s | {:.3}% | {stalls} | {:.2} ms | {:.0} kB/s |",
        100.0 * f64::from(late) / f64::from(inputs),
        referee.busy.as_secs_f64() * 1000.0 / f64::from(60 * SECONDS),
        rate(referee.bytes_sent),
    );
}

fn measure_trouble(what: &str, trouble: fn(&mut Network)) {
    let mut network = under_way(16);
    let others = |network: &Network| {
        let others =
            network.peers.iter().filter(|it| it.config.me != 1).map(|it| it.session.stats());
        others.fold((0, 0), |(stalls, delay), it| (stalls + it.stalls, delay.max(it.input_delay)))
    };
    let before = others(&network);
    trouble(&mut network);
    network.run_for(5000);
    let after = others(&network);
    network.set_faults(FAULTS);
    network.peers[1].is_frozen = false;
    network.cuts.clear();
    network.reform();
    let (healed_at, mut late_until) = (network.now, network.now);
    while network.now < healed_at + Duration::from_secs(2) {
        let late = network.peers[0].session.late_inputs()[1];
        network.tick();
        if network.peers[0].session.late_inputs()[1] > late {
            late_until = network.now;
        }
    }
    let recovery = (late_until - healed_at).as_secs_f64();
    println!(
        "| {what} | {} | {} frames, as against {} | {recovery:.1} s |",
        after.0 - before.0,
        after.1,
        before.1
    );
}

/// The time until all others have settled a frame that nobody had guessed.
fn succession(machines: u8, quits: bool) -> Duration {
    let mut network = under_way(machines);
    match quits {
        true => network.peers[0].session.quit(),
        false => network.peers[0].is_alive = false,
    }
    let (since, goal) = (network.now, network.peers[1].session.current().frame() + 10);
    while network.peers[1..].iter().any(|peer| peer.session.settled().frame() < goal) {
        network.tick();
    }
    network.now - since
}
