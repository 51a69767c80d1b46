//! Tanks for reinforcement learning. Each tank observes from its own hull: x ahead, and y to its
//! right.

use bitstep_core::{ActionSpace, Angle, Fixed, Game, Ink, Learnable, Observation, Sketch, Vec2};

use super::{BonusKind, Fire, Input, Move, ShellKind, State, Tank, Tanks};

// The values that an observation scales to 1.
const DISTANCE_POINTS: i32 = 500;
const TANK_POINTS_A_TICK: i32 = 4;
const SHELL_POINTS_A_TICK: i32 = 16;
const SCORE_POINTS: i32 = 100;

const SHELLS_SEEN: usize = 4;
const BONUSES_SEEN: usize = 3;
const NUMBERS_PER_SHELL: usize = 6;
const NUMBERS_PER_BONUS: usize = 5;

/// The tank that observes.
struct Viewer<'a> {
    tank: &'a Tank,
    heading: Vec2,
}

impl Viewer<'_> {
    fn turned(&self, vector: Vec2) -> Vec2 {
        Vec2::new(self.heading.dot(vector), self.heading.cross(vector))
    }

    fn offset(&self, place: Vec2) -> Vec2 {
        self.turned(place - self.tank.position) / DISTANCE_POINTS
    }

    /// At most `count` of the things, the nearest first.
    fn nearest<'t, T>(&self, things: &'t [T], count: usize, place: fn(&T) -> Vec2) -> Vec<&'t T> {
        let mut sorted: Vec<_> = things.iter().collect();
        sorted.sort_by_key(|thing| {
            let offset = place(thing) - self.tank.position;
            offset.dot(offset)
        });
        sorted.truncate(count);
        sorted
    }

    fn see_tank(&self, game: &Tanks, tank: &Tank, observation: &mut Observation) {
        let model = game.config.model(tank.kind);
        let share = |part: u16, whole: u16| Fixed::int(part.into()) / i32::from(whole);
        observation.vector(self.offset(tank.position));
        observation.vector(self.turned(tank.velocity) / TANK_POINTS_A_TICK);
        observation.vector(direction(tank.angle - self.tank.angle));
        observation.vector(direction(tank.angle + tank.turret_angle - self.tank.angle));
        observation.number(share(tank.crew, model.crew));
        observation.number(share(tank.hull, model.hull));
        observation.number(share(tank.reload, model.reload));
        observation.flag(tank.premium_shells > 0);
        observation.flag(tank.is_alive());
        observation.flag(tank.seat == self.tank.seat);
    }

    fn see_shells(&self, state: &State, observation: &mut Observation) {
        let shells = self.nearest(&state.shells, SHELLS_SEEN, |shell| shell.position);
        for shell in &shells {
            observation.vector(self.offset(shell.position));
            observation.vector(self.turned(shell.velocity) / SHELL_POINTS_A_TICK);
            observation.flag(shell.kind == ShellKind::Regular);
            observation.flag(shell.kind == ShellKind::Premium);
        }
        observation.zeros((SHELLS_SEEN - shells.len()) * NUMBERS_PER_SHELL);
    }

    fn see_bonuses(&self, state: &State, observation: &mut Observation) {
        let bonuses = self.nearest(&state.bonuses, BONUSES_SEEN, |bonus| bonus.position);
        for bonus in &bonuses {
            observation.vector(self.offset(bonus.position));
            for kind in [BonusKind::Medikit, BonusKind::RepairKit, BonusKind::AmmoCrate] {
                observation.flag(bonus.kind == kind);
            }
        }
        observation.zeros((BONUSES_SEEN - bonuses.len()) * NUMBERS_PER_BONUS);
    }
}

fn direction(radians: Fixed) -> Vec2 {
    Angle::from_radians(radians).direction()
}

impl Learnable for Tanks {
    fn action_space(&self) -> ActionSpace {
        ActionSpace::Continuous(4 * usize::from(self.config.format.team_size()))
    }

    fn observe(&self, state: &State, seat: u8, observation: &mut Observation) {
        for (id, tank) in state.team(seat) {
            let viewer = Viewer { tank, heading: direction(tank.angle) };
            // The field's centre and the direction of its long side locate the walls.
            observation.vector(viewer.offset(self.size() / 2));
            observation.vector(viewer.turned(Vec2::X));
            let (earlier, from_itself) = state.tanks.split_at(id);
            for seen in from_itself.iter().chain(earlier) {
                viewer.see_tank(self, seen, observation);
            }
            viewer.see_shells(state, observation);
            viewer.see_bonuses(state, observation);
        }
        observation.number(Fixed::ratio(state.frame.into(), self.config.max_frames.into()));
    }

    fn act(&self, state: &State, seat: u8, action: &[Fixed]) -> Input {
        let (orders, _) = action.as_chunks();
        let mut tanks = Vec::new();
        for ((_, tank), &[left, right, turret, trigger]) in state.team(seat).zip(orders) {
            let fire = if trigger > Fixed::ZERO { Fire::PremiumPreferred } else { Fire::None };
            tanks.push(Move::new([left, right], turret * self.turret_speed(tank), fire));
        }
        Input { tanks }
    }

    fn merit(&self, state: &State, seat: u8) -> Fixed {
        self.standing(state).lead(seat) / SCORE_POINTS
    }

    /// The field, whose y runs downward.
    fn sketch(&self, state: &State) -> Option<Sketch> {
        let size = self.size();
        let flipped = |point: Vec2| Vec2::new(point.x, size.y - point.y);
        let mut sketch = Sketch::new(size / 2, size);
        if self.config.format.players() == 2 {
            let half = self.config.field.obstacle;
            // Upright lines, side by side, fill the square.
            for tenths in -9..=9 {
                let ends =
                    [-9, 9].map(|down| size / 2 + Vec2::new(half * tenths, half * down) / 10);
                sketch.line(ends, half / 10, Ink::Dim);
            }
        }
        for bonus in &state.bonuses {
            sketch.disc(flipped(bonus.position), Fixed::int(10), Ink::Dim);
        }
        for tank in &state.tanks {
            let ink = if tank.is_alive() { Ink::Side(tank.seat) } else { Ink::Dim };
            let hull = direction(tank.angle) * 15;
            let muzzle = tank.position + direction(tank.angle + tank.turret_angle) * 60;
            sketch.line(
                [tank.position - hull, tank.position + hull].map(flipped),
                Fixed::int(28),
                ink,
            );
            sketch.line([tank.position, muzzle].map(flipped), Fixed::int(4), Ink::Bright);
        }
        for shell in &state.shells {
            sketch.disc(flipped(shell.position), Fixed::int(5), Ink::Bright);
        }
        Some(sketch)
    }
}
