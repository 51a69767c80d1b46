//! Whom to aim at, how far to lead, and whether to fire.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};

use crate::tanks::{Effect, Fire, Hulls, ShellKind, State, Tank, Tanks, wrapped};

/// No shot is worth a longer flight, in ticks.
const LONGEST_FLIGHT: i32 = 110;

/// It fires when the shell would pass this near to its mark.
const ON_TARGET: Fixed = Fixed::int(12);
/// A premium shell is slow, and is dodged from farther than this.
const PREMIUM_RANGE: Fixed = Fixed::int(500);
/// The points of a shot that is not open now, but may be by the time the gun is ready.
const HOPE: Fixed = Fixed::int(5);
/// A shot hits half the time when its flight, in ticks, is the root of this.
const EVEN_ODDS: Fixed = Fixed::int(1500);
/// Ticks added to every wait, so that a good target is worth turning to.
const PATIENCE: Fixed = Fixed::int(100);
/// The share of its velocity that a target is taken to keep in a tick.
const STEADINESS: Fixed = Fixed::ratio(985, 1000);

pub struct Aim {
    /// From the tank to where its target will be.
    pub way: Vec2,
    pub turn: Fixed,
    pub fire: Fire,
}

/// Whether the hull must turn for the gun to aim.
pub fn is_fixed(game: &Tanks, tank: &Tank) -> bool {
    game.config.model(tank.kind).turret_limit < Fixed::int(90)
}

pub fn aim(game: &Tanks, state: &State, hulls: &Hulls, id: usize) -> Aim {
    let tank = &state.tanks[id];
    let is_enemy =
        |other: &usize| state.tanks[*other].is_alive() && state.tanks[*other].seat != tank.seat;
    let prospects = (0..state.tanks.len())
        .filter(is_enemy)
        .map(|target| Prospect::of(game, state, hulls, id, target));
    let Some(best) = prospects.max_by_key(|it| it.merit) else {
        return Aim { way: Vec2::ZERO, turn: Fixed::ZERO, fire: Fire::None };
    };
    let is_on_target = best.is_open && best.error.abs() * best.way.length() < ON_TARGET;
    let fire = match best.kind {
        _ if tank.reload > 0 || !is_on_target => Fire::None,
        ShellKind::Regular => Fire::Regular,
        ShellKind::Premium => Fire::Premium,
    };
    // The hull's own turn carries the turret along.
    Aim { way: best.way, turn: best.error - tank.angular_speed, fire }
}

/// A shot at one enemy.
struct Prospect {
    kind: ShellKind,
    way: Vec2,
    /// How far the turret has yet to turn.
    error: Fixed,
    /// Whether it would strike the target first, and not glance off.
    is_open: bool,
    /// The points that it may gain, for each tick that it takes.
    merit: Fixed,
}

impl Prospect {
    fn of(game: &Tanks, state: &State, hulls: &Hulls, id: usize, target: usize) -> Self {
        let (tank, enemy) = (&state.tanks[id], &state.tanks[target]);
        let is_close = (enemy.position - tank.position).is_within(PREMIUM_RANGE);
        let kind = if tank.premium_shells > 0 && is_close {
            ShellKind::Premium
        } else {
            ShellKind::Regular
        };
        let (ticks, way, speed) = intercept(game, tank, enemy, kind);
        let error = tank.turret_turn_to(tank.position + way);

        let mut shell =
            game.shot(&Tank { turret_angle: wrapped(tank.turret_angle + error), ..*tank }, kind);
        let casing = game.casing(&shell);
        shell.velocity = casing.heading * speed;
        let (flight, hull) = (
            tank.position + way - shell.position,
            Block { centre: tank.position + way, ..hulls[target] },
        );
        let strike = casing.sweep(flight, &hull);
        let until = strike.map_or(Fixed::ONE, |it| it.time);
        let meets =
            |block: &Block, drift: Vec2| casing.sweep((flight - drift) * until, block).is_some();
        let is_in_the_way = |(other, it): (usize, &Tank)| {
            let can_take_it = it.is_alive() && it.seat != tank.seat;
            other != id
                && !can_take_it
                && (meets(&hulls[other], it.velocity * ticks) || meets(&hulls[other], Vec2::ZERO))
        };
        let is_blocked = state.tanks.iter().enumerate().any(is_in_the_way)
            || state.bonuses.iter().any(|it| meets(&game.crate_at(it.position), Vec2::ZERO))
            || game.obstacle().is_some_and(|it| meets(it, Vec2::ZERO));

        let damage = game.config.ammunition(kind).damage;
        let (crew, dent) =
            match strike.map(|it| game.effect(&shell, enemy.kind, hull.heading, it.normal)) {
                _ if is_blocked => (0, 0),
                Some(Effect::Pierce) => (damage, damage),
                Some(Effect::Dent) => (0, damage),
                Some(Effect::Ricochet) | None => (0, 0),
            };
        let kill = game.config.scoring.kill * u16::from(crew >= enemy.crew || dent >= enemy.hull);
        let points = Fixed::int((crew.min(enemy.crew) + dent.min(enemy.hull) + kill).into()) + HOPE;
        let chance = Fixed::ONE / (Fixed::ONE + Fixed::int(ticks * ticks) / EVEN_ODDS);
        let wait = (error.abs() / game.turret_speed(tank)).min(Fixed::int(1000));
        let merit =
            points * chance / (wait.max(Fixed::int(tank.reload.into())) + wait / 8 + PATIENCE);
        Self { kind, way, error, is_open: dent > 0 && ticks < LONGEST_FLIGHT, merit }
    }
}

/// The ticks until a shell could meet an enemy, the way there, and the shell's speed by then.
fn intercept(game: &Tanks, tank: &Tank, enemy: &Tank, kind: ShellKind) -> (i32, Vec2, Fixed) {
    let (ammunition, model) = (game.config.ammunition(kind), game.config.model(enemy.kind));
    let (mut speed, mut reach) =
        (ammunition.speed, game.config.model(tank.kind).gun_length + model.height / 2);
    let (mut place, mut velocity, mut ticks) = (enemy.position, enemy.velocity, 0);
    while ticks < LONGEST_FLIGHT && !(place - tank.position).is_within(reach) {
        (speed, velocity) = (speed * ammunition.speed_factor, velocity * STEADINESS);
        (reach, place, ticks) = (reach + speed, place + velocity, ticks + 1);
    }
    let inside =
        |value: Fixed, side: Fixed| value.min(side - model.height / 2).max(model.height / 2);
    let place = Vec2::new(inside(place.x, game.size().x), inside(place.y, game.size().y));
    (ticks, place - tank.position, speed)
}
