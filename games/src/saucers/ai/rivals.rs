//! What the expert does about the other team: rides its wakes, blocks it, and rams it.

use bitstep_core::{Fixed, Vec2};

use super::helm::Helm;
use super::squad::{self, Squad};
use crate::saucers::Saucer;

/// Only the foremost rivals matter, which also bounds the work in a large race.
const RIVALS_WATCHED: usize = 16;
/// A rival is worth following if its velocity is within this share of the best.
const STEADY_SHARE: Fixed = Fixed::ratio(1, 8);
/// A lead under this share of the distance is too close to rely on.
const SAFE_LEAD: Fixed = Fixed::ratio(1, 10);
/// The closing speed of a ram: well over what crashes both.
const RAM_SPEED: Fixed = Fixed::int(4);
/// Seconds in which a blocker means to be in its rival's path.
const BLOCK_TIME: Fixed = Fixed::ratio(1, 4);

pub struct Rivals<'a> {
    helm: &'a Helm<'a>,
    /// Those with fuel, the foremost first.
    powered: Vec<&'a Saucer>,
}

impl<'a> Rivals<'a> {
    pub fn new(helm: &'a Helm) -> Self {
        Self { helm, powered: foremost(helm, 1 - helm.team) }
    }

    /// The place behind a rival from which a line would be towed, and its velocity. It is that of
    /// the outermost rival in reach, so that the line trails clear of the others.
    pub fn tow_for(&self, squad: &Squad, reach: Fixed) -> Option<(Vec2, Vec2)> {
        let (helm, head) = (self.helm, squad.head(self.helm.state));
        let gap = squad::spacing(helm) * helm.tuning.draft_gap;
        let best = helm.game.best_speed();
        let near = self.powered.iter().filter(|rival| {
            (rival.velocity - Vec2::X * best).is_within(best * STEADY_SHARE)
                && (rival.position + gap - head.position).is_within(reach)
        });
        let rival = near.max_by_key(|rival| rival.position.y * helm.side)?;
        let place = rival.position + gap;
        let fits = place.y * helm.side <= squad.outermost(helm);
        fits.then_some((place, Vec2::X * rival.velocity.x))
    }

    /// A spent saucer has nothing to lose, as long as a teammate flies on. These are the ways of
    /// those that can glide into the path of a rival that is coming up behind.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, Vec2)> {
        let own = self.helm.state.team(self.helm.team);
        let spent = own.filter(|(_, saucer)| saucer.is_flying() && !saucer.is_powered());
        spent.filter_map(|(index, saucer)| Some((index, self.block_by(saucer)?)))
    }

    fn block_by(&self, spent: &Saucer) -> Option<Vec2> {
        let speed = spent.velocity.length();
        let glide = (speed * speed - Fixed::ONE) / (self.helm.game.flight.drag(speed) * 2);
        let ways = self.powered.iter().map(|rival| rival.position - spent.position);
        let in_reach =
            ways.filter(|way| way.x < Fixed::ZERO && way.y.abs() < glide.min(-way.x * 2));
        let way = in_reach.min_by_key(|way| way.y.abs())?;
        Some(Vec2::new(speed / 2, way.y / BLOCK_TIME))
    }

    /// Where the race is close or lost, and trading the team's weakest saucer for the rivals' best
    /// would win it: that saucer, and its way to the ram.
    pub fn ram(&self) -> Option<(usize, Vec2)> {
        let Helm { state, team, .. } = *self.helm;
        let own = foremost(self.helm, team);
        let rammer = *own.iter().min_by_key(|saucer| saucer.fuel)?;
        let target = *self.powered.iter().max_by_key(|saucer| saucer.fuel)?;
        let way = target.position - rammer.position;
        // A cm³ at full flow lasts a second.
        if rammer.fuel * 2 > target.fuel || !way.is_within(RAM_SPEED * rammer.fuel) {
            return None;
        }
        let prospects = |lost: &[&Saucer]| {
            [(team, &own), (1 - team, &self.powered)].map(|(team, saucers)| {
                let left = saucers.iter().filter(|saucer| !lost.contains(saucer));
                self.prospect(left.copied()).max(state.score(team))
            })
        };
        let ([ours, theirs], [ours_after, theirs_after]) =
            (prospects(&[]), prospects(&[rammer, target]));
        let pays = ours - theirs < ours * SAFE_LEAD && ours_after > theirs_after;
        let index = state.saucers.iter().position(|saucer| saucer == rammer)?;
        pays.then(|| (index, target.velocity + way.unit().unwrap_or_default() * RAM_SPEED))
    }

    /// About how far the last of these saucers would get, towed in stages by the others.
    fn prospect(&self, saucers: impl Iterator<Item = &'a Saucer> + Clone) -> Fixed {
        let (flight, speed) = (&self.helm.game.flight, self.helm.game.best_speed());
        let range = (speed * flight.full_thrust / flight.drag(speed)).min(Fixed::int(10_000));
        let fuel = saucers.clone().fold(Fixed::ZERO, |sum, saucer| sum + saucer.fuel);
        let Some(last) = saucers.max_by_key(|saucer| saucer.fuel) else { return Fixed::ZERO };
        // A line has the drag of one and a half saucers.
        last.position.x + range * (last.fuel + (fuel - last.fuel) * 2 / 3)
    }
}

fn foremost<'a>(helm: &Helm<'a>, team: u8) -> Vec<&'a Saucer> {
    let saucers = helm.state.team(team).map(|(_, saucer)| saucer);
    let mut powered: Vec<_> = saucers.filter(|saucer| saucer.is_powered()).collect();
    powered.sort_by_key(|saucer| -saucer.position.x);
    powered.truncate(RIVALS_WATCHED);
    powered
}
