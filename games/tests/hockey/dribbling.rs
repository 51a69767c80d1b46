//! Pucks that tempt an AI to bounce them against a wall for ever, or into its own goal.

use bitstep_games::hockey::Event;
use serde_json::json;

use crate::{LEVELS, Point, Table, ai};

/// Positions and velocities: on the walls, in a corner, by a post, behind the mallet, and crossing.
const AWKWARD: [[Point; 2]; 11] = [
    [[-0.487, -0.01], [0.0, 0.0]],
    [[0.487, -0.5], [0.0, 0.0]],
    [[0.487, -0.1], [0.0, -0.3]],
    [[0.455, -0.91], [0.0, 0.0]],
    [[0.3, -0.942], [0.0, 0.0]],
    [[0.16, -0.942], [0.0, 0.0]],
    [[0.05, -0.92], [0.0, 0.0]],
    [[0.3, -0.6], [3.0, 0.0]],
    [[0.3, -0.3], [0.0, -2.0]],
    [[0.42, -0.2], [0.0, -4.0]],
    [[0.2, -0.4], [0.4, -0.4]],
];

/// Hits within this many frames of each other are one stroke, rattling between mallet and wall.
const RATTLE_FRAMES: u32 = 10;

#[test]
fn every_level_clears_an_awkward_puck_without_dribbling_it() {
    for level in LEVELS {
        for (seed, [position, velocity]) in (0..).zip(AWKWARD.repeat(2)) {
            let mut table = Table::drill(json!({}), position, velocity);
            let (mut ai, mut hit_at) = (ai(level, 0, seed), Vec::new());
            while table.state.side == 0 && table.state.pause == 0 {
                table.let_play(&mut *ai);
                hit_at.resize(table.hits(), table.state.frame);
            }
            let case = format!("{level}, seed {seed}, from {position:?}: hits at {hit_at:?}");
            assert!(!table.events.contains(&Event::Foul { seat: 0 }), "a foul: {case}");
            assert!(table.state.score[1] == 0 || level == "easy", "an own goal: {case}");
            let strokes = hit_at.chunk_by(|a, b| b - a <= RATTLE_FRAMES).count();
            assert!(strokes <= 4 && hit_at.len() <= 12, "dribbling: {case}");
        }
    }
}
