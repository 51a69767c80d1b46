//! Group pursuit on a map of the streets, with each car's zone.

mod arranging;
mod bars;
mod camera;
mod city;
#[cfg(not(target_family = "wasm"))]
pub mod command;
#[cfg(not(target_family = "wasm"))]
mod map;
mod orders;
#[cfg(not(target_family = "wasm"))]
mod picture;
mod pieces;
mod turn_id;
mod zones;

use std::sync::LazyLock;
use std::time::Duration;

use bitstep::view::{Controls, KeyCode, Painter, RoomRule, Scene, Sound, Sounds, View, theme};
use bitstep_core::Game;
use bitstep_games::pursuit::{Config, Event, Input, POLICE, Pursuit, Solution, State};

use self::arranging::Arranging;
use self::bars::{Bars, Line};
use self::camera::Camera;
use self::orders::Orders;
use self::pieces::pieces_of;
use self::turn_id::TurnId;
use super::synth::{mix, tone};

/// The police on autopilot leave the evader's move in view for this long.
const PAUSE: Duration = Duration::from_millis(400);

// Places in the row of buttons.
const HINTS_BUTTON: usize = 0;
const POLICE_BUTTON: usize = 1;

static STEP: LazyLock<Sound> = LazyLock::new(|| mix(0.12, &[tone(440.0, 0.3, 0.02)]));
static SIREN: LazyLock<Sound> = LazyLock::new(|| {
    mix(
        1.1,
        &[
            tone(740.0, 0.3, 0.1),
            tone(587.0, 0.3, 0.1).after(0.2),
            tone(740.0, 0.3, 0.1).after(0.4),
        ],
    )
});

#[derive(Default)]
pub struct PursuitView {
    camera: Camera,
    orders: Orders,
    /// On the set-up screen.
    arranging: Option<Arranging>,
    hides_hints: bool,
    police_are_optimal: bool,
    /// The turn that was last drawn, and when it was first and last drawn.
    drawn_turn: TurnId,
    first_drawn_at: Duration,
    last_drawn_at: Duration,
}

impl PursuitView {
    pub fn new(_game: &Pursuit) -> Self {
        Self::default()
    }

    fn buttons(&self, scene: &Scene<Pursuit>) -> Vec<String> {
        if self.arranging.is_some() {
            return Arranging::buttons(scene.game.config());
        }
        let mut buttons = Vec::new();
        if !scene.stage.people.is_empty() {
            let hints = if self.hides_hints { "off" } else { "on" };
            buttons.push(format!("Hints: {hints} (H)"));
        }
        if scene.stage.people.contains(&POLICE) {
            let police = if self.police_are_optimal { "optimal" } else { "manual" };
            buttons.push(format!("Police: {police} (F5)"));
        }
        buttons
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

    fn headline(&self, scene: &Scene<Pursuit>) -> Line {
        let state = scene.current;
        if self.arranging.is_some() {
            return Line { text: "Set up the chase".to_owned(), colour: theme::TEXT };
        }
        if scene.game.standing(state).finished {
            let outcome = if state.is_caught() { "Caught at" } else { "Still free after" };
            return Line { text: format!("{outcome} move {}", state.moves), colour: theme::TEXT };
        }
        // A move is counted once the police have made it.
        let number = if state.to_move == POLICE { state.moves + 1 } else { state.moves };
        let side = if state.to_move == POLICE { "the police" } else { "the evader" };
        let prompt = if self.is_persons_turn(scene) {
            format!("your turn, as {side}")
        } else {
            format!("{side} to move")
        };
        let limit = scene.game.config().move_limit;
        Line {
            text: format!("Move {number} of {limit}: {prompt}"),
            colour: theme::seat(state.to_move),
        }
    }

    /// Without hints it says only that a start is hopeless.
    fn outlook(&self, scene: &Scene<Pursuit>, solved: &Result<Solution, u8>) -> Line {
        let state = scene.current;
        let quiet = |text| Line { text, colour: theme::QUIET };
        let solution = match solved {
            Ok(solution) => solution,
            Err(percent) => return quiet(format!("Solving the game: {percent}%")),
        };
        match solution.moves_to_catch(state) {
            None if !self.hides_hints || state.moves == 0 => {
                Line { text: scene.game.no_capture(), colour: theme::WARNING }
            }
            Some(moves) if !self.hides_hints && !state.is_caught() => {
                let steps = if state.to_move == POLICE { moves - 1 } else { moves };
                quiet(format!("Moves to a capture, with best play: police {moves}, evader {steps}"))
            }
            _ => quiet(String::new()),
        }
    }

    fn note_drawn_turn(&mut self, scene: &Scene<Pursuit>) {
        let turn = TurnId::of(scene.current);
        if turn != self.drawn_turn {
            self.drawn_turn = turn;
            self.first_drawn_at = scene.stage.now;
        }
        self.last_drawn_at = scene.stage.now;
    }

    /// Whether this turn has been in view for the whole of [`PAUSE`].
    fn has_been_seen(&self, state: &State) -> bool {
        self.drawn_turn == TurnId::of(state) && self.last_drawn_at >= self.first_drawn_at + PAUSE
    }
}

impl View<Pursuit> for PursuitView {
    const TITLE: &'static str = "Group pursuit";
    const HELP: &'static str = "Each car drives two blocks, straight on or after a right turn. Then the evader \
        steps one, and is caught next to a car. Click a ring, or press the arrow that points to it. A \
        number is the moves that a car of its colour needs.";
    const ROOM_RULES: &'static [RoomRule] =
        &[RoomRule { label: "Moves", key: "move_limit", unit: 1, steps: &[10, 20, 50, 100] }];
    const MOST_PEOPLE: usize = 2;
    const SIDES: &'static [&'static str] = &["As the police", "As the evader"];
    const ARRANGING_HELP: &'static str =
        "Drag a piece. Click a car to turn it, or an empty crossing to add one.";

