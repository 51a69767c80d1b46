//! Tanks against each other, the obstacle and the walls.

use bitstep_core::physics::{Block, Body, Contact};
use bitstep_core::{Fixed, Vec2};

use super::constants::TANKS;
use super::damage::Damage;
use super::shapes::Hulls;
use super::{Event, State, Tank, Tanks};

/// A point mass, such as a shell, as it strikes a tank.
pub struct Blow {
    pub mass: Fixed,
    pub velocity: Vec2,
    pub point: Vec2,
    /// Points out of the tank.
    pub normal: Vec2,
    pub restitution: Fixed,
}

impl Tanks {
    /// Resolves each pair of tanks once, in order. The solids come last, so that no tank is left
    /// pushed into one.
    pub(super) fn resolve_contacts(
        &self,
        state: &mut State,
        hulls: &mut Hulls,
        events: &mut Vec<Event>,
    ) {
        for first in 0..TANKS {
            for second in first + 1..TANKS {
                self.collide_tanks(state, hulls, [first, second], events);
            }
        }
        for (tank, hull) in state.tanks.iter_mut().zip(hulls) {
            self.collide_with_solids(tank, hull);
        }
    }

    fn collide_tanks(
        &self,
        state: &mut State,
        hulls: &mut Hulls,
        pair: [usize; 2],
        events: &mut Vec<Event>,
    ) {
        let flatness = self.config.physics.flatness;
        let Some(contact) = hulls[pair[0]].contact(&hulls[pair[1]], flatness) else { return };
        let [mut first, mut second] = pair.map(|id| self.body(&state.tanks[id]));
        let closing = self.bounce(&mut first, &mut second, &contact);
        for (id, body) in pair.into_iter().zip([first, second]) {
            hulls[id].centre = body.position;
            copy_motion(&mut state.tanks[id], &body);
        }
        self.ram(state, pair, closing, contact.point, events);
    }

    fn collide_with_solids(&self, tank: &mut Tank, hull: &mut Block) {
        for solid in &self.solids {
            let Some(contact) = hull.contact(solid, self.config.physics.flatness) else { continue };
            let mut body = self.body(tank);
            let mut immovable = Body::default();
            self.bounce(&mut body, &mut immovable, &contact);
            hull.centre = body.position;
            copy_motion(tank, &body);
        }
    }

    /// Bounces a point mass off a tank, and returns the point mass's new velocity.
    pub(super) fn knock(&self, tank: &mut Tank, blow: Blow) -> Vec2 {
        let Blow { mass, velocity, point, normal, restitution } = blow;
        let mut particle = Body { position: point, velocity, mass: Some(mass), ..Body::default() };
        let mut body = self.body(tank);
        particle.collide(&mut body, point, normal, restitution);
        copy_motion(tank, &body);
        particle.velocity
    }

    fn body(&self, tank: &Tank) -> Body {
        let model = self.config.model(tank.kind);
        Body {
            position: tank.position,
            velocity: tank.velocity,
            spin: tank.angular_speed,
            mass: Some(model.mass),
            inertia: Some(Body::block_inertia(model.mass, model.size())),
        }
    }

    /// Bounces two bodies and pushes them apart. Returns the speed at which they were closing.
    fn bounce(&self, first: &mut Body, second: &mut Body, contact: &Contact) -> Fixed {
        let physics = &self.config.physics;
        let closing = first.collide_blocks(second, contact, physics.restitution);
        let overlap = (contact.depth - physics.slop).max(Fixed::ZERO);
        first.separate(second, contact.normal, overlap * physics.push_out);
        closing
    }

    /// Damages both tanks at once, so each scores if it was alive before the collision.
    fn ram(
        &self,
        state: &mut State,
        pair: [usize; 2],
        closing: Fixed,
        point: Vec2,
        events: &mut Vec<Event>,
    ) {
        let physics = &self.config.physics;
        let hull_lost = ((closing - physics.ram_speed) * physics.ram_damage).floor();
        if hull_lost <= 0 {
            return;
        }
        let damage = Damage { crew: 0, hull: u16::try_from(hull_lost).unwrap_or(u16::MAX) };
        events.push(Event::Ram(point));
        let [first_attacker, second_attacker] = pair.map(|id| {
            let tank = &state.tanks[id];
            tank.is_alive().then_some(tank.seat)
        });
        self.harm(state, pair[0], damage, second_attacker, events);
        self.harm(state, pair[1], damage, first_attacker, events);
    }
}

fn copy_motion(tank: &mut Tank, body: &Body) {
    tank.position = body.position;
    tank.velocity = body.velocity;
    tank.angular_speed = body.spin;
}
