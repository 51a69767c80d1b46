//! Advances any scene from one impact to the next.

use crate::Fixed;

/// Bodies that move in straight lines between impacts; see [`play_impacts`].
pub trait Scene {
    /// Identifies what collides in an impact.
    type Contact;

    /// Returns the time until the first impact within `limit`, and its contact.
    fn next_impact(&self, limit: Fixed) -> Option<(Fixed, Self::Contact)>;

    /// Advances every body by `time`.
    fn drift(&mut self, time: Fixed);

    /// Changes velocities for an impact that is happening now.
    fn resolve(&mut self, contact: Self::Contact);
}

/// Advances a scene by `duration`, resolving each impact at its exact time.
///
/// Returns `false` if the scene jammed, that is, reached `most_impacts`. The bodies then stay where
/// the last impact left them, without overlap.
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
