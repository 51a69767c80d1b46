//! Dodging: simulates the shells in flight against each way that a tank could drive.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};

use crate::tanks::shapes::Hulls;
use crate::tanks::{Effect, Shell, State, Tank, Tanks, driving};

/// How far ahead the forecast looks, in ticks.
const HORIZON: usize = 70;
/// A shell that passes farther from the tank's centre than this is no threat.
const BERTH: Fixed = Fixed::int(170);
/// A pass this close is half as bad as a hit, since the forecast is not exact.
const MARGIN: Fixed = Fixed::int(5);
/// Added to the cost of every hit, so that even a ricochet is worth avoiding.
const BASE_COST: u32 = 2;
/// The ways to drive that are tried: the left and the right track, in halves of full power.
const MANOEUVRES: [[i32; 2]; 13] = [
    [2, 2],
    [-2, -2],
    [2, 1],
    [1, 2],
    [-2, -1],
    [-1, -2],
    [2, 0],
    [0, 2],
    [-2, 0],
    [0, -2],
    [2, -2],
    [-2, 2],
    [0, 0],
];

/// Returns track powers that take less damage than `wanted`, if there are any. If no manoeuvre
/// escapes a shell, the best one angles the armour against it.
pub fn escape(
    game: &Tanks,
    state: &State,
    hulls: &Hulls,
    id: usize,
    wanted: [Fixed; 2],
) -> Option<[Fixed; 2]> {
    let threats: Vec<_> =
        state.shells.iter().filter_map(|shell| Threat::of(game, shell, &hulls[id])).collect();
    let cost_of = |tracks| forecast_cost(game, state, hulls, id, tracks, &threats);
    let mut least_cost = cost_of(wanted);
    if least_cost == 0 {
        return None;
    }
    let mut best = None;
    for manoeuvre in MANOEUVRES {
        let tracks = manoeuvre.map(|halves| Fixed::int(halves) / 2);
        let cost = cost_of(tracks);
        if cost < least_cost {
            least_cost = cost;
            best = Some(tracks);
        }
    }
    best
}

/// A shell that may hit the tank.
#[derive(Clone, Copy)]
struct Threat {
    shell: Shell,
    casing: Block,
    /// The shell's highest cost in any tick of the forecast so far.
    worst_cost: u32,
}

impl Threat {
    /// `None` if the shell has passed, flies wide, or will meet the obstacle first.
    fn of(game: &Tanks, shell: &Shell, hull: &Block) -> Option<Self> {
        let casing = game.shell_block(shell);
        let to_tank = hull.centre - shell.position;
        let ahead = to_tank.dot(casing.heading);
        let aside = to_tank.cross(casing.heading).abs();
        if ahead < -hull.half.x || aside > BERTH {
            return None;
        }
        let way_there = casing.heading * (ahead - hull.half.x * 2).max(Fixed::ZERO);
        if game.obstacle().is_some_and(|obstacle| casing.sweep(way_there, obstacle).is_some()) {
            return None;
        }
        Some(Self { shell: *shell, casing, worst_cost: 0 })
    }

    /// Advances the shell one tick against a tank that has already moved, and returns whether it is
    /// still a threat. `padded` is the hull plus the margin.
    fn fly(&mut self, game: &Tanks, tank: &Tank, hull: &Block, padded: &Block) -> bool {
        let ammunition = game.config.ammunition(self.shell.kind);
        self.shell.velocity = self.shell.velocity * ammunition.speed_factor;
        let start = Block { centre: self.casing.centre + tank.velocity, ..self.casing };
        self.casing.centre += self.shell.velocity;

        let cost_against = |block: &Block| {
            let strike = start.sweep(self.shell.velocity - tank.velocity, block)?;
            let weight = match game.effect(&self.shell, tank.kind, hull.heading, strike.normal) {
                Effect::Ricochet => 0,
                Effect::Dent => 1,
                Effect::Pierce => 3,
            };
            Some(u32::from(ammunition.damage) * weight + BASE_COST)
        };
        if let Some(graze_cost) = cost_against(padded) {
            if let Some(hit_cost) = cost_against(hull) {
                self.worst_cost = self.worst_cost.max(2 * hit_cost);
                return false;
            }
            self.worst_cost = self.worst_cost.max(graze_cost);
        }
        let ahead = (hull.centre - self.casing.centre).dot(self.casing.heading);
        ahead > -hull.half.x * 2
    }
}

/// What the threats would cost a tank that held these tracks. It is in half points of crew and hull,
/// with the crew counted twice.
fn forecast_cost(
    game: &Tanks,
    state: &State,
    hulls: &Hulls,
    id: usize,
    tracks: [Fixed; 2],
    threats: &[Threat],
) -> u32 {
    let mut tank = state.tanks[id];
    let mut hull = hulls[id];
    let engine = game.engine(&tank);
    let is_near = |other: &&Block| {
        (other.centre - hull.centre).is_within(BERTH * 2) && other.centre != hull.centre
    };
    let blocks: Vec<_> = hulls.iter().filter(is_near).chain(&game.solids).collect();
    let mut threats = threats.to_vec();
    let mut total_cost = 0;
    for _ in 0..HORIZON {
        if threats.is_empty() {
            break;
        }
        engine.drive(&mut tank, hull.heading, tracks);
        advance_roughly(&mut tank, &mut hull, &blocks);
        let padded = Block { half: hull.half + Vec2::new(MARGIN, MARGIN), ..hull };
        threats.retain_mut(|threat| {
            let counted = threat.worst_cost;
            let is_still_a_threat = threat.fly(game, &tank, &hull, &padded);
            total_cost += threat.worst_cost - counted;
            is_still_a_threat
        });
    }
    total_cost
}

/// A cheap stand-in for a tick of the rules: the tank slides along any block that it touches.
fn advance_roughly(tank: &mut Tank, hull: &mut Block, blocks: &[&Block]) {
    for block in blocks {
        if let Some(contact) = hull.contact(block, Fixed::ZERO) {
            tank.velocity -= contact.normal * tank.velocity.dot(contact.normal).min(Fixed::ZERO);
            tank.angular_speed = tank.angular_speed * 9 / 10;
        }
    }
    driving::advance(tank);
    // A turn of one tick is small enough for the first terms of the series for cosine and sine.
    let turn = tank.angular_speed;
    hull.heading =
        hull.heading * (Fixed::ONE - turn * turn / 2) + hull.heading.perpendicular() * turn;
    hull.centre = tank.position;
}
