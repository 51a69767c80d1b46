//! The table as the AI sees it: rotated so that its own goal is at negative y.

use bitstep_core::physics::Disc;
use bitstep_core::{Fixed, Rng, Vec2};

use crate::hockey::halves::home_sign;
use crate::hockey::{AirHockey, Body, FRAME_RATE, State};

/// A puck slower than this, in metres a second, is worth going out to.
const SLOW: Fixed = Fixed::ONE;
/// A puck whose edge is within this of the mallet's is near: 15 cm.
const NEAR: Fixed = Fixed::ratio(15, 100);
/// A change of the puck's velocity that damping cannot explain, in metres a second.
const COLLISION_CHANGE: Fixed = Fixed::ratio(3, 10);
/// The room that the mallet leaves when it goes round the puck: 15 mm.
const CLEARANCE: Fixed = Fixed::ratio(15, 1000);

pub(super) struct Sight<'a, const N: usize = 2> {
    pub game: &'a AirHockey<N>,
    pub puck: Body,
    pub mallet: Body,
    opponent: Body,
    pub puck_is_mine: bool,
    /// Whether the puck has bounced since the last frame.
    pub puck_has_collided: bool,
    /// Whether the puck was placed in this frame, for this seat to serve.
    pub is_fresh_serve: bool,
    /// 1 or -1: the factor that converts table coordinates into the AI's, and back.
    turn: i32,
}

impl<'a, const N: usize> Sight<'a, N> {
    pub fn new(
        game: &'a AirHockey<N>,
        state: &State<N>,
        seat: u8,
        last_puck_velocity: Vec2,
    ) -> Self {
        let turn = -home_sign(seat);
        let turned =
            |body: Body| Body { position: body.position * turn, velocity: body.velocity * turn };
        let puck = turned(state.puck);
        let puck_is_mine = state.side == seat % 2 && state.pause == 0;
        Self {
            game,
            puck,
            mallet: turned(state.mallets[usize::from(seat)]),
            opponent: turned(state.mallets[usize::from(seat ^ 1)]),
            puck_is_mine,
            puck_has_collided: !(puck.velocity - last_puck_velocity).is_within(COLLISION_CHANGE),
            is_fresh_serve: puck_is_mine && state.is_serve_at_rest() && state.side_frames == 0,
            turn,
        }
    }

    /// Converts a point or a velocity from the AI's coordinates into the table's, or back.
    pub fn to_table(&self, point: Vec2) -> Vec2 {
        point * self.turn
    }

    /// From the mallet to the puck.
    pub fn to_puck(&self) -> Vec2 {
        self.puck.position - self.mallet.position
    }

    pub fn puck_is_slow(&self) -> bool {
        self.puck.velocity.is_within(SLOW)
    }

    /// A fast puck that has got behind the mallet is not near: chasing it scores own goals.
    pub fn puck_is_near(&self) -> bool {
        let in_reach = self.to_puck().is_within(self.game.config.reach() + NEAR);
        in_reach && (self.puck_is_slow() || self.to_puck().y > Fixed::ZERO)
    }

    pub fn has_just_hit(&self) -> bool {
        let frame_travel = self.puck.velocity.length() / FRAME_RATE;
        let beside = self.to_puck().is_within(self.game.config.reach() + frame_travel + CLEARANCE);
        self.puck_has_collided && beside && self.puck.velocity != Vec2::ZERO
    }

    pub fn opponent_has_just_hit(&self) -> bool {
        if !self.puck_has_collided {
            return false;
        }
        let frame_travel =
            (self.puck.velocity.length() + self.opponent.velocity.length()) / FRAME_RATE;
        let from_opponent = self.puck.position - self.opponent.position;
        from_opponent.is_within(self.game.config.reach() + frame_travel + CLEARANCE)
    }

    /// A point in the other goal, or its mirror image behind a side wall for a bank shot.
    pub fn random_aim(&self, rng: &mut Rng) -> Vec2 {
        let config = &self.game.config;
        let mouth = config.goal_width / 2 - config.puck_radius;
        // -1 banks off the left wall and 1 off the right; 0 is a straight shot.
        let bank = rng.below(3) as i32 - 1;
        let wall = (config.table_width / 2 - config.puck_radius) * bank;
        let in_goal = rng.between(-mouth, mouth);
        // A bounce shortens the way back across by the wall's restitution.
        let stretch = config.wall_restitution.max(Fixed::ratio(1, 2));
        let x = if wall == Fixed::ZERO { in_goal } else { wall + (wall - in_goal) / stretch };
        Vec2::new(x, config.table_length / 2)
    }

    /// The vector from the mallet to the middle of the defence line. That line is too near the goal
    /// for the puck to pass behind the mallet and bounce in off its back.
    pub fn way_home(&self) -> Vec2 {
        let config = &self.game.config;
        let home = Vec2::new(Fixed::ZERO, config.mallet_radius * 2 - config.table_length / 2);
        home - self.mallet.position
    }

    /// A velocity that follows the puck's x at about its speed, while drifting to the defence line.
    pub fn defence(&self, drift: Fixed) -> Vec2 {
        let range = self.game.config.table_width / 6;
        let across = self.puck.position.x.clamp(-range, range) - self.mallet.position.x;
        let pace = self.puck.velocity.x.abs() + drift / 4;
        self.avoiding_puck(Vec2::new(
            (across * FRAME_RATE).clamp(-pace, pace),
            (self.way_home().y * FRAME_RATE).clamp(-drift, drift),
        ))
    }

    /// Bends a velocity round a puck that lies between the mallet and its own goal.
    pub fn avoiding_puck(&self, velocity: Vec2) -> Vec2 {
        if self.to_puck().y < Fixed::ZERO { self.around_puck(velocity) } else { velocity }
    }

    /// Bends a velocity that would soon hit the puck, so that the mallet passes beside it.
    pub fn around_puck(&self, velocity: Vec2) -> Vec2 {
        let radius = self.game.config.reach() + CLEARANCE;
        let mallet = Disc { position: self.mallet.position, velocity, radius };
        let puck = Disc {
            position: self.puck.position,
            velocity: self.puck.velocity,
            radius: Fixed::ZERO,
        };
        if mallet.sweep(&puck, Fixed::ratio(2, FRAME_RATE as i64)).is_none() {
            return velocity;
        }
        let beside = self.to_puck().unit().unwrap_or(Vec2::Y).perpendicular();
        let shorter_way = if beside.dot(velocity) < Fixed::ZERO { -beside } else { beside };
        let passing_point = self.puck.position + shorter_way * radius;
        let has_room = self.game.reachable(0, passing_point) == passing_point;
        let direction = if has_room { shorter_way } else { -shorter_way };
        direction * velocity.length()
    }
}
