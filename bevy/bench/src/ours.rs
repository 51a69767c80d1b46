//! The things as a `Game`.

use std::hint::black_box;

use bevy::prelude::{App, MinimalPlugins, Transform};
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bitstep_bevy::runtime::Options;
use bitstep_bevy::runtime::bitstep_core::{
    ConfigError, Fixed, Game, Pace, Registry, Rules, Setup, Standing,
};
use bitstep_bevy::{BitstepPlugin, Mirror, MirrorPlugin, Request};

use crate::{DEPTH, FRAME, Thing, Work};

struct Things(i32);

impl Game for Things {
    const NAME: &'static str = "things";
    const RULES: u32 = 1;
    type Config = i32;
    type Pick = ();
    type State = Vec<Thing>;
    type Input = u8;
    type Event = ();

    fn new(&count: &i32) -> Result<Self, ConfigError> {
        Ok(Self(count))
    }

    fn seats(&self) -> u8 {
        1
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _: u64, _: &[()]) -> Result<Vec<Thing>, ConfigError> {
        Ok((0..self.0).map(Thing::new).collect())
    }

    fn step(&self, things: &mut Vec<Thing>, _: &[Option<u8>], _: &mut Vec<()>) {
        things.iter_mut().for_each(Thing::step);
    }

    fn standing(&self, _: &Vec<Thing>) -> Standing {
        Standing::by_score(vec![Fixed::ZERO], &[], false)
    }
}

fn setup(count: i32) -> Setup {
    Rules::of::<Things>().setup(&count.into(), 1).expect("any count will do")
}

/// Through `Simulation`, as a session does it.
pub fn rollback(count: i32) -> Work {
    let start = Rules::of::<Things>().start(&setup(count)).expect("any count will do");
    let row = [Some(start.neutral_input(0))];
    let mut saved = vec![start; DEPTH];
    Box::new(move || {
        let mut live = saved[0].clone();
        for slot in &mut saved {
            live.step(&row).expect("a legal input");
            black_box(live.checksum());
            *slot = live.clone();
        }
    })
}

/// One frame of an app that plays a step, and keeps an entity for each thing. bevy_ggrs needs no
/// such copy, since its things are entities.
pub fn drawn_frame(count: i32) -> Work {
    let options = || Options::new(Registry::default().with(Rules::of::<Things>()));
    let places = |_: &Things, things: &Vec<Thing>| {
        let place =
            |it: &Thing| Transform::from_xyz(it.position.x.to_f32(), it.position.y.to_f32(), 0.0);
        things.iter().map(place).enumerate().collect()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin))
        .add_plugins((BitstepPlugin::<Things>::with_options(options), MirrorPlugin::new(places)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.world_mut().write_message(Request::Play { setup: setup(count), seats: Vec::new() });
    (0..4).for_each(|_| app.update());
    let mirrored = app.world_mut().query::<&Mirror<usize>>().iter(app.world()).count();
    assert_eq!(mirrored, count as usize);
    Box::new(move || app.update())
}
