//! Each seed picks a room, overlapping accidents, and presses of the available buttons.
//!
//! `STORMS=FIRST..END` chooses other seeds.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bitstep_core::{Rng, Setup};
use bitstep_net::{Exit, HostCommand, Place, Status};
use bitstep_runtime::{Ending, Phase, Report};
use rayon::prelude::*;

use crate::checks::{assert_one_result, assert_sound_replays, assert_whole_match};
use crate::room::{HOST, Room, cards, hockey, hosting, seconds};

/// Outage lengths in seconds, on both sides of each timeout: 4 for a ping, 12 or 30 for a rejoin,
/// 30 for a connection and 300 for a host.
const OUTAGES: [f64; 16] =
    [0.0, 0.1, 0.3, 0.7, 1.5, 2.0, 3.5, 5.5, 10.5, 13.0, 28.5, 29.8, 30.2, 31.0, 36.0, 62.0];
const LONG_OUTAGES: [f64; 2] = [297.0, 306.0];
/// The time allowed to notice a lost connection, and to be back in play once it works again.
const RECOVERY_TIME: Duration = Duration::from_secs(6);

struct Storm {
    rng: Rng,
    room: Room,
    rejoin_time: Duration,
    people: Vec<Person>,
    /// By seed, for each match that the host has begun.
    matches: BTreeMap<u64, Troubles>,
    newcomers: u32,
    diary: Vec<String>,
}

#[derive(Clone, Default)]
struct Person {
    /// According to the host's lobby.
    is_seated: bool,
    /// They have stood up or left, or the host has done something that takes their seat.
    may_lose_seat: bool,
    is_removed: bool,
    /// When their connection last worked, and when it last did not.
    connected_at: Duration,
    disconnected_at: Duration,
    /// When they had last been away for as long as a seat is kept.
    overdue_at: Option<Duration>,
    /// When their driver last knew that it was not in the room.
    outside_at: Duration,
    reports_checked: usize,
}

/// The events that may excuse an aborted match.
#[derive(Default)]
struct Troubles {
    outage: Duration,
    has_anyone_left: bool,
}

