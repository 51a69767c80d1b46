//! One person's mouse, finger, keys or stick, as a target for their mallet.

use bitstep_core::Game;
use bitstep_games::hockey::{AirHockey, Config, FRAME_RATE, Input, State};
use bitstep_view::{Controls, Finger, Outline, Painter, Scene, Vec2, theme, to_fixed, to_float};

use super::layout::Layout;
use crate::actions::MOVE;

const FRAME_SECONDS: f32 = 1.0 / FRAME_RATE as f32;
/// The mallet's speed at full tilt of the stick, in m/s.
const STICK_SPEED: f32 = 3.0;
/// The fraction of a speed change that is applied per frame. Keys are on or off, so this lets a tap
/// make a small move.
const STICK_RESPONSE: f32 = 0.3;
/// How fast the mallet glides to a new touch, in m/s.
const GLIDE_SPEED: f32 = 2.0;
/// The number of steps in which the path to the hand is checked for the puck.
const PATH_STEPS: u8 = 32;

pub struct Hand {
    seat: u8,
    /// This person's index among the people at this window.
    person: usize,
    grip: Grip,
    mouse: Option<Vec2>,
    /// Where the hand was on the table at the last drawn frame.
    aim: Option<Vec2>,
}

/// What the person last steered with.
#[derive(Clone, Copy)]
enum Grip {
    Nothing,
    Mouse,
    Stick {
        mallet_velocity: Vec2,
    },
    Finger {
        id: u64,
        /// How far the mallet still is from its position ahead of the finger.
        slack: Vec2,
    },
}

impl Hand {
    pub fn new(seat: u8, person: usize) -> Self {
        Self { seat, person, grip: Grip::Nothing, mouse: None, aim: None }
    }

    /// The id of the finger that moves the mallet.
    pub fn finger(&self) -> Option<u64> {
        if let Grip::Finger { id, .. } = self.grip { Some(id) } else { None }
    }

    /// `taken` are the fingers that move a mallet already.
    pub fn react<const N: usize>(
        &mut self,
        layout: &Layout,
        scene: &Scene<AirHockey<N>>,
        controls: &Controls,
        taken: &[u64],
    ) {
        let mouse = if self.person == 0 { controls.newest_mouse() } else { None };
        let has_mouse_moved = mouse != self.mouse;
        self.mouse = mouse;
        self.grip = match self.own_finger(layout, scene, controls, taken) {
            Some(finger) => self.grip_with_finger(finger, scene.current, layout, controls),
            None if has_mouse_moved => Grip::Mouse,
            None => self.grip_without_pointer(controls),
        };
        // The mallet is drawn at the newest report, so that the very next frame shows a move.
        let newest = match self.grip {
            Grip::Finger { id, .. } => {
                controls.fingers().find(|it| it.id == id).map(|it| it.newest - it.at)
            }
            _ => mouse.zip(controls.mouse()).map(|(newest, played)| newest - played),
        };
        let lead = layout.to_table_direction(newest.unwrap_or_default()) / layout.scale;
        self.aim = self.pointed_at(layout, controls).map(|aim| aim + lead);
    }

    /// Opponents at one screen each own the touches that began in their half. Of two partners, a new
    /// touch goes to the one with the nearer mallet, unless that has a finger already.
    fn own_finger<const N: usize>(
        &self,
        layout: &Layout,
        scene: &Scene<AirHockey<N>>,
        controls: &Controls,
        taken: &[u64],
    ) -> Option<Finger> {
        let people = scene.stage.people;
        let has_opponent = people.iter().any(|seat| seat % 2 != self.seat % 2);
        let partner =
            scene.current.partner_of(self.seat).filter(|_| people.contains(&(self.seat ^ 2)));
        let is_free_and_ours = |finger: &Finger| {
            let from_centre = finger.start - layout.surface.center();
            let is_in_own_half = from_centre.dot(layout.toward_end(self.seat)) > 0.0;
            let distance = |mallet: Vec2| layout.to_screen(mallet).distance(finger.start);
            let is_partners = partner.is_some_and(|it| {
                taken.is_empty()
                    && distance(to_float(it.position)) < distance(self.place(scene.current))
            });
            scene.stage.area.contains(finger.start)
                && (!has_opponent || is_in_own_half)
                && !is_partners
                && !taken.contains(&finger.id)
        };
        let held = controls.fingers().find(|finger| Some(finger.id) == self.finger());
        held.or_else(|| controls.fingers().find(is_free_and_ours))
    }

