//! How a crew's pilots agree on their lines without a word: each reads them from the state.
//!
//! A person or a bot is a member like any other. Whoever is in front at a steady pace leads, and
//! whoever slows down is passed. The head burns out first, and the last in the line is sheltered.

use bitstep_core::{Fixed, Vec2};

use super::Tuning;
use super::squad::{self, Squad};
use super::steering::{Steering, Task};
use crate::saucers::{Saucer, Saucers, State};

/// A saucer within this many metres of its place behind another is following that one.
const IN_PLACE: Fixed = Fixed::ratio(9, 10);
/// How far a saucer goes to join a line, in metres.
const JOINING_REACH: Fixed = Fixed::int(24);
/// The same in a crew that is too large for one line, where long ways would cross.
const REACH_IN_A_CROWD: Fixed = Fixed::int(6);
/// The distance along the track between two lines, in metres: just past a wake's usual reach.
const LINE_GAP: Fixed = Fixed::int(8);
/// A head is followed if its speed along the track is within this share of the best.
const STEADY_SHARE: Fixed = Fixed::ratio(3, 10);
/// An AI at the head keeps within this share, however far its followers lag.
const HEAD_SHARE: Fixed = Fixed::ratio(1, 5);

/// Every pilot's lines must slant the same way and be as long, whatever its tuning.
pub fn steering<'a>(game: &'a Saucers, state: &'a State, seat: u8, tuning: Tuning) -> Steering<'a> {
    let Tuning { squad_size, drafts, attacks, .. } = tuning;
    let squad_size = if squad_size == 1 { 1 } else { Tuning::CREW.squad_size };
    let tuning = Tuning { squad_size, drafts, attacks, ..Tuning::CREW };
    Steering { game, state, tuning, seat, side: if seat.is_multiple_of(2) { 1 } else { -1 } }
}

/// The team's lines. Saucers that follow each other stay together, and each such chain joins the
/// nearest line ahead of it that has room.
pub fn lines(steering: &Steering, left_out: Option<usize>) -> Vec<Squad> {
    let (state, spacing) = (steering.state, squad::spacing(steering));
    let longest = squad::longest(steering);
    let way_to_end = |line: &Squad, chain: &Squad| {
        let end = line.head(state).position + spacing * line.members.len() as i32;
        (end - chain.head(state).position).length()
    };
    let is_crowd = state.team(steering.team()).filter(|it| it.1.is_powered()).count() > longest;
    let reach = if is_crowd { REACH_IN_A_CROWD } else { JOINING_REACH };
    let join = |lines: &mut Vec<Squad>, chain: Squad| {
        let has_room = |line: &&mut Squad| line.members.len() + chain.members.len() <= longest;
        let nearest = lines.iter_mut().filter(has_room).min_by_key(|line| way_to_end(line, &chain));
        match nearest.filter(|line| way_to_end(line, &chain) < reach) {
            Some(line) => line.members.extend(chain.members),
            None => return Some(chain),
        }
        None
    };
    let (mut lines, mut unsteady) = (Vec::new(), Vec::new());
    for chain in chains(steering, left_out) {
        if let Some(chain) = join(&mut lines, chain) {
            let is_led = is_steady(steering.game, chain.head(state));
            if is_led { &mut lines } else { &mut unsteady }.push(chain);
        }
    }
    let stragglers: Vec<_> = unsteady.into_iter().filter_map(|it| join(&mut lines, it)).collect();
    lines.extend(stragglers);
    lines
}

/// The runs of powered saucers that are each in place behind the last, the foremost first.
fn chains(steering: &Steering, left_out: Option<usize>) -> Vec<Squad> {
    let (state, spacing) = (steering.state, squad::spacing(steering));
    let longest = squad::longest(steering);
    let mut powered: Vec<_> = state.team(steering.team()).collect();
    powered.retain(|(index, saucer)| saucer.is_powered() && Some(*index) != left_out);
    powered.sort_by_key(|(_, saucer)| saucer.position.dot(spacing));
    let mut chains: Vec<Squad> = Vec::new();
    for (index, saucer) in powered {
        let is_followed = |chain: &&mut Squad| {
            let tail = state.saucers[chain.members[chain.members.len() - 1]];
            chain.members.len() < longest
                && is_steady(steering.game, &tail)
                && (tail.position + spacing - saucer.position).is_within(IN_PLACE)
        };
        match chains.iter_mut().find(is_followed) {
            Some(chain) => chain.members.push(index),
            None => chains.push(Squad { members: vec![index] }),
        }
    }
    chains
}

pub fn is_steady(game: &Saucers, saucer: &Saucer) -> bool {
    (saucer.velocity.x - game.best_speed()).abs() <= game.best_speed() * STEADY_SHARE
}

/// As [`Squad::lead`], where the head may not do as planned, and a follower may never come.
pub fn fly(steering: &Steering, line: &Squad, lines: &[Squad], tasks: &mut [Task]) {
    let (head, best) = (line.head(steering.state), steering.game.best_speed());
    line.lead(steering, None, tasks);
    let Task::Fly(planned) = tasks[line.members[0]] else { return };
    line.follow(steering, head.position, head.velocity, tasks);
    let [slowest, fastest] = [-1, 1].map(|way| best + best * HEAD_SHARE * way);
    let is_hindered = squad::longest(steering) > 1
        && lines.iter().any(|other| is_in_jets_of(steering, line, other));
    let speed = if is_hindered { slowest } else { planned.x.clamp(slowest, fastest) };
    tasks[line.members[0]] = Task::Fly(Vec2::new(speed, planned.y));
}

/// Whether a line runs close behind another, so that it must drop back.
fn is_in_jets_of(steering: &Steering, line: &Squad, other: &Squad) -> bool {
    let spacing = squad::spacing(steering);
    let to_other = other.head(steering.state).position - line.head(steering.state).position;
    let length = -spacing.x * other.members.len().max(line.members.len()) as i32;
    // The lines are parallel, so this is the same between any two saucers that are in line astern.
    let gap = to_other.cross(spacing) / spacing.y;
    to_other.x.abs() < length + LINE_GAP && gap > Fixed::ZERO && gap < LINE_GAP
}
