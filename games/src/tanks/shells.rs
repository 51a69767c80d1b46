//! Firing, flight and hits.

use std::cell::Cell;

use bitstep_core::physics::{Block, Strike};
use bitstep_core::{Angle, Fixed, Vec2};

use super::{
    Effect, Event, Fire, Hulls, Kind, Shell, ShellKind, State, Tank, Tanks, direction, wrapped,
};

/// What a shell meets, by its place in its list. Hits at one time go in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Tank(usize),
    Solid,
    Shell(usize),
    Bonus(usize),
}

/// What a tick's flight works in. Nothing in it outlasts the tick but its room, which spares allocations.
#[derive(Default)]
struct Memory {
    /// All that each shell would meet, earliest first.
    strikes: Vec<(usize, Target, Strike)>,
    /// The shells after the one at hand, where they would end the tick.
    later_shells: Vec<(usize, Block)>,
    /// The shells that have met something.
    settled: Vec<usize>,
}

thread_local! {
    static MEMORY: Cell<Memory> = Cell::default();
}

impl Tanks {
    pub(super) fn fire(&self, state: &mut State, id: usize, order: Fire, events: &mut Vec<Event>) {
        let tank = &mut state.tanks[id];
        let kind = match (order, tank.premium_shells > 0) {
            _ if tank.reload > 0 => return,
            (Fire::None, _) | (Fire::Premium, false) => return,
            (Fire::Premium | Fire::PremiumPreferred, true) => ShellKind::Premium,
            (Fire::Regular, _) | (Fire::PremiumPreferred, false) => ShellKind::Regular,
        };
        tank.premium_shells -= u16::from(kind == ShellKind::Premium);
        tank.reload = self.reload_time(tank);
        let shell = self.shot(tank, kind);
        events.push(Event::Shot(shell.position));
        let id = state.take_id();
        state.shells.push(Shell { id, ..shell });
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

    pub(super) fn casing(&self, shell: &Shell) -> Block {
        let ammunition = self.config.ammunition(shell.kind);
        let half = Vec2::new(ammunition.width, ammunition.height) / 2;
        Block { centre: shell.position, heading: direction(shell.angle), half }
    }

    /// The tanks have already moved, and `hulls` are where they now stand.
    pub(super) fn fly_shells(&self, state: &mut State, hulls: &Hulls, events: &mut Vec<Event>) {
        for shell in &mut state.shells {
            shell.velocity = shell.velocity * self.config.ammunition(shell.kind).speed_factor;
        }
        let mut memory = MEMORY.take();
        self.find_strikes(state, hulls, &mut memory);
        state.shells.iter_mut().for_each(|shell| shell.position += shell.velocity);

        // A shell meets one thing in a tick. One that is spent is left with no speed.
        let Memory { strikes, settled, .. } = &mut memory;
        settled.clear();
        for (index, target, strike) in strikes.drain(..) {
            let is_there = match target {
                Target::Shell(other) => !settled.contains(&other),
                Target::Bonus(bonus) => state.bonuses[bonus].life > 0,
                Target::Tank(_) | Target::Solid => true,
            };
            if settled.contains(&index) || !is_there {
                continue;
            }
            settled.push(index);
            match target {
                Target::Tank(id) => {
                    self.hit(state, index, (id, &hulls[id]), &strike, events);
                    continue;
                }
                Target::Shell(other) => {
                    settled.push(other);
                    state.shells[other].velocity = Vec2::ZERO;
                }
                Target::Bonus(bonus) => state.bonuses[bonus].life = 0,
                Target::Solid => {}
            }
            state.shells[index].velocity = Vec2::ZERO;
            events.push(Event::Burst(strike.point));
        }
        MEMORY.set(memory);
        let least = self.config.physics.least_shell_speed;
        state.shells.retain(|it| !it.velocity.is_within(least) || it.velocity.length() >= least);
        state.bonuses.retain(|bonus| bonus.life > 0);
    }

    fn find_strikes(&self, state: &State, hulls: &Hulls, memory: &mut Memory) {
        let Memory { strikes, later_shells, .. } = memory;
        later_shells.clear();
        for (index, shell) in state.shells.iter().enumerate().rev() {
            let casing = self.casing(shell);
            // In the frame of the target, as that stands at the end of the tick.
            let mut meet = |target, block: &Block, velocity: Vec2| {
                let start = Block { centre: casing.centre + velocity, ..casing };
                strikes.extend(
                    start.sweep(shell.velocity - velocity, block).map(|it| (index, target, it)),
                );
            };
            for (id, (tank, hull)) in state.tanks.iter().zip(hulls).enumerate() {
                meet(Target::Tank(id), hull, tank.velocity);
            }
            self.solids.iter().for_each(|solid| meet(Target::Solid, solid, Vec2::ZERO));
            for (other, end) in &*later_shells {
                meet(Target::Shell(*other), end, state.shells[*other].velocity);
            }
            for (place, bonus) in state.bonuses.iter().enumerate() {
                meet(Target::Bonus(place), &self.crate_at(bonus.position), Vec2::ZERO);
            }
            later_shells.push((index, Block { centre: casing.centre + shell.velocity, ..casing }));
        }
        strikes.sort_by_key(|(index, target, strike)| (strike.time, *index, *target));
    }

    fn hit(
        &self,
        state: &mut State,
        index: usize,
        (id, hull): (usize, &Block),
        strike: &Strike,
        events: &mut Vec<Event>,
    ) {
        let (shell, tank) = (&mut state.shells[index], &mut state.tanks[id]);
        let (ammunition, physics) = (self.config.ammunition(shell.kind), &self.config.physics);
        let effect = self.effect(shell, tank.kind, hull.heading, strike.normal);
        events.push(Event::Hit(strike.point, effect));
        let restitution =
            if effect == Effect::Ricochet { physics.restitution } else { Fixed::ZERO };
        let untravelled = (shell.velocity - tank.velocity) * (Fixed::ONE - strike.time);
        let rebound = self.knock(
            tank,
            (ammunition.mass, shell.velocity),
            (strike.point, strike.normal),
            restitution,
        );
        if effect == Effect::Ricochet {
            (shell.velocity, shell.angle) = (rebound, Angle::of(rebound).radians());
            shell.position -= untravelled;
            let gap = (shell.position - strike.point).dot(strike.normal)
                - self.casing(shell).reach(strike.normal);
            shell.position += strike.normal * (physics.slop - gap).max(Fixed::ZERO);
        } else {
            let (by, crew) = (shell.seat, ammunition.damage * u16::from(effect == Effect::Pierce));
            shell.velocity = Vec2::ZERO;
            self.harm(state, id, [crew, ammunition.damage], (by, true), events);
        }
    }

    /// `normal` is that of the struck face, of a tank with this `heading`.
    pub(super) fn effect(
        &self,
        shell: &Shell,
        struck: Kind,
        heading: Vec2,
        normal: Vec2,
    ) -> Effect {
        let (ammunition, model, speed) = (
            self.config.ammunition(shell.kind),
            self.config.model(struck),
            shell.velocity.length(),
        );
        // Rounding could put a straight hit just short of 1, and so under armour that it just pierces.
        let cosine =
            (-shell.velocity.dot(normal) / speed + ROUNDING).clamp(-Fixed::ONE, Fixed::ONE);
        if cosine < self.ricochet_cosines[shell.kind as usize] {
            return Effect::Ricochet;
        }
        let armour = match normal.dot(heading).round() {
            1 => model.front_armour,
            -1 => model.rear_armour,
            _ => model.side_armour,
        };
        let strength = if ammunition.weakens { speed / ammunition.speed } else { Fixed::ONE };
        if ammunition.penetration * strength * cosine >= armour {
            Effect::Pierce
        } else {
            Effect::Dent
        }
    }
}

const ROUNDING: Fixed = Fixed::from_bits(16);
