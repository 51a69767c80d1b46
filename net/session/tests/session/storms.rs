//! Randomized tests: each seed picks a match, a bad network, and a series of accidents.
//!
//! `STORMS=FIRST..END` chooses other seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bitstep_core::{Checksum, Rng};
use bitstep_session::{Netcode, Outcome};
use rayon::prelude::*;
use serde_json::json;

use crate::network::{Network, Peer, cards};

struct Storm {
    rng: Rng,
    network: Network,
    frames: u32,
    /// Outages may outlast the rejoin time, and anyone may crash or quit at any moment.
    is_harsh: bool,
    /// Whether restarted peers keep their recordings.
    has_disks: bool,
    diary: Vec<String>,
}

impl Storm {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let peers = [2, 2, 2, 3, 3, 4, 5, 6][rng.below(8) as usize];
        let extra_seats = rng.below(7 - peers);
        let owners: Vec<u8> = (0..peers)
            .chain((0..extra_seats).map(|_| rng.below(peers)))
            .map(|owner| owner as u8)
            .collect();
        let (turns, is_harsh) = (rng.below(5) == 0, rng.below(3) == 0);
        let netcode = if rng.below(4) == 0 { Netcode::Lockstep } else { Netcode::Rollback };
        let [ping, jitter, loss, burst, duplicate] =
            [300, 80, 25, 5, 10].map(|most| rng.below(most));
        let faults =
            format!("ping={ping},jitter={jitter},loss={loss},burst={burst},duplicate={duplicate}");
        // Every other storm starts from snapshots. Its match is longer, as the first frames have none.
        let has_snapshots = seed % 2 == 1;
        let frames = if turns { 40 } else { 300 } * if has_snapshots { 2 } else { 1 };
        let network = cards(json!({"turns": turns, "frames": frames}), &owners, seed);
        let network = network.with(|config| {
            config.netcode = netcode;
            config.starts_from_snapshot = has_snapshots;
        });
        let mut network = network.with_faults(&faults);
        for peer in &mut network.peers {
            peer.clock_rate = 0.985 + f64::from(rng.below(30)) / 1000.0;
        }
        let has_disks = rng.below(3) > 0;
        network.off_server = (rng.below(4) > 0).then(Vec::new);
        let diary = vec![format!(
            "owners {owners:?}, turns {turns}, {netcode:?}, {faults}, harsh {is_harsh}, disks {has_disks}, witness {}",
            network.off_server.is_some()
        )];
        Self { rng, network, frames, is_harsh, has_disks, diary }
    }

    fn blow(&mut self) {
        for _ in 0..self.rng.below(5) {
            self.run_for_up_to(1500);
            let newest = self.network.peers.iter().map(|peer| peer.session.current().frame()).max();
            // A peer that crashes at the very end may find that the others have already exited.
            if self.is_harsh || newest < Some(self.frames / 2) {
                self.accident();
            }
        }
        self.note("healed".to_owned());
        let outcomes = self.network.finish();
        self.note(format!("{outcomes:?}"));

        assert_one_ending(&self.network);
        self.network.assert_agreement();
        for outcome in outcomes.iter().flatten() {
            let is_excused = self.is_harsh && matches!(outcome, Outcome::Lost | Outcome::Quit);
            assert!(*outcome == Outcome::Completed || is_excused, "a peer did not finish");
        }
        if !self.is_harsh {
            let is_whole = |peer: &Peer| peer.last().frame() == self.frames;
            assert!(self.network.peers.iter().all(is_whole), "a replay is not whole");
        }
    }

    fn run_for_up_to(&mut self, millis: u32) {
        self.network.run_for(self.rng.below(millis).into());
    }

    /// One to three things go wrong at about the same time, and are then put right.
    fn accident(&mut self) {
        let count = self.network.peers.len() as u32;
        for _ in 0..=self.rng.below(3) {
            let [a, b] = [(); 2].map(|()| self.rng.below(count) as u8);
            let peer = &mut self.network.peers[usize::from(a)];
            let what = match self.rng.below(8) {
                0 if self.is_harsh => {
                    peer.session.quit();
                    "quits".to_owned()
                }
                // Somebody must remember the match, or have recorded it.
                1..=3
                    if peer.session.outcome().is_none()
                        && (self.is_harsh || self.has_disks || a != 0) =>
                {
                    peer.is_alive = false;
                    "crashes".to_owned()
                }
                4 | 5 => {
                    self.network.cuts.push((a, b));
                    format!("cannot reach {b}")
                }
                _ => {
                    self.network.split_off(&[a, b]);
                    format!("and {b} are split off")
                }
            };
            self.note(format!("{a} {what}"));
            self.draw_reach_of_server([a, b]);
            self.run_for_up_to(if self.is_harsh { 9000 } else { 700 });
        }
        for peer in 0..self.network.peers.len() {
            if !self.network.peers[peer].is_alive && (!self.is_harsh || self.rng.below(4) > 0) {
                self.note(format!("{peer} restarts"));
                match self.has_disks {
                    true => self.network.restart_from_disk(peer, 0),
                    false => self.network.restart(peer),
                }
            }
        }
        self.run_for_up_to(if self.is_harsh { 4500 } else { 300 });
        self.network.cuts.clear();
        self.network.off_server.iter_mut().for_each(Vec::clear);
        self.note("all links carry".to_owned());
        self.network.run_for(if self.is_harsh { 0 } else { 600 });
    }

    /// The witness may lose the peers that an accident has hit, or the others, or any.
    fn draw_reach_of_server(&mut self, hit: [u8; 2]) {
        let Some(off_server) = &mut self.network.off_server else { return };
        let peers = 0..self.network.peers.len() as u8;
        *off_server = match self.rng.below(5) {
            0 => return,
            1 => Vec::new(),
            2 => hit.into(),
            3 => peers.filter(|peer| !hit.contains(peer)).collect(),
            _ => peers.filter(|_| self.rng.below(2) == 0).collect(),
        };
        let what = format!("{off_server:?} cannot reach the server");
        self.note(what);
    }

    fn note(&mut self, what: String) {
        let frames: Vec<u32> = self.network.peers.iter().map(|peer| peer.last().frame()).collect();
        self.diary
            .push(format!("{:>7.3} s, frames {frames:?}: {what}", self.network.now.as_secs_f64()));
    }
}

