//! Apps in a room.

use std::collections::HashSet;
use std::net::TcpListener;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bevy_transform::prelude::Transform;
use bitstep_bevy::runtime::Ending;
use bitstep_bevy::runtime::bitstep_net::{HostCommand, Invite, Server, ServerOptions};
use bitstep_bevy::runtime::bitstep_replays::{Comparison, Playback, Reason, diff};
use bitstep_bevy::{Mirror, MirrorPlugin, Phase, PlayerName, Request, Runner};
use tempfile::TempDir;

use crate::darts::{Darts, FAULTY_FRAME, State, games, setup};
use crate::machine::{Machine, run};

const LOSSY: &str = "ping=120,jitter=20,loss=10%";

struct Scene {
    host: Machine,
    invite: Invite,
    folder: TempDir,
    _server: Server,
}

fn open_room(frames: u32) -> Scene {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = Server::start(listener, ServerOptions::default()).unwrap();
    let folder = TempDir::new().unwrap();
    let mut host = Machine::new(&folder.path().join("host"), "").throwing();
    host.app.insert_resource(PlayerName("Host".to_owned()));
    let (setup, seats) = (setup(frames, false), Vec::new());
    host.request(Request::Host { server: server.address().into(), setup, seats });
    host.run_until(|it| it.room().is_some());
    Scene { invite: host.room().unwrap().invite.clone(), host, folder, _server: server }
}

impl Scene {
    fn join(&self) -> Request {
        Request::Join { invite: self.invite.clone(), seats: Vec::new() }
    }

    fn guest(&self) -> Machine {
        let mut guest = Machine::new(&self.folder.path().join("guest"), LOSSY).throwing();
        guest.request(self.join());
        guest
    }
}

fn have_ended(machines: &[&mut Machine]) -> bool {
    machines.iter().all(|machine| !machine.notes().reports.is_empty())
}

#[track_caller]
fn assert_same_match(a: &Machine, b: &Machine, length: u32) {
    assert!(b.notes().reports[0].ending.is_as_agreed());
    let compared = diff(&a.replay()[..], &b.replay()[..], &games::<false>());
    assert!(matches!(compared, Ok(Comparison::Identical { frames }) if frames == length));
}

#[test]
fn two_apps_and_a_spectator_agree_on_a_match_with_loss() {
    let mut scene = open_room(400);
    let mut guest = scene.guest();
    let mut spectator = Machine::new(&scene.folder.path().join("spectator"), "");
    spectator.request(Request::Watch(scene.invite.clone()));
    run(&mut [&mut scene.host, &mut guest, &mut spectator], have_ended);

    let host = &scene.host;
    assert_same_match(host, &guest, 400);
    assert_same_match(host, &spectator, 400);
    assert_eq!(
        host.notes().phases,
        [Phase::Entering, Phase::Ready, Phase::Playing, Phase::Resting]
    );
    let people = [host, &guest, &spectator].map(|it| it.state().unwrap().people.clone());
    assert_eq!(people, [vec![0], vec![1], vec![]]);
    assert_eq!(guest.state().unwrap().names[0], "Host");
    assert_eq!(guest.room().unwrap().lobby.spectators, 1);

    let thrown: u16 = host.state().unwrap().settled().thrown.iter().sum();
    for notes in [host.notes(), guest.notes()] {
        assert!(notes.taken_back > 0, "no rollback has despawned a dart");
        let distinct: HashSet<_> = notes.events.iter().collect();
        assert_eq!(distinct.len(), notes.events.len(), "an event was told twice");
        assert_eq!(notes.settled.len(), usize::from(thrown));
        assert!(notes.settled.iter().all(|dart| distinct.contains(dart)));
    }
}

#[test]
fn an_app_that_restarts_takes_its_seat_again_and_records_the_whole_match() {
    let mut scene = open_room(400);
    let mut crashing = scene.guest();
    run(&mut [&mut scene.host, &mut crashing], |all| all[1].frame() > 150);
    // A runner that is dropped during a panic does not tell its peers. If it stayed in the app, it
    // would leak with its socket.
    let runner = crashing.app.world_mut().remove_non_send::<Runner>();
    let crash = AssertUnwindSafe(move || {
        let _dropped = runner;
        resume_unwind(Box::new(()))
    });
    assert!(catch_unwind(crash).is_err());

    let mut guest = scene.guest();
    run(&mut [&mut scene.host, &mut guest], have_ended);
    assert_eq!(guest.state().unwrap().people, [1]);
    assert_same_match(&guest, &scene.host, 400);
    assert!(guest.notes().settled.iter().any(|dart| dart.seat == 1 && dart.thrown_at > 350));
}

#[test]
fn a_desync_ends_both_apps_and_names_its_field() {
    let mut scene = open_room(400);
    let mut guest = Machine::of::<true>(&scene.folder.path().join("guest"), LOSSY);
    guest.request(scene.join());
    run(&mut [&mut scene.host, &mut guest], have_ended);
    for machine in [&scene.host, &guest] {
        let ending = &machine.notes().reports[0].ending;
        let Ending::Desync { frame, fields, .. } = ending else { panic!("{ending:?}") };
        assert_eq!((*frame, &fields[..]), (FAULTY_FRAME, &["state.wind".to_owned()][..]));
    }
}

