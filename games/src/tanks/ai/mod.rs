//! The built-in AIs.

mod dodging;
mod easy;
mod gunner;
mod steering;
mod tactics;
mod targets;

use bitstep_core::{Controller, Fixed, Intent, Memory, Vec2};

pub use self::easy::Easy;
use self::tactics::Post;
use self::targets::{nearest, nearest_enemy};
use super::constants::TANKS;
use super::shapes::Hulls;
use super::{Fire, Input, Kind, Move, State, Tank, Tanks};

/// How far off its target the basic gun may point and still fire, in radians.
const BASIC_AIM: Fixed = Fixed::ratio(2, 100);
/// The ticks between the expert's choices of where to stand.
const POST_TICKS: u32 = 20;

/// Drives to the nearest bonus, and shoots at the nearest enemy.
#[derive(Clone, Debug)]
pub struct Basic {
    seat: u8,
}

impl Basic {
    /// The AI for a seat.
    pub fn new(seat: u8) -> Self {
        Self { seat }
    }

    fn order(game: &Tanks, state: &State, tank: &Tank) -> Move {
        let Some(target) = nearest_enemy(state, tank) else {
            return Move::default();
        };
        let bonus = nearest(tank.position, state.bonuses.iter().map(|bonus| bonus.position));
        let tracks = match bonus {
            Some(bonus) => tank.tracks_to(bonus),
            None if gunner::is_fixed(game, tank) => steering::face(tank, target - tank.position),
            None => [Fixed::ZERO; 2],
        };
        let error = tank.turret_turn_to(target);
        let fire = if error.abs() < BASIC_AIM { Fire::PremiumPreferred } else { Fire::None };
        Move::new(tracks, error, fire)
    }
}

impl Controller<Tanks> for Basic {
    fn input(&mut self, game: &Tanks, state: &State) -> Input {
        orders(state, self.seat, |_, tank| Self::order(game, state, tank))
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Tanks>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(&mut self.seat)
    }
}

/// Keeps out of crossfire, dodges or angles its armour, and fires only shots that it has simulated.
#[derive(Clone, Debug)]
pub struct Expert {
    seat: u8,
    /// By the tank's id.
    posts: [Option<Post>; TANKS],
    /// `paths` and `label` are what `intent` shows.
    paths: Vec<Vec<Vec2>>,
    label: &'static str,
}

impl Expert {
    /// The AI for a seat.
    pub fn new(seat: u8) -> Self {
        Self { seat, posts: [None; TANKS], paths: Vec::new(), label: "" }
    }

    fn order(&mut self, game: &Tanks, state: &State, hulls: &Hulls, id: usize) -> Move {
        let post = self.update_post(game, state, id);
        let aim = gunner::aim(game, state, hulls, id);
        let wanted = tactics::tracks(game, state, hulls, id, &post, aim.way);
        let escape = dodging::escape(game, state, hulls, id, wanted);

        let position = state.tanks[id].position;
        self.label = if escape.is_some() { "dodges" } else { post.label() };
        self.paths.push(vec![position, post.place]);
        self.paths.push(vec![position, position + aim.way]);
        Move::new(escape.unwrap_or(wanted), aim.turn, aim.fire)
    }

    /// A tank keeps its post until the next scheduled choice, or until the bonus there has gone.
    fn update_post(&mut self, game: &Tanks, state: &State, id: usize) -> Post {
        let is_time_to_think = state.frame.is_multiple_of(POST_TICKS);
        let post = match self.posts[id] {
            Some(post) if !is_time_to_think && post.is_still_valid(state) => post,
            last => tactics::choose_post(game, state, id, last),
        };
        self.posts[id] = Some(post);
        post
    }
}

impl Controller<Tanks> for Expert {
    fn input(&mut self, game: &Tanks, state: &State) -> Input {
        let hulls = game.hulls(state);
        self.paths.clear();
        orders(state, self.seat, |id, _| self.order(game, state, &hulls, id))
    }

    /// Picks mediums, which dodge best. The expert wins far more with them than with either other
    /// type.
    fn pick(&self, _game: &Tanks) -> Option<Vec<Kind>> {
        Some(vec![Kind::Medium])
    }

    fn intent(&self, _game: &Tanks) -> Option<Intent> {
        (!self.paths.is_empty()).then(|| Intent::new(self.label, self.paths.clone()))
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Tanks>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(&mut self.posts)
    }
}

/// Builds a seat's input by calling `order` for each living tank. Wrecks get the neutral move.
fn orders(state: &State, seat: u8, mut order: impl FnMut(usize, &Tank) -> Move) -> Input {
    let orders = state
        .team(seat)
        .map(|(id, tank)| if tank.is_alive() { order(id, tank) } else { Move::default() });
    Input { tanks: orders.collect() }
}
