//! Storms for refereed matches: each seed picks a match, a bad network, and a series of accidents.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bitstep_core::{Checksum, Rng};
use bitstep_session::{Netcode, Outcome};
use serde_json::json;

use crate::drop_ins::assert_same_hand_overs;
use crate::network::{Network, cards};
use crate::rogue::{Misdeed, Rogue};
use crate::storms::{assert_one_ending, weather_all};

struct Storm {
    rng: Rng,
    network: Network,
    frames: u32,
    /// How many machines are peers. The rest are visitors.
    peers: usize,
    /// Outages may outlast the rejoin time, and anyone may crash or quit at any moment.
    is_harsh: bool,
    drop_ins: u16,
    diary: Vec<String>,
}

impl Storm {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let players = [1, 2, 2, 3, 3, 4, 5, 6][rng.below(8) as usize];
        let is_neutral = rng.below(4) == 0;
        let mut owners: Vec<u8> = (0..players).map(|seat| seat + u8::from(is_neutral)).collect();
        let mut open_seats = Vec::new();
        while owners.len() < 2 || (owners.len() < 6 && rng.below(3) == 0) {
            let first_drop_in = (rng.below(3) == 0).then_some(owners.len() as u16);
            open_seats.push((owners.len() as u8, first_drop_in));
            owners.push(0);
        }
        let (turns, is_harsh) = (rng.below(5) == 0, rng.below(3) == 0);
        let netcode = if rng.below(4) == 0 { Netcode::Lockstep } else { Netcode::Rollback };
        let [ping, jitter, loss, burst, duplicate] =
            [300, 80, 25, 5, 10].map(|most| rng.below(most));
        let faults =
            format!("ping={ping},jitter={jitter},loss={loss},burst={burst},duplicate={duplicate}");
        let frames = if turns { 60 } else { 700 };
        let network =
            cards(json!({"turns": turns, "frames": frames}), &owners, seed).with(|config| {
                config.netcode = netcode;
                config.starts_from_snapshot = seed % 2 == 1;
                config.rejoin_time = Duration::from_secs(if is_harsh { 6 } else { 20 });
            });
        let peers = network.peers.len();
        let mut network = network.with_open_seats(&open_seats).with_faults(&faults);
        network.past_incarnations.clear();
        for peer in &mut network.peers {
            peer.clock_rate = 0.985 + f64::from(rng.below(30)) / 1000.0;
            peer.move_time = Duration::from_millis(if turns { 150 } else { 0 });
        }
        network.off_server = (rng.below(4) > 0).then(Vec::new);
        let has_witness = network.off_server.is_some();
        let diary = vec![format!(
            "owners {owners:?}, open {open_seats:?}, turns {turns}, {netcode:?}, {faults}, harsh {is_harsh}, witness {has_witness}"
        )];
        Self { rng, network, frames, peers, is_harsh, drop_ins: 10, diary }
    }

    fn blow(&mut self) {
        for _ in 0..self.rng.below(5) {
            self.change_visitors();
            self.run_for_up_to(2500);
            let newest =
                self.network.peers.iter().map(|peer| peer.session.confirmed().frame()).max();
            // A peer that crashes at the very end may find that the others have already exited.
            if self.is_harsh || newest < Some(self.frames / 3) {
                self.accident();
            }
        }
        self.note("healed".to_owned());
        let outcomes = self.network.finish();
        self.note(format!("{outcomes:?}"));

        assert_one_ending(&self.network);
        self.network.assert_agreement();
        assert_same_hand_overs(&self.network);
        for (number, (peer, outcome)) in self.network.peers.iter().zip(outcomes).enumerate() {
            let may_be_out = self.is_harsh || number >= self.peers;
            match outcome {
                Some(Outcome::Completed) if number < self.peers && !self.is_harsh => {
                    assert_eq!(peer.last().frame(), self.frames, "a replay is not whole");
                    assert_eq!(peer.session.departures(), [], "a peer was put out");
                }
                Some(Outcome::Completed) => {}
                None | Some(Outcome::Lost | Outcome::Quit) if may_be_out => {}
                outcome => panic!("{number} ends with {outcome:?}"),
            }
        }
    }

    /// At each open seat, a drop-in player may join, quit or crash. A spectator may come.
    fn change_visitors(&mut self) {
        let open_seats = self.network.peers[0].config.open_seats.len();
        for peer in self.peers..self.peers + open_seats {
            let drop_in = &mut self.network.peers[peer];
            let is_there = drop_in.is_alive && drop_in.session.outcome().is_none();
            let what = match self.rng.below(6) {
                0 if is_there => {
                    drop_in.session.quit();
                    "quits"
                }
                1 if is_there => {
                    drop_in.is_alive = false;
                    "crashes"
                }
                3.. if is_there => continue,
                _ => {
                    self.drop_ins += 1;
                    self.network.drop_in(peer, self.drop_ins);
                    "drops in"
                }
            };
            self.note(format!("{peer} {what}"));
        }
        if self.network.peers.len() < 8 && self.rng.below(4) == 0 {
            let peer = self.network.add_visitor();
            self.note(format!("{peer} comes to watch"));
        }
    }

    /// One to three things go wrong at about the same time, and are then put right.
    fn accident(&mut self) {
        let count = self.network.peers.len() as u32;
        for _ in 0..=self.rng.below(3) {
            let [mut a, b] = [(); 2].map(|()| self.rng.below(count) as u8);
            if self.rng.below(2) == 0 {
                a = self.network.peers[usize::from(a)].session.referee().unwrap_or(0);
            }
            let is_referee = self.network.peers.iter().any(|it| it.session.referee() == Some(a));
            let peer = &mut self.network.peers[usize::from(a)];
            let what = match self.rng.below(10) {
                0 if self.is_harsh => {
                    peer.session.quit();
                    "quits".to_owned()
                }
                1..=3 if peer.session.outcome().is_none() && usize::from(a) < self.peers => {
                    peer.is_alive = false;
                    "crashes".to_owned()
                }
                4 => {
                    peer.is_frozen = true;
                    "freezes".to_owned()
                }
                // A machine with no referee has to trust whoever takes over, so lies stop before that.
                5 if !is_referee && self.network.cuts.is_empty() => {
                    let misdeed = Misdeed::ALL[self.rng.below(Misdeed::ALL.len() as u32) as usize];
                    self.network.rogue = Some(Rogue::new(a, b, misdeed, 1).under_a_referee());
                    self.run_for_up_to(1000);
                    self.network.reform();
                    format!("{misdeed:?}")
                }
                6 | 7 => {
                    self.network.cuts.push((a, b));
                    format!("cannot reach {b}")
                }
                _ => {
                    self.network.split_off(&[a, b]);
                    format!("and {b} are split off")
                }
            };
            self.note(format!("{a} {what}"));
            if let Some(off_server) = &mut self.network.off_server {
                *off_server = [a, b].into_iter().filter(|_| self.rng.below(2) == 0).collect();
            }
            self.run_for_up_to(if self.is_harsh { 9000 } else { 2500 });
        }
        for peer in 0..self.peers {
            if !self.network.peers[peer].is_alive && (!self.is_harsh || self.rng.below(4) > 0) {
                self.note(format!("{peer} restarts"));
                self.network.restart_from_disk(peer, 0);
            }
        }
        self.run_for_up_to(if self.is_harsh { 4500 } else { 300 });
        self.network.cuts.clear();
        self.network.peers.iter_mut().for_each(|peer| peer.is_frozen = false);
        self.network.off_server.iter_mut().for_each(Vec::clear);
        self.note("all links carry".to_owned());
        self.network.run_for(if self.is_harsh { 0 } else { 3000 });
    }

    fn run_for_up_to(&mut self, millis: u32) {
        self.network.run_for(self.rng.below(millis).into());
    }

    fn note(&mut self, what: String) {
        let state = |peer: &crate::network::Peer| {
            (peer.session.referee().unwrap_or(0), peer.session.settled().frame())
        };
        let states: Vec<_> = self.network.peers.iter().map(state).collect();
        let seconds = self.network.now.as_secs_f64();
        self.diary.push(format!("{seconds:>7.3} s, referees and frames {states:?}: {what}"));
    }
}

/// The hash of every packet, or what happened and how to repeat it.
fn weather(seed: u64) -> Result<Checksum, String> {
    let mut storm = Storm::new(seed);
    let survived = catch_unwind(AssertUnwindSafe(|| storm.blow()));
    let again =
        format!("STORMS={seed}..{} cargo test -p bitstep-session refereed_storms", seed + 1);
    survived
        .map(|()| storm.network.trace)
        .map_err(|_| format!("{}\n{again}", storm.diary.join("\n")))
}

#[test]
fn machines_agree_through_any_storm_and_finish_once_it_has_passed() {
    weather_all("0..200", weather);
}

/// A restarted successor meets the first referee, and a neutral host that was deposed is elected again.
#[test]
fn rare_storms_are_weathered_too() {
    for seed in [4819, 5135, 7100] {
        weather(seed).unwrap_or_else(|diary| panic!("{diary}"));
    }
}

#[test]
fn one_seed_gives_one_trace() {
    let traces = [(); 2].map(|()| (0..8).map(weather).collect::<Vec<_>>());
    assert_eq!(traces[0], traces[1]);
    assert_ne!(traces[0][0], traces[0][1]);
}