#[test]
fn a_second_join_is_refused_and_leaving_tells_the_peer() {
    let mut scene = open_room(200);
    let mut guest = scene.guest();
    run(&mut [&mut scene.host, &mut guest], |all| all[1].frame() > 20);
    guest.request(scene.join());
    run(&mut [&mut scene.host, &mut guest], |all| all[1].frame() > 40);
    assert_eq!(guest.notes().failures, ["this machine is in a room already; leave that first"]);

    guest.request(Request::Leave);
    run(&mut [&mut scene.host, &mut guest], |all| have_ended(all) && all[1].phase() == Phase::Idle);
    assert!(guest.room().is_none());
    let ending = &scene.host.notes().reports[0].ending;
    assert!(ending.as_recorded().detail.contains("left the match"), "{ending:?}");
}

#[test]
fn a_room_that_is_not_there_is_a_failure_after_which_another_can_be_joined() {
    let mut scene = open_room(20);
    let mut guest = Machine::new(&scene.folder.path().join("guest"), "");
    let link = scene.invite.to_string();
    let last_letter = if link.ends_with('k') { 'm' } else { 'k' };
    let mistyped = format!("{}{last_letter}", &link[..link.len() - 1]);
    guest.request(Request::Watch(mistyped.parse().unwrap()));
    guest.run_until(|it| it.phase() == Phase::Failed);
    assert_eq!(guest.notes().failures.len(), 1);

    guest.request(scene.join());
    run(&mut [&mut scene.host, &mut guest], have_ended);
    assert_same_match(&scene.host, &guest, 20);
}

#[test]
fn an_app_that_exits_leaves_its_match_and_closes_its_replay() {
    let mut scene = open_room(200);
    let mut guest = scene.guest();
    run(&mut [&mut scene.host, &mut guest], |all| all[1].frame() > 20);
    drop(guest);
    scene.host.run_until(|it| !it.notes().reports.is_empty());
    let ending = &scene.host.notes().reports[0].ending;
    assert!(ending.as_recorded().detail.contains("left the match"), "{ending:?}");

    let mut files = scene.folder.path().join("guest/replays").read_dir().unwrap();
    let file = std::fs::File::open(files.next().unwrap().unwrap().path()).unwrap();
    let mut playback = Playback::open(file, &games::<false>()).unwrap();
    playback.play_to_end().unwrap();
    assert_eq!(playback.ending().unwrap().reason, Reason::Quit);
}

#[test]
fn a_lobby_is_run_by_messages_alone() {
    let mut scene = open_room(60);
    let mut guest = Machine::new(&scene.folder.path().join("guest"), "");
    guest.request(scene.join());
    guest.request(Request::SetReady(false));
    let mut with_teams = setup(60, false);
    with_teams.config["teams"] = true.into();
    scene.host.request(Request::Command(HostCommand::SetMatch(with_teams)));
    let has_teams = |it: &&mut Machine| it.room().is_some_and(|room| room.lobby.teams.len() == 2);
    run(&mut [&mut scene.host, &mut guest], |all| all.iter().all(has_teams));

    guest.app.insert_resource(PlayerName("Gus".to_owned()));
    guest.request(Request::ChooseTeam("left".to_owned()));
    guest.request(Request::Say("swap?".to_owned()));
    run(&mut [&mut scene.host, &mut guest], |all| all[0].notes().news.concat().contains("swap?"));
    scene.host.request(Request::ChooseTeam("Right".to_owned()));
    let is_on_the_left =
        |it: &Machine| it.room().unwrap().lobby.seats[0].as_ref().is_some_and(|it| it.is_local);
    run(&mut [&mut scene.host, &mut guest], |all| is_on_the_left(all[1]));

    guest.request(Request::SetPick(Some(7.into())));
    guest.request(Request::SetReady(true));
    scene.host.request(Request::SetReady(true));
    run(&mut [&mut scene.host, &mut guest], have_ended);
    let state = scene.host.state().unwrap();
    assert_eq!((&*state.names[0], state.settled().thrown[0]), ("Gus", 7));
    assert_eq!(guest.notes().failures, [""; 0]);

    guest.request(Request::Command(HostCommand::Shuffle));
    guest.run_until(|it| !it.notes().failures.is_empty());
}

/// The host's count of darts is an object that the guest often guesses wrong.
#[test]
fn a_correction_is_eased_and_then_gone() {
    let mut scene = open_room(300);
    let mut guest = scene.guest();
    let count = |_: &Darts, state: &State| {
        vec![((), Transform::from_xyz(state.thrown[0].into(), 0.0, 0.0))]
    };
    guest.app.add_plugins(MirrorPlugin::new(count));
    // Where it is drawn in each of Bevy's frames, and where it would be without easing.
    let mut places = Vec::new();
    let mut frames_after_the_end = 0;
    while frames_after_the_end < 100 {
        std::thread::sleep(std::time::Duration::from_millis(3));
        scene.host.app.update();
        guest.app.update();
        frames_after_the_end += guest.notes().reports.len();
        let mut mirrors = guest.app.world_mut().query::<(&Mirror<()>, &Transform)>();
        let Ok((_, drawn)) = mirrors.single(guest.app.world()) else { continue };
        let state = guest.state().unwrap();
        let [from, to] = [state.previous(), state.current()].map(|it| f32::from(it.thrown[0]));
        places.push([drawn.translation.x, from + (to - from) * state.blend]);
    }
    let [eased, raw] = [0, 1].map(|way| {
        let steps = places.windows(2).map(|pair| pair[1][way] - pair[0][way]);
        steps.map(|step| step * step).sum::<f32>()
    });
    assert!(eased < raw / 2.0, "the squared steps sum to {eased}, and to {raw} without easing");
    let [drawn, true_place] = places[places.len() - 1];
    assert!((drawn - true_place).abs() < 1e-3);
}
