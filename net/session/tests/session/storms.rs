//! Randomized tests: each seed picks a match, a bad network, and a series of accidents.
//!
//! `STORMS=FIRST..END` chooses other seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bitstep_core::{Checksum, Rng, Simulation};
use bitstep_session::{Netcode, Outcome};
use rayon::prelude::*;
use serde_json::json;

use crate::drop_ins::{assert_same_hand_overs, assert_seats_played_by_their_holders};
use crate::network::{Network, Peer, cards};

#[derive(Clone, Copy)]
enum Seating {
    Fixed,
    /// Up to three seats are open, and drop-in players come and go among the accidents.
    Open,
}

struct Storm {
    rng: Rng,
    network: Network,
    frames: u32,
    /// Outages may outlast the rejoin time, and anyone may crash or quit at any moment.
    is_harsh: bool,
    /// How many peers are not reserved for drop-in players.
    regular: usize,
    /// How many drop-in players have been given a number.
    drop_ins: u16,
    /// Whether restarted peers keep their recordings.
    has_disks: bool,
    /// Every regular peer forgot the match after a drop-in player had been removed. That player may
    /// send them an older state of the match than they had, and nobody can tell.
    may_have_gone_back: bool,
    /// The last recorded frame, at each time that every regular peer had to restart from its recording.
    resumed_at: Vec<u32>,
    diary: Vec<String>,
}

impl Storm {
    fn new(seed: u64, seating: Seating) -> Self {
        let mut rng = Rng::new(seed);
        let (peers, open) = match seating {
            Seating::Fixed => ([2, 2, 2, 3, 3, 4, 5, 6][rng.below(8) as usize], 0),
            Seating::Open => ([1, 1, 2, 3][rng.below(4) as usize], 1 + rng.below(3)),
        };
        let extra_seats = rng.below(7 - peers - open);
        let mut owners: Vec<u8> = (0..peers)
            .chain((0..extra_seats).map(|_| rng.below(peers)))
            .map(|owner| owner as u8)
            .collect();
        let (mut open_seats, mut drop_ins) = (Vec::new(), 0);
        for _ in 0..open {
            let is_taken = rng.below(3) == 0;
            drop_ins += u16::from(is_taken);
            open_seats.push((owners.len() as u8, is_taken.then_some(drop_ins)));
            owners.push(0);
        }
        let (turns, is_harsh) = (rng.below(5) == 0, rng.below(3) == 0);
        let netcode = if rng.below(4) == 0 { Netcode::Lockstep } else { Netcode::Rollback };
        let [ping, jitter, loss, burst, duplicate] =
            [300, 80, 25, 5, 10].map(|most| rng.below(most));
        let faults =
            format!("ping={ping},jitter={jitter},loss={loss},burst={burst},duplicate={duplicate}");
        // Every other storm starts from snapshots. Its match is longer, as the first frames have none.
        let has_snapshots = seed % 2 == 1;
        let frames = if turns { 40 } else { 300 } * if open > 0 || has_snapshots { 2 } else { 1 };
        let network = cards(json!({"turns": turns, "frames": frames}), &owners, seed);
        let network = network.with(|config| {
            config.netcode = netcode;
            config.starts_from_snapshot = has_snapshots;
        });
        let mut network = network.with_open_seats(&open_seats).with_faults(&faults);
        for peer in &mut network.peers {
            peer.clock_rate = 0.985 + f64::from(rng.below(30)) / 1000.0;
        }
        if turns && open > 0 {
            // Alone, the host would finish before any drop-in player came.
            network.peers[0].move_time = Duration::from_millis(150);
        }
        let has_disks = rng.below(3) > 0;
        network.off_server = (rng.below(4) > 0).then(Vec::new);
        let diary = vec![format!(
            "owners {owners:?}, open {open_seats:?}, turns {turns}, {netcode:?}, {faults}, harsh {is_harsh}, disks {has_disks}, witness {}",
            network.off_server.is_some()
        )];
        Self {
            rng,
            network,
            frames,
            is_harsh,
            regular: peers as usize,
            drop_ins,
            has_disks,
            may_have_gone_back: false,
            resumed_at: Vec::new(),
            diary,
        }
    }