    fn grip_with_finger<const N: usize>(
        &self,
        finger: Finger,
        state: &State<N>,
        layout: &Layout,
        controls: &Controls,
    ) -> Grip {
        match self.grip {
            Grip::Finger { id, .. } if id == finger.id => self.grip,
            _ => {
                let slack = self.place(state) - self.ahead_of(finger, layout, controls);
                Grip::Finger { id: finger.id, slack }
            }
        }
    }

    /// The direction of this person's keys or stick, scaled by the speed in their settings.
    fn stick(&self, controls: &Controls) -> Vec2 {
        controls.player(self.seat).direction(MOVE).clamp_length_max(1.0) * controls.stick_speed()
    }

    /// The grip while no finger is down and the mouse is still.
    fn grip_without_pointer(&self, controls: &Controls) -> Grip {
        let is_stick_leaning = self.stick(controls) != Vec2::ZERO;
        match self.grip {
            Grip::Stick { .. } => self.grip,
            _ if is_stick_leaning => Grip::Stick { mallet_velocity: Vec2::ZERO },
            Grip::Finger { .. } => Grip::Nothing,
            Grip::Mouse | Grip::Nothing => self.grip,
        }
    }

    pub fn input<const N: usize>(
        &mut self,
        game: &AirHockey<N>,
        state: &State<N>,
        layout: &Layout,
        controls: &Controls,
    ) -> Input {
        let place = self.place(state);
        let stick = self.stick(controls);
        let target = match &mut self.grip {
            Grip::Stick { mallet_velocity } => {
                let wanted = layout.to_table_direction(stick) * STICK_SPEED;
                *mallet_velocity = mallet_velocity.lerp(wanted, STICK_RESPONSE);
                Some(place + *mallet_velocity * FRAME_SECONDS)
            }
            Grip::Finger { slack, .. } => {
                *slack = glided(*slack, place, state, game.config());
                self.pointed_at(layout, controls)
            }
            Grip::Mouse | Grip::Nothing => self.pointed_at(layout, controls),
        };
        let Some(target) = target.and_then(to_fixed) else { return Input::default() };
        // Clamped to the seat's half, so that a peer's guess stops at the wall as the mallet does.
        Input::toward(game.reachable(self.seat, target))
    }

    /// Where to draw the mallet: where the hand is now, which the rules reach a frame later.
    pub fn mallet<const N: usize>(&self, scene: &Scene<AirHockey<N>>, puck: Vec2) -> Option<Vec2> {
        if scene.game.standing(scene.current).finished {
            return None;
        }
        let config = scene.game.config();
        let place = self.place(scene.current);
        let wanted = match self.grip {
            Grip::Stick { mallet_velocity } => {
                place + mallet_velocity * FRAME_SECONDS * scene.blend
            }
            _ => self.aim?,
        };
        let wanted = to_float(scene.game.reachable(self.seat, to_fixed(wanted)?));
        let way = (wanted - place)
            .clamp_length_max(2.0 * config.mallet_top_speed.to_f32() * FRAME_SECONDS);
        // It stops at the puck and at its partner: only the rules may say what a hit does.
        let partner = scene.current.partner_of(self.seat).map(|it| to_float(it.position));
        let width = 2.0 * config.mallet_radius.to_f32();
        let reach = (config.puck_radius + config.mallet_radius).to_f32();
        let path =
            (0..=PATH_STEPS).map(|step| place + way * (f32::from(step) / f32::from(PATH_STEPS)));
        let is_clear = |point: &Vec2| {
            point.distance(puck) >= reach && partner.is_none_or(|it| point.distance(it) >= width)
        };
        path.take_while(is_clear).last()
    }

