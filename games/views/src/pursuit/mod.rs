//! Group pursuit on a map of the streets.

mod action;
mod arranging;
mod bars;
mod camera;
mod city;
mod dealing;
mod lines;
pub mod map;
mod orders;
pub mod picture;
mod pieces;
mod review;
mod screens;
mod turn_id;
mod typing;
mod zones;

use std::sync::LazyLock;
use std::time::Duration;

use bitstep_core::Game;
use bitstep_games::pursuit::{Config, Event, Input, POLICE, Pursuit, State};
use bitstep_view::{
    Controls, Device, Hints, Painter, RoomRule, Scene, SetUpScreen, Sound, Sounds, View,
};

use self::action::Action;
use self::arranging::Arranging;
use self::camera::Camera;
use self::lines::HintLevel;
use self::orders::Orders;
use self::pieces::pieces_of;
use self::review::Review;
use self::turn_id::TurnId;
use super::gesture::{Gesture, Gestures};
use super::synth::{mix, tone};
use super::text::steering;
use super::{actions, buttons};

/// How long the police autopilot waits, so that the evader's move can be seen.
const PAUSE: Duration = Duration::from_millis(400);

/// How long the last car's order can still be undone.
const SECOND_THOUGHTS: Duration = Duration::from_millis(700);

/// After this many requests for a move with no drawn frame, the window counts as hidden.
const UNSEEN_ASKS: u8 = 40;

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

pub struct PursuitView {
    screen: Screen,
    camera: Camera,
    gestures: Gestures,
    orders: Orders,
    hint_level: HintLevel,
    police_are_optimal: bool,
    /// The numbers of the moves that the autopilot has made.
    by_autopilot: Vec<u32>,
    /// When the police's orders are carried out, once they are complete.
    orders_due_at: Duration,
    /// The drawn frame before the last request for a move, and how many requests have followed it.
    asked_at: Duration,
    unseen_asks: u8,
    /// When `react` was last called. It is not while a card is shown.
    reacted_at: Duration,
    /// The start, and each settled frame since.
    history: Vec<State>,
    /// The turn that was last drawn, and when it was first and last drawn.
    drawn_turn: TurnId,
    first_drawn_at: Duration,
    last_drawn_at: Duration,
}

enum Screen {
    Chase,
    SetUp(Arranging),
    /// After a person's chase. Shows one of their mistakes, or the last position for `None`.
    Review(Review, Option<usize>),
}

impl PursuitView {
    pub fn new(game: &Pursuit) -> Self {
        Self {
            screen: Screen::Chase,
            camera: Camera::default(),
            gestures: Gestures::default(),
            orders: Orders::default(),
            hint_level: HintLevel::default(),
            police_are_optimal: false,
            by_autopilot: Vec::new(),
            orders_due_at: Duration::ZERO,
            asked_at: Duration::ZERO,
            unseen_asks: 0,
            reacted_at: Duration::ZERO,
            history: game.start(0, &[(), ()]).into_iter().collect(),
            drawn_turn: TurnId::default(),
            first_drawn_at: Duration::ZERO,
            last_drawn_at: Duration::ZERO,
        }
    }

    fn is_persons_turn(&self, scene: &Scene<Pursuit>) -> bool {
        let seat = scene.current.to_move;
        scene.stage.people.contains(&seat)
            && !(seat == POLICE && self.police_are_optimal)
            && !scene.game.standing(scene.current).finished
    }

