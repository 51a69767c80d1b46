//! Collision avoidance for people and those who fly beside them: it replaces any control that leads to an avoidable crash.
//!
//! Saucers crash only if they close at over 1 m/s, so a gentle touch is allowed.

use bitstep_core::physics::NearPairs;
use bitstep_core::{Fixed, Vec2};

use super::steering::Steering;
use crate::saucers::wake::flying_pairs;
use crate::saucers::{Control, Input, Saucer};

/// Saucers farther apart than this, in metres, cannot meet within the horizon.
const LOOKOUT: Fixed = Fixed::int(7);
/// What counts as a dangerous impact.
struct Danger {
    /// Centres this near, in metres, count as touching. Real contact is at 2.
    touch: Fixed,
    /// How far ahead to look, in seconds.
    horizon: Fixed,
    /// The highest harmless closing speed, in m/s.
    safe_closing: Fixed,
    weight: i32,
}

/// A distant danger to steer clear of in good time, and an imminent one to escape at any cost.
const DANGERS: [Danger; 2] = [
    Danger {
        touch: Fixed::ratio(21, 10),
        horizon: Fixed::ratio(4, 5),
        safe_closing: Fixed::ratio(2, 5),
        weight: 1,
    },
    Danger {
        touch: Fixed::ratio(203, 100),
        horizon: Fixed::ratio(1, 8),
        safe_closing: Fixed::ratio(3, 4),
        weight: 300,
    },
];
/// How far ahead to look for the track's edge, in seconds.
const EDGE_HORIZON: Fixed = Fixed::ratio(1, 5);
/// An impact that is this many seconds away counts half as much as one that is due now.
const IMMINENT: Fixed = Fixed::ratio(1, 10);
/// A powered saucer must stay above this speed, in m/s, and this far from an edge, in metres.
const SAFE_SPEED: Fixed = Fixed::ratio(3, 2);
const EDGE_ROOM: Fixed = Fixed::ratio(1, 4);
/// The weight of passing either limit: more than a distant danger, and less than an imminent one.
const LIMIT_WEIGHT: i32 = 100;
/// The changes to a planned turn that are tried, in degrees, the gentlest first.
const TURNS: [i32; 11] = [0, 4, -4, 9, -9, 16, -16, 25, -25, 50, -50];
/// Several rounds, because a saucer's choice may endanger a neighbour that has already chosen.
const ROUNDS: usize = 3;

struct Guard<'a> {
    steering: &'a Steering<'a>,
    drag_shares: Vec<Fixed>,
    /// Each saucer's neighbours, and its velocity after this frame, by index in the state.
    neighbours: Vec<Vec<usize>>,
    velocities: Vec<Vec2>,
}

/// Replaces the seat's dangerous controls, except that of a saucer flown `by_hand`.
pub fn made_safe(steering: &Steering, mut input: Input, by_hand: Option<usize>) -> Input {
    let Steering { game, state, .. } = *steering;
    let mut guard = Guard {
        steering,
        drag_shares: game.drag_shares(state),
        neighbours: vec![Vec::new(); state.saucers.len()],
        velocities: state.saucers.iter().map(|saucer| saucer.velocity).collect(),
    };
    for (a, b) in flying_pairs(&state.saucers, LOOKOUT, &mut NearPairs::default()) {
        guard.neighbours[a].push(b);
        guard.neighbours[b].push(a);
    }
    let flying = || steering.own().enumerate().filter(|(_, (_, saucer))| saucer.is_flying());
    for (place, (index, _)) in flying() {
        guard.velocities[index] = guard.after(index, input.saucers[place]).velocity;
    }
    for _ in 0..ROUNDS {
        for (place, (index, _)) in flying().filter(|(_, (index, _))| Some(*index) != by_hand) {
            input.saucers[place] = guard.safest(index, input.saucers[place]);
            guard.velocities[index] = guard.after(index, input.saucers[place]).velocity;
        }
    }
    input
}

impl Guard<'_> {
    /// Returns the safest control. A tie goes to the one nearest to `planned`.
    fn safest(&self, index: usize, planned: Control) -> Control {
        if self.danger(index, planned) == Fixed::ZERO {
            return planned;
        }
        let flows = [planned.flow(), Fixed::ZERO, Fixed::ONE];
        let with_turn =
            |turn: i32| flows.map(|flow| Control::new(flow, planned.turn() + Fixed::int(turn)));
        let controls = TURNS.into_iter().flat_map(with_turn);
        controls.min_by_key(|control| self.danger(index, *control)).unwrap_or(planned)
    }

    fn after(&self, index: usize, control: Control) -> Saucer {
        let flight = &self.steering.game.flight;
        let mut saucer = self.steering.state.saucers[index];
        flight.fly(&mut saucer, control, self.drag_shares[index]);
        saucer
    }

    /// Scores a control's danger: 0 if the saucer could fly on like this for the whole horizon.
    fn danger(&self, index: usize, control: Control) -> Fixed {
        let saucer = self.after(index, control);
        let Saucer { position, velocity, .. } = saucer;
        let mut danger = Fixed::ZERO;
        for &other in &self.neighbours[index] {
            let offset = position - self.steering.state.saucers[other].position;
            for kind in &DANGERS {
                danger += kind.of(offset, velocity - self.velocities[other]);
            }
        }
        let edge = self.steering.game.config.track_width / 2 - EDGE_ROOM;
        let overshoot = (position.y + velocity.y * EDGE_HORIZON).abs() - edge;
        danger += overshoot.max(Fixed::ZERO) * LIMIT_WEIGHT;
        if saucer.is_powered() {
            danger += (SAFE_SPEED - velocity.length()).max(Fixed::ZERO) * LIMIT_WEIGHT;
        }
        danger
    }
}

impl Danger {
    /// Scores a saucer's offset and velocity relative to another. Harder and sooner impacts score
    /// more.
    fn of(&self, offset: Vec2, velocity: Vec2) -> Fixed {
        let approach = -offset.dot(velocity);
        let speed_squared = velocity.dot(velocity);
        // |offset + velocity t| = touch is a quadratic in t. Its discriminant's root, over the
        // distance at the impact, is the closing speed there.
        let beyond_touch = (offset.dot(offset) - self.touch * self.touch).max(Fixed::ZERO);
        let discriminant = approach * approach - speed_squared * beyond_touch;
        if approach <= Fixed::ZERO || discriminant <= Fixed::ZERO {
            return Fixed::ZERO;
        }
        let root = discriminant.sqrt();
        let time = (approach - root) / speed_squared;
        if time > self.horizon {
            return Fixed::ZERO;
        }
        (root / self.touch - self.safe_closing).max(Fixed::ZERO) * self.weight / (time + IMMINENT)
    }
}
