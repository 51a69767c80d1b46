//! One frame of motion: the puck among the mallets and the walls.

use bitstep_core::physics::{Disc, RESTING_SPEED, Scene, Wall, play_impacts};
use bitstep_core::{Fixed, Vec2};

use super::halves::home_sign;
use super::{AirHockey, Body, Event, FRAME_RATE, State, partners};

/// A frame, in seconds. It rounds down, so a mallet never passes its target.
const FRAME: Fixed = Fixed::ratio(1, FRAME_RATE as i64);

/// Bodies this near (0.2 mm) count as touching when the puck is squeezed between them. Without this
/// margin the puck would bounce ever more often as the gap closed.
const SKIN: Fixed = Fixed::ratio(1, 5000);

/// Enough for a puck at 50 m/s to ride round two corners. A puck that needs more is wedged.
const MAX_IMPACTS: u32 = 64;

impl<const N: usize> AirHockey<N> {
    /// Moves the mallets at the velocities that they hold, and the puck with them. Returns the side
    /// that scored, if one did.
    pub(super) fn move_bodies(&self, state: &mut State<N>, events: &mut Vec<Event>) -> Option<u8> {
        let disc =
            |body: Body, radius| Disc { position: body.position, velocity: body.velocity, radius };
        let mut table = Table {
            game: self,
            puck: disc(state.puck, self.config.puck_radius),
            mallets: state.mallets.map(|mallet| disc(mallet, self.config.mallet_radius)),
            in_play: state.pause == 0,
            scorer: None,
            events,
        };
        let is_wedged = !play_impacts(&mut table, FRAME, MAX_IMPACTS);
        if is_wedged {
            table.puck.velocity = Vec2::ZERO;
        }
        for (mallet, moved) in state.mallets.iter_mut().zip(table.mallets) {
            let velocity = (moved.position - mallet.position) * FRAME_RATE;
            *mallet = Body { position: moved.position, velocity };
        }
        let speed_kept = Fixed::ONE - self.config.puck_damping / FRAME_RATE;
        state.puck =
            Body { position: table.puck.position, velocity: table.puck.velocity * speed_kept };
        table.scorer
    }
}

/// The bodies, while one frame's impacts are resolved.
struct Table<'a, const N: usize> {
    game: &'a AirHockey<N>,
    puck: Disc,
    mallets: [Disc; N],
    /// False while the puck lies in a goal, where nothing can touch it.
    in_play: bool,
    scorer: Option<u8>,
    events: &'a mut Vec<Event>,
}

enum Contact {
    /// Any of the mallets. They are resolved together so that no seat goes first.
    Mallet,
    Wall {
        wall: Wall,
        normal: Vec2,
    },
    GoalLine,
    /// For each side, whether its two mallets meet.
    Partners([bool; 2]),
}

impl<const N: usize> Scene for Table<'_, N> {
    type Contact = Contact;

    fn next_impact(&self, limit: Fixed) -> Option<(Fixed, Contact)> {
        let at_partners = partners::next_meeting(&self.mallets, limit);
        let at_partners = at_partners.map(|(time, sides)| (time, Contact::Partners(sides)));
        if !self.in_play {
            return at_partners;
        }
        let mallet_impacts =
            self.mallets.iter().filter_map(|mallet| self.puck.sweep(mallet, limit));
        let at_mallets = mallet_impacts.map(|impact| (impact.time, Contact::Mallet));
        let wall_impact = self.game.rink.sweep(&self.puck, limit);
        let at_wall = wall_impact
            .map(|(impact, wall)| (impact.time, Contact::Wall { wall, normal: impact.normal }));
        let at_goal_line = self.time_to_goal_line(limit).map(|time| (time, Contact::GoalLine));
        // A tie goes to the first in this order.
        at_partners
            .into_iter()
            .chain(at_mallets)
            .chain(at_wall)
            .chain(at_goal_line)
            .min_by_key(|(time, _)| *time)
    }

    fn drift(&mut self, time: Fixed) {
        for disc in self.mallets.iter_mut().chain([&mut self.puck]) {
            disc.position = disc.position_after(time);
        }
    }

    fn resolve(&mut self, contact: Contact) {
        match contact {
            Contact::Mallet => self.meet_mallets(),
            Contact::Wall { wall, normal } => self.meet_wall(wall, normal),
            Contact::GoalLine => self.drop_into_goal(),
            Contact::Partners(sides) => {
                for side in (0..2).filter(|side| sides[*side]) {
                    partners::meet(&mut self.mallets, side);
                }
            }
        }
    }
}

/// For each mallet that touches the puck, the unit vector from the mallet to the puck.
type Touches<const N: usize> = [Option<Vec2>; N];