    /// Keeps the orders, the timing and the screen in step with the match.
    fn follow(&mut self, scene: &Scene<Pursuit>) {
        self.orders.follow(scene.game, scene.current);
        let turn = TurnId::of(scene.current);
        if turn != self.drawn_turn {
            self.drawn_turn = turn;
            self.first_drawn_at = scene.stage.now;
        }
        self.last_drawn_at = scene.stage.now;

        // A chase that was joined late, or that someone has left, gets no review.
        let frames = scene.settled.moves * u32::from(scene.game.seats());
        let is_whole = self.history.len() as u32 >= frames;
        let is_played_out =
            scene.game.standing(scene.settled).finished && scene.settled.gone == [false; 2];
        if matches!(self.screen, Screen::Chase)
            && is_whole
            && is_played_out
            && !scene.stage.people.is_empty()
            && let Some(solution) = scene.game.solve_a_little().solution()
            && let Some(mut review) =
                Review::new(scene.game, &solution, &self.history, scene.stage.people)
        {
            review.by_autopilot = self.by_autopilot.len();
            self.screen = Screen::Review(review, None);
        }
    }

    /// Whether this turn has been in view for the whole of [`PAUSE`].
    fn has_been_seen(&self, state: &State) -> bool {
        self.drawn_turn == TurnId::of(state) && self.last_drawn_at >= self.first_drawn_at + PAUSE
    }

    fn act(&mut self, action: Action, scene: &Scene<Pursuit>) {
        match action {
            Action::Move(heading) => {
                self.orders.give(scene.current, heading);
                self.orders_due_at = scene.stage.now + SECOND_THOUGHTS;
            }
            Action::Undo => self.orders.undo(scene.game, scene.current),
            Action::Go => self.orders_due_at = Duration::ZERO,
            Action::NextHints => self.hint_level = self.hint_level.next(),
            Action::SwitchAutopilot => self.police_are_optimal = !self.police_are_optimal,
            Action::ShowAll => self.camera.is_by_hand = false,
            // These change the config, which only `arrange` can do.
            Action::SwitchWaiting | Action::RemoveCar => {}
            Action::ShowMistake(index) => {
                if let Screen::Review(_, shown) = &mut self.screen {
                    *shown = index;
                }
            }
        }
    }
}

