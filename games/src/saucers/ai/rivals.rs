//! What the expert does about the other team: rides its wakes, blocks it, and rams it.

use bitstep_core::{Fixed, Vec2};

use super::squad::{self, Squad};
use super::steering::Steering;
use crate::saucers::Saucer;

/// Only the foremost rivals matter, which also bounds the work in a large race.
const RIVALS_WATCHED: usize = 16;
/// A rival is worth following if its velocity is within this share of the best.
const STEADY_SHARE: Fixed = Fixed::ratio(1, 8);
/// A lead under this share of the distance is too close to rely on.
const SAFE_LEAD: Fixed = Fixed::ratio(1, 10);
/// The closing speed of a ram: well over what crashes both.
const RAM_SPEED: Fixed = Fixed::int(4);
/// The seconds in which a blocker aims to reach its rival's path.
const BLOCK_TIME: Fixed = Fixed::ratio(1, 4);
/// A cap on the estimated metres per cm³ of fuel, for configs with no drag.
const MOST_RANGE: Fixed = Fixed::int(10_000);

/// A moving place in a rival's wake.
pub struct Tow {
    pub place: Vec2,
    pub velocity: Vec2,
}

/// A block or a ram.
#[derive(Clone, Copy)]
pub struct Attack {
    /// The attacker's index in the state.
    pub saucer: usize,
    /// The direction to head in.
    pub way: Vec2,
}

/// The other team, as it is in this frame.
pub struct Rivals<'a> {
    steering: &'a Steering<'a>,
    /// The rivals with fuel, the foremost first.
    powered: Vec<&'a Saucer>,
}

impl<'a> Rivals<'a> {
    pub fn new(steering: &'a Steering) -> Self {
        Self { steering, powered: foremost(steering, 1 - steering.team()) }
    }

    /// The place behind a rival from which a line would be towed. It is behind the
    /// outermost rival in reach, so that the line trails clear of the others.
    pub fn tow_for(&self, squad: &Squad, reach: Fixed) -> Option<Tow> {
        let steering = self.steering;
        let head = squad.head(steering.state);
        let gap = squad::spacing(steering) * steering.tuning.draft_gap;
        let best_speed = steering.game.best_speed();
        let near = self.powered.iter().filter(|rival| {
            let is_steady =
                (rival.velocity - Vec2::X * best_speed).is_within(best_speed * STEADY_SHARE);
            is_steady && (rival.position + gap - head.position).is_within(reach)
        });
        let rival = near.max_by_key(|rival| rival.position.y * steering.side)?;
        let place = rival.position + gap;
        let fits = place.y * steering.side <= squad.outermost(steering);
        fits.then_some(Tow { place, velocity: Vec2::X * rival.velocity.x })
    }

    /// The blocks to attempt. A saucer with no fuel has nothing to lose while a teammate flies on,
    /// so it blocks if it can glide into the path of a rival that is coming up behind.
    pub fn blocks(&self) -> impl Iterator<Item = Attack> {
        let own = self.steering.own();
        let spent = own.filter(|(_, saucer)| saucer.is_flying() && !saucer.is_powered());
        spent.filter_map(|(index, saucer)| {
            Some(Attack { saucer: index, way: self.block_by(saucer)? })
        })
    }

    fn block_by(&self, spent: &Saucer) -> Option<Vec2> {
        let speed = spent.velocity.length();
        // The metres until the saucer slows to 1 m/s, at its present drag.
        let glide = (speed * speed - Fixed::ONE) / (self.steering.game.flight.drag(speed) * 2);
        let ways = self.powered.iter().map(|rival| rival.position - spent.position);
        let in_reach =
            ways.filter(|way| way.x < Fixed::ZERO && way.y.abs() < glide.min(-way.x * 2));
        let way = in_reach.min_by_key(|way| way.y.abs())?;
        Some(Vec2::new(speed / 2, way.y / BLOCK_TIME))
    }

    /// A ram, if the race is close or lost, and trading the team's weakest saucer for the rivals'
    /// best would win it.
    pub fn ram(&self) -> Option<Attack> {
        let (state, team) = (self.steering.state, self.steering.team());
        let own = foremost(self.steering, team);
        let rammer = *own.iter().min_by_key(|saucer| saucer.fuel)?;
        let target = *self.powered.iter().max_by_key(|saucer| saucer.fuel)?;
        let to_target = target.position - rammer.position;
        // A cm³ at full flow lasts a second.
        if rammer.fuel * 2 > target.fuel || !to_target.is_within(RAM_SPEED * rammer.fuel) {
            return None;
        }

        let ours = self.likely_score(team, &own, &[]);
        let theirs = self.likely_score(1 - team, &self.powered, &[]);
        let ours_after = self.likely_score(team, &own, &[rammer, target]);
        let theirs_after = self.likely_score(1 - team, &self.powered, &[rammer, target]);
        let pays = ours - theirs < ours * SAFE_LEAD && ours_after > theirs_after;
        if !pays {
            return None;
        }
        Some(Attack {
            saucer: state.saucers.iter().position(|saucer| saucer == rammer)?,
            way: target.velocity + to_target.unit().unwrap_or_default() * RAM_SPEED,
        })
    }

    /// Estimates a team's score with its `saucers`, less any that are `lost`.
    fn likely_score(&self, team: u8, saucers: &[&'a Saucer], lost: &[&Saucer]) -> Fixed {
        let left = saucers.iter().copied().filter(|saucer| !lost.contains(saucer));
        self.likely_distance(left).max(self.steering.state.score(team))
    }

    /// Estimates how far the last of these saucers would get, towed in stages by the others.
    fn likely_distance(&self, saucers: impl Iterator<Item = &'a Saucer> + Clone) -> Fixed {
        let flight = &self.steering.game.flight;
        let speed = self.steering.game.best_speed();
        let range = (speed * flight.full_thrust / flight.drag(speed)).min(MOST_RANGE);
        let fuel = saucers.clone().fold(Fixed::ZERO, |sum, saucer| sum + saucer.fuel);
        let Some(last) = saucers.max_by_key(|saucer| saucer.fuel) else { return Fixed::ZERO };
        // A line has the drag of one and a half saucers.
        last.position.x + range * (last.fuel + (fuel - last.fuel) * 2 / 3)
    }
}

/// A team's leading saucers with fuel, the foremost first.
fn foremost<'a>(steering: &Steering<'a>, team: u8) -> Vec<&'a Saucer> {
    let saucers = steering.state.team(team).map(|(_, saucer)| saucer);
    let mut powered: Vec<_> = saucers.filter(|saucer| saucer.is_powered()).collect();
    powered.sort_by_key(|saucer| -saucer.position.x);
    powered.truncate(RIVALS_WATCHED);
    powered
}
