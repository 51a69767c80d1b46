//! A person drives one tank. The expert AI has their others, and their gun unless they take it.

use bitstep::view::{Controls, KeyCode, MouseButton, Painter, Scene, theme, to_fixed};
use bitstep_core::{Controller, Fixed};
use bitstep_games::tanks::{Expert, Fire, Input, Move, State, Tanks};

use super::layout::Layout;
use super::tank::pose;

/// A press waits so many ticks for the gun to be loaded.
const TRIGGER_TICKS: u32 = 20;
/// How far the line of fire is shown, in points.
const SIGHT_LENGTH: f32 = 420.0;

#[derive(Default)]
pub struct Commander {
    crew: Option<Expert>,
    /// The id of the tank that was last taken.
    taken: usize,
    aims_by_mouse: bool,
    /// What is to be fired, and until which frame.
    trigger: Option<(Fire, u32)>,
}

impl Commander {
    /// The one that was taken, or else the next that lives.
    fn tank(&self, state: &State, seat: u8) -> Option<usize> {
        let mut living = state.team(seat).filter(|(_, it)| it.is_alive()).map(|(id, _)| id);
        living.clone().find(|&id| id >= self.taken).or(living.next())
    }

    pub fn react(&mut self, scene: &Scene<Tanks>, layout: &Layout, controls: &Controls) {
        let Some(&seat) = scene.stage.people.first() else { return };
        let click = |button| controls.click(button).filter(|at| layout.field.contains(*at));
        let is_touched = controls.fingers().next().is_some();
        let tapped = click(MouseButton::Left).filter(|_| is_touched).and_then(|at| {
            let mut team = scene.current.team(seat).map(|(id, _)| id);
            team.find(|&id| pose(scene, id)[0].distance(layout.to_field(at)) < 60.0)
        });
        let next = self
            .tank(scene.current, seat)
            .filter(|_| controls.was_pressed(KeyCode::Tab))
            .map(|id| id + 1);
        self.taken = tapped.or(next).unwrap_or(self.taken);

        let [left, right] =
            [MouseButton::Left, MouseButton::Right].map(|it| click(it).is_some() && !is_touched);
        self.aims_by_mouse = (self.aims_by_mouse || left || right) && !is_touched;
        self.aims_by_mouse ^= controls.was_pressed(KeyCode::G);
        let is_keyed =
            [KeyCode::Space, KeyCode::Enter].iter().any(|key| controls.was_pressed(*key));
        let fire = if right {
            Some(Fire::PremiumPreferred)
        } else {
            (left || is_keyed).then_some(Fire::Regular)
        };
        self.trigger = fire.map(|it| (it, scene.current.frame + TRIGGER_TICKS)).or(self.trigger);
    }

    pub fn input(
        &mut self,
        game: &Tanks,
        state: &State,
        seat: u8,
        controls: &Controls,
        layout: Option<&Layout>,
    ) -> Input {
        let mut input = self.crew.get_or_insert_with(|| Expert::new(seat)).input(game, state);
        let Some(id) = self.tank(state, seat) else { return input };
        let (tank, order) = (
            &state.tanks[id],
            &mut input.tanks[id % usize::from(game.config().format.team_size())],
        );
        let on_field = |pixel| to_fixed(layout?.to_field(pixel));

        let way = controls.arrows();
        let by_keys = [way.x - way.y, -way.x - way.y]
            .map(|it| Fixed::from_f64(it.into()).unwrap_or_default());
        let finger = controls.fingers().next().and_then(|it| on_field(it.at));
        let tracks = finger.map_or(by_keys, |place| tank.tracks_to(place));

        let mouse = controls.mouse().filter(|_| self.aims_by_mouse).and_then(on_field);
        let is_held = controls.is_held(KeyCode::Space)
            || mouse.is_some() && controls.is_down(MouseButton::Left);
        let pressed =
            self.trigger.take_if(|_| tank.reload == 0).filter(|(_, until)| state.frame <= *until);
        let fire = pressed.map(|(fire, _)| fire).or(is_held.then_some(Fire::Regular));
        *order = match mouse {
            Some(place) => Move::new(tracks, tank.turret_turn_to(place), fire.unwrap_or_default()),
            None => Move::new(tracks, order.turret(), fire.unwrap_or(order.fire)),
        };
        input
    }

    pub fn draw(&self, painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
        let Some((&seat, id)) =
            scene.stage.people.first().and_then(|it| Some((it, self.tank(scene.current, *it)?)))
        else {
            return;
        };
        let ([at, _, gun], tank) = (pose(scene, id), &scene.current.tanks[id]);
        let (model, colour) = (scene.game.config().model(tank.kind), theme::seat(seat));
        painter.stroke(
            &layout.circle(at, 0.72 * model.width.to_f32()),
            1.5 * layout.unit,
            colour.with_alpha(0.6),
        );
        let dots = (1..=12)
            .map(|dot| at + gun * (model.gun_length.to_f32() + SIGHT_LENGTH * dot as f32 / 12.0));
        for dot in dots.filter(|dot| layout.field.contains(layout.to_screen(*dot))) {
            painter.fill(
                &layout.circle(dot, 2.5),
                colour.with_alpha(if tank.reload == 0 { 0.9 } else { 0.3 }),
            );
        }
    }
}
