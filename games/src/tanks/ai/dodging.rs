//! Plays the shells in flight ahead, against each way that a tank could drive.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};

use crate::tanks::{Effect, Hulls, Shell, State, Tanks, driving};

/// In ticks.
const HORIZON: usize = 70;
/// A shell that passes farther from the tank's centre than this is no threat.
const BERTH: Fixed = Fixed::int(170);
/// A pass this close is half as bad as a hit, since the forecast is not exact.
const MARGIN: Fixed = Fixed::int(5);

/// Tracks that come off better than the `wanted` ones, if any do. Where no way escapes a shell, the
/// best is one that turns the armour to it.
pub fn escape(
    game: &Tanks,
    state: &State,
    hulls: &Hulls,
    id: usize,
    wanted: [Fixed; 2],
) -> Option<[Fixed; 2]> {
    let threats: Vec<_> =
        state.shells.iter().filter_map(|it| Threat::of(game, it, hulls, id)).collect();
    let harm = |tracks| harm(game, state, hulls, id, tracks, &threats);
    let feared = harm(wanted);
    if feared == 0 {
        return None;
    }
    let halves = [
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
    let ways = halves.into_iter().map(|tracks| tracks.map(|it| Fixed::int(it) / 2));
    let (least, tracks) =
        ways.map(|tracks| (harm(tracks), tracks)).min_by_key(|(harm, _)| *harm)?;
    (least < feared).then_some(tracks)
}

#[derive(Clone, Copy)]
struct Threat {
    shell: Shell,
    casing: Block,
}

impl Threat {
    fn of(game: &Tanks, shell: &Shell, hulls: &Hulls, id: usize) -> Option<Self> {
        let casing = game.casing(shell);
        let to_tank = hulls[id].centre - shell.position;
        let (ahead, aside) = (to_tank.dot(casing.heading), to_tank.cross(casing.heading).abs());
        if ahead < -hulls[id].half.x || aside > BERTH {
            return None;
        }
        let way_there = casing.heading * (ahead - hulls[id].half.x * 2).max(Fixed::ZERO);
        let is_stopped = game.obstacle().is_some_and(|it| casing.sweep(way_there, it).is_some());
        (!is_stopped).then_some(Self { shell: *shell, casing })
    }
}

/// In half points of crew and hull, with the crew counted twice.
fn harm(
    game: &Tanks,
    state: &State,
    hulls: &Hulls,
    id: usize,
    tracks: [Fixed; 2],
    threats: &[Threat],
) -> u32 {
    let (mut tank, mut hull, mut harm) = (state.tanks[id], hulls[id], 0);
    let engine = game.engine(&tank);
    let is_near = |other: &&Block| {
        (other.centre - hull.centre).is_within(BERTH * 2) && other.centre != hull.centre
    };
    let blocks: Vec<_> = hulls.iter().filter(is_near).chain(&game.solids).collect();
    let mut threats: Vec<_> = threats.iter().map(|&it| (it, 0)).collect();
    for _ in 0..HORIZON {
        if threats.is_empty() {
            break;
        }
        engine.drive(&mut tank, hull.heading, tracks);
        for contact in blocks.iter().filter_map(|block| hull.contact(block, Fixed::ZERO)) {
            tank.velocity -= contact.normal * tank.velocity.dot(contact.normal).min(Fixed::ZERO);
            tank.angular_speed = tank.angular_speed * 9 / 10;
        }
        driving::advance(&mut tank);
        // A turn of one tick is small enough for the series' first terms.
        let turn = tank.angular_speed;
        hull.heading =
            hull.heading * (Fixed::ONE - turn * turn / 2) + hull.heading.perpendicular() * turn;
        hull.centre = tank.position;

        let padded = Block { half: hull.half + Vec2::new(MARGIN, MARGIN), ..hull };
        threats.retain_mut(|(Threat { shell, casing }, worst)| {
            let ammunition = game.config.ammunition(shell.kind);
            shell.velocity = shell.velocity * ammunition.speed_factor;
            let start = Block { centre: casing.centre + tank.velocity, ..*casing };
            casing.centre += shell.velocity;
            let cost = |block: &Block| {
                let strike = start.sweep(shell.velocity - tank.velocity, block)?;
                Some(
                    u32::from(ammunition.damage)
                        * match game.effect(shell, tank.kind, hull.heading, strike.normal) {
                            Effect::Ricochet => 0,
                            Effect::Dent => 1,
                            Effect::Pierce => 3,
                        }
                        + 2,
                )
            };
            let graze = cost(&padded);
            let hit = graze.and_then(|_| cost(&hull));
            let now = hit.map(|it| 2 * it).or(graze).unwrap_or(0).max(*worst);
            harm += now - std::mem::replace(worst, now);
            hit.is_none() && (hull.centre - casing.centre).dot(casing.heading) > -hull.half.x * 2
        });
    }
    harm
}
