//! Group pursuit on a map of the streets, with each car's zone.

mod arranging;
mod bar;
mod camera;
mod city;
#[cfg(not(target_family = "wasm"))]
pub mod command;
#[cfg(not(target_family = "wasm"))]
mod map;
mod orders;
mod zones;

use std::sync::LazyLock;
use std::time::Duration;

use bitstep::view::{Color, Controls, KeyCode, Painter, Scene, Sound, Sounds, Vec2, View, theme};
use bitstep_core::Game;
use bitstep_games::pursuit::{Config, Event, Input, POLICE, Pursuit, Solution, State};

use self::arranging::Arranging;
use self::bar::Bars;
use self::camera::{Camera, to_float};
use self::orders::Orders;
use super::ringing::ring;

/// The police on autopilot leave the evader's move in view for this long.
const PAUSE: Duration = Duration::from_millis(400);

static STEP: LazyLock<Sound> = LazyLock::new(|| ring(0.12, &[(0.0, 440.0, 0.3, 0.02)]));
static SIREN: LazyLock<Sound> = LazyLock::new(|| {
    ring(1.1, &[(0.0, 740.0, 0.3, 0.1), (0.2, 587.0, 0.3, 0.1), (0.4, 740.0, 0.3, 0.1)])
});

#[derive(Default)]
pub struct PursuitView {
    camera: Camera,
    orders: Orders,
    /// On the set-up screen.
    arranging: Option<Arranging>,
    hides_hints: bool,
    police_are_optimal: bool,
    /// The count of moves and the seat to move as last drawn, and when they were first and last drawn.
    turn: ((u32, u8), Duration, Duration),
}

impl PursuitView {
    pub fn new(_game: &Pursuit) -> Self {
        Self::default()
    }

    fn buttons(&self, scene: &Scene<Pursuit>) -> Vec<String> {
        if self.arranging.is_some() {
            return Arranging::buttons(scene.game.config());
        }
        let (people, hints) = (scene.stage.people, if self.hides_hints { "off" } else { "on" });
        let police = if self.police_are_optimal { "optimal" } else { "manual" };
        let hints = (!people.is_empty()).then(|| format!("Hints: {hints} (H)"));
        hints
            .into_iter()
            .chain(people.contains(&POLICE).then(|| format!("Police: {police} (F5)")))
            .collect()
    }

    fn bars(&self, scene: &Scene<Pursuit>) -> Bars {
        Bars::new(&scene.stage, !self.buttons(scene).is_empty())
    }

    fn is_persons_turn(&self, scene: &Scene<Pursuit>) -> bool {
        let seat = scene.current.to_move;
        scene.stage.people.contains(&seat)
            && !(seat == POLICE && self.police_are_optimal)
            && !scene.game.standing(scene.current).finished
    }

    fn headline(&self, scene: &Scene<Pursuit>) -> (String, Color) {
        let (state, limit) = (scene.current, scene.game.config().move_limit);
        let side = if state.to_move == POLICE { "the police" } else { "the evader" };
        let text = match scene.game.standing(state).finished {
            _ if self.arranging.is_some() => return ("Set up the chase".to_owned(), theme::TEXT),
            true if state.is_caught() => {
                return (format!("Caught at move {}", state.moves), theme::TEXT);
            }
            true => return (format!("Still free after move {}", state.moves), theme::TEXT),
            false if self.is_persons_turn(scene) => format!("your turn, as {side}"),
            false => format!("{side} to move"),
        };
        (
            format!("Move {} of {limit}: {text}", state.moves + u32::from(state.to_move == POLICE)),
            theme::seat(state.to_move),
        )
    }

    /// Without hints it says only that a start is hopeless.
    fn outlook(&self, scene: &Scene<Pursuit>, solved: &Result<Solution, u8>) -> (String, Color) {
        let state = scene.current;
        match solved.as_ref().map(|it| it.moves_to_catch(state)) {
            Err(percent) => (format!("Solving the game: {percent}%"), theme::QUIET),
            Ok(None) if !self.hides_hints || state.moves == 0 => {
                (scene.game.no_capture(), theme::WARNING)
            }
            Ok(Some(moves)) if !self.hides_hints && !state.is_caught() => {
                let steps = moves - u8::from(state.to_move == POLICE);
                (
                    format!("Moves to a capture, with best play: police {moves}, evader {steps}"),
                    theme::QUIET,
                )
            }
            _ => (String::new(), theme::QUIET),
        }
    }
}

