//! The built-in commanders.

mod dodging;
mod gunner;
mod helm;
mod tactics;

use bitstep_core::{Controller, Fixed, Intent, Vec2};

use self::tactics::Post;
use super::{Fire, Input, Kind, Move, State, TANKS, Tank, Tanks};

/// How far off its target the basic gun may point and still fire, in radians.
const BASIC_AIM: Fixed = Fixed::ratio(2, 100);
/// The expert thinks about where to stand once in so many ticks.
const POST_TICKS: u32 = 20;

/// Drives to the nearest bonus, and shoots at the nearest enemy.
#[derive(Clone, Debug)]
pub struct Basic {
    seat: u8,
}

impl Basic {
    /// The commander of a seat.
    pub fn new(seat: u8) -> Self {
        Self { seat }
    }

    fn order(game: &Tanks, state: &State, tank: &Tank) -> Move {
        let Some(target) = nearest(tank.position, enemies(state, tank).map(|it| it.position))
        else {
            return Move::default();
        };
        let bonus = nearest(tank.position, state.bonuses.iter().map(|it| it.position));
        let tracks = match bonus {
            Some(bonus) => tank.tracks_to(bonus),
            None if gunner::is_fixed(game, tank) => helm::face(tank, target - tank.position),
            None => [Fixed::ZERO; 2],
        };
        let error = tank.turret_turn_to(target);
        Move::new(
            tracks,
            error,
            if error.abs() < BASIC_AIM { Fire::PremiumPreferred } else { Fire::None },
        )
    }
}

impl Controller<Tanks> for Basic {
    fn input(&mut self, game: &Tanks, state: &State) -> Input {
        orders(state, self.seat, |_, tank| Self::order(game, state, tank))
    }
}

/// Keeps out of crossfire, dodges or angles its armour, and fires only shots that it has played ahead.
#[derive(Clone, Debug)]
pub struct Expert {
    seat: u8,
    /// By the tank's id.
    posts: [Option<Post>; TANKS],
    paths: Vec<Vec<Vec2>>,
    label: &'static str,
}

impl Expert {
    /// The commander of a seat.
    pub fn new(seat: u8) -> Self {
        Self { seat, posts: [None; TANKS], paths: Vec::new(), label: "" }
    }
}

impl Controller<Tanks> for Expert {
    fn input(&mut self, game: &Tanks, state: &State) -> Input {
        let hulls = game.hulls(state);
        self.paths.clear();
        orders(state, self.seat, |id, tank| {
            let kept = self.posts[id]
                .filter(|it| !state.frame.is_multiple_of(POST_TICKS) && it.stands(state));
            let post =
                kept.unwrap_or_else(|| tactics::choose_post(game, state, id, self.posts[id]));
            self.posts[id] = Some(post);
            let aim = gunner::aim(game, state, &hulls, id);
            let wanted = tactics::tracks(game, state, &hulls, id, &post, aim.way);
            let escape = dodging::escape(game, state, &hulls, id, wanted);
            self.label = if escape.is_some() { "dodges" } else { post.label() };
            self.paths.extend([
                vec![tank.position, post.place],
                vec![tank.position, tank.position + aim.way],
            ]);
            Move::new(escape.unwrap_or(wanted), aim.turn, aim.fire)
        })
    }

    /// It dodges best. With it the expert wins far more than with either other type.
    fn pick(&self, _game: &Tanks) -> Option<Vec<Kind>> {
        Some(vec![Kind::Medium])
    }

    fn intent(&self, _game: &Tanks) -> Option<Intent> {
        (!self.paths.is_empty()).then(|| Intent::new(self.label, self.paths.clone()))
    }
}

/// Wrecks get the neutral move.
fn orders(state: &State, seat: u8, mut order: impl FnMut(usize, &Tank) -> Move) -> Input {
    let orders = state
        .team(seat)
        .map(|(id, it)| if it.is_alive() { order(id, it) } else { Move::default() });
    Input { tanks: orders.collect() }
}

fn enemies<'a>(state: &'a State, of: &'a Tank) -> impl Iterator<Item = &'a Tank> + Clone {
    state.tanks.iter().filter(|tank| tank.is_alive() && tank.seat != of.seat)
}

fn nearest(from: Vec2, places: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    places.min_by_key(|&place| (place - from).dot(place - from))
}
