//! Flying saucers from above, with a camera that follows the race.

mod camera;
mod cockpit;
mod craft;
mod dashboard;
mod decisions;
mod helm;
mod lesson;
mod overview;
mod rival;
mod subject;
mod track;

use bitstep_games::saucers::{Config, Helmsman, Input, Saucers, State};
use bitstep_view::{Action, Controls, Device, Hints, Painter, Rect, RoomRule, Scene, View};

use self::camera::Camera;
use self::cockpit::Cockpit;
use self::dashboard::Dashboard;
use self::decisions::{Decisions, Steer};
use self::helm::Helm;
use self::lesson::Lesson;
use super::actions::saucers::{self as actions, PICK};
use super::text::{input_name, steering};

#[derive(Default)]
pub struct SaucersView {
    camera: Camera,
    cockpit: Cockpit,
    /// The decisions of the person at this window, if there is one.
    team: Option<Decisions>,
    lesson: Lesson,
    /// Their controls in a crew, in place of the decisions.
    helm: Helm,
}

impl SaucersView {
    pub fn new(_: &Saucers) -> Self {
        Self::default()
    }

    fn follow_seat(&mut self, scene: &Scene<Saucers>) {
        match scene.stage.people.first().filter(|_| !scene.game.has_crews()) {
            Some(&seat) => {
                self.team.get_or_insert_with(|| Decisions::new(scene.game, scene.current, seat));
            }
            None => self.team = None,
        }
    }
}

impl View<Saucers> for SaucersView {
    const TITLE: &'static str = "Flying saucers";
    const HELP: &'static str = "Each saucer has one tank of fuel, and the farthest landing wins. A \
        saucer in another's pale wake is towed, and one in its barred wake is held back. Shape sets how many \
        tow each other: a long line saves the most fuel, but takes some to form.";
    const SCORE_LABEL: &'static str = "Metres";
    // A team that is left alone beats `cruise`.
    const OPPONENTS: &'static [(&'static str, &'static str)] =
        &[("formation", "a fair race"), ("cruise", "weak"), ("expert", "strong")];
    const COUNTDOWN: std::time::Duration = std::time::Duration::from_secs(3);
    const MODES: &'static [(&'static str, &'static str)] = &[
        ("A team each", r#"{"pilots": 1, "team_size": 8}"#),
        ("Crews of 4", r#"{"pilots": 4, "team_size": 4}"#),
        ("Crews of 8", r#"{"pilots": 8, "team_size": 8}"#),
        ("Crews of 16", r#"{"pilots": 16, "team_size": 16}"#),
        ("Crews of 32", r#"{"pilots": 32, "team_size": 32}"#),
    ];
    const ACTIONS: &'static [Action] = actions::ALL;
    const ROOM_RULES: &'static [RoomRule] = &[
        RoomRule { label: "Saucers each", key: "team_size", unit: 1, steps: &[1, 2, 4, 6, 8, 12] },
        RoomRule { label: "Fuel", key: "fuel", unit: 1, steps: &[1, 2, 5, 10, 15] },
    ];

    fn controls_help(hints: &Hints, _people: usize) -> String {
        match hints.device {
            Device::Touch => {
                "Tap a saucer to pick it. Hold the track to steer, and pinch to zoom.".to_owned()
            }
            Device::Pad => format!(
                "Steer and set the pace with {}. To pick a saucer, press {}.",
                steering(hints),
                input_name(hints, PICK),
            ),
            _ => format!(
                "Steer and set the pace with {}. A click or {} picks a saucer, and the wheel zooms.",
                steering(hints),
                input_name(hints, PICK),
            ),
        }
    }

    fn mode_help(config: &Config, hints: &Hints) -> Option<String> {
        let how = helm::how_to_steer(hints);
        (config.pilots > 1).then(|| format!(
            "You fly one saucer of a crew, and the crew with the farthest landing wins. A saucer in \
             another's pale wake burns less fuel. {how} to steer and set the pace. Let go near a wake, \
             and you are held in it."
        ))
    }

    fn is_out(state: &State, seat: u8) -> bool {
        !state.team(seat % 2).any(|(_, saucer)| saucer.is_flying())
    }

    fn draw_ghost(&mut self, scene: &Scene<Saucers>, painter: &Painter) {
        craft::draw(painter, &self.camera, scene, None);
    }

    fn draw(&mut self, scene: &Scene<Saucers>, painter: &Painter) {
        self.follow_seat(scene);
        let area = scene.stage.area;
        let dashboard = self.team.as_ref().map(|team| Dashboard::new(scene, team));
        let pilot = scene.stage.people.first().filter(|_| scene.game.has_crews());
        let help = pilot.map(|seat| Helmsman::new(scene.game, scene.current, *seat));
        let picked = self.team.as_ref().and_then(|team| team.focus.saucer());
        let picked = picked.or(help.as_ref().and_then(Helmsman::steered));
        let top_height =
            if scene.stage.is_picture { 0.0 } else { overview::HEIGHT * scene.stage.unit() };
        let bar = dashboard.as_ref().map(|it| it.area).or(pilot.map(|_| Helm::bar(scene)));
        let (right, bottom) = match bar {
            Some(bar) if bar.x > area.x => (bar.x, area.bottom()),
            _ => (area.right(), bar.map_or(area.bottom(), |bar| bar.y)),
        };
        let top = Rect { w: right - area.x, h: top_height, ..area };
        let track_area = Rect { y: top.bottom(), h: (bottom - top.bottom()).max(1.0), ..top };
        // A picture may have room for only a few saucers, and the middle of a pack may have none.
        let flying =
            scene.current.team(0).filter(|(_, it)| it.is_powered() && scene.stage.is_picture);
        let followed = picked.or(flying.map(|(index, _)| index).next());
        self.camera.follow(scene.game, track_area, subject::find(scene, followed), scene.stage.now);

        track::draw(painter, &self.camera, scene);
        craft::draw(painter, &self.camera, scene, picked);
        if scene.stage.is_picture {
            return;
        }
        rival::draw(painter, &self.camera, scene);
        if let Some(help) = &help {
            self.helm.draw(painter, scene, &self.camera, help);
        }
        overview::draw(painter, top, &self.camera, scene);
        if let (Some(dashboard), Some(team)) = (dashboard, &self.team) {
            dashboard.draw(painter, scene, team);
            if scene.stage.hints.is_newcomer && !Self::is_out(scene.current, scene.stage.viewpoint)
            {
                self.lesson.draw(painter, track_area, scene, team.focus);
            }
        }
    }

    fn react(&mut self, scene: &Scene<Saucers>, controls: &Controls) {
        self.follow_seat(scene);
        let decision = self.cockpit.react(scene, controls, &mut self.camera, self.team.as_mut());
        if scene.game.has_crews() {
            self.helm.react(scene, controls, &self.camera);
        }
        let Some(team) = &mut self.team else { return };
        if let Some(decision) = decision {
            team.decide(decision, scene.game, scene.current);
        }
        let millis = scene.current.frame.saturating_mul(scene.game.config().step_ms.into());
        self.lesson.follow(team, millis);
    }

    fn input(
        &mut self,
        game: &Saucers,
        state: &State,
        seat: u8,
        controls: &Controls,
    ) -> Option<Input> {
        if game.has_crews() {
            return Some(self.helm.input(game, state, seat, controls, &self.camera));
        }
        let team = self.team.get_or_insert_with(|| Decisions::new(game, state, seat));
        // Online, the race continues under a card, where `react` is not called to release the steering.
        if !cockpit::is_held(controls) {
            team.steer = Steer::Sideways(0.0);
        }
        Some(team.input(game, state))
    }
}