impl View<Pursuit> for PursuitView {
    const TITLE: &'static str = "Group pursuit";
    const HELP: &'static str = "Each car drives two blocks, straight on or after a right turn. Then \
        the evader steps one, and is caught next to a car.";
    const ROOM_RULES: &'static [RoomRule] =
        &[RoomRule { label: "Moves", key: "move_limit", unit: 1, steps: &[10, 20, 50, 100] }];
    const ACTIONS: &'static [bitstep_view::Action] = actions::pursuit::ALL;
    const MOST_PEOPLE: usize = 2;
    const LAST_LOOK: Duration = Duration::from_millis(2200);
    const OPPONENTS: &'static [(&'static str, &'static str)] =
        &[("zones", "good"), ("exact", "perfect")];
    const SCORE_LABEL: &'static str = "Wins";
    const SIDES: &'static [&'static str] = &["As the police", "As the evader"];
    const SET_UP: Option<SetUpScreen<Pursuit>> = Some(
        SetUpScreen::new(
            "Drag a piece, or the map. Press a car to turn it, or an empty crossing to add one.",
        )
        .with_typing(typing::HELP, |game: &Pursuit| typing::write(game.config())),
    );
    const LEVELS: &'static [&'static str] = &dealing::TITLES;

    fn controls_help(hints: &Hints, people: usize) -> String {
        let moving = match hints.device {
            Device::Touch => {
                "Tap a ring or a button to move. Drag the map, and pinch to zoom.".to_owned()
            }
            Device::Pad => format!("Point {} at a ring to move there.", steering(hints)),
            _ => format!(
                "Click a ring, or point to it with {}. Drag the map, and zoom with the wheel.",
                steering(hints)
            ),
        };
        if people > 1 { format!("You take turns, the police first. {moving}") } else { moving }
    }

    fn deal(game: &Pursuit, level: usize, seat: u8, seed: u64) -> Option<Config> {
        dealing::deal(game.config(), level, seat, seed)
    }

    fn read_config(game: &Pursuit, line: &str) -> Result<Config, String> {
        typing::read(line, game.config())
    }

    fn arrange(&mut self, scene: &Scene<Pursuit>, controls: &Controls) -> Option<Config> {
        if !matches!(self.screen, Screen::SetUp(_)) {
            self.screen = Screen::SetUp(Arranging::default());
        }
        let mut config = scene.game.config().clone();
        let bars = self.bars(scene);
        match buttons::pressed(&bars.buttons, controls) {
            Some(Action::SwitchWaiting) => config.wait_outside_zone = !config.wait_outside_zone,
            Some(Action::RemoveCar) => config.cars.truncate((config.cars.len() - 1).max(1)),
            Some(action) => self.act(action, scene),
            None => {}
        }
        if let Screen::SetUp(arranging) = &mut self.screen {
            let gesture = self.gestures.read(controls, bars.streets);
            arranging.arrange(&mut config, gesture, &mut self.camera);
        }
        (config != *scene.game.config()).then_some(config)
    }

    fn draw(&mut self, scene: &Scene<Pursuit>, painter: &Painter) {
        self.follow(scene);
        self.draw_screen(scene, painter);
    }

    fn draw_ghost(&mut self, scene: &Scene<Pursuit>, painter: &Painter) {
        city::draw_pieces(painter, &self.camera, &pieces_of(scene.current));
    }

    fn react(&mut self, scene: &Scene<Pursuit>, controls: &Controls) {
        self.orders.follow(scene.game, scene.current);
        // Frames were drawn under a card, which after the end is the result.
        let reacted_at = std::mem::replace(&mut self.reacted_at, scene.stage.now);
        let is_looking_back = self.last_drawn_at > reacted_at;
        if let Screen::Review(review, shown) = &mut self.screen
            && is_looking_back
            && !std::mem::replace(&mut review.has_been_opened, true)
        {
            *shown = (!review.mistakes.is_empty()).then_some(0);
        }
        let bars = self.bars(scene);
        let mut tap = None;
        match self.gestures.read(controls, bars.streets) {
            Some(Gesture::Tap(at)) => tap = Some(at),
            Some(gesture) => self.camera.obey(gesture),
            None => {}
        }
        let chosen = self.orders.chosen(scene.current, &self.camera, controls, tap);
        let on_map = chosen.filter(|_| self.is_persons_turn(scene)).map(Action::Move);
        let pressed = buttons::pressed(&bars.buttons, controls);
        if let Some(action) = pressed.or(on_map) {
            self.act(action, scene);
        }
    }

    fn input(&mut self, game: &Pursuit, state: &State, seat: u8, _: &Controls) -> Option<Input> {
        if seat == POLICE && self.police_are_optimal {
            let solution = game.solve_a_little().solution()?;
            let input = self.has_been_seen(state).then(|| solution.best_move(game, state))?;
            if self.by_autopilot.last() != Some(&state.moves) {
                self.by_autopilot.push(state.moves);
            }
            return Some(input);
        }
        // A hidden window is asked again and again with no frame drawn between, and must not wait.
        let is_shown =
            std::mem::replace(&mut self.asked_at, self.last_drawn_at) != self.last_drawn_at;
        self.unseen_asks = if is_shown { 0 } else { self.unseen_asks.saturating_add(1) };
        if seat == POLICE
            && self.last_drawn_at < self.orders_due_at
            && self.unseen_asks < UNSEEN_ASKS
        {
            return None;
        }
        // With every car parked there is nothing to choose, and the move is made automatically.
        self.orders.input(game, state)
    }

    fn settle(&mut self, state: &State, events: &[Event], sounds: &mut Sounds) {
        if self.history.last() != Some(state) {
            self.history.push(state.clone());
        }
        for event in events {
            sounds.play(if *event == Event::Caught { &SIREN } else { &STEP }, 0.6);
        }
    }

    fn review(&self) -> Option<String> {
        let Screen::Review(review, _) = &self.screen else { return None };
        Some(review.in_words())
    }
}
