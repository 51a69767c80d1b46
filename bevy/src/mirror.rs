//! Mirrors the objects of a game's state as entities.

use std::collections::HashMap;
use std::hash::Hash;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use bitstep_runtime::bitstep_core::Game;

use crate::{BitstepSystems, MatchState};

/// Lists the objects in a state.
type Things<G, Id> = fn(&G, &<G as Game>::State) -> Vec<(Id, Transform)>;

/// Keeps an entity for each object in the current state, with a [`Mirror`] and a `Transform` that
/// is interpolated between frames. Insert its sprite or mesh when its `Mirror` is added.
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
    /// when it respawns.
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
}

impl<G: Game, Id: Eq + Hash + Send + Sync + 'static> Plugin for MirrorPlugin<G, Id> {
    fn build(&self, app: &mut App) {
        app.insert_resource(Mirroring { plugin: Self { ..*self }, run: None })
            .add_systems(PreUpdate, mirror::<G, Id>.after(BitstepSystems));
    }
}

#[derive(Resource)]
struct Mirroring<G: Game, Id: 'static> {
    plugin: MirrorPlugin<G, Id>,
    /// The [`MatchState::run`] that the entities were spawned for.
    run: Option<u32>,
}

fn mirror<G: Game, Id: Eq + Hash + Send + Sync + 'static>(
    mut mirroring: ResMut<Mirroring<G, Id>>,
    state: Option<Res<MatchState<G>>>,
    mut entities: Query<(Entity, &Mirror<Id>, &mut Transform)>,
    mut commands: Commands,
) {
    let run = state.as_ref().map(|state| state.run);
    let is_same_run = std::mem::replace(&mut mirroring.run, run) == run;
    let mut unmatched = state.map(|state| mirroring.plugin.blended(&state)).unwrap_or_default();

    for (entity, Mirror(id), mut transform) in &mut entities {
        if is_same_run && let Some(place) = unmatched.remove(id) {
            transform.set_if_neq(place);
        } else {
            commands.entity(entity).despawn();
        }
    }
    for (id, place) in unmatched {
        commands.spawn((Mirror(id), place));
    }
}
