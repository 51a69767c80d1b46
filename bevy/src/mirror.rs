//! Mirrors the objects of a game's state as entities.

use std::hash::Hash;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_platform::collections::HashMap;
use bevy_time::prelude::*;
use bevy_transform::prelude::*;
use bitstep_runtime::bitstep_core::Game;
use bitstep_runtime::{Easing, Offset};

use crate::{BitstepSystems, MatchState};

/// Lists the objects in a state.
type Things<G, Id> = fn(&G, &<G as Game>::State) -> Vec<(Id, Transform)>;

/// Keeps an entity for each object in the current state, with a [`Mirror`] and a `Transform` that
/// is interpolated between frames, and eased after a rollback. Insert its sprite or mesh when its
/// `Mirror` is added.
///
/// An entity is despawned if a rollback removes its object, and spawned again if one restores it.
/// After a rollback the same number may belong to another object, so `Id` must include everything
/// that determines the appearance: `Thing::Barrel(BodyId)`, not the `BodyId` alone.
pub struct MirrorPlugin<G: Game, Id> {
    things: Things<G, Id>,
    longest_glide: f32,
}

/// The id of the object that an entity mirrors.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Mirror<Id: Send + Sync + 'static>(pub Id);

impl<G: Game, Id> MirrorPlugin<G, Id> {
    /// `things` must list each object in a state once, with its transform.
    pub fn new(things: Things<G, Id>) -> Self {
        Self { things, longest_glide: f32::INFINITY }
    }

    /// Turns off interpolation for an object that moves farther than `distance` in one frame, as
    /// when it respawns. A longer correction than that is not eased.
    pub fn with_longest_glide(self, distance: f32) -> Self {
        Self { longest_glide: distance, ..self }
    }

    /// Returns each object's interpolated transform. Scale is not interpolated, so that a negative
    /// scale can flip a sprite.
    fn blended(&self, state: &MatchState<G>) -> HashMap<Id, Transform>
    where
        Id: Eq + Hash,
    {
        let mut things: HashMap<_, _> =
            (self.things)(state.game(), state.current()).into_iter().collect();
        for (id, from) in (self.things)(state.game(), state.previous()) {
            if let Some(to) = things.get_mut(&id)
                && from.translation.distance(to.translation) <= self.longest_glide
            {
                to.translation = from.translation.lerp(to.translation, state.blend);
                to.rotation = from.rotation.slerp(to.rotation, state.blend);
            }
        }
        things
    }

    fn correct(&self, easing: &mut Easing<Id>, state: &MatchState<G>)
    where
        Id: Eq + Hash,
    {
        for [drawn, corrected] in &state.corrections {
            let drawn: HashMap<_, _> = (self.things)(state.game(), drawn).into_iter().collect();
            for (id, is) in (self.things)(state.game(), corrected) {
                let Some(was) = drawn.get(&id).filter(|was| **was != is) else { continue };
                let turn = was.rotation * is.rotation.inverse();
                // A quaternion and its negative are one rotation, and this takes the shorter way.
                let turn = (turn * turn.w.signum()).to_scaled_axis().into();
                let shift = (was.translation - is.translation).into();
                easing.correct(id, Offset { shift, turn }, self.longest_glide);
            }
        }
    }
}

impl<G: Game, Id: Eq + Hash + Send + Sync + 'static> Plugin for MirrorPlugin<G, Id> {
    fn build(&self, app: &mut App) {
        app.insert_resource(Mirroring {
            plugin: Self { ..*self },
            run: None,
            easing: Easing::default(),
        })
        .add_systems(PreUpdate, mirror::<G, Id>.after(BitstepSystems));
    }
}

#[derive(Resource)]
struct Mirroring<G: Game, Id: 'static> {
    plugin: MirrorPlugin<G, Id>,
    /// The [`MatchState::run`] that the entities were spawned for.
    run: Option<u32>,
    easing: Easing<Id>,
}

fn mirror<G: Game, Id: Eq + Hash + Send + Sync + 'static>(
    mut mirroring: ResMut<Mirroring<G, Id>>,
    state: Option<Res<MatchState<G>>>,
    time: Res<Time<Real>>,
    mut entities: Query<(Entity, &Mirror<Id>, &mut Transform)>,
    mut commands: Commands,
) {
    let run = state.as_ref().map(|state| state.run);
    let Mirroring { plugin, run: last_run, easing } = &mut *mirroring;
    let is_same_run = std::mem::replace(last_run, run) == run;
    if !is_same_run {
        *easing = Easing::default();
    }
    easing.fade(time.elapsed());
    let mut unmatched = HashMap::new();
    if let Some(state) = state {
        plugin.correct(easing, &state);
        unmatched = plugin.blended(&state);
    }

    for (entity, Mirror(id), mut transform) in &mut entities {
        if is_same_run && let Some(mut place) = unmatched.remove(id) {
            if let Some(Offset { shift, turn }) = easing.offset(id) {
                place.translation += Vec3::from(shift);
                place.rotate(Quat::from_scaled_axis(turn.into()));
            }
            transform.set_if_neq(place);
        } else {
            commands.entity(entity).despawn();
        }
    }
    for (id, place) in unmatched {
        commands.spawn((Mirror(id), place));
    }
}
