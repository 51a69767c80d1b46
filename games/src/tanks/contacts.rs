//! Tanks against each other, the obstacle and the walls.

use bitstep_core::physics::{Body, Contact};
use bitstep_core::{Fixed, Vec2};

use super::{Event, Hulls, State, TANKS, Tank, Tanks};

impl Tanks {
    /// Each pair once, in order. The solids come last, so that no tank is left pushed into one.
    pub(super) fn resolve_contacts(
        &self,
        state: &mut State,
        hulls: &mut Hulls,
        events: &mut Vec<Event>,
    ) {
        let flatness = self.config.physics.flatness;
        for pair in
            (0..TANKS).flat_map(|first| (first + 1..TANKS).map(move |second| [first, second]))
        {
            let Some(contact) = hulls[pair[0]].contact(&hulls[pair[1]], flatness) else { continue };
            let [mut first, mut second] = pair.map(|id| self.body(&state.tanks[id]));
            let closing = self.bounce(&mut first, &mut second, &contact);
            for (id, body) in pair.into_iter().zip([first, second]) {
                hulls[id].centre = body.position;
                follow(&mut state.tanks[id], &body);
            }
            self.ram(state, pair, closing, contact.point, events);
        }
        for (tank, hull) in state.tanks.iter_mut().zip(hulls) {
            for solid in &self.solids {
                let Some(contact) = hull.contact(solid, flatness) else { continue };
                let mut body = self.body(tank);
                self.bounce(&mut body, &mut Body::default(), &contact);
                hull.centre = body.position;
                follow(tank, &body);
            }
        }
    }

    /// Bounces a point mass off a tank, and gives its new velocity. `normal` points out of the tank.
    pub(super) fn knock(
        &self,
        tank: &mut Tank,
        (mass, velocity): (Fixed, Vec2),
        (point, normal): (Vec2, Vec2),
        restitution: Fixed,
    ) -> Vec2 {
        let mut speck = Body { position: point, velocity, mass: Some(mass), ..Body::default() };
        let mut body = self.body(tank);
        speck.collide(&mut body, point, normal, restitution);
        follow(tank, &body);
        speck.velocity
    }

    fn body(&self, tank: &Tank) -> Body {
        let (model, Tank { position, velocity, angular_speed: spin, .. }) =
            (self.config.model(tank.kind), *tank);
        let inertia = Body::block_inertia(model.mass, model.size());
        Body { position, velocity, spin, mass: Some(model.mass), inertia: Some(inertia) }
    }

    /// Gives the closing speed.
    fn bounce(&self, first: &mut Body, second: &mut Body, contact: &Contact) -> Fixed {
        let physics = &self.config.physics;
        let closing = first.collide_blocks(second, contact, physics.restitution);
        first.separate(
            second,
            contact.normal,
            (contact.depth - physics.slop).max(Fixed::ZERO) * physics.push_out,
        );
        closing
    }

    /// Both are harmed at once, so each scores if it lived before the blow.
    fn ram(
        &self,
        state: &mut State,
        pair: [usize; 2],
        closing: Fixed,
        point: Vec2,
        events: &mut Vec<Event>,
    ) {
        let physics = &self.config.physics;
        let damage = ((closing - physics.ram_speed) * physics.ram_damage)
            .floor()
            .clamp(0, u16::MAX.into()) as u16;
        if damage > 0 {
            events.push(Event::Ram(point));
            let [first, second] = pair.map(|id| (state.tanks[id].seat, state.tanks[id].is_alive()));
            self.harm(state, pair[0], [0, damage], second, events);
            self.harm(state, pair[1], [0, damage], first, events);
        }
    }
}

fn follow(tank: &mut Tank, body: &Body) {
    (tank.position, tank.velocity, tank.angular_speed) = (body.position, body.velocity, body.spin);
}
