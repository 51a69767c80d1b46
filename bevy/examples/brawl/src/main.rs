//! Brawl's unchanged rules in Bevy. It plays in the same rooms as the macroquad brawl.

mod look;
mod start;

use bevy::asset::AssetMetaCheck;
use bevy::input::InputSystems;
use bevy::prelude::*;
use bitstep_bevy::runtime::bitstep_core::Quantised;
use bitstep_bevy::*;
use brawl::Brawl;

fn main() -> Result<AppExit> {
    let request = start::first_request().map_err(start::refuse)?;
    let file_path = start::ASSETS.into();
    let assets = AssetPlugin { file_path, meta_check: AssetMetaCheck::Never, ..default() };
    let primary_window = Some(Window { fit_canvas_to_parent: true, ..default() });
    let plugins = DefaultPlugins.set(assets).set(WindowPlugin { primary_window, ..default() });
    let mut app = App::new();
    app.add_plugins(plugins.set(ImagePlugin::default_nearest()))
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
    lines.extend(room.map(|room| start::link_to(&room.invite)));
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
        start::show_room(&room.invite);
    }
    for Ended(report) in ends.read() {
        start::print(&format!("Ended: {:?}", report.ending));
        start::print(&format!("Replay: {}", report.replay.as_deref().unwrap_or("none")));
    }
    for Failure(cause) in failures.read() {
        error!("{cause}");
    }
}
