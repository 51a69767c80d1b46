//! Firing, flight and hits.

use std::cell::Cell;

use bitstep_core::physics::{Block, Strike};
use bitstep_core::{Angle, Fixed, Vec2};

use super::angles::{direction, wrapped};
use super::contacts::Blow;
use super::damage::Damage;
use super::shapes::Hulls;
use super::{Effect, Event, Fire, Kind, Shell, ShellKind, State, Tank, Tanks};

/// Added to a hit's cosine. Rounding could put that of a straight hit just short of 1, and the
/// shell would then fail against armour that it should just pierce.
const COSINE_ALLOWANCE: Fixed = Fixed::from_bits(16);

/// What a shell hits, by index in its list. Simultaneous hits are resolved in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Tank(usize),
    Solid,
    Shell(usize),
    Bonus(usize),
}

/// Something in a shell's path in this tick.
struct Impact {
    /// The shell's index.
    shell: usize,
    target: Target,
    strike: Strike,
}

/// The buffers that a tick reuses, to avoid allocations. No value in them outlasts the tick.
#[derive(Default)]
struct Scratch {
    /// Every possible impact of every shell, earliest first.
    impacts: Vec<Impact>,
    /// The shells after the current one, at their positions at the end of the tick.
    later_shells: Vec<(usize, Block)>,
    /// The shells that have hit something.
    resolved: Vec<usize>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

impl Tanks {
    pub(super) fn fire(&self, state: &mut State, id: usize, order: Fire, events: &mut Vec<Event>) {
        let tank = &mut state.tanks[id];
        if tank.reload > 0 {
            return;
        }
        let has_premium = tank.premium_shells > 0;
        let kind = match order {
            Fire::Premium | Fire::PremiumPreferred if has_premium => ShellKind::Premium,
            Fire::Regular | Fire::PremiumPreferred => ShellKind::Regular,
            Fire::None | Fire::Premium => return,
        };
        if kind == ShellKind::Premium {
            tank.premium_shells -= 1;
        }
        tank.reload = self.reload_time(tank);
        let mut shell = self.shot(tank, kind);
        shell.id = state.take_id();
        events.push(Event::Shot(shell.position));
        state.shells.push(shell);
    }

    /// The shell that a tank would fire now.
    pub(super) fn shot(&self, tank: &Tank, kind: ShellKind) -> Shell {
        let angle = wrapped(tank.angle + tank.turret_angle);
        let way = direction(angle);
        let position = tank.position + way * self.config.model(tank.kind).gun_length;
        Shell {
            id: 0,
            seat: tank.seat,
            kind,
            position,
            velocity: way * self.config.ammunition(kind).speed,
            angle,
        }
    }

    /// Moves the shells and resolves their hits. The tanks have already moved to `hulls`.
    pub(super) fn fly_shells(&self, state: &mut State, hulls: &Hulls, events: &mut Vec<Event>) {
        for shell in &mut state.shells {
            shell.velocity = shell.velocity * self.config.ammunition(shell.kind).speed_factor;
        }
        let mut scratch = SCRATCH.take();
        self.find_impacts(state, hulls, &mut scratch);
        for shell in &mut state.shells {
            shell.position += shell.velocity;
        }
        self.resolve_impacts(state, hulls, &mut scratch, events);
        SCRATCH.set(scratch);

        // The first test is the fast one; the second keeps a shell that is exactly on the limit.
        let least = self.config.physics.least_shell_speed;
        state
            .shells
            .retain(|shell| !shell.velocity.is_within(least) || shell.velocity.length() >= least);
        state.bonuses.retain(|bonus| bonus.life > 0);
    }

    fn find_impacts(&self, state: &State, hulls: &Hulls, scratch: &mut Scratch) {
        let Scratch { impacts, later_shells, .. } = scratch;
        later_shells.clear();
        for (index, shell) in state.shells.iter().enumerate().rev() {
            let casing = self.shell_block(shell);
            // The sweep is relative to the target, at its position at the end of the tick.
            let mut sweep_against = |target, block: &Block, velocity: Vec2| {
                let start = Block { centre: casing.centre + velocity, ..casing };
                if let Some(strike) = start.sweep(shell.velocity - velocity, block) {
                    impacts.push(Impact { shell: index, target, strike });
                }
            };
            for (id, (tank, hull)) in state.tanks.iter().zip(hulls).enumerate() {
                sweep_against(Target::Tank(id), hull, tank.velocity);
            }
            for solid in &self.solids {
                sweep_against(Target::Solid, solid, Vec2::ZERO);
            }
            for (other, end) in &*later_shells {
                sweep_against(Target::Shell(*other), end, state.shells[*other].velocity);
            }
            for (place, bonus) in state.bonuses.iter().enumerate() {
                sweep_against(Target::Bonus(place), &self.bonus_block(bonus.position), Vec2::ZERO);
            }
            later_shells.push((index, Block { centre: casing.centre + shell.velocity, ..casing }));
        }
        impacts.sort_by_key(|impact| (impact.strike.time, impact.shell, impact.target));
    }

