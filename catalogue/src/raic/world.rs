//! Writes what a bot is shown.

use std::f64::consts::PI;

use bitstep_core::{Fixed, Vec2};
use bitstep_games::tanks::{OBSTACLE_ID, State, Tank, Tanks};

const PRESENT: u8 = 1;

pub fn write_context(game: &Tanks, state: &State, seat: u8, out: &mut Vec<u8>) {
    let (config, mut out) = (game.config(), Writer(out));
    let tank = |out: &mut Writer, (id, tank): (usize, &Tank)| {
        out.id(id as u32).name(tank.seat).count(id % usize::from(config.format.team_size()));
        out.vector(tank.position)
            .vector(tank.velocity)
            .angle(tank.angle)
            .number(tank.angular_speed)
            .angle(tank.turret_angle);
        for count in
            [tank.crew, tank.hull, game.reload_time(tank), tank.reload, tank.premium_shells]
        {
            out.count(count.into());
        }
        out.byte((tank.seat == seat).into()).byte(tank.kind as u8);
    };
    out.byte(PRESENT).objects(state.team(seat), tank);

    out.byte(PRESENT)
        .count(state.frame as usize)
        .number(config.field.width)
        .number(config.field.height);
    out.objects((0..).zip(state.scores.iter().zip(&state.gone)), |out, (seat, (&score, &gone))| {
        out.name(seat).count(score as usize).byte(gone.into());
    });
    out.objects(game.obstacle().into_iter(), |out, it| {
        out.id(OBSTACLE_ID).vector(it.half * 2).vector(it.centre);
    });
    out.objects(state.tanks.iter().enumerate(), tank);
    out.objects(state.shells.iter(), |out, it| {
        let ammunition = config.ammunition(it.kind);
        out.id(it.id).name(it.seat).number(ammunition.width).number(ammunition.height);
        out.vector(it.position)
            .vector(it.velocity)
            .angle(it.angle)
            .number(Fixed::ZERO)
            .byte(it.kind as u8);
    });
    out.objects(state.bonuses.iter(), |out, it| {
        let size = config.bonuses.size;
        out.id(it.id).number(size).number(size).vector(it.position).byte(it.kind as u8);
    });
}

struct Writer<'a>(&'a mut Vec<u8>);

impl Writer<'_> {
    fn objects<T>(&mut self, items: impl Iterator<Item = T> + Clone, write: impl Fn(&mut Self, T)) {
        self.count(items.clone().count());
        items.for_each(|item| write(self.byte(PRESENT), item));
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn byte(&mut self, byte: u8) -> &mut Self {
        self.bytes(&[byte])
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.bytes(&(count as i32).to_le_bytes())
    }

    fn id(&mut self, id: u32) -> &mut Self {
        self.bytes(&i64::from(id).to_le_bytes())
    }

    /// Bots tell players apart by name, so these are not the players' own, which may be the same.
    fn name(&mut self, seat: u8) -> &mut Self {
        let name = format!("Seat{seat}");
        self.count(name.len()).bytes(name.as_bytes())
    }

    fn number(&mut self, number: Fixed) -> &mut Self {
        self.bytes(&number.to_f64().to_le_bytes())
    }

    /// Our π is a little over the float's.
    fn angle(&mut self, radians: Fixed) -> &mut Self {
        self.bytes(&radians.to_f64().clamp(-PI, PI).to_le_bytes())
    }

    fn vector(&mut self, vector: Vec2) -> &mut Self {
        self.number(vector.x).number(vector.y)
    }
}
