//! Brawl's drawing, sound and controls. The view decides no rule, so it may use floats.

mod art;
mod canvas;
mod controls;
mod effects;
mod robots;
mod scenery;
mod scoreboard;

use std::sync::Arc;
use std::time::Duration;

use bitstep::view::{
    Action, Bodies, Camera, Controls, Painter, Rect, RoomRule, Scene, Sounds, Vec2, View,
    outline_world, to_float, vec2,
};
use brawl::{Brawl, Event, EventKind, FRAME_RATE, Input, State};

pub use self::art::Art;
use self::canvas::Canvas;
use self::effects::Effects;

/// In metres: what the camera shows round each fighter, and round the level at most.
const ELBOW_ROOM: Vec2 = vec2(7.0, 5.0);
const MARGIN: Vec2 = vec2(4.0, 2.0);
const SKY: f32 = 12.0;
/// In pixels per metre. If showing every fighter needs a smaller scale, as on a phone, the camera
/// follows the player's own.
const LEAST_SCALE: f32 = 17.0;

pub struct BrawlView {
    art: Arc<Art>,
    camera: Camera,
    bodies: Bodies,
    effects: Effects,
    shows_physics: bool,
    /// The seat of the person who has the mouse.
    first_person: Option<u8>,
    /// Each seat's number of falls.
    falls: Vec<u32>,
}

impl BrawlView {
    pub fn new<const RULES: u32>(game: &Brawl<RULES>, art: Arc<Art>) -> Self {
        Self {
            art,
            camera: Camera::default(),
            bodies: Bodies::default(),
            effects: Effects::default(),
            shows_physics: false,
            first_person: None,
            falls: vec![0; game.config.players.into()],
        }
    }

    fn aim_camera<const RULES: u32>(&mut self, scene: &Scene<Brawl<RULES>>, time: f32) {
        let level = &scene.game.level;
        let size = vec2(level.width as f32, level.height as f32);
        let bounds = rect(-MARGIN, size + MARGIN + Vec2::Y * SKY);
        let fighters = &scene.current.fighters;
        let around = |at: Vec2| rect(at - ELBOW_ROOM, at + ELBOW_ROOM);
        let fighting = fighters.iter().filter(|fighter| fighter.is_fighting());
        let all =
            fighting.map(|fighter| around(to_float(fighter.position()))).reduce(Rect::combine_with);
        let mut subject = all.and_then(|all| all.intersect(bounds)).unwrap_or(bounds);

        let most = scene.stage.area.size() / LEAST_SCALE;
        if let [seat] = *scene.stage.people
            && subject.size().cmpgt(most).any()
        {
            let own = to_float(fighters[usize::from(seat)].position());
            let leeway = (most / 2.0 - ELBOW_ROOM).max(Vec2::ZERO);
            let centre = subject.center().clamp(own - leeway, own + leeway);
            subject = rect(centre - most / 2.0, centre + most / 2.0);
        }
        self.camera.follow(&scene.stage, subject.offset(self.effects.shake(time)), Some(bounds));
    }
}

impl<const RULES: u32> View<Brawl<RULES>> for BrawlView {
    const TITLE: &'static str = "Brawl";
    const HELP: &'static str = "Shoot the others into the sea: the more damage they have, the farther \
        they fly. Hold Fire for a blast that breaks the ground. You can jump once more in the air.";
    const ACTIONS: &'static [Action] = controls::ACTIONS;
    const MOST_PEOPLE: usize = 4;
    const COUNTDOWN: Duration = Duration::from_secs(3);
    const MODES: &'static [(&'static str, &'static str)] =
        &[("Islands", r#"{"level": "islands"}"#), ("Quarry", r#"{"level": "quarry"}"#)];
    const ROOM_RULES: &'static [RoomRule] = &[
        RoomRule { label: "Players", key: "players", unit: 1, steps: &[2, 3, 4] },
        RoomRule {
            label: "Points to win",
            key: "points_to_win",
            unit: 1,
            steps: &[3, 5, 10, 15, 25],
        },
        RoomRule { label: "Minutes", key: "max_frames", unit: 3600, steps: &[1, 2, 3, 5, 10] },
    ];

    fn draw(&mut self, scene: &Scene<Brawl<RULES>>, painter: &Painter) {
        let state = scene.current;
        let time = seconds(state) + (scene.blend - 1.0) / FRAME_RATE as f32;
        self.bodies.follow(scene, |state| &state.world);
        self.aim_camera(scene, time);

        let canvas = Canvas { painter, camera: &self.camera, art: &self.art, time };
        scenery::draw_sky(&canvas, scene.stage.area);
        scenery::draw_map(&canvas, &scene.game.level, state);
        scenery::draw_bodies(&canvas, &self.bodies, state);
        scenery::draw_gifts(&canvas, state);
        for (seat, fighter) in (0..).zip(&state.fighters) {
            if let Some(pose) = self.bodies.pose(fighter.body).filter(|_| fighter.is_fighting()) {
                robots::draw(&canvas, state, seat, pose.position, scene.stage.people == [seat]);
            }
        }
        self.effects.draw(&canvas);
        scenery::draw_sea(&canvas, scene.stage.area);
        if self.shows_physics {
            outline_world(painter, &self.camera, &state.world);
        }
        scoreboard::draw(scene, painter);
    }

    fn draw_ghost(&mut self, scene: &Scene<Brawl<RULES>>, painter: &Painter) {
        outline_world(painter, &self.camera, &scene.current.world);
    }

    fn react(&mut self, scene: &Scene<Brawl<RULES>>, controls: &Controls) {
        self.first_person = scene.stage.people.first().copied();
        self.shows_physics ^= controls.anyone().was_pressed(controls::SHOW_PHYSICS);
    }

    fn input(
        &mut self,
        _: &Brawl<RULES>,
        state: &State,
        seat: u8,
        controls: &Controls,
    ) -> Option<Input> {
        let fighter = &state.fighters[usize::from(seat)];
        Some(controls::read(controls, seat, fighter, &self.camera, self.first_person == Some(seat)))
    }

    fn notice(&mut self, event: &Event, state: &State, sounds: &mut Sounds) {
        self.effects.add(*event, seconds(state));
        effects::sound(event, &self.art, &self.camera, sounds);
    }

    fn settle(&mut self, _: &State, events: &[Event], _: &mut Sounds) {
        for event in events {
            if let EventKind::Fell { seat, .. } = event.kind {
                self.falls[usize::from(seat)] += 1;
            }
        }
    }

    fn loops(&self, state: &State, sounds: &mut Sounds) {
        sounds.repeat(&self.art.music, 0.3, 0.0);
        for fighter in state.fighters.iter().filter(|it| it.is_fighting() && it.gun.is_charging()) {
            let pan = effects::pan_of(to_float(fighter.position()), &self.camera);
            sounds.repeat(&self.art.charge, 0.15 * fighter.gun.power().to_f32(), pan);
        }
    }

    fn correct(&mut self, drawn: &State, corrected: &State) {
        self.bodies.correct(&drawn.world, &corrected.world);
    }

    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        vec![("Falls", self.falls.iter().map(u32::to_string).collect())]
    }
}

fn seconds(state: &State) -> f32 {
    state.frame as f32 / FRAME_RATE as f32
}

fn rect(least: Vec2, most: Vec2) -> Rect {
    Rect::new(least.x, least.y, most.x - least.x, most.y - least.y)
}
