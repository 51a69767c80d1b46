//! The things as entities under bevy_ggrs, whose sync test rolls back in every frame.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, checksum_hasher};
use std::hash::{Hash, Hasher};

use crate::{DEPTH, FRAME, Thing, Work};

type Config = GgrsConfig<u8, usize>;

#[derive(Resource, Default)]
struct Steps(usize);

fn checksum(thing: &Thing) -> u64 {
    let mut hasher = checksum_hasher();
    for part in [thing.position.x, thing.position.y, thing.velocity.x, thing.velocity.y] {
        part.to_bits().hash(&mut hasher);
    }
    hasher.finish()
}

pub fn rollback(count: i32) -> Work {
    let session = SessionBuilder::<Config>::new()
        .with_num_players(1)
        .and_then(|it| it.with_check_distance(DEPTH - 1).start_synctest_session())
        .expect("a legal session");
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Session::SyncTest(session))
        .init_resource::<Steps>()
        .rollback_component_with_copy::<Thing>()
        .checksum_component::<Thing>(checksum)
        .add_observer(|_: On<SyncTestMismatch>| panic!("the things have desynced"))
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into_iter().collect()));
        })
        .add_systems(GgrsSchedule, |mut things: Query<&mut Thing>, mut steps: ResMut<Steps>| {
            things.iter_mut().for_each(|mut thing| thing.step());
            steps.0 += 1;
        });
    for index in 0..count {
        app.world_mut().spawn((Thing::new(index), Rollback));
    }
    (0..2 * DEPTH).for_each(|_| app.update());
    app.insert_resource(Steps(0)).update();
    assert_eq!(app.world().resource::<Steps>().0, DEPTH);
    Box::new(move || app.update())
}
