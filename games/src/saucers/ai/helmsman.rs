//! Flies a person's saucers in a crew. The person steers and sets the pace; let go, and it holds a wake.

use bitstep_core::{Fixed, Vec2};

use super::steering::{Steering, Task};
use super::{Tuning, crew, guard, squad};
use crate::saucers::{Input, Saucer, Saucers, State};

/// A saucer that is let go within this many metres of a place in a rival's wake is taken there.
const HOLD_REACH: Fixed = Fixed::int(5);
/// The same for its own place in the line, which is about this far from it at the start.
const OWN_REACH: Fixed = Fixed::int(8);
/// The full stick's change of speed, as a share of the best speed: along the track, and across it.
const THROW: Vec2 = Vec2::new(Fixed::ratio(3, 5), Fixed::ratio(1, 2));

/// What a person asks for in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    /// Hold the nearest wake, or else fly straight on at the best speed.
    Released,
    /// Go faster toward +x, and drift toward +y. Each part is from -1 to 1.
    Steering(Vec2),
    /// As `Steering`, and hit whatever is in the way.
    Ramming(Vec2),
}

/// The help for one seat in one frame.
pub struct Helmsman<'a> {
    steering: Steering<'a>,
    /// What an AI would do with each saucer.
    planned: Vec<Task>,
    lines: Vec<squad::Squad>,
}

impl<'a> Helmsman<'a> {
    /// The help for a seat, in the frame after `state`.
    pub fn new(game: &'a Saucers, state: &'a State, seat: u8) -> Self {
        let steering = crew::steering(game, state, seat, Tuning::CREW);
        let (mut planned, lines) = (steering.cruising(), crew::lines(&steering, None));
        lines.iter().for_each(|line| crew::fly(&steering, line, &lines, &mut planned));
        Self { steering, planned, lines }
    }

    /// The index of the saucer that the person steers: the seat's first with fuel, or else its first
    /// in the air. The others keep their places in the line.
    pub fn steered(&self) -> Option<usize> {
        let flying = self.steering.own().filter(|(_, saucer)| saucer.is_flying());
        flying.min_by_key(|(_, saucer)| !saucer.is_powered()).map(|(index, _)| index)
    }

    /// How many saucers are ahead of the steered one in its line, and how many the line has.
    pub fn rank(&self) -> Option<(usize, usize)> {
        let (line, rank) = self.line()?;
        Some((rank, line.members.len()))
    }

    /// The steered saucer's place in its line, unless it leads.
    pub fn place(&self) -> Option<Vec2> {
        let (line, rank) = self.line().filter(|(_, rank)| *rank > 0)?;
        Some(line.head(self.steering.state).position + squad::spacing(&self.steering) * rank as i32)
    }

    /// The seat's input.
    pub fn input(mut self, stick: Stick) -> Input {
        let Some(index) = self.steered() else { return self.steering.carry_out(&self.planned) };
        let best = self.steering.game.best_speed();
        let velocity = |way: Vec2| {
            let [along, across] = [way.x, way.y].map(|part| part.clamp(-Fixed::ONE, Fixed::ONE));
            Vec2::new(Fixed::ONE + along * THROW.x, across * THROW.y) * best
        };
        self.planned[index] = match stick {
            Stick::Released => self.holding(index),
            Stick::Steering(way) => Task::Fly(velocity(way)),
            Stick::Ramming(way) => Task::Charge(velocity(way)),
        };
        let unguarded = matches!(stick, Stick::Ramming(_)).then_some(index);
        guard::made_safe(&self.steering, self.steering.carry_out(&self.planned), unguarded)
    }

    fn line(&self) -> Option<(&squad::Squad, usize)> {
        let index = self.steered()?;
        let rank_in = |line: &squad::Squad| line.members.iter().position(|it| *it == index);
        self.lines.iter().find_map(|line| Some((line, rank_in(line)?)))
    }

    /// The task of a saucer that is let go: the nearer of its place in the line and a rival's
    /// wake, if either is in reach.
    fn holding(&self, index: usize) -> Task {
        let Steering { game, state, .. } = self.steering;
        let saucer = &state.saucers[index];
        let is_near = |place: Vec2| (place - saucer.position).is_within(HOLD_REACH);
        let way_to = |place: Vec2| (place - saucer.position).length();
        let own_way = self.place().map(way_to).filter(|way| *way <= OWN_REACH);
        let spacing = squad::spacing(&self.steering);
        let rivals = state.team(1 - saucer.team).map(|(_, rival)| rival);
        let tows = rivals.filter(|rival| rival.is_powered() && crew::is_steady(game, rival));
        let places = |rival: &'a Saucer| {
            [1, -1].map(|side| (rival.position + Vec2::new(spacing.x, spacing.y * side), rival))
        };
        let is_free = |place: Vec2| {
            let mut others = state.saucers.iter().filter(|it| it.is_flying() && *it != saucer);
            !others.any(|other| (other.position - place).is_within(self.steering.tuning.clearance))
        };
        let open = tows.flat_map(places).filter(|(place, _)| is_near(*place) && is_free(*place));
        match open.min_by_key(|(place, _)| way_to(*place)) {
            Some((place, rival))
                if saucer.is_powered() && own_way.is_none_or(|own| way_to(place) < own) =>
            {
                Task::Fly(rival.velocity + squad::approach(&self.steering, place - saucer.position))
            }
            _ if own_way.is_some() || self.place().is_none() => self.planned[index],
            _ => Task::Fly(Vec2::X * game.best_speed()),
        }
    }
}
