//! Writes what a bot is shown.

use std::f64::consts::PI;

use bitstep_core::{Fixed, Vec2};
use bitstep_games::tanks::{OBSTACLE_ID, State, Tank, Tanks};

use super::message::PRESENT;

/// Writes the seat's own tanks, and then the whole world.
pub fn write_context(game: &Tanks, state: &State, seat: u8, out: &mut Vec<u8>) {
    let config = game.config();
    let mut out = Writer { buffer: out };
    let write_tank = |out: &mut Writer, (id, tank): (usize, &Tank)| {
        let index_in_team = id % usize::from(config.format.team_size());
        let is_teammate = tank.seat == seat;
        out.id(id as u32).name(tank.seat).count(index_in_team);
        out.vector(tank.position).vector(tank.velocity);
        out.angle(tank.angle).number(tank.angular_speed).angle(tank.turret_angle);
        out.count(tank.crew.into()).count(tank.hull.into());
        out.count(game.reload_time(tank).into()).count(tank.reload.into());
        out.count(tank.premium_shells.into());
        out.byte(is_teammate.into()).byte(tank.kind as u8);
    };
    // The context.
    out.byte(PRESENT);
    out.objects(state.team(seat), write_tank);

    // The world, nested in the context.
    out.byte(PRESENT);
    out.count(state.frame as usize);
    out.number(config.field.width).number(config.field.height);
    let players = (0..).zip(state.scores.iter().zip(&state.gone));
    out.objects(players, |out, (seat, (&score, &gone))| {
        out.name(seat).count(score as usize).byte(gone.into());
    });
    out.objects(game.obstacle().into_iter(), |out, obstacle| {
        out.id(OBSTACLE_ID).vector(obstacle.half * 2).vector(obstacle.centre);
    });
    out.objects(state.tanks.iter().enumerate(), write_tank);
    out.objects(state.shells.iter(), |out, shell| {
        let ammunition = config.ammunition(shell.kind);
        let angular_speed = Fixed::ZERO;
        out.id(shell.id).name(shell.seat).number(ammunition.width).number(ammunition.height);
        out.vector(shell.position).vector(shell.velocity);
        out.angle(shell.angle).number(angular_speed).byte(shell.kind as u8);
    });
    out.objects(state.bonuses.iter(), |out, bonus| {
        let size = config.bonuses.size;
        out.id(bonus.id).number(size).number(size).vector(bonus.position).byte(bonus.kind as u8);
    });
}

/// Writes the protocol's types, which are little-endian.
struct Writer<'a> {
    buffer: &'a mut Vec<u8>,
}

impl Writer<'_> {
    fn objects<T>(&mut self, items: impl Iterator<Item = T> + Clone, write: impl Fn(&mut Self, T)) {
        self.count(items.clone().count());
        for item in items {
            self.byte(PRESENT);
            write(self, item);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.buffer.extend(bytes);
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

    /// Writes `SeatN`. Bots tell players apart by name, and real names may be equal.
    fn name(&mut self, seat: u8) -> &mut Self {
        let name = format!("Seat{seat}");
        self.count(name.len()).bytes(name.as_bytes())
    }

    fn number(&mut self, number: Fixed) -> &mut Self {
        self.bytes(&number.to_f64().to_le_bytes())
    }

    /// Clamps the angle, because our π is slightly larger than the float's.
    fn angle(&mut self, radians: Fixed) -> &mut Self {
        self.bytes(&radians.to_f64().clamp(-PI, PI).to_le_bytes())
    }

    fn vector(&mut self, vector: Vec2) -> &mut Self {
        self.number(vector.x).number(vector.y)
    }
}