    fn blow(&mut self) {
        for _ in 0..self.rng.below(5) {
            self.change_drop_ins();
            self.run_for_up_to(1500);
            let newest = self.network.peers.iter().map(|peer| peer.session.current().frame()).max();
            // A peer that crashes at the very end may find that the others have already exited.
            if self.is_harsh || newest < Some(self.frames / 2) {
                self.accident();
            }
        }
        self.note("healed".to_owned());
        let last_drop_in = self.invite_last_drop_in();
        let outcomes = self.network.finish();
        self.note(format!("{outcomes:?}"));

        assert_seats_played_by_their_holders(&self.network);
        self.assert_one_ending();
        self.forget_what_only_drop_ins_had();
        if self.may_have_gone_back {
            self.network.past_incarnations.clear();
            self.network.peers.retain(|peer| peer.session.outcome() == Some(&Outcome::Completed));
        }
        if !self.network.peers.is_empty() {
            self.network.assert_agreement();
            assert_same_hand_overs(&self.network);
        }
        if let Some(drop_in) = last_drop_in {
            assert_eq!(
                outcomes[self.regular],
                Some(Outcome::Completed),
                "the last drop-in player is out"
            );
            let hand_overs = &self.network.peers[0].hand_overs;
            assert!(hand_overs.iter().any(|hand_over| hand_over.drop_in == Some(drop_in)));
        }
        let (regular, drop_ins) = outcomes.split_at(self.regular);
        for outcome in drop_ins.iter().flatten() {
            assert!(matches!(outcome, Outcome::Completed | Outcome::Lost | Outcome::Quit));
        }
        for outcome in regular.iter().flatten() {
            let is_excused = self.is_harsh && matches!(outcome, Outcome::Lost | Outcome::Quit);
            assert!(*outcome == Outcome::Completed || is_excused, "a peer did not finish");
        }
        if !self.is_harsh {
            self.network.peers[..self.regular].iter().for_each(|peer| self.assert_whole(peer));
        }
    }

    /// A replay lacks no frame, unless that frame reached only drop-in players, who have since vanished.
    /// The peer then has the parts before and after the hole.
    fn assert_whole(&self, peer: &Peer) {
        let next = peer.last().frame() + 1;
        if next > self.frames {
            return;
        }
        let Network { peers, past_incarnations, .. } = &self.network;
        let is_regular = |other: &&Peer| usize::from(other.config.me) < self.regular;
        let mut sources = peers.iter().chain(past_incarnations.iter().filter(is_regular));
        let has_next = |other: &Peer| {
            let after_snapshot = other.live_frames.iter().skip(1);
            other.frames.iter().chain(after_snapshot).any(|frame| frame.frame() == next)
        };
        assert!(!sources.any(has_next), "a replay is not whole");
        assert_eq!(peer.live_frames.last().map(Simulation::frame), Some(self.frames));
    }

    /// A drop-in player may have settled a few frames more than any regular peer. If it then drops
    /// out with all of them, the match goes on without those frames.
    fn forget_what_only_drop_ins_had(&mut self) {
        let Network { peers, past_incarnations, .. } = &mut self.network;
        for drop_in in peers.iter_mut().chain(past_incarnations) {
            let last = drop_in.session.settled().frame();
            let fork =
                self.resumed_at.iter().filter(|&&frame| (frame..frame + 64).contains(&last)).min();
            let has_finished = drop_in.session.outcome() == Some(&Outcome::Completed);
            if let Some(&fork) =
                fork.filter(|_| usize::from(drop_in.config.me) >= self.regular && !has_finished)
            {
                drop_in.counted_until = fork;
                drop_in.frames.truncate(fork as usize + 1);
                drop_in.live_frames.retain(|frame| frame.frame() <= fork);
                drop_in.hand_overs.retain(|hand_over| hand_over.frame < fork);
            }
        }
    }

    /// The two sides of a split never finish with different endings.
    fn assert_one_ending(&self) {
        let has_finished = |peer: &&Peer| peer.session.outcome() == Some(&Outcome::Completed);
        let finishers = self.network.incarnations().filter(has_finished);
        let endings: Vec<_> = finishers.map(|peer| peer.session.settled().history()).collect();
        assert!(endings.windows(2).all(|pair| pair[0] == pair[1]), "two sides have finished");
    }

