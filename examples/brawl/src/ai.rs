//! The AI. It has no model of the map, and finds the ground with ray casts.

use bitstep_core::{Controller, Fixed, Quantised, Rng, Vec2};

use crate::category::{self, GROUND, LEDGE, PROP};
use crate::fighter::{Fighter, Input};
use crate::gun::FULL_CHARGE;
use crate::rules::Brawl;
use crate::shot;
use crate::state::State;

#[derive(Clone, Copy)]
pub struct Skill {
    /// The most frames that it waits between two shots.
    pause: u32,
    /// The largest aiming error, in metres at the target.
    error: Fixed,
}

pub const EASY: Skill = Skill { pause: 240, error: Fixed::int(2) };
pub const NORMAL: Skill = Skill { pause: 100, error: Fixed::ratio(13, 10) };
pub const HARD: Skill = Skill { pause: 25, error: Fixed::ratio(7, 10) };

/// How many frames a shot may be overdue before the AI considers a detour.
const PATIENCE: u32 = 120;
// In metres.
const LONGEST_JUMP: i32 = 7;
const HIGHEST_JUMP: i32 = 4;
const ZAP_RANGE: Fixed = Fixed::int(7);
const BLAST_RANGE: Fixed = Fixed::int(15);

pub struct Robot {
    skill: Skill,
    seat: u8,
    rng: Rng,
    plan: Plan,
}

/// The plan for the next shot.
#[derive(Default)]
struct Plan {
    not_before: u32,
    charge: u8,
    error: Fixed,
    /// Where it wants to stand, in metres to the right of its target.
    offset: Fixed,
    /// A detour that replaces the goal, in metres to the right.
    detour: Option<Fixed>,
}

impl Robot {
    pub fn new(skill: Skill, seat: u8, seed: u64) -> Self {
        Self { skill, seat, rng: Rng::new(seed), plan: Plan::default() }
    }

    fn make_plan(&mut self, frame: u32) {
        let Skill { pause, error } = self.skill;
        let side = if self.rng.below(2) == 0 { -1 } else { 1 };
        self.plan = Plan {
            not_before: frame + pause / 4 + self.rng.below(pause),
            charge: if self.rng.below(2) == 0 { FULL_CHARGE } else { 3 },
            error: self.rng.between(-error, error),
            offset: self.rng.between(Fixed::int(3), Fixed::int(7)) * side,
            detour: None,
        };
    }

    /// Holds the trigger until the planned charge is reached, and then fires at whatever is in the way.
    fn fire(&mut self, state: &State, own: &Fighter, foe: &Fighter, input: Input) -> Input {
        let way = foe.position() - own.position();
        let is_in_sight =
            shot::cast(&state.world, own, way).is_some_and(|hit| hit.body == foe.body);
        let is_zap = self.plan.charge < FULL_CHARGE && is_in_sight && way.is_within(ZAP_RANGE);
        if own.gun.charge >= if is_zap { self.plan.charge } else { FULL_CHARGE } {
            self.make_plan(state.frame);
            return input;
        }
        let is_due = state.frame >= self.plan.not_before && way.is_within(BLAST_RANGE);
        let fire = is_due || own.gun.charge > 0;
        if fire { Input { fire, ..input }.aiming(way + Vec2::Y * self.plan.error) } else { input }
    }
}

impl<const RULES: u32> Controller<Brawl<RULES>> for Robot {
    fn input(&mut self, _: &Brawl<RULES>, state: &State) -> Input {
        let own = &state.fighters[usize::from(self.seat)];
        let distance = |at: Vec2| (at - own.position()).length();
        let foe = state.opponents(self.seat).min_by_key(|foe| distance(foe.position()));
        let (Some(foe), true) = (foe, own.is_fighting()) else { return Input::default() };
        if self.plan.charge == 0 {
            self.make_plan(state.frame);
        }
        // A long-overdue shot means that something blocks the path, so now and then try a detour.
        let overdue = state.frame.saturating_sub(self.plan.not_before);
        if overdue > PATIENCE && own.gun.charge == 0 && overdue.is_multiple_of(PATIENCE / 2) {
            self.plan.detour =
                (self.rng.below(3) == 0).then(|| self.rng.between(-BLAST_RANGE, BLAST_RANGE));
        }

        let gifts = state.pickups.iter().filter(|it| it.gift().is_some()).map(|it| it.at);
        let is_worth_it = |at: &Vec2| overdue < PATIENCE && distance(*at) < Fixed::int(8);
        let gift = gifts.filter(is_worth_it).min_by_key(|at| distance(*at));
        let goal = gift.unwrap_or(foe.position() + Vec2::X * self.plan.offset);
        let detour = self.plan.detour.map(|right| Vec2::new(right, right.abs()));
        let input = walk(state, own, detour.unwrap_or(goal - own.position()));
        self.fire(state, own, foe, input)
    }
}

/// The input that moves a fighter along `way`, unless that leads into the sea.
fn walk(state: &State, own: &Fighter, way: Vec2) -> Input {
    // Whether there is ground `right` metres to the right, at most `above` metres over the fighter.
    let has_ground = |right: Fixed, above: i32| {
        let from = own.position() + Vec2::new(right, Fixed::int(above));
        let hit = state.world.cast_ray(
            from,
            -Vec2::Y * (from.y + Fixed::ONE),
            category::only(GROUND | LEDGE),
        );
        hit.is_ok_and(|hit| hit.is_some())
    };
    let mut run = if way.x.abs() > Fixed::ratio(1, 2) { way.x.signum() } else { Fixed::ZERO };
    let is_below_goal = way.y > Fixed::int(2) && way.x.abs() < Fixed::int(5);
    let is_falling = own.velocity.y < Fixed::ZERO;
    let mut wants_jump =
        is_below_goal && (own.is_on_ground() || is_falling && has_ground(Fixed::ZERO, 0));

    if own.is_on_ground() {
        let wall =
            state.world.cast_ray(own.position(), Vec2::X * run, category::only(GROUND | PROP));
        if wall.is_ok_and(|hit| hit.is_some()) {
            wants_jump = true;
        } else if !has_ground(run * Fixed::ratio(6, 5), 1) {
            wants_jump = (3..=LONGEST_JUMP).any(|metres| has_ground(run * metres, 1));
            run = if wants_jump { run } else { Fixed::ZERO };
        }
    } else if !has_ground(own.velocity.x / 4, 0) {
        let ahead = if own.velocity.x < Fixed::ZERO { -Fixed::ONE } else { Fixed::ONE };
        let mut nearest_first = (0..20).flat_map(|metres| [ahead * metres, -ahead * metres]);
        let safety =
            nearest_first.find(|right| has_ground(*right + own.velocity.x / 4, HIGHEST_JUMP));
        run = safety.map_or(run, |right| (right + own.velocity.x / 4).signum());
        wants_jump = own.velocity.y < Fixed::int(-6);
    }

    let is_rising = own.velocity.y > Fixed::ZERO;
    let feet = -Fighter::SIZE.y.floor() - 1;
    Input {
        run: Quantised::<i8, _>::nearest(run),
        // The button must be released between two jumps.
        jump: if own.jump.is_held { is_rising } else { wants_jump },
        drop: way.y < Fixed::int(-2) && own.is_on_ground() && has_ground(Fixed::ZERO, feet),
        ..Input::default()
    }
}