    /// A shell hits at most one thing in a tick. A spent shell gets zero speed and a destroyed
    /// bonus zero life, so that indices stay valid until the caller removes them.
    fn resolve_impacts(
        &self,
        state: &mut State,
        hulls: &Hulls,
        scratch: &mut Scratch,
        events: &mut Vec<Event>,
    ) {
        let Scratch { impacts, resolved, .. } = scratch;
        resolved.clear();
        for Impact { shell, target, strike } in impacts.drain(..) {
            let is_still_there = match target {
                Target::Shell(other) => !resolved.contains(&other),
                Target::Bonus(bonus) => state.bonuses[bonus].life > 0,
                Target::Tank(_) | Target::Solid => true,
            };
            if resolved.contains(&shell) || !is_still_there {
                continue;
            }
            resolved.push(shell);
            match target {
                Target::Tank(id) => {
                    self.hit_tank(state, shell, id, &hulls[id], &strike, events);
                    continue;
                }
                Target::Shell(other) => {
                    resolved.push(other);
                    state.shells[other].velocity = Vec2::ZERO;
                }
                Target::Bonus(bonus) => state.bonuses[bonus].life = 0,
                Target::Solid => {}
            }
            state.shells[shell].velocity = Vec2::ZERO;
            events.push(Event::Burst(strike.point));
        }
    }

    fn hit_tank(
        &self,
        state: &mut State,
        shell_index: usize,
        id: usize,
        hull: &Block,
        strike: &Strike,
        events: &mut Vec<Event>,
    ) {
        let shell = &mut state.shells[shell_index];
        let tank = &mut state.tanks[id];
        let effect = self.effect(shell, tank.kind, hull.heading, strike.normal);
        events.push(Event::Hit(strike.point, effect));

        let glances_off = effect == Effect::Ricochet;
        let untravelled = (shell.velocity - tank.velocity) * (Fixed::ONE - strike.time);
        let blow = Blow {
            mass: self.config.ammunition(shell.kind).mass,
            velocity: shell.velocity,
            point: strike.point,
            normal: strike.normal,
            restitution: if glances_off { self.config.physics.restitution } else { Fixed::ZERO },
        };
        let rebound = self.knock(tank, blow);
        if glances_off {
            shell.velocity = rebound;
            shell.angle = Angle::of(rebound).radians();
            shell.position -= untravelled;
            self.move_clear_of_face(shell, strike);
        } else {
            shell.velocity = Vec2::ZERO;
            let attacker = Some(shell.seat);
            let damage = self.damage(shell.kind, effect);
            self.harm(state, id, damage, attacker, events);
        }
    }

    /// A shell that a ricochet has turned may overlap the face that it hit, and would hit it again.
    fn move_clear_of_face(&self, shell: &mut Shell, strike: &Strike) {
        let height = (shell.position - strike.point).dot(strike.normal);
        let gap = height - self.shell_block(shell).reach(strike.normal);
        shell.position += strike.normal * (self.config.physics.slop - gap).max(Fixed::ZERO);
    }

    /// What a shell does to a tank with this `heading`. `normal` is that of the struck face.
    pub(super) fn effect(
        &self,
        shell: &Shell,
        struck: Kind,
        heading: Vec2,
        normal: Vec2,
    ) -> Effect {
        let speed = shell.velocity.length();
        let cosine = -shell.velocity.dot(normal) / speed + COSINE_ALLOWANCE;
        let cosine = cosine.clamp(-Fixed::ONE, Fixed::ONE);
        if cosine < self.ricochet_cosines[shell.kind as usize] {
            return Effect::Ricochet;
        }
        let model = self.config.model(struck);
        let armour = match normal.dot(heading).round() {
            1 => model.front_armour,
            -1 => model.rear_armour,
            _ => model.side_armour,
        };
        let ammunition = self.config.ammunition(shell.kind);
        let strength = if ammunition.weakens { speed / ammunition.speed } else { Fixed::ONE };
        if ammunition.penetration * strength * cosine >= armour {
            Effect::Pierce
        } else {
            Effect::Dent
        }
    }

    pub(super) fn damage(&self, kind: ShellKind, effect: Effect) -> Damage {
        let points = self.config.ammunition(kind).damage;
        match effect {
            Effect::Ricochet => Damage::NONE,
            Effect::Dent => Damage { crew: 0, hull: points },
            Effect::Pierce => Damage { crew: points, hull: points },
        }
    }
}
