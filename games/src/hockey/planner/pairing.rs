//! How a planner shares its half with a partner in doubles: who plays the puck, and who covers.
//!
//! The roles follow from where the mallets are, so a person or a bot can be the partner.

use bitstep_core::{Fixed, Vec2};

use crate::hockey::{AirHockey, State};

/// The puck is judged by where it will be in this many seconds.
const FORESIGHT: Fixed = Fixed::ratio(1, 8);
/// A puck that comes at the goal faster than this, in m/s, is for whoever can stop it.
const THREAT: Fixed = Fixed::ratio(3, 2);
/// After this many frames in our half, the puck is taken from a partner who stands still. After
/// twice as many, it is taken from any partner.
const PATIENCE: u32 = 130;
/// A mallet slower than this, in m/s, stands still.
const STILL: Fixed = Fixed::ratio(1, 50);

/// The partner's place, unless there is none or they have left.
fn partner<const N: usize>(state: &State<N>) -> Option<Vec2> {
    state.partner_of(0).filter(|_| !state.gone[N - 2]).map(|partner| partner.position)
}

/// Whether the puck is better left to the partner.
pub fn is_partners_puck<const N: usize>(state: &State<N>) -> bool {
    let Some(partner) = partner(state) else { return false };
    let (puck, own) = (state.puck, state.mallets[0].position);
    let is_still = state.partner_of(0).is_some_and(|it| it.velocity.is_within(STILL));
    let patience = if is_still { PATIENCE } else { 2 * PATIENCE };
    let is_overdue = state.side == 0 && state.side_frames > patience;
    let is_ours_to_stop = puck.velocity.y < -THREAT && own.y < partner.y;
    let soon = puck.position + puck.velocity * FORESIGHT;
    !is_overdue && !is_ours_to_stop && (soon - partner).length() < (soon - own).length()
}

/// Where to wait for a rebound, if the partner is covering the goal. Otherwise that is our job.
pub fn forward_position<const N: usize>(game: &AirHockey<N>, state: &State<N>) -> Option<Vec2> {
    let (partner, own) = (partner(state)?, state.mallets[0].position);
    let goal_line = game.rink.goal_line();
    let from_goal = |place: Vec2| (place + Vec2::Y * goal_line).length();
    if from_goal(partner) > from_goal(own).min(goal_line / 2) {
        return None;
    }
    // Out of the way of the partner's shot, and otherwise in the way of the opponents'.
    let wing = game.config.table_width / 3;
    let x = match state.side == 0 {
        true if own.x < state.puck.position.x => -wing,
        true => wing,
        false => state.puck.position.x * 3 / 4,
    };
    Some(Vec2::new(x, -goal_line * 2 / 5))
}
