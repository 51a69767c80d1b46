//! Air hockey from above, with the player's own goal nearest.

mod layout;
mod scoreboard;
mod table;

use bitstep::view::{Controls, Painter, Scene, Vec2, View, to_fixed, to_float};
use bitstep_games::hockey::{Body, Hockey, Input, State};

use self::layout::Layout;

pub struct HockeyView {
    /// As last drawn: the player aims at what they see.
    layout: Option<Layout>,
}

impl HockeyView {
    pub fn new(_: &Hockey) -> Self {
        Self { layout: None }
    }
}

impl View<Hockey> for HockeyView {
    fn draw(&mut self, scene: &Scene<Hockey>, painter: &Painter) {
        let config = scene.game.config();
        let layout = self.layout.insert(Layout::new(config, &scene.stage));
        let (previous, current) = (scene.previous, scene.current);
        table::draw_table(painter, layout, config);
        scoreboard::draw(painter, layout, scene);

        // A serve puts the puck down; it does not slide there.
        let is_served =
            previous.pause > 0 || (previous.call != current.call && !is_moving(current));
        let blend = if is_served { 1.0 } else { scene.blend };
        table::draw_puck(painter, layout, config, between(&previous.puck, &current.puck, blend));
        for (seat, (from, to)) in (0..).zip(previous.mallets.iter().zip(&current.mallets)) {
            table::draw_mallet(painter, layout, config, seat, between(from, to, scene.blend));
        }
    }

    fn input(&mut self, game: &Hockey, _: &State, seat: u8, controls: &Controls) -> Option<Input> {
        let target = || to_fixed(self.layout.as_ref()?.to_table(controls.pointer()?));
        // Kept to the seat's half, so that a peer's guess stops at the wall as the mallet does.
        Some(target().map(|it| Input::toward(game.reachable(seat, it))).unwrap_or_default())
    }
}

fn is_moving(state: &State) -> bool {
    to_float(state.puck.velocity) != Vec2::ZERO
}

fn between(from: &Body, to: &Body, blend: f32) -> Vec2 {
    to_float(from.position).lerp(to_float(to.position), blend)
}
