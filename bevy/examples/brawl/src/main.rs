//! Brawl's unchanged rules in Bevy. It plays in the same rooms as the macroquad brawl.

mod look;

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::input::InputSystems;
use bevy::prelude::*;
use bitstep_bevy::runtime::Seat;
use bitstep_bevy::runtime::bitstep_core::Quantised;
use bitstep_bevy::runtime::bitstep_net::{Invite, ServerUrl};
use bitstep_bevy::*;
use brawl::Brawl;
use clap::Parser;

/// Arrows run, jump and drop; Enter fires; R asks for a rematch
#[derive(Parser)]
enum Command {
    /// Play against three AIs
    Play,
    /// Open a room on a server, such as that of `brawl serve`, with a config like '{"players":2}'
    Host { server: ServerUrl, config: Option<String> },
    /// Take a seat in a room
    Join { invite: Invite },
    /// Watch a room
    Watch { invite: Invite },
    /// Play a replay
    Replay { file: PathBuf },
}

fn main() -> Result<AppExit> {
    let seed = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    let rules = brawl::games().latest("brawl")?.clone();
    let setup = |config: &str| -> Result<_> { Ok(rules.setup(&config.parse()?, seed)?) };
    let seats = vec![Seat::Human];
    let request = match Command::parse() {
        Command::Play => Request::Play { setup: setup("{}")?, seats },
        Command::Host { server, config } => {
            Request::Host { server, setup: setup(config.as_deref().unwrap_or("{}"))?, seats }
        }
        Command::Join { invite } => Request::Join { invite, seats },
        Command::Watch { invite } => Request::Watch(invite),
        Command::Replay { file } => {
            let named = |error| format!("{}: {error}", file.display());
            Request::OpenReplay(std::fs::read(&file).map_err(named)?)
        }
    };

    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples/brawl/assets").into();
    let assets = AssetPlugin { file_path, ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(assets).set(ImagePlugin::default_nearest()))
        .add_plugins((BitstepPlugin::<Brawl>::new("brawl", "0.1.0", brawl::games()), look::plugin))
        .insert_resource(PlayerName("Bevy".into()))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Text::default());
        })
        .add_systems(PreUpdate, read_keys.after(InputSystems).before(BitstepSystems))
        .add_systems(Update, (write_status, report));
    app.world_mut().write_message(request);
    Ok(app.run())
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    state: If<Res<MatchState<Brawl>>>,
    mut inputs: ResMut<LocalInputs<Brawl>>,
    mut requests: MessageWriter<Request>,
) {
    let Some(&seat) = state.people.first() else { return };
    let push = |key| if keys.pressed(key) { 100 } else { 0 };
    let input = brawl::Input {
        run: Quantised(push(KeyCode::ArrowRight) - push(KeyCode::ArrowLeft)),
        jump: keys.pressed(KeyCode::ArrowUp),
        drop: keys.pressed(KeyCode::ArrowDown),
        fire: keys.pressed(KeyCode::Enter),
        ..default()
    };
    inputs.set(seat, input);
    if keys.just_pressed(KeyCode::KeyR) && state.standing().finished {
        requests.write(Request::SetReady(true));
    }
}

fn write_status(
    mut text: Single<&mut Text>,
    phase: Res<State<Phase>>,
    room: Option<Res<Room>>,
    state: Option<Res<MatchState<Brawl>>>,
) {
    let mut lines = vec![format!("{:?}", phase.get())];
    lines.extend(room.map(|room| room.invite.to_string()));
    if let Some(state) = state {
        for (name, fighter) in state.names.iter().zip(&state.settled().fighters) {
            lines.push(format!("{name}: {} ({}%)", fighter.score, fighter.damage));
        }
    }
    text.0 = lines.join("\n");
}

fn report(
    room: Option<Res<Room>>,
    mut ends: MessageReader<Ended>,
    mut failures: MessageReader<Failure>,
) {
    if let Some(room) = room.filter(|room| room.is_added()) {
        println!("Invite: {}", room.invite);
    }
    for Ended(report) in ends.read() {
        println!("Ended: {:?}", report.ending);
        println!("Replay: {}", report.replay.as_deref().unwrap_or("none"));
    }
    for Failure(cause) in failures.read() {
        error!("{cause}");
    }
}
