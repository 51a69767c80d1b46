//! The buttons and the picture of each screen: the chase, the set-up and the review.

use bitstep_core::Game;
use bitstep_games::pursuit::{POLICE, Point, Pursuit, Solution, Solving, State};
use bitstep_view::{Outline, Painter, Scene, theme};

use super::action::Action;
use super::bars::{Bars, Line};
use super::camera::Camera;
use super::lines::{self, HintLevel};
use super::review::{Mistake, Review};
use super::{PursuitView, Screen, city};
use crate::actions::pursuit::{AUTOPILOT, EARLIER, HINTS, LATER, SHOW_ALL, UNDO};
use crate::buttons::BarButton;
use crate::scenery::ambient_time;

impl PursuitView {
    pub(super) fn bars(&self, scene: &Scene<Pursuit>) -> Bars<Action> {
        let show_all = BarButton::new("Show all", Action::ShowAll, SHOW_ALL);
        let groups = match &self.screen {
            Screen::SetUp(_) => {
                let waits = scene.game.config().wait_outside_zone;
                let rule = if waits { "Cars may park" } else { "Cars always drive" };
                vec![vec![
                    BarButton::new(rule, Action::SwitchWaiting, None),
                    BarButton::new("Take a car away", Action::RemoveCar, None),
                    show_all,
                ]]
            }
            _ if scene.stage.people.is_empty() => Vec::new(),
            Screen::Review(review, shown) => vec![review_buttons(review, *shown), vec![show_all]],
            Screen::Chase => {
                let mut options =
                    vec![BarButton::new(self.hint_level.label(), Action::NextHints, HINTS)];
                if scene.stage.people.contains(&POLICE) {
                    let label =
                        if self.police_are_optimal { "Autopilot: on" } else { "Autopilot: off" };
                    options.push(BarButton::new(label, Action::SwitchAutopilot, AUTOPILOT));
                }
                options.push(show_all);
                vec![self.move_buttons(scene), options]
            }
        };
        Bars::new(&scene.stage, groups)
    }

    /// With these a piece can be moved wherever it is on the map.
    fn move_buttons(&self, scene: &Scene<Pursuit>) -> Vec<BarButton<Action>> {
        let state = scene.current;
        if !self.is_persons_turn(scene) {
            return Vec::new();
        }
        let button = |heading| {
            BarButton::new(self.orders.label(state, heading), Action::Move(heading), None)
        };
        let mut buttons: Vec<_> =
            self.orders.choices(state).iter().map(|it| button(it.heading)).collect();
        // Once all cars have orders, Undo must not move under the finger that gave the last.
        if buttons.is_empty() && state.to_move == POLICE {
            buttons.extend([(); 2].map(|()| BarButton::new("Go now", Action::Go, None)));
        }
        if state.to_move == POLICE {
            buttons.push(BarButton::new("Undo", Action::Undo, UNDO));
        }
        buttons
    }

