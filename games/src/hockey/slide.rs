//! One frame of motion: the puck among the mallets and the walls.

use bitstep_core::physics::{Disc, RESTING_SPEED, Scene, Wall, play_impacts};
use bitstep_core::{Fixed, Vec2};

use super::{Body, Event, FRAME_RATE, Hockey, State};

/// A frame, in seconds. It rounds down, so a mallet never passes its target.
const FRAME: Fixed = Fixed::ratio(1, FRAME_RATE as i64);

/// Bodies this near (0.2 mm) count as touching when the puck is squeezed between them. Without it
/// the puck would bounce ever more often as the gap closed.
const SKIN: Fixed = Fixed::ratio(1, 5000);

/// Enough for a puck at 50 m/s to ride round two corners. A puck that needs more is wedged.
const MOST_IMPACTS: u32 = 64;

impl Hockey {
    /// Moves the mallets at the velocities that they hold, and the puck with them. Returns the seat
    /// that scored, if one did.
    pub(super) fn slide(&self, state: &mut State, events: &mut Vec<Event>) -> Option<u8> {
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
        if !play_impacts(&mut table, FRAME, MOST_IMPACTS) {
            table.puck.velocity = Vec2::ZERO;
        }
        for (mallet, moved) in state.mallets.iter_mut().zip(table.mallets) {
            let velocity = (moved.position - mallet.position) * FRAME_RATE;
            *mallet = Body { position: moved.position, velocity };
        }
        let kept = Fixed::ONE - self.config.puck_damping / FRAME_RATE;
        state.puck = Body { position: table.puck.position, velocity: table.puck.velocity * kept };
        table.scorer
    }
}

struct Table<'a> {
    game: &'a Hockey,
    puck: Disc,
    mallets: [Disc; 2],
    in_play: bool,
    scorer: Option<u8>,
    events: &'a mut Vec<Event>,
}

enum Contact {
    /// Either mallet, or both. They are settled together so that neither seat goes first.
    Mallet,
    Wall(Wall, Vec2),
    GoalLine,
}

impl Scene for Table<'_> {
    type Contact = Contact;

    fn next_impact(&self, limit: Fixed) -> Option<(Fixed, Contact)> {
        if !self.in_play {
            return None;
        }
        let at_mallet = self.mallets.iter().filter_map(|mallet| self.puck.sweep(mallet, limit));
        let at_wall = self.game.rink.sweep(&self.puck, limit);
        (at_mallet.map(|impact| (impact.time, Contact::Mallet)))
            .chain(at_wall.map(|(impact, wall)| (impact.time, Contact::Wall(wall, impact.normal))))
            .chain(self.time_to_goal_line(limit).map(|time| (time, Contact::GoalLine)))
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
            Contact::Wall(wall, normal) => self.meet_wall(wall, normal),
            Contact::GoalLine => self.drop_into_goal(),
        }
    }
}

/// For each mallet that touches the puck, the unit vector from it to the puck.
type Touches = [Option<Vec2>; 2];

impl Table<'_> {
    fn time_to_goal_line(&self, limit: Fixed) -> Option<Fixed> {
        let line = self.game.rink.goal_line();
        let crosses = self.puck.position_after(limit).y.abs() >= line;
        crosses.then(|| {
            let line = if self.puck.velocity.y < Fixed::ZERO { -line } else { line };
            ((line - self.puck.position.y) / self.puck.velocity.y).clamp(Fixed::ZERO, limit)
        })
    }

    fn drop_into_goal(&mut self) {
        let scorer = u8::from(self.puck.position.y < Fixed::ZERO);
        self.events.push(Event::Goal { scorer, speed: self.puck.velocity.length() });
        let depth = self.game.rink.goal_line() + self.puck.radius;
        self.puck.position.y = depth * -super::home_sign(scorer);
        self.puck.velocity = Vec2::ZERO;
        (self.scorer, self.in_play) = (Some(scorer), false);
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
        let touches = self.mallets.map(|mallet| {
            let offset = self.puck.position - mallet.position;
            offset.unit().filter(|_| offset.is_within(self.game.config.reach() + SKIN))
        });
        let before = self.puck.velocity;
        let closing = [0, 1].map(|seat| {
            touches[seat]
                .map_or(Fixed::ZERO, |line| (self.mallets[seat].velocity - before).dot(line))
        });
        let kick =
            |seat: usize| touches[seat].map_or(Vec2::ZERO, |line| self.kick(line, closing[seat]));
        self.puck.velocity =
            (before + kick(0) + kick(1)).limited_to(self.game.config.puck_top_speed);
        self.slide_if_pinned(touches);
        self.make_mallets_yield(touches);

        // Pressing on a puck that cannot move is lasting contact, not a hit in every frame.
        let push_speed = self.game.config.push_speed;
        if !(self.puck.velocity - before).is_within(push_speed) {
            let hits = (0..).zip(closing).filter(|(_, speed)| *speed > push_speed);
            self.events.extend(hits.map(|(seat, speed)| Event::Hit { seat, speed }));
        }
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
        line * (closing + closing * bounce)
            - across * (self.puck.velocity.dot(across) * config.mallet_grip)
    }

    /// A puck that a wall would throw straight back into a pressing mallet slides along that wall.
    fn slide_if_pinned(&mut self, touches: Touches) {
        let Some((wall, normal)) = self.game.rink.wall_within(self.puck.position, SKIN) else {
            return;
        };
        let bounced = wall.rebound(self.puck.velocity, normal, self.game.config.wall_restitution);
        let pinned = self.mallets.iter().zip(touches).any(|(mallet, line)| {
            let pressing = line.map(|line| (mallet.velocity.dot(line), bounced.dot(line)));
            pressing.is_some_and(|(mallet, puck)| mallet > puck.max(Fixed::ZERO))
        });
        if pinned {
            self.puck.velocity = wall.rebound(self.puck.velocity, normal, Fixed::ZERO);
        }
    }

    /// Slows each mallet, on its own path, to what the puck can get away from. A puck that would
    /// run even into a mallet at rest is caught between two things, and stops.
    fn make_mallets_yield(&mut self, touches: Touches) {
        let caught = self.mallets.iter().zip(touches).any(|(mallet, line)| {
            line.is_some_and(|line| {
                let room = mallet.velocity.dot(line).min(Fixed::ZERO);
                self.puck.velocity.dot(line) < room - RESTING_SPEED / 2
            })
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