/// The two sides of a split never finish with different endings.
pub fn assert_one_ending(network: &Network) {
    let has_finished = |peer: &&Peer| peer.session.outcome() == Some(&Outcome::Completed);
    let finishers = network.incarnations().filter(has_finished);
    let endings: Vec<_> = finishers.map(|peer| peer.session.settled().history()).collect();
    assert!(endings.windows(2).all(|pair| pair[0] == pair[1]), "two sides have finished");
}

/// The hash of every packet, or what happened and how to repeat it.
fn weather(seed: u64) -> Result<Checksum, String> {
    let mut storm = Storm::new(seed);
    let survived = catch_unwind(AssertUnwindSafe(|| storm.blow()));
    let again = format!("STORMS={seed}..{} cargo test -p bitstep-session storms", seed + 1);
    survived
        .map(|()| storm.network.trace)
        .map_err(|_| format!("{}\n{again}", storm.diary.join("\n")))
}

#[test]
fn peers_agree_through_any_storm_and_finish_once_it_has_passed() {
    weather_all("0..300", weather);
}

pub fn weather_all<T>(usual_seeds: &str, weather: impl Fn(u64) -> Result<T, String> + Sync) {
    let seeds = std::env::var("STORMS").unwrap_or(usual_seeds.to_owned());
    let (first, end) = seeds.split_once("..").expect("STORMS=FIRST..END");
    let seeds = first.parse::<u64>().expect("a seed")..end.parse().expect("a seed");
    let failures: Vec<_> = seeds.into_par_iter().filter_map(|seed| weather(seed).err()).collect();
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(4)].join("\n\n")
    );
}

#[test]
fn one_seed_gives_one_trace() {
    let traces = [(); 2].map(|()| (0..8).map(weather).collect::<Vec<_>>());
    assert_eq!(traces[0], traces[1]);
    assert_ne!(traces[0][0], traces[0][1]);
}
