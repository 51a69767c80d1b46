//! Where a tank should stand, and how it gets there.

use bitstep_core::physics::Block;
use bitstep_core::{Fixed, Vec2};

use super::{enemies, gunner, helm, nearest};
use crate::tanks::{Bonus, Hulls, State, Tank, Tanks};

/// The places that are weighed, across and down the field.
const GRID: (i32, i32) = (9, 6);
/// Between the outer ones and the walls.
const EDGE: Fixed = Fixed::int(90);
/// Within this of its post a tank has arrived.
const ARRIVED: Fixed = Fixed::int(70);

/// The costs below are in one measure, in which an enemy at point-blank range is this.
const THREAT: Fixed = Fixed::int(60);
const HALF_THREAT_RANGE: Fixed = Fixed::int(350);
/// An enemy attends to us wholly when we are half of this nearer than its next target.
const ATTENTION_SPAN: Fixed = Fixed::int(400);
const LEAST_ATTENTION: Fixed = Fixed::ratio(1, 10);
/// For each point to drive, and for each point from the nearest enemy.
const TRAVEL_COST: Fixed = Fixed::ratio(3, 100);
const DISTANCE_COST: Fixed = Fixed::ratio(3, 100);
/// By how much another post must be better.
const LOYALTY: Fixed = Fixed::int(4);
/// For each point of need.
const CREW_WORTH: Fixed = Fixed::ratio(3, 2);
const HULL_WORTH: Fixed = Fixed::ratio(1, 2);
/// A crate to a tank with no premium shells; and any kit, for keeping it from others.
const AMMO_WORTH: Fixed = Fixed::int(40);
const DENIAL_WORTH: Fixed = Fixed::int(5);
/// The chance of winning a race for a bonus that another is nearer to.
const RACE_ODDS: Fixed = Fixed::ratio(3, 10);

#[derive(Clone, Copy, Debug)]
pub struct Post {
    pub place: Vec2,
    /// The id of the bonus that lies there.
    bonus: Option<u32>,
}

impl Post {
    pub fn stands(&self, state: &State) -> bool {
        self.bonus.is_none_or(|id| state.bonuses.iter().any(|it| it.id == id))
    }

    pub fn label(&self) -> &'static str {
        if self.bonus.is_some() { "fetches a bonus" } else { "keeps out of crossfire" }
    }
}

pub fn choose_post(game: &Tanks, state: &State, id: usize, last: Option<Post>) -> Post {
    let (tank, room) = (&state.tanks[id], game.size() - Vec2::new(EDGE, EDGE) * 2);
    let spot = |x, y| Vec2::new(EDGE + room.x * x / (GRID.0 - 1), EDGE + room.y * y / (GRID.1 - 1));
    let is_free = |place: &Vec2| {
        let others =
            state.tanks.iter().filter(|it| it.position != tank.position).map(|it| it.position);
        !others
            .chain(game.obstacle().map(|it| it.centre))
            .any(|it| (it - *place).is_within(Fixed::int(130)))
    };
    let spots = (0..GRID.0).flat_map(|x| (0..GRID.1).map(move |y| spot(x, y))).filter(is_free);
    let spots = spots.map(|place| (Post { place, bonus: None }, Fixed::ZERO));
    let bonuses = state
        .bonuses
        .iter()
        .map(|it| (Post { place: it.position, bonus: Some(it.id) }, worth(game, state, tank, it)));
    let danger = Danger::to(state, tank);
    let cost = |(post, worth): &(Post, Fixed)| {
        let way = post.place - tank.position;
        let loyalty =
            if last.is_some_and(|it| it.place == post.place) { LOYALTY } else { Fixed::ZERO };
        danger.at(post.place) + danger.at(tank.position + way / 2) / 2 + way.length() * TRAVEL_COST
            - *worth
            - loyalty
    };
    spots
        .chain(bonuses)
        .min_by_key(cost)
        .map_or(Post { place: tank.position, bonus: None }, |(post, _)| post)
}