impl Storm {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let mut hosting = hosting(draw_setup(&mut rng));
        hosting.rejoin_time = Duration::from_secs([12, 30][rng.below(2) as usize]);
        let people = hosting.setup.picks.len().max(2 + rng.below(3) as usize);
        let mut room = Room::new(&hosting, people);
        for machine in &mut room.machines {
            machine.delay = Duration::from_millis(rng.below(120).into());
        }
        let diary = vec![format!(
            "{} {}, {people} people, rejoin in {:?}",
            hosting.setup.game,
            hosting.setup.picks.len(),
            hosting.rejoin_time
        )];
        let people = vec![Person::default(); people];
        Self {
            rng,
            room,
            rejoin_time: hosting.rejoin_time,
            people,
            matches: BTreeMap::new(),
            newcomers: 0,
            diary,
        }
    }

    fn blow(&mut self) {
        for _ in 0..=self.rng.below(3) {
            if self.rng.below(4) > 0 {
                self.get_ready();
            }
            let calm = self.draw_time(9.0);
            self.run_pressing(calm);
            for _ in 0..=self.rng.below(3) {
                self.accident();
                let gap = [0.0, 0.5, 3.0][self.rng.below(3) as usize];
                let gap = self.draw_time(gap);
                self.run_pressing(gap);
            }
            let rest = self.room.heals_at().saturating_sub(self.room.now) + self.draw_time(4.0);
            self.run_pressing(rest);
        }
        self.recover();
        self.play_last_match();
    }

    /// The host lets everyone in, and the room must then come to rest with no other press.
    fn recover(&mut self) {
        self.note("healed".to_owned());
        self.run_until(10.0, |room| {
            room.heals_at() < room.now && room.status(HOST) == Some(Status::InRoom)
        });
        self.command(HostCommand::SetLocked(false));
        for who in 0..self.people.len() {
            self.command(HostCommand::Readmit(self.room.machines[who].member));
            self.room.at(who).set_ready(false);
        }
        self.run_until(8.0, |room| {
            (0..room.machines.len()).all(|who| room.status(who) == Some(Status::InRoom))
        });
        for _ in 0..2 {
            // Peers that cannot agree on who is in the match abort it after three rejoin times.
            self.run_until(4.0 * self.rejoin_time.as_secs_f64() + 20.0, Room::is_at_rest);
            self.run_for(seconds(1.5));
        }
        // A member that left while disconnected could not say goodbye, and is waited for a while.
        if self.newcomers > 0 {
            self.run_for(self.rejoin_time + seconds(32.0));
        }
        assert_one_result(&self.room);
        assert_sound_replays(&self.room);
    }

    fn play_last_match(&mut self) {
        self.note("the last match".to_owned());
        for who in 0..self.people.len() {
            self.room.at(who).sit_down().unwrap();
        }
        self.run_until(2.0, |room| {
            room.lobby(HOST).unwrap().people.iter().all(|person| person.place != Place::Watching)
        });
        self.room.start_match(1);
        self.run_until(20.0, Room::is_at_rest);
        self.run_for(seconds(1.0));
        assert_one_result(&self.room);
        assert_whole_match(&self.room, 0..self.people.len());
    }

    fn accident(&mut self) {
        let who = self.rng.below(self.people.len() as u32 + 2) as usize % self.people.len();
        let time = match self.rng.below(40) {
            0 => LONG_OUTAGES[self.rng.below(2) as usize],
            1..20 => OUTAGES[self.rng.below(8) as usize],
            _ => OUTAGES[self.rng.below(16) as usize],
        };
        let machine = &mut self.room.machines[who];
        let what = match self.rng.below(9) {
            0 | 1 => {
                self.room.stop_server(time);
                format!("the server stops for {time} s")
            }
            2 | 3 => {
                self.room.cut(who, time);
                format!("{who} is cut off for {time} s")
            }
            _ if machine.tab.is_none() => return,
            4 => {
                machine.open_tab(&self.room.invite);
                format!("{who} opens a second tab")
            }
            _ => {
                self.room.reload(who, time);
                format!("{who} reloads in {time} s")
            }
        };
        self.note(what);
    }

    fn get_ready(&mut self) {
        for tab in self.room.machines.iter_mut().filter_map(|machine| machine.tab.as_mut()) {
            tab.driver.set_ready(true);
        }
        self.note("all get ready".to_owned());
    }

    fn press(&mut self) {
        let who = self.rng.below(self.people.len() as u32) as usize;
        let Some(status) = self.room.status(who) else { return };
        let what = match self.rng.below(if who == HOST { 16 } else { 9 }) {
            0 if who != HOST && self.rng.below(3) == 0 => return self.leave(who),
            _ if status.is_failure() => {
                self.room.at(who).try_again().unwrap();
                "try again"
            }
            _ if status != Status::InRoom => return,
            0..4 => {
                self.room.at(who).set_ready(true);
                "ready"
            }
            4 => {
                self.room.at(who).set_ready(false);
                "not ready"
            }
            5 | 6 => {
                self.room.at(who).sit_down().unwrap();
                "sit down"
            }
            7 => {
                self.room.at(who).stand_up().unwrap();
                self.people[who].may_lose_seat = true;
                "stand up"
            }
            8 => {
                let _ = self.room.at(who).say("Hello");
                "chat"
            }
            _ => return self.run_room(),
        };
        self.note(format!("{who} presses {what}"));
    }

    fn run_room(&mut self) {
        let guest = 1 + self.rng.below(self.people.len() as u32 - 1) as usize;
        let (member, is_on) = (self.room.machines[guest].member, self.rng.below(2) == 0);
        let command = match self.rng.below(9) {
            0 => HostCommand::SetLocked(is_on),
            1 => HostCommand::SetWinnerStays(is_on),
            2 => HostCommand::Remove(member),
            3 => HostCommand::Readmit(member),
            4 | 5 => HostCommand::OpenSeat(1),
            6 => HostCommand::CloseSeat(1),
            7 => HostCommand::EndWarmUp,
            _ => HostCommand::SetMatch([cards(2, 300), hockey(300)][usize::from(is_on)].clone()),
        };
        match command {
            HostCommand::Remove(_) => {
                self.people[guest].is_removed = true;
                self.excuse_leaving(guest);
            }
            HostCommand::SetWinnerStays(true) | HostCommand::SetMatch(_) => {
                self.people.iter_mut().for_each(|person| person.may_lose_seat = true);
            }
            _ => {}
        }
        self.note(format!("the host presses {:.24} ({guest})", format!("{command:?}")));
        self.command(command);
    }

    fn command(&mut self, command: HostCommand) {
        // A command that must wait for the match to end is refused, as on a card.
        drop(self.room.at(HOST).command(command));
    }

    /// The person leaves, and comes back as a newcomer once their program has closed.
    fn leave(&mut self, who: usize) {
        self.note(format!("{who} leaves"));
        self.excuse_leaving(who);
        self.room.machines[who].leave();
        self.run_until(15.0, |room| {
            room.machines[who].old_tabs.iter().all(|tab| !tab.driver.has_quit())
        });
        self.newcomers += 1;
        let machine = &mut self.room.machines[who];
        machine.give_token(&format!("newcomer {}", self.newcomers), None);
        machine.starts_at = Some(self.room.now + seconds(1.0));
        let may_lose_seat = self.room.lobby(HOST).is_none_or(|lobby| lobby.winner_stays);
        let reports_checked = self.room.machines[who].reports.len();
        self.people[who] = Person { may_lose_seat, reports_checked, ..Person::default() };
    }

    fn excuse_leaving(&mut self, who: usize) {
        self.people[who].may_lose_seat = true;
        // The host may have begun a match that they have yet to hear of.
        let next = self.room.machines[HOST].driver().and_then(|it| it.lobby());
        let next = next.filter(|lobby| lobby.plan.is_none());
        let last = self.matches.last_key_value().map(|(seed, _)| *seed);
        for seed in last.into_iter().chain(next.map(|lobby| lobby.next_setup().seed)) {
            self.matches.entry(seed).or_default().has_anyone_left = true;
        }
    }

    fn draw_time(&mut self, most: f64) -> Duration {
        seconds(most * f64::from(self.rng.below(1000)) / 1000.0)
    }

    fn run_pressing(&mut self, time: Duration) {
        let until = self.room.now + time;
        while self.room.now < until {
            let gap = self.draw_time(3.0 + time.as_secs_f64() / 5.0);
            self.run_for(gap.min(until - self.room.now));
            if self.room.now < until {
                self.press();
            }
        }
    }

    fn run_for(&mut self, time: Duration) {
        let until = self.room.now + time;
        self.run_until(time.as_secs_f64() + 1.0, |room| room.now >= until);
    }

    #[track_caller]
    fn run_until(&mut self, limit: f64, is_done: impl Fn(&Room) -> bool) {
        let until = self.room.now + seconds(limit);
        while !is_done(&self.room) {
            assert!(self.room.now < until, "it hangs");
            let before = self.room.now;
            self.room.tick();
            self.follow_connections(self.room.now - before);
            (0..self.people.len()).for_each(|who| self.check_person(who));
        }
    }

    fn follow_connections(&mut self, elapsed: Duration) {
        let now = self.room.now;
        for (person, machine) in self.people.iter_mut().zip(&self.room.machines) {
            *(if machine.is_connected(now) {
                &mut person.connected_at
            } else {
                &mut person.disconnected_at
            }) = now;
            if machine.driver().is_none_or(|driver| driver.status() != Some(Status::InRoom)) {
                person.outside_at = now;
            }
        }
        if let Some(plan) = self.room.lobby(HOST).and_then(|lobby| lobby.plan.as_ref()) {
            self.matches.entry(plan.hosting.setup.seed).or_default();
        }
        if self.people.iter().any(|person| now < person.disconnected_at + seconds(1.0)) {
            self.matches.values_mut().for_each(|troubles| troubles.outage += elapsed);
        }
    }

    fn check_person(&mut self, who: usize) {
        let (now, host) = (self.room.now, self.people[HOST].clone());
        let (person, machine) = (&mut self.people[who], &self.room.machines[who]);
        match self.room.status(who) {
            Some(Status::Out(Exit::Locked)) => {}
            Some(Status::Out(Exit::Removed)) => assert!(person.is_removed),
            Some(Status::Out(exit)) => {
                panic!("{who} has lost the room: {exit:?}, {:?}", self.room.driver(who).error())
            }
            Some(Status::InRoom) => {
                assert_ne!(self.room.driver(who).phase(), Phase::Failed, "{who} keeps an error")
            }
            _ => {}
        }
        if let Some(lobby) = self.room.lobby(HOST) {
            let is_seated =
                lobby.people.iter().any(|it| it.id == machine.member && it.place == Place::Seated);
            if now + seconds(1.0) >= person.connected_at.max(host.outside_at) + self.rejoin_time {
                person.overdue_at = Some(now);
            }
            let has_stayed_away = person.overdue_at.is_some_and(|at| now < at + seconds(1.0));
            assert!(
                is_seated || !person.is_seated || person.may_lose_seat || has_stayed_away,
                "{who} has lost a seat"
            );
            person.is_seated = is_seated;
        }
        for report in &machine.reports
            [std::mem::replace(&mut person.reports_checked, machine.reports.len())..]
        {
            let troubles = self.matches.entry(report.setup.seed).or_default();
            let is_excused =
                troubles.has_anyone_left || troubles.outage + RECOVERY_TIME > self.rejoin_time;
            // A host that fails at the last frame may find that the others have finished without it.
            let has_finished = |it: &Report| {
                it.setup == report.setup && matches!(it.ending, Ending::Finished { .. })
            };
            let is_finished =
                self.room.machines.iter().flat_map(|it| &it.reports).any(has_finished);
            let is_broken =
                matches!(report.ending, Ending::Lost { .. }) && who == HOST && !is_finished;
            assert!(
                !is_broken || is_excused,
                "a match is lost after an outage of {:?}",
                troubles.outage
            );
        }
    }

    fn note(&mut self, what: String) {
        self.diary.push(format!(
            "{:>7.2} s: {what:<32} {}",
            self.room.now.as_secs_f64(),
            self.room.describe()
        ));
    }
}