impl<const N: usize> Table<'_, N> {
    fn time_to_goal_line(&self, limit: Fixed) -> Option<Fixed> {
        let goal_line = self.game.rink.goal_line();
        if self.puck.position_after(limit).y.abs() < goal_line {
            return None;
        }
        let line_ahead = if self.puck.velocity.y < Fixed::ZERO { -goal_line } else { goal_line };
        let time = (line_ahead - self.puck.position.y) / self.puck.velocity.y;
        Some(time.clamp(Fixed::ZERO, limit))
    }

    fn drop_into_goal(&mut self) {
        let scorer = if self.puck.position.y < Fixed::ZERO { 1 } else { 0 };
        self.events.push(Event::Goal { scorer, speed: self.puck.velocity.length() });
        let depth = self.game.rink.goal_line() + self.puck.radius;
        self.puck.position.y = depth * -home_sign(scorer);
        self.puck.velocity = Vec2::ZERO;
        self.scorer = Some(scorer);
        self.in_play = false;
    }

    fn meet_wall(&mut self, wall: Wall, normal: Vec2) {
        let speed = -self.puck.velocity.dot(normal);
        if speed > self.game.config.push_speed {
            self.events.push(Event::Wall { speed });
        }
        let restitution = self.game.config.wall_restitution;
        self.puck.velocity = wall.rebound(self.puck.velocity, normal, restitution);
    }

    fn meet_mallets(&mut self) {
        let touches = self.mallets.map(|mallet| self.line_of_contact(&mallet));
        let before = self.puck.velocity;
        let mut after = before;
        let mut closing_speeds = [Fixed::ZERO; N];
        for (seat, line) in touches.into_iter().enumerate() {
            let Some(line) = line else { continue };
            closing_speeds[seat] = (self.mallets[seat].velocity - before).dot(line);
            after += self.kick(line, closing_speeds[seat]);
        }
        self.puck.velocity = after.limited_to(self.game.config.puck_top_speed);
        self.slide_if_pinned(touches);
        self.make_mallets_yield(touches);

        // Pressing on a puck that cannot move is lasting contact, not a hit in every frame.
        let push_speed = self.game.config.push_speed;
        if (self.puck.velocity - before).is_within(push_speed) {
            return;
        }
        for (seat, speed) in (0..).zip(closing_speeds) {
            if speed > push_speed {
                self.events.push(Event::Hit { seat, speed });
            }
        }
    }

    /// The unit vector from a mallet to the puck, if they touch.
    fn line_of_contact(&self, mallet: &Disc) -> Option<Vec2> {
        let offset = self.puck.position - mallet.position;
        if offset.is_within(self.game.config.reach() + SKIN) { offset.unit() } else { None }
    }

    /// What one mallet adds to the puck's velocity. With n the line of centres and u the closing
    /// speed along it, that is `(1 + e) u n`, less `mallet_grip` of the puck's velocity across n.
    fn kick(&self, line: Vec2, closing: Fixed) -> Vec2 {
        let config = &self.game.config;
        if closing <= Fixed::ZERO {
            return Vec2::ZERO;
        }
        let bounce =
            if closing > config.push_speed { config.mallet_restitution } else { Fixed::ZERO };
        let across = line.perpendicular();
        let push = line * (closing + closing * bounce);
        let grip = across * (self.puck.velocity.dot(across) * config.mallet_grip);
        push - grip
    }

    /// A puck that a wall would throw straight back into a pressing mallet slides along that wall.
    fn slide_if_pinned(&mut self, touches: Touches<N>) {
        let Some((wall, normal)) = self.game.rink.wall_within(self.puck.position, SKIN) else {
            return;
        };
        let bounced = wall.rebound(self.puck.velocity, normal, self.game.config.wall_restitution);
        let pinned = self.mallets.iter().zip(touches).any(|(mallet, line)| {
            let Some(line) = line else { return false };
            let escape = bounced.dot(line).max(Fixed::ZERO);
            mallet.velocity.dot(line) > escape
        });
        if pinned {
            self.puck.velocity = wall.rebound(self.puck.velocity, normal, Fixed::ZERO);
        }
    }

    /// Slows each mallet, along its own path, to the speed at which the puck can escape. A puck
    /// that would run into the mallet even if that stood still is trapped, and stops.
    fn make_mallets_yield(&mut self, touches: Touches<N>) {
        let caught = self.mallets.iter().zip(touches).any(|(mallet, line)| {
            let Some(line) = line else { return false };
            let retreat = mallet.velocity.dot(line).min(Fixed::ZERO);
            self.puck.velocity.dot(line) < retreat - RESTING_SPEED / 2
        });
        if caught {
            self.puck.velocity = Vec2::ZERO;
        }
        for (mallet, line) in self.mallets.iter_mut().zip(touches) {
            let Some(line) = line else { continue };
            let escape = self.puck.velocity.dot(line).max(Fixed::ZERO);
            let pressing = mallet.velocity.dot(line);
            if pressing > escape {
                mallet.velocity = mallet.velocity * (escape / pressing);
            }
        }
    }
}
