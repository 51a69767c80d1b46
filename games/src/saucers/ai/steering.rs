//! Converts a saucer's wanted velocity into flow and turn, avoiding other saucers and the edges.

use bitstep_core::physics::NearPairs;
use bitstep_core::{Angle, Fixed, Vec2};

use super::Tuning;
use crate::saucers::wake::flying_pairs;
use crate::saucers::{Control, Input, Saucer, Saucers, State};

/// Saucers farther apart than this ignore each other.
const LOOKOUT: Fixed = Fixed::int(8);
/// How far a saucer keeps its centre from the track's edge.
pub const EDGE_MARGIN: Fixed = Fixed::ratio(3, 4);
/// The lowest target speed, in m/s, well clear of a stall.
const SLOWEST: Fixed = Fixed::ratio(7, 4);
/// Seconds to allow for the glide to a landing, at the frame limit.
const GLIDE_TIME: Fixed = Fixed::int(12);
/// The top speed toward an edge, per metre of distance to it.
const EDGE_GAIN: Fixed = Fixed::int(3);

/// What a saucer is to do in this frame.
#[derive(Clone, Copy)]
pub enum Task {
    /// Fly on at about this velocity, and hit nothing.
    Fly(Vec2),
    /// Head this way at full flow, whatever is there.
    Charge(Vec2),
    /// A person flies the saucer.
    Manual(Control),
}

/// One seat's view of a frame, which turns its tasks into an input.
pub struct Steering<'a> {
    pub game: &'a Saucers,
    pub state: &'a State,
    pub tuning: Tuning,
    pub seat: u8,
    /// The sign of y on the side of the track where the team began.
    pub side: i32,
}

impl<'a> Steering<'a> {
    pub fn team(&self) -> u8 {
        self.seat % 2
    }

    /// The saucers that this seat flies, in the order of its input.
    pub fn own(&self) -> impl Iterator<Item = (usize, &'a Saucer)> + Clone + use<'a> {
        self.game.saucers_of(self.state, self.seat)
    }

    /// A task for every saucer of the state: fly straight ahead, alone, at the best speed.
    pub fn cruising(&self) -> Vec<Task> {
        let task = |saucer: &Saucer| {
            let speed =
                if saucer.is_powered() { self.game.best_speed() } else { saucer.velocity.x };
            Task::Fly(Vec2::X * speed)
        };
        self.state.saucers.iter().map(task).collect()
    }

    /// Converts tasks into the seat's input. `tasks` has one for every saucer of the state.
    pub fn carry_out(&self, tasks: &[Task]) -> Input {
        let dodges = self.dodges(tasks);
        let drag_shares = self.game.drag_shares(self.state);
        let control = |(index, saucer): (usize, &Saucer)| {
            if !saucer.is_flying() {
                return Control::default();
            }
            match tasks[index] {
                Task::Fly(wanted) => self.fly(saucer, wanted + dodges[index], drag_shares[index]),
                Task::Charge(way) => {
                    Control::new(Fixed::ONE, turn_to(saucer, self.kept_on_track(saucer, way)))
                }
                Task::Manual(control) => control,
            }
        };
        Input { saucers: self.own().map(control).collect() }
    }

    /// For each saucer, the change of velocity that keeps it clear of all its neighbours.
    fn dodges(&self, tasks: &[Task]) -> Vec<Vec2> {
        let saucers = &self.state.saucers;
        let mut dodges = vec![Vec2::ZERO; tasks.len()];
        for (a, b) in flying_pairs(saucers, LOOKOUT, &mut NearPairs::default()) {
            for (own, other) in [(a, b), (b, a)] {
                if saucers[own].team == self.team()
                    && let Task::Fly(wanted) = tasks[own]
                {
                    dodges[own] += self.dodge(&saucers[own], wanted, &saucers[other]);
                }
            }
        }
        dodges
    }

    /// Caps a gain at what frames of this length can follow without overshooting.
    pub fn stable_gain(&self, gain: Fixed) -> Fixed {
        gain.min(Fixed::ratio(1, 2) / self.game.flight.step)
    }

    /// The change of velocity that lets `other` pass at the clearance.
    fn dodge(&self, saucer: &Saucer, wanted: Vec2, other: &Saucer) -> Vec2 {
        let offset = saucer.position - other.position;
        // A saucer can turn at once, but changes its speed slowly.
        let velocity = Vec2::new(saucer.velocity.x, wanted.y) - other.velocity;
        let time_of_closest = (-offset.dot(velocity) / velocity.dot(velocity)).max(Fixed::ZERO);
        let time = time_of_closest.min(self.tuning.foresight);
        let miss = offset + velocity * time;
        if !miss.is_within(self.tuning.clearance) {
            return Vec2::ZERO;
        }
        let mut urge = (self.tuning.clearance - miss.length()) / (time + self.tuning.dodge_time);
        if saucer.is_powered() && !other.is_powered() && other.team == self.team() {
            urge *= self.tuning.right_of_way;
        }
        // A saucer has no brakes, so even what is dead ahead is passed to one side.
        let hints = [miss.y, offset.y, offset.x * self.side];
        let side = hints.into_iter().find(|hint| *hint != Fixed::ZERO).unwrap_or_default();
        let sideways = if side < Fixed::ZERO { -Vec2::Y } else { Vec2::Y };
        (miss.unit().unwrap_or_default() + sideways) * urge / 2
    }

    fn fly(&self, saucer: &Saucer, wanted: Vec2, drag_share: Fixed) -> Control {
        let wanted = self.kept_on_track(saucer, Vec2::new(wanted.x.max(SLOWEST), wanted.y));
        let flow = if !saucer.is_powered() {
            Fixed::ZERO
        } else if self.must_land(saucer) {
            Fixed::ONE
        } else {
            self.flow_to_reach(saucer, wanted.length(), drag_share)
        };
        let way = Vec2::new(wanted.x.max(saucer.velocity.x), wanted.y);
        Control::new(flow, turn_to(saucer, way))
    }

    /// Whether the saucer must empty its tank now, to land before the frame limit.
    fn must_land(&self, saucer: &Saucer) -> bool {
        let frames_left = self.game.config.max_frames().saturating_sub(self.state.frame);
        let seconds_left = self.game.flight.step * frames_left as i32;
        // A cm³ at full flow lasts a second.
        seconds_left <= saucer.fuel + GLIDE_TIME
    }

    fn flow_to_reach(&self, saucer: &Saucer, wanted_speed: Fixed, drag_share: Fixed) -> Fixed {
        let flight = &self.game.flight;
        let speed = saucer.velocity.length();
        let push = (wanted_speed - speed) * self.stable_gain(self.tuning.thrust_gain);
        (push + drag_share * flight.drag(speed)) / flight.full_thrust
    }

    /// The wanted velocity, slowed across the track as it nears an edge.
    fn kept_on_track(&self, saucer: &Saucer, wanted: Vec2) -> Vec2 {
        let edge = self.game.config.track_width / 2 - EDGE_MARGIN;
        let [least, most] =
            [-edge, edge].map(|edge| (edge - saucer.position.y) * self.stable_gain(EDGE_GAIN));
        Vec2::new(wanted.x, wanted.y.clamp(least, most))
    }
}

/// The turn from a saucer's course to a direction, in degrees.
fn turn_to(saucer: &Saucer, way: Vec2) -> Fixed {
    Angle::of(Vec2::new(saucer.velocity.dot(way), saucer.velocity.cross(way))).degrees()
}
