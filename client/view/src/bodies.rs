//! Where to draw a world's bodies between two frames.

use std::time::Duration;

use bitstep_core::Game;
use bitstep_runtime::{Easing, Offset};
use bitstep_world::{Body, BodyId, World};
use macroquad::math::Vec2;

use crate::scene::{Scene, to_float};

/// In metres. A body that moves this much farther than its speed explains has been teleported, and
/// easing a correction this long would draw it through walls. Neither is interpolated.
const JUMP: f32 = 2.0;

/// Where a body is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The position of the body's origin, in metres.
    pub position: Vec2,
    /// In radians, anticlockwise.
    pub angle: f32,
}

/// The poses of a [`World`]'s bodies between two frames, with the corrections of rollbacks eased.
///
/// Keep one in the view. Call [`follow`](Self::follow) in `draw`, and [`correct`](Self::correct) in
/// the view's method of that name. It needs the feature `world`.
#[derive(Clone, Debug, Default)]
pub struct Bodies {
    /// Each body's pose, by its index.
    poses: Vec<Option<(BodyId, Pose)>>,
    easing: Easing<BodyId>,
}

impl Bodies {
    /// Computes the poses for a scene. `world_of` returns the world in a state.
    pub fn follow<G: Game>(&mut self, scene: &Scene<G>, world_of: impl Fn(&G::State) -> &World) {
        self.blend(world_of(scene.previous), world_of(scene.current), scene.blend, scene.stage.now);
    }

    /// Eases each body from where it was `drawn` to its `corrected` pose.
    pub fn correct(&mut self, drawn: &World, corrected: &World) {
        for body in corrected.bodies() {
            let Some(was) = drawn.body(body.id()) else { continue };
            let Pose { position, angle } = Pose::between(&body, &was);
            let error = Offset { shift: position.extend(0.0).into(), turn: [0.0, 0.0, angle] };
            self.easing.correct(body.id(), error, JUMP);
        }
    }

    /// A body's pose, or `None` if the scene's current state has no such body.
    pub fn pose(&self, id: BodyId) -> Option<Pose> {
        let (known, pose) = (*self.poses.get(id.index())?)?;
        (known == id).then_some(pose)
    }

    fn blend(&mut self, previous: &World, current: &World, blend: f32, now: Duration) {
        self.easing.fade(now);
        self.poses.clear();
        let step_seconds = 1.0 / f32::from(current.settings().steps_per_second);
        for body in current.bodies() {
            let mut pose = Pose {
                position: to_float(body.position()),
                angle: body.angle().radians().to_f32(),
            };
            if let Some(before) = previous.body(body.id()) {
                let back = Pose::between(&body, &before);
                let speed =
                    to_float(before.velocity()).length().max(to_float(body.velocity()).length());
                if back.position.length() < speed * step_seconds + JUMP {
                    pose = pose.plus(back, 1.0 - blend);
                }
            }
            if let Some(Offset { shift: [x, y, _], turn: [_, _, angle] }) =
                self.easing.offset(&body.id())
            {
                pose = pose.plus(Pose { position: Vec2::new(x, y), angle }, 1.0);
            }
            let index = body.id().index();
            self.poses.resize(self.poses.len().max(index + 1), None);
            self.poses[index] = Some((body.id(), pose));
        }
    }
}

impl Pose {
    /// Converts a point from the body's own frame to the world's.
    pub fn to_world(self, local: Vec2) -> Vec2 {
        self.position + Vec2::from_angle(self.angle).rotate(local)
    }

    /// The change from one pose to the other, turning the shorter way.
    fn between(from: &Body, to: &Body) -> Self {
        Self {
            position: to_float(to.position() - from.position()),
            angle: (to.angle() - from.angle()).radians().to_f32(),
        }
    }

    fn plus(self, change: Self, share: f32) -> Self {
        Self {
            position: self.position + change.position * share,
            angle: self.angle + change.angle * share,
        }
    }
}

#[cfg(test)]
mod tests {
    use bitstep_core::{Angle, Fixed};
    use bitstep_world::{BodyDef, Settings, Solver};

    use super::*;

    /// A world with one body, at this x and angle.
    fn world(centimetres: i64, degrees: i32) -> (World, BodyId) {
        let mut world = World::new(Solver::V2, Settings::default()).unwrap();
        let body = BodyDef::kinematic(bitstep_core::Vec2::X * Fixed::ratio(centimetres, 100));
        let id = world.add_body(body.with_angle(Angle::from_degrees(Fixed::int(degrees)))).unwrap();
        (world, id)
    }

    fn drawn(bodies: &mut Bodies, from: (i64, i32), to: (i64, i32), millis: u64) -> (i64, i32) {
        let ((previous, id), (current, _)) = (world(from.0, from.1), world(to.0, to.1));
        bodies.blend(&previous, &current, 0.25, Duration::from_millis(millis));
        let Pose { position, angle } = bodies.pose(id).unwrap();
        ((position.x * 100.0).round() as i64, (angle.to_degrees().round() as i32).rem_euclid(360))
    }

    #[test]
    fn a_body_turns_the_short_way_and_does_not_fly_to_where_it_is_put() {
        let mut bodies = Bodies::default();
        assert_eq!(drawn(&mut bodies, (0, 170), (100, -170), 0), (25, 175));
        assert_eq!(drawn(&mut bodies, (0, 0), (900, 0), 0), (900, 0));
    }

    #[test]
    fn corrections_add_up_without_a_jump_and_fade_away() {
        let mut bodies = Bodies::default();
        bodies.correct(&world(0, 0).0, &world(60, 10).0);
        bodies.correct(&world(60, 10).0, &world(100, 30).0);
        let poses = [0, 80, 900].map(|millis| drawn(&mut bodies, (100, 30), (100, 30), millis));
        assert_eq!(poses, [(0, 0), (63, 19), (100, 30)]);
        assert_eq!(bodies.easing.offset(&world(0, 0).1), None);
    }

    #[test]
    fn a_new_body_in_an_old_ones_place_has_nothing_of_its_pose() {
        let (previous, old) = world(100, 0);
        let mut current = previous.clone();
        current.remove_body(old);
        let new = current.add_body(BodyDef::kinematic(bitstep_core::Vec2::ZERO)).unwrap();
        let mut bodies = Bodies::default();
        bodies.blend(&previous, &current, 0.0, Duration::ZERO);
        assert_eq!([old, new].map(|id| bodies.pose(id)), [None, Some(Pose::default())]);
    }
}
