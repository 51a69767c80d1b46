//! Whom to aim at, how far to lead, and whether to fire.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};

use super::targets::is_enemy;
use crate::tanks::angles::wrapped;
use crate::tanks::damage::Damage;
use crate::tanks::shapes::Hulls;
use crate::tanks::{Fire, ShellKind, State, Tank, Tanks};

/// No shot is worth a longer flight, in ticks.
const LONGEST_FLIGHT: i32 = 110;

/// The gun fires when the shell would pass this near to the aim point.
const ON_TARGET: Fixed = Fixed::int(12);
/// A premium shell is slow, and is dodged from farther than this.
const PREMIUM_RANGE: Fixed = Fixed::int(500);
/// The base score of any target. A blocked shot may be open by the time the gun is ready.
const BASE_POINTS: Fixed = Fixed::int(5);
/// The square of the flight time, in ticks, at which a shot hits half the time.
const EVEN_ODDS: Fixed = Fixed::int(1500);
/// Ticks added to every wait, so that a good target is worth turning to.
const PATIENCE: Fixed = Fixed::int(100);
/// The share of its velocity that a target is taken to keep in a tick.
const STEADINESS: Fixed = Fixed::ratio(985, 1000);
/// A cap on the estimated ticks for a turret's turn, for turrets that cannot turn.
const LONGEST_TURN: Fixed = Fixed::int(1000);

/// What a gun is to do in this tick.
pub struct Aim {
    /// The offset from the tank to where its target will be.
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
    let prospects = (0..state.tanks.len())
        .filter(|&target| is_enemy(tank, &state.tanks[target]))
        .map(|target| Prospect::of(game, state, hulls, id, target));
    let Some(best) = prospects.max_by_key(|prospect| prospect.merit) else {
        return Aim { way: Vec2::ZERO, turn: Fixed::ZERO, fire: Fire::None };
    };
    let is_on_target = best.is_open && best.error.abs() * best.way.length() < ON_TARGET;
    let fire = if tank.reload > 0 || !is_on_target {
        Fire::None
    } else {
        match best.kind {
            ShellKind::Regular => Fire::Regular,
            ShellKind::Premium => Fire::Premium,
        }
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
    /// Whether the shell would hit the target first, and not ricochet.
    is_open: bool,
    /// The expected points per tick that the shot takes.
    merit: Fixed,
}

impl Prospect {
    fn of(game: &Tanks, state: &State, hulls: &Hulls, id: usize, target: usize) -> Self {
        let tank = &state.tanks[id];
        let enemy = &state.tanks[target];
        let is_close = (enemy.position - tank.position).is_within(PREMIUM_RANGE);
        let kind = if tank.premium_shells > 0 && is_close {
            ShellKind::Premium
        } else {
            ShellKind::Regular
        };
        let Intercept { ticks, way, speed } = intercept(game, tank, enemy, kind);
        let error = tank.turret_turn_to(tank.position + way);

        // Simulate the shot, as if the turret had already turned.
        let aimed = Tank { turret_angle: wrapped(tank.turret_angle + error), ..*tank };
        let mut shell = game.shot(&aimed, kind);
        let casing = game.shell_block(&shell);
        shell.velocity = casing.heading * speed;
        let hull = Block { centre: tank.position + way, ..hulls[target] };
        let flight = hull.centre - shell.position;
        let strike = casing.sweep(flight, &hull);
        let share = strike.map_or(Fixed::ONE, |strike| strike.time);
        let path = Path { casing, flight, share, ticks };

        let damage = match strike {
            Some(strike) if !path.is_blocked(game, state, hulls, id) => {
                game.damage(kind, game.effect(&shell, enemy.kind, hull.heading, strike.normal))
            }
            _ => Damage::NONE,
        };
        let points = points_for(game, enemy, damage) + BASE_POINTS;
        let chance = Fixed::ONE / (Fixed::ONE + Fixed::int(ticks * ticks) / EVEN_ODDS);
        let turning = (error.abs() / game.turret_speed(tank)).min(LONGEST_TURN);
        // The turret turns while the gun reloads, but a shorter turn is still a little better.
        let wait = turning.max(Fixed::int(tank.reload.into())) + turning / 8 + PATIENCE;
        let is_open = damage.hull > 0 && ticks < LONGEST_FLIGHT;
        Self { kind, way, error, is_open, merit: points * chance / wait }
    }
}

/// The points for doing this damage to an enemy.
fn points_for(game: &Tanks, enemy: &Tank, damage: Damage) -> Fixed {
    let mut points = damage.crew.min(enemy.crew) + damage.hull.min(enemy.hull);
    if damage.crew >= enemy.crew || damage.hull >= enemy.hull {
        points += game.config.scoring.kill;
    }
    Fixed::int(points.into())
}

/// The path of a simulated shot.
struct Path {
    /// The shell at the muzzle.
    casing: Block,
    /// The offset from the muzzle to the target's centre.
    flight: Vec2,
    /// The share of `flight` before the shell hits the target.
    share: Fixed,
    ticks: i32,
}

impl Path {
    /// Whether a teammate, a wreck, a bonus or the obstacle is in the way. Another enemy is fair game.
    fn is_blocked(&self, game: &Tanks, state: &State, hulls: &Hulls, shooter: usize) -> bool {
        for (id, other) in state.tanks.iter().enumerate() {
            if id == shooter || is_enemy(&state.tanks[shooter], other) {
                continue;
            }
            // The other tank may drive on, or stop.
            if self.meets(&hulls[id], other.velocity * self.ticks)
                || self.meets(&hulls[id], Vec2::ZERO)
            {
                return true;
            }
        }
        state.bonuses.iter().any(|bonus| self.meets(&game.bonus_block(bonus.position), Vec2::ZERO))
            || game.obstacle().is_some_and(|obstacle| self.meets(obstacle, Vec2::ZERO))
    }

    /// `drift` is how far the block moves during the flight.
    fn meets(&self, block: &Block, drift: Vec2) -> bool {
        self.casing.sweep((self.flight - drift) * self.share, block).is_some()
    }
}

/// When and where a shell could meet an enemy.
struct Intercept {
    ticks: i32,
    /// The offset from the tank that fires to the meeting point.
    way: Vec2,
    /// The shell's speed by then.
    speed: Fixed,
}

fn intercept(game: &Tanks, tank: &Tank, enemy: &Tank, kind: ShellKind) -> Intercept {
    let ammunition = game.config.ammunition(kind);
    let half_height = game.config.model(enemy.kind).height / 2;
    let mut speed = ammunition.speed;
    let mut reach = game.config.model(tank.kind).gun_length + half_height;
    let mut place = enemy.position;
    let mut velocity = enemy.velocity;
    let mut ticks = 0;
    while ticks < LONGEST_FLIGHT && !(place - tank.position).is_within(reach) {
        speed *= ammunition.speed_factor;
        reach += speed;
        velocity = velocity * STEADINESS;
        place += velocity;
        ticks += 1;
    }
    let inside = |value: Fixed, side: Fixed| value.min(side - half_height).max(half_height);
    let place = Vec2::new(inside(place.x, game.size().x), inside(place.y, game.size().y));
    Intercept { ticks, way: place - tank.position, speed }
}
