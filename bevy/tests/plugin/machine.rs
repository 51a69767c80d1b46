//! An app that plays darts, and records the plugin's messages.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::State;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bitstep_bevy::runtime::bitstep_net::LinkChoice;
use bitstep_bevy::runtime::{Options, ReplayFiles, Report, TokenFiles};
use bitstep_bevy::*;

use crate::darts::{self, Dart, Darts};

/// How far each update advances an app's clock. It is less than a frame.
const TICK: Duration = Duration::from_millis(10);

pub struct Machine {
    pub app: App,
}

#[derive(Resource, Default)]
pub struct Notes {
    pub phases: Vec<Phase>,
    pub events: Vec<Dart>,
    pub settled: Vec<Dart>,
    pub restarts: usize,
    pub reports: Vec<Report>,
    pub failures: Vec<String>,
    pub news: Vec<String>,
    /// Darts that were despawned in flight, which only a rollback does.
    pub taken_back: usize,
    shown: Vec<Dart>,
}

impl Machine {
    /// `faults` describes the simulated network faults.
    pub fn new(folder: &Path, faults: &'static str) -> Self {
        Self::of::<false>(folder, faults)
    }

    pub fn of<const IS_FAULTY: bool>(folder: &Path, faults: &'static str) -> Self {
        let folder = folder.to_owned();
        let options = move || {
            let mut options = Options::new(darts::games::<IS_FAULTY>());
            options.replays = Some(Box::new(ReplayFiles::in_folder(folder.join("replays"))));
            options.tokens = Some(Box::new(TokenFiles::in_folder(folder.join("rooms"))));
            options.links.choice = LinkChoice::Relay;
            options.links.faults = faults.parse().unwrap();
            options
        };
        let mut app = App::new();
        app.add_plugins((TimePlugin, StatesPlugin))
            .add_plugins(BitstepPlugin::<Darts<IS_FAULTY>>::with_options(options))
            .add_plugins(MirrorPlugin::new(places::<IS_FAULTY>))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .init_resource::<Notes>()
            .add_systems(Update, |mut notes: ResMut<Notes>, mut news: MessageReader<News>| {
                notes.news.extend(news.read().map(|it| format!("{it:?}")));
            })
            .add_systems(Update, (take_notes::<IS_FAULTY>, check_entities::<IS_FAULTY>));
        Self { app }
    }

    /// Makes the local players throw in bursts, so that a peer often guesses their inputs wrong.
    pub fn throwing(mut self) -> Self {
        let throw = |state: If<Res<MatchState<Darts>>>, mut inputs: ResMut<LocalInputs<Darts>>| {
            for &seat in &state.people {
                inputs.set(seat, state.frame() % (11 + u32::from(seat)) < 3);
            }
        };
        self.app.add_systems(Update, throw);
        self
    }

    pub fn request(&mut self, request: Request) {
        self.app.world_mut().write_message(request);
    }

    pub fn notes(&self) -> &Notes {
        self.app.world().resource()
    }

    pub fn phase(&self) -> Phase {
        **self.app.world().resource::<State<Phase>>()
    }

    pub fn room(&self) -> Option<&Room> {
        self.app.world().get_resource()
    }

    pub fn state(&self) -> Option<&MatchState<Darts>> {
        self.app.world().get_resource()
    }

    pub fn frame(&self) -> u32 {
        self.state().map_or(0, MatchState::frame)
    }

    /// The replay file of the first match.
    pub fn replay(&self) -> Vec<u8> {
        std::fs::read(self.notes().reports[0].replay.as_ref().unwrap()).unwrap()
    }

    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        run(&mut [self], |all| is_done(all[0]));
    }
}

#[track_caller]
pub fn run(machines: &mut [&mut Machine], is_done: impl Fn(&[&mut Machine]) -> bool) {
    let since = Instant::now();
    while !is_done(machines) {
        let phases: Vec<_> = machines.iter().map(|machine| machine.phase()).collect();
        assert!(since.elapsed().as_secs() < 60, "they hang, in {phases:?}");
        if machines.iter().any(|it| it.room().is_some() || it.phase() == Phase::Entering) {
            // Sockets and ggrs use real time, so an app's clock may run only a little fast in a room.
            std::thread::sleep(TICK / 3);
        }
        for machine in machines.iter_mut() {
            machine.app.update();
        }
    }
}

/// A dart flies one unit a frame.
fn places<const IS_FAULTY: bool>(
    _game: &Darts<IS_FAULTY>,
    state: &darts::State,
) -> Vec<(Dart, Transform)> {
    let place = |dart: &Dart| Transform::from_xyz((state.frame - dart.thrown_at) as f32, 0.0, 0.0);
    state.darts.iter().map(|dart| (*dart, place(dart))).collect()
}

fn take_notes<const IS_FAULTY: bool>(
    mut notes: ResMut<Notes>,
    phase: Res<State<Phase>>,
    mut events: MessageReader<GameEvent<Darts<IS_FAULTY>>>,
    mut settled: MessageReader<SettledEvent<Darts<IS_FAULTY>>>,
    mut restarts: MessageReader<Restarted>,
    mut endings: MessageReader<Ended>,
    mut failures: MessageReader<Failure>,
) {
    if notes.phases.last() != Some(phase.get()) {
        notes.phases.push(**phase);
    }
    notes.events.extend(events.read().map(|GameEvent(dart)| *dart));
    notes.settled.extend(settled.read().map(|settled| settled.event));
    notes.restarts += restarts.read().count();
    notes.reports.extend(endings.read().map(|Ended(report)| report.clone()));
    notes.failures.extend(failures.read().map(|Failure(cause)| cause.clone()));
}

/// Checks in every frame that the entities are exactly the darts, each between its previous and
/// current positions.
fn check_entities<const IS_FAULTY: bool>(
    mut notes: ResMut<Notes>,
    state: Option<Res<MatchState<Darts<IS_FAULTY>>>>,
    entities: Query<(&Mirror<Dart>, &Transform)>,
) {
    let mut shown: Vec<_> = entities.iter().map(|(Mirror(dart), _)| *dart).collect();
    shown.sort_by_key(|dart| (dart.thrown_at, dart.seat));
    let Some(state) = state else { return assert_eq!(shown, []) };
    assert_eq!(shown, state.current().darts);

    let frames_back = (state.frame() as f32 - state.previous().frame as f32) * (1.0 - state.blend);
    for (Mirror(dart), transform) in &entities {
        let mut expected = (state.frame() - dart.thrown_at) as f32;
        if state.previous().darts.contains(dart) {
            expected -= frames_back;
        }
        assert!((transform.translation.x - expected).abs() < 1e-3, "{transform:?} {expected}");
    }

    let is_in_flight = |dart: &&Dart| state.frame() < dart.thrown_at + darts::FLIGHT_FRAMES;
    let gone = notes.shown.iter().filter(is_in_flight).filter(|dart| !shown.contains(dart)).count();
    notes.taken_back += gone;
    notes.shown = shown;
}