impl View<Pursuit> for PursuitView {
    const TITLE: &'static str = "Group pursuit";
    const HELP: &'static str = "Each car drives two blocks, straight on or after a right turn. Then the evader \
        steps one, and is caught next to a car. Click a ring, or press the arrow that points to it. A \
        number is the moves that a car of its colour needs.";
    const MOST_PEOPLE: usize = 2;
    const SIDES: &'static [&'static str] = &["As the police", "As the evader"];
    const ARRANGING_HELP: &'static str =
        "Drag a piece. Click a car to turn it, or an empty crossing to add one.";

    fn arrange(&mut self, scene: &Scene<Pursuit>, controls: &Controls) -> Option<Config> {
        let bars = Bars::new(&scene.stage, true);
        self.arranging.get_or_insert_default().arrange(
            scene.game.config(),
            &self.camera,
            &bars,
            controls,
        )
    }

    fn draw(&mut self, scene: &Scene<Pursuit>, painter: &Painter) {
        let (state, bars, solved) = (scene.current, self.bars(scene), scene.game.solve_a_little());
        let turn = (state.moves, state.to_move);
        self.turn = (
            turn,
            if turn == self.turn.0 { self.turn.1 } else { scene.stage.now },
            scene.stage.now,
        );
        self.camera.follow(
            scene,
            bars.streets,
            self.arranging.as_ref().is_some_and(|it| it.held.is_some()),
        );

        city::draw_streets(painter, &self.camera);
        city::draw_zones(painter, &self.camera, &state.cars);
        city::draw_pieces(painter, &self.camera, &self.camera.pieces);
        if self.is_persons_turn(scene) {
            let hint = solved
                .as_ref()
                .ok()
                .filter(|_| !self.hides_hints)
                .map(|it| it.best_move(scene.game, state));
            self.orders.draw(painter, &self.camera, (scene.game, state), hint);
        }
        bars.draw(
            painter,
            [self.headline(scene), self.outlook(scene, &solved)],
            &self.buttons(scene),
            solved.err(),
        );
    }

    fn draw_ghost(&mut self, scene: &Scene<Pursuit>, painter: &Painter) {
        let cars = scene
            .current
            .cars
            .iter()
            .map(|it| (to_float(it.position), to_float(it.heading.step())));
        let pieces: Vec<_> =
            cars.chain([(to_float(scene.current.evader.position), Vec2::Y)]).collect();
        city::draw_pieces(painter, &self.camera, &pieces);
    }

    fn react(&mut self, scene: &Scene<Pursuit>, controls: &Controls) {
        let clicked = self.bars(scene).clicked(controls, self.buttons(scene).len());
        // Tab and Space are a pad's west and north buttons too.
        let is_pressed = |button, keys: [KeyCode; 2]| {
            clicked == Some(button) || keys.iter().any(|key| controls.was_pressed(*key))
        };
        self.hides_hints ^= is_pressed(0, [KeyCode::H, KeyCode::Tab]);
        self.police_are_optimal ^= is_pressed(1, [KeyCode::F5, KeyCode::Space]);
        if self.is_persons_turn(scene) {
            self.orders.react(scene.game, scene.current, &self.camera, controls);
        }
    }

    fn input(&mut self, game: &Pursuit, state: &State, seat: u8, _: &Controls) -> Option<Input> {
        let (turn, since, now) = self.turn;
        let has_been_seen = turn == (state.moves, state.to_move) && now >= since + PAUSE;
        if seat == POLICE && self.police_are_optimal {
            return Some(
                game.solve_a_little().ok().filter(|_| has_been_seen)?.best_move(game, state),
            );
        }
        // With every car parked there is nothing to choose, and the move makes itself.
        self.orders.input(game, state)
    }

    fn settle(&mut self, _state: &State, events: &[Event], sounds: &mut Sounds) {
        for event in events {
            sounds.play(if *event == Event::Caught { &SIREN } else { &STEP }, 0.6);
        }
    }
}