    fn arrange(&mut self, scene: &Scene<Pursuit>, controls: &Controls) -> Option<Config> {
        let bars = Bars::new(&scene.stage, true);
        let arranging = self.arranging.get_or_insert_default();
        arranging.arrange(scene.game.config(), &self.camera, &bars, controls)
    }

    fn draw(&mut self, scene: &Scene<Pursuit>, painter: &Painter) {
        let state = scene.current;
        let bars = self.bars(scene);
        let solved = scene.game.solve_a_little();
        self.note_drawn_turn(scene);
        let is_dragging = self.arranging.as_ref().is_some_and(Arranging::holds_a_piece);
        self.camera.follow(scene, bars.streets, is_dragging);

        city::draw_streets(painter, &self.camera);
        city::draw_zones(painter, &self.camera, &state.cars);
        city::draw_pieces(painter, &self.camera, &self.camera.pieces);
        if self.is_persons_turn(scene) {
            let hint = match &solved {
                Ok(solution) if !self.hides_hints => Some(solution.best_move(scene.game, state)),
                _ => None,
            };
            self.orders.draw(painter, &self.camera, scene.game, state, hint);
        }
        let lines = [self.headline(scene), self.outlook(scene, &solved)];
        bars.draw(painter, lines, &self.buttons(scene), solved.err());
    }

    fn draw_ghost(&mut self, scene: &Scene<Pursuit>, painter: &Painter) {
        city::draw_pieces(painter, &self.camera, &pieces_of(scene.current));
    }

    fn react(&mut self, scene: &Scene<Pursuit>, controls: &Controls) {
        let clicked = self.bars(scene).clicked(controls, self.buttons(scene).len());
        // Tab and Space are a pad's west and north buttons too.
        let is_pressed = |button, keys: [KeyCode; 2]| {
            clicked == Some(button) || keys.iter().any(|key| controls.was_pressed(*key))
        };
        if is_pressed(HINTS_BUTTON, [KeyCode::H, KeyCode::Tab]) {
            self.hides_hints = !self.hides_hints;
        }
        if is_pressed(POLICE_BUTTON, [KeyCode::F5, KeyCode::Space]) {
            self.police_are_optimal = !self.police_are_optimal;
        }
        if self.is_persons_turn(scene) {
            self.orders.react(scene.game, scene.current, &self.camera, controls);
        }
    }

    fn input(&mut self, game: &Pursuit, state: &State, seat: u8, _: &Controls) -> Option<Input> {
        if seat == POLICE && self.police_are_optimal {
            let solution = game.solve_a_little().ok()?;
            return self.has_been_seen(state).then(|| solution.best_move(game, state));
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
