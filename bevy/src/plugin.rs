//! The plugin, and the systems that it runs in each of Bevy's frames.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_state::prelude::*;
use bevy_time::prelude::*;
use bitstep_runtime::bitstep_core::{Game, Registry};
use bitstep_runtime::{Cue, Event, Frames, Options, Picture, Presenter};

use crate::runner::{MakeOptions, Source};
use crate::{
    Ended, Failure, GameEvent, LocalInputs, MatchState, News, Phase, PlayerName, ReplayClock,
    Request, Restarted, Room, Runner, SettledEvent,
};

/// The time budget per Bevy frame for indexing a long replay.
const INDEX_TIME: Duration = Duration::from_millis(4);

/// Runs the game `G`. Add only one to an app, after `DefaultPlugins`, or after `TimePlugin` and
/// `StatesPlugin`.
pub struct BitstepPlugin<G> {
    make_options: MakeOptions,
    game: PhantomData<G>,
}

/// The plugin's systems, in `PreUpdate`. Inputs that are set before them apply in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitstepSystems;

impl<G: Game> BitstepPlugin<G> {
    /// `games` holds the rules of `G`. Replays and rejoin tokens go to the user's data folder, under
    /// the `program`'s name, or in a browser to the site's storage. Peers with another name or `version` get a warning.
    pub fn new(program: &'static str, version: &'static str, games: Registry) -> Self {
        Self::with_options(move || {
            let mut options = Options::new(games.clone()).with_files_of(program);
            options.build = format!("{program} {version}");
            options
        })
    }

    /// Like [`new`](Self::new), with your own stores, STUN servers and so on. `make` is called for
    /// each request that starts a match, enters a room or opens a replay.
    pub fn with_options(make: impl Fn() -> Options + Send + Sync + 'static) -> Self {
        Self { make_options: Arc::new(make), game: PhantomData }
    }
}

impl<G: Game> Plugin for BitstepPlugin<G> {
    fn build(&self, app: &mut App) {
        let systems = (serve_requests, drive::<G>, play_replay::<G>, publish_status::<G>);
        app.insert_non_send(Runner::new(Arc::clone(&self.make_options)))
            .init_state::<Phase>()
            .init_resource::<PlayerName>()
            .init_resource::<LocalInputs<G>>()
            .init_resource::<ReplayClock>()
            .init_resource::<Presenting>()
            .add_message::<Request>()
            .add_message::<GameEvent<G>>()
            .add_message::<SettledEvent<G>>()
            .add_message::<Restarted>()
            .add_message::<Ended>()
            .add_message::<News>()
            .add_message::<Failure>()
            .add_systems(PreUpdate, systems.chain().in_set(BitstepSystems));
        #[cfg(target_family = "wasm")]
        crate::hidden_tab::keep_playing::<G>(app);
    }
}

#[derive(Resource, Default)]
pub(crate) struct Presenting {
    /// Replaced for each new source, since a presenter can follow only one.
    pub presenter: Presenter,
    /// See [`MatchState::run`].
    pub run: u32,
}

/// Turns frames into messages and a [`MatchState`].
#[derive(SystemParam)]
struct Stage<'w, 's, G: Game> {
    presenting: ResMut<'w, Presenting>,
    restarts: MessageWriter<'w, Restarted>,
    events: MessageWriter<'w, GameEvent<G>>,
    settled_events: MessageWriter<'w, SettledEvent<G>>,
    corrections: Local<'s, Vec<[<G as Game>::State; 2]>>,
    commands: Commands<'w, 's>,
}

impl<G: Game> Stage<'_, '_, G> {
    fn follow(&mut self, frames: Option<Frames>) {
        let Presenting { presenter, run } = &mut *self.presenting;
        presenter.follow::<G>(frames, |cue| match cue {
            Cue::Restarted { .. } => {
                *run += 1;
                self.restarts.write(Restarted);
            }
            Cue::Corrected { drawn, corrected, .. } => {
                self.corrections.push([drawn.clone(), corrected.clone()]);
            }
            Cue::Event { event, .. } => {
                self.events.write(GameEvent(event.clone()));
            }
            Cue::Settled { events, is_recent, .. } => {
                let settled = |event: &G::Event| SettledEvent { event: event.clone(), is_recent };
                self.settled_events.write_batch(events.iter().map(settled));
            }
            _ => {}
        });
    }

