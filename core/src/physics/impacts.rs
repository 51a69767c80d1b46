//! Plays any scene from one impact to the next.

use crate::Fixed;

/// Bodies that move in straight lines between impacts; see [`play_impacts`].
pub trait Scene {
    /// What meets what.
    type Contact;

    /// The first impact within `limit`, and how long until it.
    fn next_impact(&self, limit: Fixed) -> Option<(Fixed, Self::Contact)>;

    /// Moves every body on by `time`.
    fn drift(&mut self, time: Fixed);

    /// Changes velocities for an impact that is happening now.
    fn resolve(&mut self, contact: Self::Contact);
}

/// Plays `duration` of a scene, each impact at its own time.
///
/// Returns `false` if the scene jammed: it needed more than `most_impacts`. The bodies then stay
/// where the last impact left them, which is still a place without overlap.
pub fn play_impacts(scene: &mut impl Scene, duration: Fixed, most_impacts: u32) -> bool {
    let mut left = duration;
    for _ in 0..most_impacts {
        let Some((time, contact)) = scene.next_impact(left) else {
            scene.drift(left);
            return true;
        };
        scene.drift(time);
        scene.resolve(contact);
        left -= time;
    }
    false
}