    pub(super) fn draw_screen(&mut self, scene: &Scene<Pursuit>, painter: &Painter) {
        let game = scene.game;
        let time = ambient_time(&scene.stage);
        if scene.stage.is_picture {
            self.camera.follow(scene.current, scene.stage.area, false, scene.stage.now);
            return draw_city(painter, &self.camera, game, scene.current, false, time);
        }
        let bars = self.bars(scene);
        let solved = game.solve_a_little();
        let mistake = match &self.screen {
            Screen::Review(review, Some(index)) => review.mistakes.get(*index),
            _ => None,
        };
        let state = mistake.map_or(scene.current, |mistake| &mistake.before);
        let is_held = matches!(&self.screen, Screen::SetUp(arranging) if arranging.holds_a_piece());
        self.camera.follow(state, bars.streets, is_held, scene.stage.now);
        // Spectators always see the zones, as they have nothing to solve. So does everyone if cars
        // park, since parking makes no sense without the zones.
        let hint_level =
            if scene.stage.people.is_empty() { HintLevel::Zones } else { self.hint_level };
        let shows_zones = hint_level != HintLevel::Off || game.config().wait_outside_zone;
        draw_city(painter, &self.camera, game, state, shows_zones, time);
        if state.is_caught() && !matches!(self.screen, Screen::SetUp(_)) {
            let age = (self.last_drawn_at - self.first_drawn_at).as_secs_f32();
            let age = if scene.stage.hints.wants_less_motion { 1.0 } else { age };
            city::draw_capture(painter, &self.camera, state.evader.position, age);
        }

        let solution = if let Solving::Done(solution) = &solved { Some(solution) } else { None };
        let mut lines = [
            lines::headline(scene, self.is_persons_turn(scene)),
            lines::outlook(scene, &solved, hint_level),
        ];
        if let Screen::SetUp(_) = self.screen {
            let title = Line { text: "Set up the chase".to_owned(), colour: theme::TEXT };
            lines = [title, lines::outlook(scene, &solved, HintLevel::BestMove)];
        } else if let (Some(mistake), Some(solution)) = (mistake, solution) {
            draw_mistake(painter, &self.camera, game, solution, mistake);
            let title = Line { text: mistake.in_words(), colour: theme::WARNING };
            lines = [title, lines::quiet("Where you went, and where best play goes")];
        } else if self.is_persons_turn(scene) {
            let best = solution
                .filter(|_| hint_level == HintLevel::BestMove)
                .map(|it| it.best_move(game, state));
            self.orders.draw(painter, &self.camera, game, state, best);
        }
        let progress = if let Solving::InProgress(percent) = solved { Some(percent) } else { None };
        bars.draw(painter, &scene.stage, lines, progress);
    }
}

/// They go round: from the last position to the first mistake, and from the last mistake back.
fn review_buttons(review: &Review, shown: Option<usize>) -> Vec<BarButton<Action>> {
    let count = review.mistakes.len();
    if count == 0 {
        return Vec::new();
    }
    let earlier = shown.unwrap_or(count).checked_sub(1);
    let later = Some(shown.map_or(0, |index| index + 1)).filter(|index| *index < count);
    vec![
        BarButton::new("Earlier mistake", Action::ShowMistake(earlier), EARLIER),
        BarButton::new("Next mistake", Action::ShowMistake(later), LATER),
    ]
}

fn draw_city(
    painter: &Painter,
    camera: &Camera,
    game: &Pursuit,
    state: &State,
    shows_zones: bool,
    time: f32,
) {
    city::draw_streets(painter, camera);
    if shows_zones {
        city::draw_zones(painter, camera, &state.cars);
    }
    city::draw_capture_squares(painter, camera);
    city::draw_lamps(painter, camera, time);
    city::draw_pieces(painter, camera, &camera.pieces);
    if shows_zones {
        city::draw_evaders_zone(painter, camera, &state.cars, state.evader.position);
    }
    for car in state.cars.iter().filter(|car| game.is_parked(**car, state)) {
        city::draw_word(painter, camera, car.position, "parked", theme::TEXT);
    }
}

/// For each piece that went wrong, a line to where it went and one to where it should have gone.
fn draw_mistake(
    painter: &Painter,
    camera: &Camera,
    game: &Pursuit,
    solution: &Solution,
    mistake: &Mistake,
) {
    let input = solution.best_move(game, &mistake.before);
    let mut best = mistake.before.clone();
    game.step(&mut best, &[Some(input.clone()), Some(input)], &mut Vec::new());
    let places = |state: &State| -> Vec<Point> {
        state.cars.iter().map(|car| car.position).chain([state.evader.position]).collect()
    };
    let ends = places(&mistake.after).into_iter().zip(places(&best));
    for (from, (went, should_go)) in places(&mistake.before).into_iter().zip(ends) {
        if went == should_go {
            continue;
        }
        for (to, word) in [(went, "you"), (should_go, city::BEST)] {
            let line = Outline::line(camera.at(from), camera.at(to));
            painter.stroke(&line, 0.08 * camera.scale, theme::TEXT.with_alpha(0.4));
            city::draw_choice(painter, camera, to, Some(word));
        }
    }
}