    /// At each open seat, a drop-in player may join, quit, crash, be given up on or be replaced.
    fn change_drop_ins(&mut self) {
        for peer in self.regular..self.network.peers.len() {
            let drop_in = &mut self.network.peers[peer];
            let is_there = drop_in.is_alive && drop_in.session.outcome().is_none();
            let what = match self.rng.below(10) {
                0 if is_there => {
                    drop_in.session.quit();
                    "quits".to_owned()
                }
                1 if is_there => {
                    drop_in.is_alive = false;
                    "crashes".to_owned()
                }
                2 if is_there => {
                    let by = self.rng.below(self.regular as u32) as usize;
                    self.network.peers[by].session.give_up_on(peer as u8);
                    format!("is given up on by {by}")
                }
                4.. if is_there => continue,
                _ => {
                    self.drop_ins += 1;
                    self.network.start_as(peer, self.drop_ins);
                    format!("comes as drop-in player {}", self.drop_ins)
                }
            };
            self.note(format!("{peer} {what}"));
            self.run_for_up_to(400);
        }
    }

    /// If there is time, a drop-in player joins over a good network. It must get the seat, and keep it.
    fn invite_last_drop_in(&mut self) -> Option<u16> {
        let has_open_seat = self.regular < self.network.peers.len();
        if self.is_harsh
            || !has_open_seat
            || self.network.peers[0].session.settled().frame() > self.frames * 2 / 3
        {
            return None;
        }
        self.network.set_faults("ping=40ms");
        self.drop_ins += 1;
        self.network.start_as(self.regular, self.drop_ins);
        Some(self.drop_ins)
    }

    fn run_for_up_to(&mut self, millis: u32) {
        self.network.run_for(self.rng.below(millis).into());
    }

    /// Whether no regular peer remembers the match, while a drop-in player that was removed does.
    fn may_go_back(&self) -> bool {
        let (regular, drop_ins) = self.network.peers.split_at(self.regular);
        let is_put_out = |drop_in: &Peer| {
            let counts_it_in =
                |peer: &Peer| peer.session.silences().any(|(other, _)| other == drop_in.config.me);
            !regular.iter().filter(|peer| !peer.session.is_returning()).all(counts_it_in)
        };
        !regular.iter().any(remembers)
            && drop_ins.iter().any(|drop_in| remembers(drop_in) && is_put_out(drop_in))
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
        self.change_drop_ins();
        self.may_have_gone_back |= !self.has_disks && self.may_go_back();
        let regular = &self.network.peers[..self.regular];
        if self.has_disks && !regular.iter().any(remembers) {
            let recorded = |peer: &Peer| peer.disk.last_frame().max(peer.session.settled().frame());
            self.resumed_at.extend(regular.iter().map(recorded).max());
        }
        for peer in 0..self.regular {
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

fn remembers(peer: &Peer) -> bool {
    peer.is_alive && !peer.session.is_returning() && peer.session.outcome().is_none()
}

/// The hash of every packet, or what happened and how to repeat it.
fn weather(seed: u64, seating: Seating) -> Result<Checksum, String> {
    let mut storm = Storm::new(seed, seating);
    let survived = catch_unwind(AssertUnwindSafe(|| storm.blow()));
    let again = format!("STORMS={seed}..{} cargo test -p bitstep-session storms", seed + 1);
    survived
        .map(|()| storm.network.trace)
        .map_err(|_| format!("{}\n{again}", storm.diary.join("\n")))
}

#[test]
fn peers_agree_through_any_storm_and_finish_once_it_has_passed() {
    weather_all("0..300", |seed| weather(seed, Seating::Fixed));
}

#[test]
fn peers_agree_on_hand_overs_through_any_storm() {
    weather_all("0..100", |seed| weather(seed, Seating::Open));
}

/// In these storms, a drop-in player's first packet from a restarted host is an `Aside`.
#[test]
fn a_drop_in_gets_a_seat_from_a_host_that_restarted_before_it_came() {
    for seed in [327, 341, 397] {
        weather(seed, Seating::Open).unwrap();
    }
}

/// The host starts from a drop-in player's snapshot, and that player vanishes with the two frames before it.
#[test]
fn a_host_keeps_both_parts_if_a_drop_in_vanishes_with_the_frames_between() {
    let mut storm = Storm::new(403, Seating::Open);
    storm.blow();
    let host = &storm.network.peers[0];
    let later_part = [host.live_frames.first(), host.live_frames.last()];
    assert_eq!(host.last().frame(), 174);
    assert_eq!(later_part.map(|frame| frame.map(Simulation::frame)), [Some(176), Some(600)]);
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
    for seating in [Seating::Fixed, Seating::Open] {
        let traces =
            [(); 2].map(|()| (0..8).map(|seed| weather(seed, seating)).collect::<Vec<_>>());
        assert_eq!(traces[0], traces[1]);
        assert_ne!(traces[0][0], traces[0][1]);
    }
}
