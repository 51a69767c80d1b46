//! What every engine plays, in metres and at 60 frames a second.

use bitstep_core::physics::Disc;
use bitstep_core::{Controller, Fixed, Game, Rng, Vec2};
use bitstep_games::hockey::{Classic, Config, Hockey, Input, State};

pub const TICK: Fixed = Fixed::ratio(1, 60);
/// Frames that are played before any is timed.
pub const WARM_UP: usize = 30;

pub struct Scene {
    pub name: String,
    /// How many frames are timed.
    pub frames: usize,
    pub kind: Kind,
}

pub enum Kind {
    /// A match of two AIs: each frame's inputs, and the state that followed.
    Hockey(Vec<([Option<Input>; 2], State)>),
    /// Elastic discs that cover a fifth of a square box with this side.
    Discs(Vec<Disc>, Fixed),
}

/// A puck shot from `from` on the table's long axis, straight at an approaching mallet.
pub struct Shot {
    pub from: Fixed,
    pub puck_speed: Fixed,
    pub mallet_speed: Fixed,
}

pub fn all() -> Vec<Scene> {
    vec![hockey(), discs(4), discs(16), discs(64)]
}

/// The default table, in a match that no score ends.
pub fn table() -> (Hockey, State) {
    let mut config = Config::default();
    config.goals_to_win = 1000;
    let game = Hockey::new(&config).expect("a legal config");
    let state = game.start(1, &[(), ()]).expect("any config starts");
    (game, state)
}

fn hockey() -> Scene {
    let (game, mut state) = table();
    let frames = 8000;
    let mut ais = [0, 1].map(|seat| Classic::new(seat, seat.into()));
    let play = |_| {
        let inputs = ais.each_mut().map(|ai| Some(ai.input(&game, &state)));
        game.step(&mut state, &inputs, &mut Vec::new());
        (inputs, state.clone())
    };
    Scene {
        name: "hockey".to_owned(),
        frames,
        kind: Kind::Hockey((0..WARM_UP + frames).map(play).collect()),
    }
}

fn discs(across: i32) -> Scene {
    let mut rng = Rng::new(1);
    let disc = |index: i32| Disc {
        position: Vec2::from([index % across, index / across].map(|cell| Fixed::int(2 * cell + 1))),
        velocity: [(); 2].map(|()| rng.between(Fixed::int(-5), Fixed::int(5))).into(),
        radius: Fixed::ratio(1, 2),
    };
    let count = across * across;
    let side = Fixed::int(2 * across);
    let frames = (65_536 / count as usize).max(48);
    Scene {
        name: format!("discs-{count}"),
        frames,
        kind: Kind::Discs((0..count).map(disc).collect(), side),
    }
}

pub fn shots() -> Vec<Shot> {
    let mut rng = Rng::new(1);
    let mut tenths = |least, most| rng.between(Fixed::ratio(least, 10), Fixed::ratio(most, 10));
    (0..1000)
        .map(|_| Shot {
            from: tenths(0, 6),
            puck_speed: tenths(100, 500),
            mallet_speed: tenths(10, 50),
        })
        .collect()
}