fn draw_setup(rng: &mut Rng) -> Setup {
    match rng.below(4) {
        0 => hockey(420),
        1 => cards(3, 420),
        _ => cards(2, 420),
    }
}

/// Runs a storm, and returns its log. A failure's log ends with the command that repeats it.
fn weather(seed: u64) -> Result<String, String> {
    let mut storm = Storm::new(seed);
    let survived = catch_unwind(AssertUnwindSafe(|| storm.blow()));
    let cause = survived.as_ref().err().and_then(|panic| {
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied())
    });
    storm.note(cause.unwrap_or("the end").to_owned());
    let diary = storm.diary.join("\n");
    let again =
        format!("STORMS={seed}..{} cargo test -p bitstep-runtime --test accidents storm", seed + 1);
    if survived.is_ok() { Ok(diary) } else { Err(format!("{diary}\n{again}")) }
}

#[test]
fn no_storm_costs_a_seat_the_room_a_result_or_a_replay() {
    let seeds = std::env::var("STORMS").unwrap_or("0..200".to_owned());
    let (first, end) = seeds.split_once("..").expect("STORMS=FIRST..END");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let mut failures: Vec<_> =
        seeds.into_par_iter().filter_map(|seed| weather(seed).err()).collect();
    let count = failures.len();
    failures.sort_by_key(String::len);
    failures.truncate(6);
    assert!(count == 0, "{count} failed; the shortest are:\n{}", failures.join("\n\n"));
}

#[test]
fn one_seed_gives_one_diary() {
    let diaries = [(); 2].map(|()| (0..4).map(weather).collect::<Vec<_>>());
    assert_eq!(diaries[0], diaries[1]);
    assert_ne!(diaries[0][0], diaries[0][1]);
}