    fn show(&mut self, blend: impl FnOnce(&Picture) -> f32, names: &[String], people: &[u8]) {
        let Presenting { presenter, run } = &*self.presenting;
        let state = presenter.picture().and_then(|it| MatchState::<G>::new(it, blend(&it), *run));
        let corrections = std::mem::take(&mut *self.corrections);
        match state {
            Some(mut state) => {
                state.corrections = corrections;
                state.names = names.to_vec();
                state.people = people.to_vec();
                self.commands.insert_resource(state);
            }
            None => self.commands.remove_resource::<MatchState<G>>(),
        }
    }
}

fn serve_requests(
    mut runner: NonSendMut<Runner>,
    mut requests: ResMut<Messages<Request>>,
    mut failures: MessageWriter<Failure>,
    name: Res<PlayerName>,
    mut presenting: ResMut<Presenting>,
    mut clock: ResMut<ReplayClock>,
) {
    if let Some(driver) = runner.driver().filter(|_| name.is_changed()) {
        driver.set_name(&name.0);
    }
    let starts_before = runner.starts;
    runner.requests.extend(requests.drain());
    failures.write_batch(runner.serve_requests(&name.0).into_iter().map(Failure));
    if runner.starts != starts_before {
        presenting.presenter = Presenter::default();
        *clock = ReplayClock::default();
    }
}

fn drive<G: Game>(
    mut runner: NonSendMut<Runner>,
    time: Res<Time<Real>>,
    mut inputs: ResMut<LocalInputs<G>>,
    mut stage: Stage<G>,
    mut endings: MessageWriter<Ended>,
    mut news: MessageWriter<News>,
    mut failures: MessageWriter<Failure>,
) {
    // Bevy's time is that of its last render, which may be before a hidden tab's last update.
    let now = time.elapsed().max(runner.now);
    runner.now = now;
    let Some(driver) = runner.driver() else { return };
    let had_failed = driver.error().is_some();
    driver.update(now, |seat, state, _due| inputs.reply(seat, state));
    if let Some(error) = driver.error().filter(|_| !had_failed) {
        failures.write(Failure(error.to_string()));
    }
    while let Some(event) = driver.poll_event() {
        if matches!(event, Event::Started) {
            inputs.clear();
        }
        if let Event::Ended(report) = event {
            endings.write(Ended(*report));
        } else {
            news.write(News(event));
        }
    }
    stage.follow(driver.frames());
    let (names, people) = match driver.current_match() {
        Some(current) => (&current.names[..], &current.people[..]),
        None => (&[][..], &[][..]),
    };
    stage.show(|picture| picture.blend(now), names, people);
}

fn play_replay<G: Game>(
    mut runner: NonSendMut<Runner>,
    time: Res<Time<Real>>,
    mut clock: ResMut<ReplayClock>,
    mut stage: Stage<G>,
    mut failures: MessageWriter<Failure>,
) {
    let Source::Replay { player, period } = &mut runner.source else { return };
    if player.is_indexing() {
        player.index_for(INDEX_TIME);
        if let Some(problem) = player.timeline().problem().filter(|_| !player.is_indexing()) {
            failures.write(Failure(problem.to_string()));
        }
    }
    clock.first_frame = player.timeline().first_frame();
    clock.length = player.timeline().frames();
    clock.advance(time.delta(), *period);
    stage.follow(Some(player.go_to(clock.current_frame())));
    stage.show(|_| clock.blend(), &player.timeline().names_at(clock.current_frame()), &[]);
}

fn publish_status<G: Game>(
    mut runner: NonSendMut<Runner>,
    phase: Res<State<Phase>>,
    mut next_phase: ResMut<NextState<Phase>>,
    mut commands: Commands,
) {
    if **phase != runner.phase() {
        next_phase.set(runner.phase());
    }
    if runner.phase() == Phase::Idle {
        commands.remove_resource::<MatchState<G>>();
    }
    match runner.driver().and_then(|driver| Room::of(driver)) {
        Some(room) => commands.insert_resource(room),
        None => commands.remove_resource::<Room>(),
    }
}
