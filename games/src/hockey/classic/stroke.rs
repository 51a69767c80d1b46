//! An attack: get behind the puck, then drive through it.

use bitstep_core::{Fixed, Rng, Vec2};
use serde::{Deserialize, Serialize};

use crate::hockey::FRAME_RATE;
use crate::hockey::sight::Sight;

/// The AI strikes once its approach is within 25° of the shot. This is that angle's cosine.
const LINED_UP: Fixed = Fixed::ratio(9, 10);
/// The mallet aims at this share of the touching distance from the puck's centre, so as not to
/// miss.
const CONTACT_SHARE: Fixed = Fixed::ratio(98, 100);
/// How far behind the puck the mallet lines up: 4 cm.
const BACKSWING: Fixed = Fixed::ratio(4, 100);
/// The mallet's speed while lining up, in metres a second.
const LINE_UP_SPEED: Fixed = Fixed::ratio(5, 2);
/// The longest lead on a moving puck, in seconds.
const LONGEST_LEAD: Fixed = Fixed::ratio(1, 5);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stroke {
    /// A point in the other goal, or its mirror image behind a side wall for a bank shot.
    aim: Vec2,
    puck_speed: Fixed,
}

impl Stroke {
    pub fn new(sight: &Sight, puck_speed: Fixed, rng: &mut Rng) -> Self {
        Self { aim: sight.random_aim(rng), puck_speed }
    }

    /// Where the shot should reach the goal, or the wall.
    pub fn first_leg(&self, sight: &Sight) -> Vec2 {
        let puck = sight.puck.position;
        let wall = sight.game.config.table_width / 2;
        let x = self.aim.x.clamp(-wall, wall);
        if x == self.aim.x {
            self.aim
        } else {
            let share_before_wall = (x - puck.x) / (self.aim.x - puck.x);
            puck + (self.aim - puck) * share_before_wall
        }
    }

    /// The mallet's velocity for this frame.
    pub fn velocity(&self, sight: &Sight) -> Vec2 {
        let reach = sight.game.config.reach();
        let line = sight.to_puck().unit().unwrap_or(Vec2::Y);
        let swing = self.swing_speed(sight, line);
        let closing = (swing - sight.puck.velocity.dot(line)).max(Fixed::ONE);
        let lead = ((sight.to_puck().length() - reach) / closing).clamp(Fixed::ZERO, LONGEST_LEAD);
        // Where the puck will be when the mallet gets there.
        let puck = sight.puck.position + sight.puck.velocity * lead;

        let shot = self.playable_shot(sight, puck);
        let approach = (puck - sight.mallet.position).unit().unwrap_or(shot);
        let no_time_to_line_up = !sight.puck_is_slow() && approach.y > Fixed::ZERO;
        if approach.dot(shot) > LINED_UP || no_time_to_line_up {
            let contact = puck - shot * reach * CONTACT_SHARE;
            (contact - sight.mallet.position).unit().unwrap_or(shot) * swing
        } else {
            let to_stance = puck - shot * (reach + BACKSWING) - sight.mallet.position;
            sight.around_puck((to_stance * FRAME_RATE).limited_to(LINE_UP_SPEED))
        }
    }

    /// The mallet speed u that gives the wanted puck speed w. A hit gives `w = (1 + e) u - e v`,
    /// where e is the restitution and v is the puck's own speed along the line.
    fn swing_speed(&self, sight: &Sight, line: Vec2) -> Fixed {
        let restitution = sight.game.config.mallet_restitution;
        let own = sight.puck.velocity.dot(line);
        ((self.puck_speed + restitution * own) / (Fixed::ONE + restitution)).max(Fixed::ONE)
    }

    /// The line of centres that sends the puck to the aim. If a wall leaves no room behind the puck
    /// for that, it is the most forward line that leads away from the AI's own goal.
    fn playable_shot(&self, sight: &Sight, puck: Vec2) -> Vec2 {
        let outward = if puck.x < Fixed::ZERO { -Vec2::X } else { Vec2::X };
        let fallbacks =
            [outward + Vec2::Y * 2, outward * 2 + Vec2::Y, outward, outward * 3 - Vec2::Y];
        let stand_off = sight.game.config.reach() + BACKSWING / 2;
        let has_room = |shot: &Vec2| {
            let stance = puck - *shot * stand_off;
            sight.game.reachable(0, stance) == stance
        };
        let wanted = (self.aim - puck).unit().unwrap_or(Vec2::Y) * self.puck_speed;
        let aimed = wanted - sight.puck.velocity;
        let mut shots = [aimed].into_iter().chain(fallbacks).filter_map(Vec2::unit);
        let last_resort = || (outward - Vec2::Y).unit().unwrap_or(outward);
        shots.find(has_room).unwrap_or_else(last_resort)
    }
}
