//! A fighter: how it runs, jumps and is knocked about.

use bitstep_core::{ConfigError, Fixed, Quantised, Vec2};
use bitstep_world::{BodyDef, BodyId, Character, CharacterShape, Filter, Hit, Shape, World};
use serde::{Deserialize, Serialize};

use crate::category::{self, FIGHTER, GROUND, LEDGE, PROP};
use crate::event::{Event, EventKind};
use crate::gun::Gun;
use crate::pace::FRAME_RATE;

// In m/s.
const RUN_SPEED: Fixed = Fixed::int(8);
const CHARGING_SPEED: Fixed = Fixed::int(4);
const JUMP_SPEED: Fixed = Fixed::int(17);
const AIR_JUMP_SPEED: Fixed = Fixed::int(15);
const FALL_SPEED: Fixed = Fixed::int(22);
pub(crate) const TOP_SPEED: Fixed = Fixed::int(50);
// In m/s². A fighter falls faster than a crate, which makes its jumps crisp.
const GRAVITY: Fixed = Fixed::int(44);
const GROUND_GRIP: Fixed = Fixed::int(70);
const AIR_GRIP: Fixed = Fixed::int(36);
/// In newtons: a fighter's weight on a bridge, and its push on a crate.
const WEIGHT: Fixed = Fixed::int(700);
const SHOVE: Fixed = Fixed::int(450);
/// A jump still works this many frames after leaving an edge, or if pressed this many before landing.
const FORGIVEN_FRAMES: u8 = 6;
const MOST_DAMAGE: u16 = 300;
/// At this damage, knockback is twice as fast as at zero damage.
const DOUBLING_DAMAGE: i64 = 70;
/// A fall scores for whoever last hit the fighter within this many frames.
const BLAME_FRAMES: u16 = 6 * FRAME_RATE as u16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// From -1 (left) to 1 (right).
    pub run: Quantised<i8, 100>,
    /// Held for a higher jump.
    pub jump: bool,
    /// Drops through a ledge, a platform or a bridge.
    pub drop: bool,
    /// Held to charge. Releasing it fires.
    pub fire: bool,
    /// The aim direction. If it is zero, the gun aims itself at a target ahead.
    pub aim: [Quantised<i8, 100>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Life {
    Fighting,
    Sunk {
        frames_left: u8,
    },
    /// Its player has left for good.
    Gone,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Fighter {
    pub life: Life,
    pub score: i16,
    pub character: Character,
    /// A kinematic body that follows the character, so that rays and crates can hit the fighter.
    pub body: BodyId,
    pub velocity: Vec2,
    pub faces_left: bool,
    /// In percent. More damage means more knockback.
    pub damage: u16,
    /// The frames left of a tumble, during which the fighter cannot be steered.
    pub stun_frames: u8,
    pub shield_frames: u16,
    pub gun: Gun,
    pub(crate) jump: Jump,
    pub(crate) blame: Option<Blame>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Jump {
    pub is_held: bool,
    pub has_air_jump: bool,
    /// The frames since it stood on the ground, and since jump was pressed, counted down from
    /// [`FORGIVEN_FRAMES`].
    ground_frames: u8,
    press_frames: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Blame {
    pub seat: u8,
    frames_left: u16,
}

/// A shot, a blast or a flying crate.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    /// The knockback velocity for a fighter with no damage.
    pub velocity: Vec2,
    pub damage: u16,
    pub by: Option<u8>,
}

impl Input {
    pub fn aiming(self, way: Vec2) -> Self {
        let way = way.unit().unwrap_or_default();
        Self { aim: [way.x, way.y].map(Quantised::<i8, _>::nearest), ..self }
    }
}

impl Fighter {
    pub const SIZE: Vec2 = Vec2::new(Fixed::ratio(8, 10), Fixed::ratio(13, 10));

    pub(crate) fn add(world: &mut World, at: Vec2) -> Result<Self, ConfigError> {
        let shape =
            Shape::rectangle(Self::SIZE).with_filter(Filter { categories: FIGHTER, mask: PROP });
        Ok(Self::new(world.add_body(BodyDef::kinematic(at).with_shape(shape))?, at))
    }

    pub(crate) fn new(body: BodyId, at: Vec2) -> Self {
        Self {
            life: Life::Fighting,
            score: 0,
            character: Character::new(at),
            body,
            velocity: Vec2::ZERO,
            faces_left: false,
            damage: 0,
            stun_frames: 0,
            shield_frames: 2 * FRAME_RATE as u16,
            gun: Gun::default(),
            jump: Jump::default(),
            blame: None,
        }
    }

    pub fn position(&self) -> Vec2 {
        self.character.position
    }

    pub fn is_fighting(&self) -> bool {
        self.life == Life::Fighting
    }

    pub fn is_on_ground(&self) -> bool {
        self.character.ground().is_some()
    }

    /// One frame of running, jumping and falling.
    pub(crate) fn steer(
        &mut self,
        seat: u8,
        input: Input,
        world: &mut World,
        events: &mut Vec<Event>,
    ) {
        self.count_down();
        if self.stun_frames == 0 {
            self.run(input);
            if self.try_jump(input.jump) {
                events.push(EventKind::Jumped { seat }.at(self.position()));
            }
        }
        // Releasing the button cuts a jump short.
        let is_cut = !input.jump && self.stun_frames == 0 && self.velocity.y > Fixed::ZERO;
        let gravity = if is_cut { GRAVITY * 2 } else { GRAVITY };
        self.velocity.y = (self.velocity.y - gravity / FRAME_RATE).max(-FALL_SPEED);
        self.velocity = self.velocity.limited_to(TOP_SPEED);

        let mut shape = CharacterShape::new(Self::SIZE);
        shape.filter =
            category::only(if input.drop { GROUND | PROP } else { GROUND | PROP | LEDGE });
        let hits = world.move_character(&mut self.character, &shape, self.velocity / FRAME_RATE);
        for hit in hits.unwrap_or_default() {
            self.meet(hit, world);
        }
    }

    pub(crate) fn take(&mut self, blow: Blow) {
        self.damage = self.damage.saturating_add(blow.damage).min(MOST_DAMAGE);
        // Add some lift, or the ground would stop the fighter at once.
        let lifted = blow.velocity + Vec2::Y * blow.velocity.length() / 2;
        let gain = Fixed::ONE + Fixed::ratio(self.damage.into(), DOUBLING_DAMAGE);
        self.velocity = (lifted * gain).limited_to(TOP_SPEED);
        self.stun_frames = self.velocity.length().round() as u8;
        self.gun.charge = 0;
        self.jump.has_air_jump = true;
        if let Some(seat) = blow.by {
            self.blame = Some(Blame { seat, frames_left: BLAME_FRAMES });
        }
    }

    fn count_down(&mut self) {
        self.stun_frames = self.stun_frames.saturating_sub(1);
        self.shield_frames = self.shield_frames.saturating_sub(1);
        self.blame = self.blame.and_then(|blame| {
            Some(Blame { frames_left: blame.frames_left.checked_sub(1)?, ..blame })
        });
    }

    fn run(&mut self, input: Input) {
        let lean = input.run.value().clamp(-Fixed::ONE, Fixed::ONE);
        if lean != Fixed::ZERO && self.gun.charge == 0 {
            self.faces_left = lean < Fixed::ZERO;
        }
        let wanted = lean * if self.gun.is_charging() { CHARGING_SPEED } else { RUN_SPEED };
        let most = if self.is_on_ground() { GROUND_GRIP } else { AIR_GRIP } / FRAME_RATE;
        self.velocity.x += (wanted - self.velocity.x).clamp(-most, most);
    }

    /// Returns whether the fighter jumped.
    fn try_jump(&mut self, is_held: bool) -> bool {
        let is_on_ground = self.is_on_ground();
        let jump = &mut self.jump;
        jump.ground_frames =
            if is_on_ground { FORGIVEN_FRAMES } else { jump.ground_frames.saturating_sub(1) };
        let is_pressed = is_held && !jump.is_held;
        jump.press_frames =
            if is_pressed { FORGIVEN_FRAMES } else { jump.press_frames.saturating_sub(1) };
        jump.is_held = is_held;
        jump.has_air_jump |= is_on_ground;

        if jump.press_frames > 0 && jump.ground_frames > 0 {
            self.velocity.y = JUMP_SPEED;
        } else if is_pressed && jump.has_air_jump {
            self.velocity.y = AIR_JUMP_SPEED;
            jump.has_air_jump = false;
        } else {
            return false;
        }
        jump.press_frames = 0;
        jump.ground_frames = 0;
        true
    }

    /// Handles a collision: removes the velocity into the surface, and pushes the body that was hit.
    fn meet(&mut self, hit: Hit, world: &mut World) {
        let is_floor = hit.normal.y > Fixed::ratio(6, 10);
        let force = if is_floor { -Vec2::Y * WEIGHT } else { -hit.normal * SHOVE };
        let is_bridge =
            world.body(hit.body).is_some_and(|body| body.shapes().iter().any(|it| it.is_one_way));
        // Don't push a crate that the fighter stands on, so that it can fall asleep.
        if (is_bridge || !is_floor)
            && let Some(mut body) = world.body_mut(hit.body)
        {
            body.apply_force(force, None);
        }

        let closing = self.velocity.dot(hit.normal).min(Fixed::ZERO);
        if is_floor {
            self.velocity.y = self.velocity.y.max(Fixed::ZERO);
        } else if self.stun_frames > 0 {
            self.velocity -= hit.normal * closing * Fixed::ratio(3, 2);
        } else {
            self.velocity -= hit.normal * closing;
        }
    }
}
