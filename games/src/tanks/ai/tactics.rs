//! Where a tank should stand, and how it gets there.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};
use serde::{Deserialize, Serialize};

use super::targets::{enemies, nearest, nearest_enemy};
use super::{gunner, steering};
use crate::tanks::shapes::Hulls;
use crate::tanks::{Bonus, State, Tank, Tanks};

/// The grid of candidate posts, across and down the field.
const GRID_COLUMNS: i32 = 9;
const GRID_ROWS: i32 = 6;
/// The distance between the outer posts and the walls.
const EDGE: Fixed = Fixed::int(90);
/// Within this of its post a tank has arrived.
const ARRIVED: Fixed = Fixed::int(70);
/// A place this near to another tank or to the obstacle's centre is taken.
const CROWDED: Fixed = Fixed::int(130);
/// The distance to use when there is no such tank.
const FAR_AWAY: Fixed = Fixed::int(5000);

/// The cost of an enemy at point-blank range. All costs below are on this scale.
const THREAT: Fixed = Fixed::int(60);
/// The distance at which an enemy is half as great a threat.
const HALF_THREAT_RANGE: Fixed = Fixed::int(350);
/// An enemy's attention is fully on us when we are nearer than its next target by half of this.
const ATTENTION_SPAN: Fixed = Fixed::int(400);
const LEAST_ATTENTION: Fixed = Fixed::ratio(1, 10);
/// The costs per point of distance to drive, and per point of distance from the nearest enemy.
const TRAVEL_COST: Fixed = Fixed::ratio(3, 100);
const DISTANCE_COST: Fixed = Fixed::ratio(3, 100);
/// How much better a new post must be than the current one.
const LOYALTY: Fixed = Fixed::int(4);
/// The worth of restored crew and hull, per point of need.
const CREW_WORTH: Fixed = Fixed::ratio(3, 2);
const HULL_WORTH: Fixed = Fixed::ratio(1, 2);
/// The worth of an ammo crate to a tank with no premium shells, and of denying any kit to others.
const AMMO_WORTH: Fixed = Fixed::int(40);
const DENIAL_WORTH: Fixed = Fixed::int(5);
/// The chance of winning a race for a bonus that another tank is nearer to.
const RACE_ODDS: Fixed = Fixed::ratio(3, 10);

/// Where a tank means to stand.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Post {
    pub place: Vec2,
    /// The id of the bonus that lies there.
    bonus: Option<u32>,
}

impl Post {
    /// Returns `false` once the bonus that the post was chosen for has gone.
    pub fn is_still_valid(&self, state: &State) -> bool {
        self.bonus.is_none_or(|id| state.bonuses.iter().any(|bonus| bonus.id == id))
    }

    pub fn label(&self) -> &'static str {
        if self.bonus.is_some() { "fetches a bonus" } else { "keeps out of crossfire" }
    }
}

/// The cheapest of the free places on the grid and the bonuses. The first wins a tie.
pub fn choose_post(game: &Tanks, state: &State, id: usize, last: Option<Post>) -> Post {
    let tank = &state.tanks[id];
    let danger = Danger::to(state, tank);
    let cost = |place: Vec2, worth: Fixed| {
        let way = place - tank.position;
        let risk = danger.at(place) + danger.at(tank.position + way / 2) / 2;
        let is_last = last.is_some_and(|last| last.place == place);
        let loyalty = if is_last { LOYALTY } else { Fixed::ZERO };
        risk + way.length() * TRAVEL_COST - worth - loyalty
    };
    let on_grid = grid(game)
        .filter(|&place| is_free(game, state, tank, place))
        .map(|place| (Post { place, bonus: None }, cost(place, Fixed::ZERO)));
    let at_bonuses = state.bonuses.iter().map(|bonus| {
        let post = Post { place: bonus.position, bonus: Some(bonus.id) };
        (post, cost(post.place, worth(game, state, tank, bonus)))
    });
    match on_grid.chain(at_bonuses).min_by_key(|&(_, cost)| cost) {
        Some((post, _)) => post,
        None => Post { place: tank.position, bonus: None },
    }
}

fn grid(game: &Tanks) -> impl Iterator<Item = Vec2> {
    let room = game.size() - Vec2::new(EDGE, EDGE) * 2;
    (0..GRID_COLUMNS).flat_map(move |column| {
        let x = EDGE + room.x * column / (GRID_COLUMNS - 1);
        (0..GRID_ROWS).map(move |row| Vec2::new(x, EDGE + room.y * row / (GRID_ROWS - 1)))
    })
}

fn is_free(game: &Tanks, state: &State, tank: &Tank, place: Vec2) -> bool {
    let is_close = |centre: Vec2| (centre - place).is_within(CROWDED);
    let has_tank =
        state.tanks.iter().any(|other| other.position != tank.position && is_close(other.position));
    !has_tank && !game.obstacle().is_some_and(|obstacle| is_close(obstacle.centre))
}

