//! The invariants of a room's results and replays, whatever has happened.

use std::collections::BTreeMap;

use bitstep_core::Checksum;
use bitstep_replays::{Comparison, Playback, diff};
use bitstep_runtime::{Ending, Report};

use crate::room::{HOST, Room, games};

/// If every player restarts, a match may resume without up to this many frames that only others had.
const UNCOUNTED_FRAMES: u32 = 128;

fn has_finished(report: &Report) -> bool {
    matches!(report.ending, Ending::Finished { .. })
}

/// No match has two endings, and everyone in the room is told the same result of the last.
pub fn assert_one_result(room: &Room) {
    let mut endings = BTreeMap::new();
    for report in room.machines.iter().flat_map(|machine| &machine.reports) {
        assert!(
            !matches!(report.ending, Ending::Desync { .. } | Ending::BadSnapshot { .. }),
            "{:?}",
            report.ending
        );
        if has_finished(report) {
            let ending = (report.last.history(), report.winner);
            assert_eq!(
                *endings.entry(report.setup.seed).or_insert(ending),
                ending,
                "a match has two endings"
            );
        }
    }
    let told = |who| {
        room.driver(who).last_result().map(|it| (it.seed, it.finished, it.winner, &it.scores))
    };
    // A player who has seen it finish is not then told that it has not.
    for (who, machine) in room.machines.iter().enumerate() {
        let Some((seed, finished, winner, _)) = told(HOST) else { break };
        let is_last = |report: &&Report| report.setup.seed == seed && has_finished(report);
        let is_player = |report: &&Report| report.names.iter().any(|name| name == machine.name);
        if let Some(report) =
            machine.reports[machine.reports_as_another..].iter().filter(is_last).find(is_player)
        {
            assert_eq!((finished, winner), (true, report.winner), "{who} is told another result");
        }
    }
    for who in 1..room.machines.len() {
        assert_eq!(told(who), told(HOST), "{who} and the host are told different results");
    }
}

/// Every file verifies and agrees with the others, and a result's file has its last frame.
pub fn assert_sound_replays(room: &Room) {
    let mut histories: BTreeMap<(u64, u32), Checksum> = BTreeMap::new();
    for machine in &room.machines {
        let mut spans = BTreeMap::new();
        for (name, file) in &machine.disk.contents().replays {
            let mut playback = Playback::open(&file[..], &games()).unwrap();
            let mut played = Vec::new();
            while playback.advance().unwrap() {
                played.push((playback.simulation().frame(), playback.simulation().history()));
            }
            let (seed, last) = (playback.header().setup.seed, playback.simulation());
            for (frame, history) in
                played.into_iter().filter(|(frame, _)| frame + UNCOUNTED_FRAMES <= last.frame())
            {
                assert_eq!(
                    *histories.entry((seed, frame)).or_insert(history),
                    history,
                    "{name} differs"
                );
            }
            spans.insert(name.clone(), (last.clone(), playback.ending().is_some()));
        }
        for report in &machine.reports {
            let (last, has_ending) = &spans[report.replay.as_ref().expect("a match has no replay")];
            assert!(last.frame() >= report.last.frame(), "{}'s replay is short", machine.name);
            if has_finished(report) {
                assert!(
                    *has_ending && last.history() == report.last.history(),
                    "{}'s replay lacks the end",
                    machine.name
                );
            }
        }
    }
}

/// These people have all seen the last match finish, and have the same replay of it from frame 0.
#[track_caller]
pub fn assert_whole_match(room: &Room, people: impl IntoIterator<Item = usize>) {
    for who in people {
        assert!(has_finished(room.report(who)), "{who}: {:?}", room.report(who).ending);
        let (replay, hosts) = (room.replay(who), room.replay(HOST));
        assert_eq!(Playback::open(&replay[..], &games()).unwrap().first_frame(), 0);
        let frames = room.report(HOST).last.frame();
        assert_eq!(
            diff(&replay[..], &hosts[..], &games()).unwrap(),
            Comparison::Identical { frames }
        );
    }
    assert_sound_replays(room);
}
