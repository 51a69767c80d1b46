//! From the velocity that a saucer wants to its flow and turn, clear of the others and the edges.

use bitstep_core::physics::NearPairs;
use bitstep_core::{Angle, Fixed, Vec2};

use super::Tuning;
use crate::saucers::wake::flying_pairs;
use crate::saucers::{Control, Input, Saucer, Saucers, State};

/// Saucers farther apart than this ignore each other.
const LOOKOUT: Fixed = Fixed::int(8);
/// How far it keeps its centre from the track's edge.
pub const EDGE_MARGIN: Fixed = Fixed::ratio(3, 4);
/// Well clear of a stall.
const SLOWEST: Fixed = Fixed::ratio(7, 4);
/// Seconds to allow for the glide to a landing, at the frame limit.
const GLIDE_TIME: Fixed = Fixed::int(12);

/// What a saucer is to do in this frame.
#[derive(Clone, Copy)]
pub enum Task {
    /// Fly on at about this velocity, and hit nothing.
    Fly(Vec2),
    /// Head this way at full flow, whatever is there.
    Charge(Vec2),
    /// A person flies it.
    Manual(Control),
}

pub struct Helm<'a> {
    pub game: &'a Saucers,
    pub state: &'a State,
    pub tuning: Tuning,
    pub team: u8,
    /// The sign of y on the side of the track where the team began.
    pub side: i32,
}

impl Helm<'_> {
    /// Straight ahead, alone, at the best speed: a task for every saucer of the state.
    pub fn cruising(&self) -> Vec<Task> {
        let task = |saucer: &Saucer| {
            let speed =
                if saucer.is_powered() { self.game.best_speed() } else { saucer.velocity.x };
            Task::Fly(Vec2::X * speed)
        };
        self.state.saucers.iter().map(task).collect()
    }

    pub fn carry_out(&self, tasks: &[Task]) -> Input {
        let mut dodges = vec![Vec2::ZERO; tasks.len()];
        for (a, b) in flying_pairs(&self.state.saucers, LOOKOUT, &mut NearPairs::default()) {
            for (own, other) in [(a, b), (b, a)] {
                let [saucer, other] = [own, other].map(|index| &self.state.saucers[index]);
                if let (Task::Fly(wanted), true) = (tasks[own], saucer.team == self.team) {
                    dodges[own] += self.dodge(saucer, wanted, other);
                }
            }
        }
        let drag_shares = self.game.drag_shares(self.state);
        let control = |(index, saucer): (usize, &Saucer)| match tasks[index] {
            _ if !saucer.is_flying() => Control::default(),
            Task::Fly(wanted) => self.fly(saucer, wanted + dodges[index], drag_shares[index]),
            Task::Charge(way) => Control::new(Fixed::ONE, turn(saucer, self.on_track(saucer, way))),
            Task::Manual(control) => control,
        };
        Input { saucers: self.state.team(self.team).map(control).collect() }
    }

    /// A gain, held to what frames of this length can follow without overshooting.
    pub fn steady(&self, gain: Fixed) -> Fixed {
        gain.min(Fixed::ratio(1, 2) / self.game.flight.step)
    }

    /// The change of velocity that lets `other` pass at the clearance.
    fn dodge(&self, saucer: &Saucer, wanted: Vec2, other: &Saucer) -> Vec2 {
        let offset = saucer.position - other.position;
        // It can turn at once, but changes its speed slowly.
        let velocity = Vec2::new(saucer.velocity.x, wanted.y) - other.velocity;
        let time = (-offset.dot(velocity) / velocity.dot(velocity)).max(Fixed::ZERO);
        let miss = offset + velocity * time.min(self.tuning.foresight);
        if !miss.is_within(self.tuning.clearance) {
            return Vec2::ZERO;
        }
        let time = time.min(self.tuning.foresight);
        let mut urge = (self.tuning.clearance - miss.length()) / (time + self.tuning.dodge_time);
        if saucer.is_powered() && !other.is_powered() && other.team == self.team {
            urge *= self.tuning.right_of_way;
        }
        // It has no brakes, so even what is dead ahead is passed to one side.
        let hints = [miss.y, offset.y, offset.x * self.side];
        let side = hints.into_iter().find(|hint| *hint != Fixed::ZERO).unwrap_or_default();
        let sideways = if side < Fixed::ZERO { -Vec2::Y } else { Vec2::Y };
        (miss.unit().unwrap_or_default() + sideways) * urge / 2
    }

    fn fly(&self, saucer: &Saucer, wanted: Vec2, drag_share: Fixed) -> Control {
        let (flight, speed) = (&self.game.flight, saucer.velocity.length());
        let wanted = self.on_track(saucer, Vec2::new(wanted.x.max(SLOWEST), wanted.y));
        let push = (wanted.length() - speed) * self.steady(self.tuning.thrust_gain);
        let flow = (push + drag_share * flight.drag(speed)) / flight.full_thrust;
        let frames_left = self.game.config.max_frames().saturating_sub(self.state.frame);
        let must_land = flight.step * frames_left as i32 <= saucer.fuel + GLIDE_TIME;

        let way = Vec2::new(wanted.x.max(saucer.velocity.x), wanted.y);
        let flow = if must_land { Fixed::ONE } else { flow };
        Control::new(if saucer.is_powered() { flow } else { Fixed::ZERO }, turn(saucer, way))
    }

    fn on_track(&self, saucer: &Saucer, wanted: Vec2) -> Vec2 {
        let edge = self.game.config.track_width / 2 - EDGE_MARGIN;
        let [least, most] =
            [-edge, edge].map(|edge| (edge - saucer.position.y) * self.steady(Fixed::int(3)));
        Vec2::new(wanted.x, wanted.y.clamp(least, most))
    }
}

fn turn(saucer: &Saucer, way: Vec2) -> Fixed {
    Angle::of(Vec2::new(saucer.velocity.dot(way), saucer.velocity.cross(way))).degrees()
}