/// A bonus's worth to a tank: its need, discounted if another tank is nearer.
fn worth(game: &Tanks, state: &State, tank: &Tank, bonus: &Bonus) -> Fixed {
    let model = game.config.model(tank.kind);
    let mut after = *tank;
    game.apply_bonus(bonus.kind, &mut after);
    // The fewer points the tank has left, the more each is worth.
    let need = |now: u16, then: u16, full: u16| {
        Fixed::int((then - now).into()) * i32::from(full) / i32::from(now + full / 2)
    };
    let crew_gain = need(tank.crew, after.crew, model.crew) * CREW_WORTH;
    let hull_gain = need(tank.hull, after.hull, model.hull) * HULL_WORTH;
    let other_gain = if after.premium_shells > tank.premium_shells {
        AMMO_WORTH * 3 / (i32::from(tank.premium_shells) + 3)
    } else {
        DENIAL_WORTH
    };
    let gain = crew_gain + hull_gain + other_gain;
    let living = state.tanks.iter().filter(|other| other.is_alive()).map(|other| other.position);
    if nearest(bonus.position, living) == Some(tank.position) { gain } else { gain * RACE_ODDS }
}

/// How dangerous each place on the field is to one tank.
struct Danger {
    enemies: Vec<Enemy>,
}

struct Enemy {
    position: Vec2,
    /// The enemy's distance from the nearest other tank that it could shoot at.
    to_other_target: Fixed,
}

impl Danger {
    fn to(state: &State, tank: &Tank) -> Self {
        let assess = |enemy: &Tank| {
            let targets = enemies(state, enemy).map(|target| target.position);
            let other_targets = targets.filter(|&position| position != tank.position);
            let to_other_target = match nearest(enemy.position, other_targets) {
                Some(target) => (target - enemy.position).length(),
                None => FAR_AWAY,
            };
            Enemy { position: enemy.position, to_other_target }
        };
        Self { enemies: enemies(state, tank).map(assess).collect() }
    }

    fn at(&self, place: Vec2) -> Fixed {
        let mut total = Fixed::ZERO;
        let mut resultant = Vec2::ZERO;
        let mut closest = FAR_AWAY;
        for enemy in &self.enemies {
            let to_enemy = enemy.position - place;
            let distance = to_enemy.length().max(Fixed::ONE);
            let attention = (Fixed::ONE / 2 + (enemy.to_other_target - distance) / ATTENTION_SPAN)
                .clamp(LEAST_ATTENTION, Fixed::ONE);
            let range = distance / HALF_THREAT_RANGE;
            let threat = attention * THREAT / (Fixed::ONE + range * range * range);
            total += threat;
            resultant += to_enemy * (threat / distance);
            closest = closest.min(distance);
        }
        // Threats from opposite sides cancel in the resultant, so the shortfall measures crossfire.
        let crossfire = total - resultant.length();
        // Far from every enemy, the tank's own shots would miss.
        total + crossfire + closest * DISTANCE_COST
    }
}

/// The track powers that take a tank to its post, or turn it once there. `aim` is the offset to its
/// target.
pub fn tracks(
    game: &Tanks,
    state: &State,
    hulls: &Hulls,
    id: usize,
    post: &Post,
    aim: Vec2,
) -> [Fixed; 2] {
    let tank = &state.tanks[id];
    if post.bonus.is_some() || !(post.place - tank.position).is_within(ARRIVED) {
        return tank.tracks_to(detour(game, hulls, id, post.place));
    }
    if gunner::is_fixed(game, tank) {
        return steering::face(tank, aim);
    }
    // Side on to the enemy, the tank can drive out of a shell's way.
    let threat = nearest_enemy(state, tank);
    let across = threat.map_or(aim, |enemy| enemy - tank.position).perpendicular();
    steering::face(tank, if across.dot(hulls[id].heading) < Fixed::ZERO { -across } else { across })
}

/// The goal, or a point beside the first thing that stands in the way.
fn detour(game: &Tanks, hulls: &Hulls, id: usize, goal: Vec2) -> Vec2 {
    let own = hulls[id];
    let Some(heading) = (goal - own.centre).unit() else { return goal };
    let probe = Block { heading, half: Vec2::new(Fixed::ONE, own.half.y), ..own };
    let others = hulls.iter().filter(|hull| hull.centre != own.centre).chain(game.obstacle());
    let blocks =
        others.filter_map(|block| Some((probe.sweep(goal - own.centre, block)?.time, block)));
    let Some((_, block)) = blocks.min_by_key(|(time, _)| *time) else { return goal };
    let to_block = (block.centre - own.centre).unit().unwrap_or(heading);
    let side = to_block.perpendicular() * (block.half + own.half).length();
    let clear_of_walls = Block::level(game.size() / 2, game.size() - own.half * 4);
    let is_inside = |point: &Vec2| clear_of_walls.overlaps(&Block::level(*point, Vec2::ZERO));
    let ways = [block.centre + side, block.centre - side].into_iter().filter(is_inside);
    nearest(goal, ways).unwrap_or(goal)
}
