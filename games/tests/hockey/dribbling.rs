//! Pucks that tempt an AI to bounce them against a wall for ever, or into its own goal.

use bitstep_games::hockey::Event;
use serde_json::json;

use crate::{LEVELS, Point, Table, ai};

/// Positions and velocities: on the walls, in a corner, by a post, behind the mallet, and crossing.
const AWKWARD: [[Point; 2]; 10] = [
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

#[test]
fn every_level_clears_an_awkward_puck_without_dribbling_it() {
    for level in LEVELS {
        let (mut own_goals, mut most_hits) = (0, 0);
        for (seed, [position, velocity]) in (0..).zip(AWKWARD.repeat(2)) {
            let mut table = Table::drill(json!({}), position, velocity);
            let mut ai = ai(level, 0, seed);
            while table.state.side == 0 && table.state.pause == 0 {
                table.let_play(&mut *ai);
            }
            let fouled = table.events.contains(&Event::Foul { seat: 0 });
            assert!(!fouled, "{level} kept the puck from {position:?}");
            own_goals += table.state.score[1];
            most_hits = most_hits.max(table.hits());
        }
        assert!(own_goals == 0 || level == "easy", "{level} scored {own_goals} own goals");
        assert!(most_hits <= 6, "{level} hit one puck {most_hits} times");
    }
}