    /// Draws a ring at the mouse, when it is where the mallet cannot follow.
    pub fn draw_cursor<const N: usize>(
        &self,
        painter: &Painter,
        layout: &Layout,
        config: &Config<N>,
    ) {
        let (Grip::Mouse, Some(aim), Some(mouse)) = (self.grip, self.aim, self.mouse) else {
            return;
        };
        let is_over_the_line = if self.seat.is_multiple_of(2) { aim.y > 0.0 } else { aim.y < 0.0 };
        if is_over_the_line || !layout.surface.contains(mouse) {
            let ring = Outline::circle(mouse, layout.pixels(config.mallet_radius) * 0.4);
            painter.stroke(&ring, 2.0, theme::seat(self.seat % 2).with_alpha(0.7));
        }
    }

    fn place<const N: usize>(&self, state: &State<N>) -> Vec2 {
        to_float(state.mallets[usize::from(self.seat)].position)
    }

    fn pointed_at(&self, layout: &Layout, controls: &Controls) -> Option<Vec2> {
        match self.grip {
            Grip::Mouse => Some(layout.to_table(controls.mouse()?)),
            Grip::Finger { id, slack } => {
                let finger = controls.fingers().find(|finger| finger.id == id)?;
                Some(self.ahead_of(finger, layout, controls) + slack)
            }
            Grip::Stick { .. } | Grip::Nothing => None,
        }
    }

    fn ahead_of(&self, finger: Finger, layout: &Layout, controls: &Controls) -> Vec2 {
        layout.to_table(finger.at - layout.toward_end(self.seat) * controls.finger_lead())
    }
}

/// The slack a frame later. Near the puck the glide is no faster than a push, so it never shoots.
fn glided<const N: usize>(slack: Vec2, mallet: Vec2, state: &State<N>, config: &Config<N>) -> Vec2 {
    let puck = to_float(state.puck.position);
    let way = -slack.clamp_length_max(GLIDE_SPEED * FRAME_SECONDS);
    let margin = 2.0 * GLIDE_SPEED * FRAME_SECONDS;
    let is_clear = (mallet + way).distance(puck)
        > (config.puck_radius + config.mallet_radius).to_f32() + margin;
    let is_moving_away = way.dot(puck - mallet) < 0.0;
    if is_clear || is_moving_away {
        slack + way
    } else {
        slack + way.clamp_length_max(0.7 * config.push_speed.to_f32() * FRAME_SECONDS)
    }
}

#[cfg(test)]
mod tests {
    use bitstep_core::PackedInput;
    use bitstep_games::hockey::{self, Event, Hockey};

    use super::*;

    #[test]
    fn wherever_a_finger_lands_the_mallet_comes_without_a_shot() {
        let rules = hockey::rules();
        let config = serde_json::json!({"puck": {"position": [0.1, -0.5], "velocity": [0, 0]}});
        let mut pushes = 0;
        for finger in
            (-4..=4).flat_map(|x| (1..=8).map(move |y| Vec2::new(x as f32, -y as f32) / 10.0))
        {
            let mut live = rules.start(&rules.setup(&config, 1).unwrap()).unwrap();
            let mut slack =
                to_float(live.typed::<Hockey>().unwrap().1.mallets[0].position) - finger;
            for _ in 0..300 {
                let (game, state) = live.typed::<Hockey>().unwrap();
                slack = glided(slack, to_float(state.mallets[0].position), state, game.config());
                let input = PackedInput::new(&Input::toward(to_fixed(finger + slack).unwrap()));
                live.step(&[Some(input), Some(live.neutral_input(1))]).unwrap();
                assert!(
                    !live.events::<Hockey>().iter().any(|event| matches!(event, Event::Hit { .. })),
                    "a touch at {finger}"
                );
            }
            assert_eq!(slack, Vec2::ZERO, "the mallet never came to {finger}");
            let puck = to_float(live.typed::<Hockey>().unwrap().1.puck.position);
            if puck.distance(Vec2::new(0.1, -0.5)) > 0.01 {
                pushes += 1;
            }
        }
        assert!(pushes > 5, "the puck was hardly ever in the way");
    }
}
