//! A planner's moves: go to a stance, swing, and go back on guard.

use bitstep_core::{Fixed, Rng, Vec2};
use serde::{Deserialize, Serialize};

use super::level::Level;
use super::pairing;
use crate::hockey::sight::Sight;
use crate::hockey::{AirHockey, Body, FRAME_RATE, Input, State};

/// The frames that a swing lasts. The mallet meets the puck half-way through the second.
const SWING_FRAMES: u32 = 3;
/// After this many frames in the planner's half, a slow puck must be fetched.
const LINGERING: u32 = 60;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Stroke {
    /// Where the mallet stands when the swing begins.
    pub stance: Vec2,
    /// The frame at which the swing begins.
    pub swing_at: u32,
    /// The swing's velocity, in metres a second.
    velocity: Vec2,
}

impl Stroke {
    /// A swing that begins at frame `swing_at`, and should send the puck off at the velocity
    /// `wanted`. `puck` is the puck as it will be one frame after the swing begins.
    ///
    /// A hit changes the puck's velocity v only along the line of centres n, by `(1 + e)(u - v·n)`
    /// for a mallet at speed u. So n is the direction of `wanted - v`.
    pub fn toward<const N: usize>(
        game: &AirHockey<N>,
        level: Level,
        swing_at: u32,
        puck: Body,
        wanted: Vec2,
    ) -> Self {
        let change = wanted - puck.velocity;
        let line = change.unit().unwrap_or(Vec2::Y);
        let speed = change.length() / (Fixed::ONE + game.config.mallet_restitution)
            + puck.velocity.dot(line);
        let velocity =
            line * speed.clamp(Fixed::ZERO, level.swing.min(game.config.mallet_top_speed));
        let contact = puck.position + puck.velocity / (2 * FRAME_RATE) - line * game.config.reach();
        // The mallet travels for a frame and a half before it meets the puck.
        let run_up = velocity * 3 / (2 * FRAME_RATE);
        Self { stance: game.reachable(0, contact - run_up), swing_at, velocity }
    }

    pub fn has_begun<const N: usize>(&self, state: &State<N>) -> bool {
        state.frame >= self.swing_at
    }

    pub fn is_over<const N: usize>(&self, state: &State<N>) -> bool {
        state.frame >= self.swing_at + SWING_FRAMES
    }

    /// This stroke with its stance shifted sideways at random, by up to `most`.
    pub fn shifted(self, most: Fixed, rng: &mut Rng) -> Self {
        Self { stance: self.stance + self.sideways(most, rng), ..self }
    }

    /// This stroke with a random error in its swing, which misses by up to `most`.
    pub fn trembling(self, most: Fixed, rng: &mut Rng) -> Self {
        Self { velocity: self.velocity + self.sideways(most, rng) * (2 * FRAME_RATE) / 3, ..self }
    }

    fn sideways(&self, most: Fixed, rng: &mut Rng) -> Vec2 {
        self.velocity.unit().unwrap_or(Vec2::Y).perpendicular() * rng.between(-most, most)
    }
}

/// The input that carries out a stroke, or guards the goal if there is none.
pub fn steer<const N: usize>(
    game: &AirHockey<N>,
    state: &State<N>,
    level: Level,
    stroke: Option<Stroke>,
) -> Input {
    let mallet = state.mallets[0].position;
    let sight = Sight::new(game, state, 0, Vec2::ZERO);
    let toward = |place: Vec2| ((place - mallet) * FRAME_RATE).limited_to(level.footwork);
    let velocity = match stroke.filter(|stroke| !stroke.is_over(state)) {
        Some(stroke) if stroke.has_begun(state) => stroke.velocity,
        Some(stroke) if sight.puck_is_slow() => sight.around_puck(toward(stroke.stance)),
        Some(stroke) => toward(stroke.stance),
        None if sight.puck_is_mine
            && sight.puck_is_slow()
            && state.side_frames > LINGERING
            && !pairing::is_partners_puck(state) =>
        {
            // Stay within half a second's footwork of the puck, or no stroke would be in reach.
            let to_guard = guard_position(game, state, level) - state.puck.position;
            let near_puck = state.puck.position + to_guard.limited_to(level.footwork / 2);
            sight.avoiding_puck(toward(near_puck))
        }
        None => {
            let forward = pairing::forward_position(game, state);
            sight.avoiding_puck(toward(
                forward.unwrap_or_else(|| guard_position(game, state, level)),
            ))
        }
    };
    Input::toward(mallet + velocity / FRAME_RATE)
}

/// The guard position: on the line from the middle of the goal to the puck, where a straight shot
/// would come, plus the level's `lure` to the side.
fn guard_position<const N: usize>(game: &AirHockey<N>, state: &State<N>, level: Level) -> Vec2 {
    let goal_line = game.rink.goal_line();
    let puck = state.puck.position;
    let across = puck.x * level.guard_depth / (puck.y + goal_line).max(goal_line);
    Vec2::new(across + puck.x * level.lure, level.guard_depth - goal_line)
}