/// How much a tank wants a bonus: by its need, unless another would get there first.
fn worth(game: &Tanks, state: &State, tank: &Tank, bonus: &Bonus) -> Fixed {
    let (mut after, model) = (*tank, game.config.model(tank.kind));
    game.apply(bonus.kind, &mut after);
    let need = |now: u16, then: u16, full: u16| {
        Fixed::int((then - now).into()) * i32::from(full) / i32::from(now + full / 2)
    };
    let gain = need(tank.crew, after.crew, model.crew) * CREW_WORTH
        + need(tank.hull, after.hull, model.hull) * HULL_WORTH
        + if after.premium_shells > tank.premium_shells {
            AMMO_WORTH * 3 / (i32::from(tank.premium_shells) + 3)
        } else {
            DENIAL_WORTH
        };
    let living = state.tanks.iter().filter(|it| it.is_alive()).map(|it| it.position);
    if nearest(bonus.position, living) == Some(tank.position) { gain } else { gain * RACE_ODDS }
}

/// Each enemy's place, and how far it is from the nearest other tank that it could shoot at.
struct Danger(Vec<(Vec2, Fixed)>);

impl Danger {
    fn to(state: &State, tank: &Tank) -> Self {
        let distraction = |enemy: &Tank| {
            let others =
                enemies(state, enemy).map(|it| it.position).filter(|it| *it != tank.position);
            nearest(enemy.position, others)
                .map_or(Fixed::int(5000), |it| (it - enemy.position).length())
        };
        Self(enemies(state, tank).map(|enemy| (enemy.position, distraction(enemy))).collect())
    }

    fn at(&self, place: Vec2) -> Fixed {
        let (mut sum, mut pull, mut closest) = (Fixed::ZERO, Vec2::ZERO, Fixed::MAX);
        for &(enemy, distraction) in &self.0 {
            let distance = (enemy - place).length().max(Fixed::ONE);
            let attention = (Fixed::ONE / 2 + (distraction - distance) / ATTENTION_SPAN)
                .clamp(LEAST_ATTENTION, Fixed::ONE);
            let range = distance / HALF_THREAT_RANGE;
            let threat = attention * THREAT / (Fixed::ONE + range * range * range);
            (sum, pull, closest) =
                (sum + threat, pull + (enemy - place) * (threat / distance), closest.min(distance));
        }
        // Fire from opposite sides cancels in `pull`. Far from everyone, its own shots would miss.
        sum + (sum - pull.length()) + closest.min(Fixed::int(5000)) * DISTANCE_COST
    }
}

/// `aim` is the way to its target.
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
        return helm::face(tank, aim);
    }
    // Side on, it can drive out of a shell's way.
    let threat = nearest(tank.position, enemies(state, tank).map(|it| it.position));
    let across = threat.map_or(aim, |it| it - tank.position).perpendicular();
    helm::face(tank, if across.dot(hulls[id].heading) < Fixed::ZERO { -across } else { across })
}

/// The goal, or a point beside the first thing that stands in the way.
fn detour(game: &Tanks, hulls: &Hulls, id: usize, goal: Vec2) -> Vec2 {
    let own = hulls[id];
    let Some(heading) = (goal - own.centre).unit() else { return goal };
    let probe = Block { heading, half: Vec2::new(Fixed::ONE, own.half.y), ..own };
    let others = hulls.iter().filter(|it| it.centre != own.centre).chain(game.obstacle());
    let blocks =
        others.filter_map(|block| Some((probe.sweep(goal - own.centre, block)?.time, block)));
    let Some((_, block)) = blocks.min_by_key(|(time, _)| *time) else { return goal };
    let side = (block.centre - own.centre).unit().unwrap_or(heading).perpendicular()
        * (block.half + own.half).length();
    let is_inside = |it: &Vec2| {
        Block::level(game.size() / 2, game.size() - own.half * 4)
            .overlaps(&Block::level(*it, Vec2::ZERO))
    };
    let ways = [block.centre + side, block.centre - side].into_iter().filter(is_inside);
    nearest(goal, ways).unwrap_or(goal)
}
