//! Aiming and firing a gun, and what a shot does where it lands.

use bitstep_core::{Fixed, Vec2};
use bitstep_world::{Hit, World};

use crate::category::{self, FIGHTER, GROUND, PROP};
use crate::event::{Event, EventKind};
use crate::fighter::{Blow, Fighter, Input};
use crate::gun::FULL_CHARGE;
use crate::level::Level;
use crate::state::State;

const RELOAD_FRAMES: u8 = 22;
// Each pair is for a tap and for a full charge. The units are metres, m/s, m/s and percent.
const RANGE: [i32; 2] = [7, 18];
const THROW: [i32; 2] = [4, 11];
const RECOIL: [i32; 2] = [1, 8];
const DAMAGE: [i32; 2] = [5, 20];
/// The crater's radius for a full charge, in metres.
const CRATER: Fixed = Fixed::ratio(13, 10);
/// The fraction of the way to its target that auto-aim turns in a frame. A jump can dodge it.
const TRACKING: Fixed = Fixed::ratio(1, 8);

/// Where a fighter's shot would end now, and what it would hit.
pub fn trace(world: &World, fighter: &Fighter) -> (Vec2, Option<Hit>) {
    let reach = fighter.gun.aim * fighter.gun.by_power(RANGE);
    let hit = cast(world, fighter, reach);
    (hit.map_or(fighter.position() + reach, |hit| hit.point), hit)
}

pub(crate) fn cast(world: &World, fighter: &Fighter, reach: Vec2) -> Option<Hit> {
    let mut filter = category::only(GROUND | PROP | FIGHTER);
    filter.ignored = Some(fighter.body);
    world.cast_ray(fighter.position(), reach, filter).ok()?
}

/// A shot that has left its gun.
pub(crate) struct Shot {
    hit: Option<Hit>,
    blow: Blow,
    is_charged: bool,
}

impl State {
    /// Charges and aims a seat's gun, and returns its shot if the trigger has been released.
    pub(crate) fn work_gun(
        &mut self,
        seat: u8,
        input: Input,
        events: &mut Vec<Event>,
    ) -> Option<Shot> {
        let target = self.target_ahead(seat);
        let fighter = &mut self.fighters[usize::from(seat)];
        let gun = &mut fighter.gun;
        gun.reload_frames = gun.reload_frames.saturating_sub(1);
        if input.fire && fighter.stun_frames == 0 {
            let by_hand = Vec2::from(input.aim.map(|axis| axis.value())).unit();
            let tracked =
                if gun.charge == 0 { None } else { gun.aim.lerp(target, TRACKING).unit() };
            gun.aim = by_hand.or(tracked).unwrap_or(target);
            gun.charge = gun.charge.saturating_add(1).min(FULL_CHARGE);
            fighter.faces_left = gun.aim.x < Fixed::ZERO;
            return None;
        }
        // A tap that comes too early waits for the reload.
        if gun.charge == 0 || gun.reload_frames > 0 {
            return None;
        }

        let (to, hit) = trace(&self.world, fighter);
        let gun = &mut fighter.gun;
        let is_charged = gun.power() == Fixed::ONE;
        let damage = gun.by_power(DAMAGE).round() as u16;
        let blow = Blow { velocity: gun.aim * gun.by_power(THROW), damage, by: Some(seat) };
        fighter.velocity -= gun.aim * gun.by_power(RECOIL);
        gun.charge = 0;
        gun.reload_frames = RELOAD_FRAMES;
        gun.super_shots = gun.super_shots.saturating_sub(1);
        events.push(EventKind::Shot { seat, to, is_charged }.at(fighter.position()));
        Some(Shot { hit, blow, is_charged })
    }

    pub(crate) fn land(&mut self, shot: Shot, level: &Level, events: &mut Vec<Event>) {
        let Some(hit) = shot.hit else { return };
        self.strike(hit.body, hit.point, shot.blow, events);
        let is_on_fighter = self.fighters.iter().any(|fighter| fighter.body == hit.body);
        if shot.is_charged && !is_on_fighter {
            self.terrain.crumble(level, &mut self.world, hit.point, CRATER, events);
        }
    }

    /// The direction to the nearest other fighter that is within 45° of straight ahead; or else
    /// straight ahead.
    fn target_ahead(&self, seat: u8) -> Vec2 {
        let own = &self.fighters[usize::from(seat)];
        let ahead = if own.faces_left { -Vec2::X } else { Vec2::X };
        let ways = self.opponents(seat).map(|other| other.position() - own.position());
        let in_view =
            ways.filter(|way| way.dot(ahead) >= way.y.abs() && way.is_within(Fixed::int(RANGE[1])));
        in_view.min_by_key(|way| way.length()).and_then(Vec2::unit).unwrap_or(ahead)
    }
}
