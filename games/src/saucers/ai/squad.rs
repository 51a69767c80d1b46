//! A slanted line of saucers, each in the vortex of the one or two ahead.
//!
//! The head has full drag, the second half, and the rest none. When the head runs out of fuel, the
//! second takes over, like the stages of a rocket.

use bitstep_core::{Fixed, Vec2};
use serde::{Deserialize, Serialize};

use super::steering::{EDGE_MARGIN, Steering, Task};
use crate::saucers::{Saucer, State};

/// The wake reach that the tuning's distances assume.
const USUAL_REACH: Fixed = Fixed::int(7);
/// How far a line keeps from the middle of the track, where its mirror image flies.
const MIDDLE_MARGIN: Fixed = Fixed::ratio(3, 2);
/// How far a person's line keeps from the middle, unless they have steered it across.
const WIDE_BERTH: Fixed = Fixed::int(3);

/// One line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Squad {
    /// Indices of saucers, the head first.
    pub members: Vec<usize>,
}

/// The speed along and across the track that a person asks of every line.
#[derive(Clone, Copy)]
pub struct Course {
    pub speed: Fixed,
    pub drift: Fixed,
}

/// Puts saucers that are near each other into lines: lanes side by side, cut to length.
pub fn form(steering: &Steering, mut members: Vec<usize>) -> Vec<Squad> {
    let saucers = &steering.state.saucers;
    let size = longest(steering);
    let place = |index: &usize| saucers[*index].position;
    let along = || members.iter().map(|index| place(index).x);
    let depth = along().max().unwrap_or_default() - along().min().unwrap_or_default();
    let lines_per_lane = (depth / (USUAL_REACH * size as i32)).round().max(1) as usize;

    members.sort_by_key(|index| place(index).y * steering.side);
    let mut squads = Vec::new();
    for lane in members.chunks_mut(size * lines_per_lane) {
        lane.sort_by_key(|index| place(index).x);
        for line in lane.rchunks_mut(size) {
            // This order gives the least sum of squared distances to the places, so few paths cross.
            line.sort_by_key(|index| place(index).dot(spacing(steering)));
            squads.push(Squad { members: line.to_vec() });
        }
    }
    squads
}

/// The most saucers in a line: the tuning's size, or as many as fit across the track.
pub fn longest(steering: &Steering) -> usize {
    let places_across =
        (steering.game.config.track_width - EDGE_MARGIN * 2) / spacing(steering).y.abs();
    let longest_that_fits = places_across.round().max(1) as usize;
    longest_that_fits.min(steering.tuning.squad_size.max(1).into())
}

/// The offset from one place in a line to the next.
pub fn spacing(steering: &Steering) -> Vec2 {
    let usual = Vec2::new(-steering.tuning.behind, steering.tuning.aside * steering.side);
    let scale = steering.game.config.wake_reach / USUAL_REACH;
    usual * scale.clamp(Fixed::ratio(4, 5), Fixed::ONE)
}

impl Squad {
    pub fn head<'a>(&self, state: &'a State) -> &'a Saucer {
        &state.saucers[self.members[0]]
    }

    /// How far out from the middle the head may be, with the tail still on the track.
    pub fn outermost(&self, steering: &Steering) -> Fixed {
        let width = spacing(steering).y.abs() * (self.members.len() as i32 - 1);
        steering.game.config.track_width / 2 - EDGE_MARGIN - width
    }

    /// Has the head fly its own course and wait for the others, who follow it.
    pub fn lead(&self, steering: &Steering, course: Option<Course>, tasks: &mut [Task]) {
        let tuning = steering.tuning;
        let head = self.head(steering.state);
        let mut total_error = Vec2::ZERO;
        for (_, to_place) in self.ways_to_places(steering, head.position) {
            total_error += to_place;
        }
        let mean_error = total_error / self.members.len() as i32;

        let speed = match course {
            Some(course) => course.speed,
            None => steering.game.best_speed() * tuning.pace,
        };
        let wait = (mean_error.x * tuning.wait_gain).clamp(-tuning.most_along, tuning.most_along);
        let lane = self.lane(steering, course, mean_error.y);
        let across = approach(steering, Vec2::new(Fixed::ZERO, lane - head.position.y)).y;

        self.follow(steering, head.position, Vec2::new(head.velocity.x, across), tasks);
        tasks[self.members[0]] = Task::Fly(Vec2::new(speed - wait, across));
    }

    /// The head's target y. `error_across` is the members' mean offset to their places, in y.
    fn lane(&self, steering: &Steering, course: Option<Course>, error_across: Fixed) -> Fixed {
        let Steering { tuning, side, .. } = *steering;
        // These distances run outward from the middle, on the team's side.
        let outward = self.head(steering.state).position.y * side;
        let meeting = outward - error_across * side * tuning.meet_gain;
        let wanted = match course {
            Some(Course { drift, .. }) if drift != Fixed::ZERO => {
                outward + drift * side / steering.stable_gain(tuning.across_gain)
            }
            Some(_) if outward > Fixed::ZERO => meeting.max(WIDE_BERTH),
            None if outward > -MIDDLE_MARGIN => meeting.max(MIDDLE_MARGIN),
            _ => meeting,
        };
        wanted.min(self.outermost(steering)) * side
    }

    /// Steers every member to its place in a line that starts at a moving point.
    pub fn follow(&self, steering: &Steering, start: Vec2, velocity: Vec2, tasks: &mut [Task]) {
        for (index, to_place) in self.ways_to_places(steering, start) {
            tasks[index] = Task::Fly(velocity + approach(steering, to_place));
        }
    }

    /// Each member's index, and the offset to its place in a line that begins at `start`.
    fn ways_to_places(
        &self,
        steering: &Steering,
        start: Vec2,
    ) -> impl Iterator<Item = (usize, Vec2)> {
        let spacing = spacing(steering);
        let saucers = &steering.state.saucers;
        (0..).zip(&self.members).map(move |(rank, &index): (i32, _)| {
            (index, start + spacing * rank - saucers[index].position)
        })
    }
}

/// The velocity with which to close a gap.
pub fn approach(steering: &Steering, way: Vec2) -> Vec2 {
    let part =
        |way: Fixed, gain, most: Fixed| (way * steering.stable_gain(gain)).clamp(-most, most);
    let tuning = steering.tuning;
    Vec2::new(
        part(way.x, tuning.along_gain, tuning.most_along),
        part(way.y, tuning.across_gain, tuning.most_across),
    )
}
