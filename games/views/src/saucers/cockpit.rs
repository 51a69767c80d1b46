//! From a person's keys and pointer to their decisions.

use bitstep_games::saucers::{RADIUS, Saucers};
use bitstep_view::{Controls, LEAST_TARGET, Scene, Vec2};

use super::camera::Camera;
use super::craft;
use super::dashboard::Dashboard;
use super::decisions::{Decision, Decisions, Steer};
use crate::actions::{MOVE, saucers::PICK};
use crate::buttons;
use crate::gesture::{Gesture, Gestures};

#[derive(Default)]
pub struct Cockpit {
    gestures: Gestures,
}

/// Whether anything that steers is held.
pub fn is_held(controls: &Controls) -> bool {
    controls.anyone().direction(MOVE).length() > 0.0
        || controls.is_down(bitstep_view::MouseButton::Left)
        || controls.fingers().next().is_some()
}

impl Cockpit {
    /// Zooms and steers, and returns any other decision that the person made. A spectator has no `team`.
    pub fn react(
        &mut self,
        scene: &Scene<Saucers>,
        controls: &Controls,
        camera: &mut Camera,
        team: Option<&mut Decisions>,
    ) -> Option<Decision> {
        let gesture = self.gestures.read(controls, camera.area);
        if let Some(Gesture::Zoom { factor, .. }) = gesture {
            camera.zoom_by(factor);
        }
        let team = team?;
        let arrows = camera.turned(controls.anyone().direction(MOVE));
        team.steer = match (gesture, self.gestures) {
            (Some(Gesture::Drag { to, .. }), _) => Steer::Toward(camera.to_track(to)),
            (_, Gestures::Pressed(at)) if tapped(scene, camera, at).is_none() => {
                Steer::Toward(camera.to_track(at))
            }
            _ => Steer::Sideways(arrows.y),
        };

        let pressed_way = controls.anyone().flick(MOVE).map(|way| camera.turned(way));
        let dashboard = Dashboard::new(scene, team);
        if let Some(Gesture::Tap(at)) = gesture {
            tapped(scene, camera, at).map(Decision::Pick)
        } else if controls.anyone().was_pressed(PICK) {
            Some(Decision::PickNext)
        } else if let Some(decision) = buttons::pressed(&dashboard.buttons, controls) {
            Some(decision)
        } else {
            let along = pressed_way.filter(|way| way.x != 0.0)?;
            Some(if along.x > 0.0 { Decision::Faster } else { Decision::Slower })
        }
    }
}

fn tapped(scene: &Scene<Saucers>, camera: &Camera, at: Vec2) -> Option<usize> {
    let flying = scene.current.team(scene.stage.viewpoint).filter(|(_, saucer)| saucer.is_flying());
    let places = flying.map(|(index, _)| (index, camera.to_screen(craft::place(scene, index))));
    nearest(places, at, RADIUS.to_f32() * camera.scale)
}

/// Returns the index of the saucer nearest to `at`, if it is within a finger's reach. `radius` is in pixels.
fn nearest(places: impl Iterator<Item = (usize, Vec2)>, at: Vec2, radius: f32) -> Option<usize> {
    let distances = places.map(|(index, place)| (index, place.distance(at)));
    let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance <= radius.max(LEAST_TARGET / 2.0)).then_some(index)
}

#[test]
fn a_tap_takes_the_nearest_saucer_within_a_fingers_reach() {
    let places = [(3, Vec2::ZERO), (5, Vec2::X * 30.0)];
    let taken = [-23.0, -21.0, 14.0, 16.0].map(|x| nearest(places.into_iter(), Vec2::X * x, 8.0));
    assert_eq!(taken, [None, Some(3), Some(3), Some(5)]);
}
