//! Air hockey from above, with the player's own goal nearest.

mod effects;
mod hand;
mod instant_replay;
mod layout;
mod overlay;
mod scoreboard;
mod sounds;
mod statistics;
mod table;

use std::time::Duration;

use bitstep::view::{Controls, Painter, Scene, Sounds, Vec2, View, to_float};
use bitstep_games::hockey::{Body, Event, Hockey, Input, State};

use self::effects::Effects;
use self::hand::Hand;
use self::instant_replay::InstantReplay;
use self::layout::Layout;
use self::statistics::Statistics;

/// A correction shrinks to a third in this many seconds. Slower would show a puck where it is not.
const EASING: f32 = 0.05;
/// A larger correction, in metres, is shown as the jump that it is.
const LARGEST_EASED: f32 = 0.5;

#[derive(Default)]
pub struct HockeyView {
    /// As last drawn: the player aims at what they see.
    layout: Option<Layout>,
    /// By seat, for the people at this window.
    hands: [Option<Hand>; 2],
    /// How far from their true places the puck and the mallets are drawn, after a correction.
    offsets: [Vec2; 3],
    effects: Effects,
    instant_replay: InstantReplay,
    statistics: Statistics,
    drawn_at: Option<Duration>,
}

/// The puck, and then the mallets by seat.
type Places = [Vec2; 3];

impl HockeyView {
    pub fn new(_: &Hockey) -> Self {
        Self::default()
    }
}

impl View<Hockey> for HockeyView {
    const TITLE: &'static str = "Air hockey";
    const HELP: &'static str = "Hit the puck into the far goal. Move your mallet with the mouse, a finger, \
        the arrow keys or a gamepad; a second player has W, A, S and D. O shows what the computer plans.";
    const MOST_PEOPLE: usize = 2;
    const DRAWS_CURSOR: bool = true;
    const LAST_LOOK: Duration = Duration::from_millis(2400);

    fn draw(&mut self, scene: &Scene<Hockey>, painter: &Painter) {
        let (config, now) = (scene.game.config(), scene.stage.now);
        let seconds = now.abs_diff(self.drawn_at.replace(now).unwrap_or(now)).as_secs_f32();
        self.offsets.iter_mut().for_each(|offset| *offset *= (-seconds / EASING).exp());
        let mut places = places_in(scene);
        places.iter_mut().zip(self.offsets).for_each(|(place, offset)| *place += offset);
        for (seat, hand) in self.hands.iter().enumerate() {
            places[1 + seat] = hand
                .as_ref()
                .and_then(|it| it.mallet(scene, places[0]))
                .unwrap_or(places[1 + seat]);
        }

        let layout =
            self.layout.insert(Layout::new(config, scene.stage.area, scene.stage.viewpoint));
        table::draw_table(painter, layout, config);
        scoreboard::draw(painter, layout, scene);
        overlay::draw(painter, layout, scene);
        self.effects.draw(painter, layout, config, places[0], seconds);
        table::draw_pieces(painter, layout, config, places);
        self.hands.iter().flatten().for_each(|hand| hand.draw_cursor(painter, layout, config));
        self.instant_replay.draw(painter, layout, scene, seconds);
    }

    fn draw_ghost(&mut self, scene: &Scene<Hockey>, painter: &Painter) {
        self.layout.iter().for_each(|layout| {
            table::draw_pieces(painter, layout, scene.game.config(), places_in(scene))
        });
    }

    fn react(&mut self, scene: &Scene<Hockey>, controls: &Controls) {
        let (Some(layout), people) = (&self.layout, scene.stage.people) else { return };
        for (person, &seat) in people.iter().enumerate() {
            let hand = self.hands[usize::from(seat)]
                .get_or_insert_with(|| Hand::new(seat, person, people.len()));
            hand.react(layout, scene, controls);
        }
    }

    fn input(
        &mut self,
        game: &Hockey,
        state: &State,
        seat: u8,
        controls: &Controls,
    ) -> Option<Input> {
        let steering = self.layout.as_ref().zip(self.hands[usize::from(seat)].as_mut());
        Some(
            steering
                .map(|(layout, hand)| hand.input(game, state, layout, controls))
                .unwrap_or_default(),
        )
    }

    fn notice(&mut self, event: &Event, state: &State, sounds: &mut Sounds) {
        if !matches!(event, Event::Goal { .. }) {
            sounds::play(event, sounds);
            self.effects.add(event, state);
        }
    }

    fn settle(&mut self, state: &State, events: &[Event], sounds: &mut Sounds) {
        self.statistics.add(state, events);
        self.instant_replay.add(places_of(state));
        for goal in events.iter().filter(|event| matches!(event, Event::Goal { .. })) {
            sounds::play(goal, sounds);
            self.effects.add(goal, state);
            self.instant_replay.start();
        }
    }

    fn correct(&mut self, drawn: &State, corrected: &State) {
        for (piece, (from, to)) in
            places_of(drawn).into_iter().zip(places_of(corrected)).enumerate()
        {
            let (offset, is_own) =
                (self.offsets[piece] + from - to, piece > 0 && self.hands[piece - 1].is_some());
            self.offsets[piece] =
                if is_own || offset.length() > LARGEST_EASED { Vec2::ZERO } else { offset };
        }
    }

    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        self.statistics.rows()
    }
}

fn places_of(state: &State) -> Places {
    [state.puck, state.mallets[0], state.mallets[1]].map(|Body { position, .. }| to_float(position))
}

fn places_in(scene: &Scene<Hockey>) -> Places {
    let (previous, current) = (scene.previous, scene.current);
    let (from, to) = (places_of(previous), places_of(current));
    // A serve puts the puck down; it does not slide there.
    let is_at_rest = to_float(current.puck.velocity) == Vec2::ZERO;
    let is_served = previous.pause > 0 || previous.call != current.call && is_at_rest;
    [0, 1, 2].map(|piece| {
        from[piece].lerp(to[piece], if piece == 0 && is_served { 1.0 } else { scene.blend })
    })
}
