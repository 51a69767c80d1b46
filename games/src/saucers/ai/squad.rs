//! A slanted line of saucers, each in the vortex of the one or two ahead.
//!
//! The head has full drag, the second half, and the rest none. When the head is spent, the second
//! takes over: the line is a rocket of many stages.

use bitstep_core::{Fixed, Vec2};

use super::helm::{EDGE_MARGIN, Helm, Task};
use crate::saucers::{Saucer, State};

/// The wake reach for which the tuning's distances hold.
const USUAL_REACH: Fixed = Fixed::int(7);
/// How far a line keeps from the middle of the track, where its mirror image flies.
const MIDDLE_MARGIN: Fixed = Fixed::ratio(3, 2);

/// Indices of saucers, the head first.
#[derive(Clone, Debug)]
pub struct Squad(pub Vec<usize>);

/// The speed along and across the track that a person asks of every line.
#[derive(Clone, Copy)]
pub struct Course {
    pub speed: Fixed,
    pub drift: Fixed,
}

/// Puts saucers that are near each other into lines: lanes side by side, cut to length.
pub fn form(helm: &Helm, mut members: Vec<usize>) -> Vec<Squad> {
    let saucers = &helm.state.saucers;
    let room = (helm.game.config.track_width - EDGE_MARGIN * 2) / spacing(helm).y.abs();
    let size = (room.round().max(1) as usize).min(helm.tuning.squad_size.max(1).into());
    let place = |index: &usize| saucers[*index].position;
    let along = || members.iter().map(|index| place(index).x);
    let depth = along().max().unwrap_or_default() - along().min().unwrap_or_default();
    let lines_a_lane = (depth / (USUAL_REACH * size as i32)).round().max(1) as usize;

    members.sort_by_key(|index| place(index).y * helm.side);
    let mut squads = Vec::new();
    for lane in members.chunks_mut(size * lines_a_lane) {
        lane.sort_by_key(|index| place(index).x);
        for line in lane.rchunks_mut(size) {
            // This order gives the least sum of squared distances to the places, so few paths cross.
            line.sort_by_key(|index| place(index).dot(spacing(helm)));
            squads.push(Squad(line.to_vec()));
        }
    }
    squads
}

/// From one place in a line to the next.
pub fn spacing(helm: &Helm) -> Vec2 {
    let usual = Vec2::new(-helm.tuning.behind, helm.tuning.aside * helm.side);
    let scale = helm.game.config.wake_reach / USUAL_REACH;
    usual * scale.clamp(Fixed::ratio(4, 5), Fixed::ONE)
}

impl Squad {
    pub fn head<'a>(&self, state: &'a State) -> &'a Saucer {
        &state.saucers[self.0[0]]
    }

    /// How far out from the middle its head may be, with the tail still on the track.
    pub fn outermost(&self, helm: &Helm) -> Fixed {
        let width = spacing(helm).y.abs() * (self.0.len() as i32 - 1);
        helm.game.config.track_width / 2 - EDGE_MARGIN - width
    }

    /// The head flies its own course, and waits for the others.
    pub fn lead(&self, helm: &Helm, course: Option<Course>, tasks: &mut [Task]) {
        let (tuning, head) = (helm.tuning, self.head(helm.state).position);
        let misplaced = self.places(helm, head).map(|(_, to_place)| to_place);
        let to_places = misplaced.fold(Vec2::ZERO, |sum, it| sum + it) / self.0.len() as i32;

        let speed = course.map_or(helm.game.best_speed() * tuning.pace, |course| course.speed);
        let wait = (to_places.x * tuning.wait_gain).clamp(-tuning.most_along, tuning.most_along);
        let outward = head.y * helm.side;
        let meeting = outward - to_places.y * helm.side * tuning.meet_gain;
        let wanted = match course {
            Some(Course { drift, .. }) if drift != Fixed::ZERO => {
                outward + drift * helm.side / helm.steady(tuning.across_gain)
            }
            None if outward > -MIDDLE_MARGIN => meeting.max(MIDDLE_MARGIN),
            _ => meeting,
        };
        let lane = wanted.min(self.outermost(helm)) * helm.side;
        let across = approach(helm, Vec2::new(Fixed::ZERO, lane - head.y)).y;

        let velocity = Vec2::new(self.head(helm.state).velocity.x, across);
        self.follow(helm, head, velocity, tasks);
        tasks[self.0[0]] = Task::Fly(Vec2::new(speed - wait, across));
    }

    /// Every member makes for its place in a line that starts at a moving point.
    pub fn follow(&self, helm: &Helm, start: Vec2, velocity: Vec2, tasks: &mut [Task]) {
        for (index, to_place) in self.places(helm, start) {
            tasks[index] = Task::Fly(velocity + approach(helm, to_place));
        }
    }

    fn places(&self, helm: &Helm, start: Vec2) -> impl Iterator<Item = (usize, Vec2)> {
        let (spacing, saucers) = (spacing(helm), &helm.state.saucers);
        (0..).zip(&self.0).map(move |(rank, &index): (i32, _)| {
            (index, start + spacing * rank - saucers[index].position)
        })
    }
}

fn approach(helm: &Helm, way: Vec2) -> Vec2 {
    let part = |way: Fixed, gain, most: Fixed| (way * helm.steady(gain)).clamp(-most, most);
    let tuning = helm.tuning;
    Vec2::new(
        part(way.x, tuning.along_gain, tuning.most_along),
        part(way.y, tuning.across_gain, tuning.most_across),
    )
}
