//! Air hockey from above, with the player's own goal nearest.

mod celebration;
mod effects;
mod hand;
mod instant_replay;
mod intents;
mod layout;
mod places;
mod scoreboard;
mod sounds;
mod statistics;
mod table;

use std::time::Duration;

use bitstep_games::hockey::{AirHockey, Event, Input, State};
use bitstep_view::{Action, Controls, Device, Hints, Painter, RoomRule, Scene, Sounds, Vec2, View};

use self::celebration::Celebration;
use self::effects::Effects;
use self::hand::Hand;
use self::instant_replay::InstantReplay;
use self::layout::Layout;
use self::places::Places;
use self::statistics::Statistics;
use super::actions::MOVE;
use super::stopwatch::Stopwatch;
use super::text::{letter_keys, steering};

/// A correction shrinks to a third in this many seconds. Slower would show a puck where it is not.
const EASING: f32 = 0.05;
/// A larger correction, in metres, is not eased.
const LARGEST_EASED: f32 = 0.5;

/// The view of hockey, or with `N` = 4 of doubles.
pub struct HockeyView<const N: usize> {
    /// The layout as last drawn, since the player aims at what they see.
    layout: Option<Layout>,
    /// By seat, for the people at this window.
    hands: [Option<Hand>; N],
    /// How far from their true places the puck and the mallets are drawn, after a correction.
    offsets: Places<N>,
    effects: Effects,
    celebration: Option<Celebration>,
    instant_replay: InstantReplay<N>,
    statistics: Statistics<N>,
    stopwatch: Stopwatch,
}

impl<const N: usize> HockeyView<N> {
    pub fn new(_: &AirHockey<N>) -> Self {
        Self {
            layout: None,
            hands: [const { None }; N],
            offsets: Places::default(),
            effects: Effects::default(),
            celebration: None,
            instant_replay: InstantReplay::default(),
            statistics: Statistics::default(),
            stopwatch: Stopwatch::default(),
        }
    }

    fn shrink_offsets(&mut self, seconds: f32) {
        let kept = (-seconds / EASING).exp();
        self.offsets.puck *= kept;
        for offset in &mut self.offsets.mallets {
            *offset *= kept;
        }
    }

    /// Where to draw the pieces: with corrections eased, and a person's mallet under their hand.
    fn drawn_places(&self, scene: &Scene<AirHockey<N>>) -> Places<N> {
        let mut places = Places::blended(scene);
        places.puck += self.offsets.puck;
        for (seat, hand) in self.hands.iter().enumerate() {
            let eased = places.mallets[seat] + self.offsets.mallets[seat];
            let under_hand = hand.as_ref().and_then(|hand| hand.mallet(scene, places.puck));
            places.mallets[seat] = under_hand.unwrap_or(eased);
        }
        places
    }
}

impl<const N: usize> View<AirHockey<N>> for HockeyView<N> {
    const TITLE: &'static str = if N == 2 { "Air hockey" } else { "Hockey doubles" };
    const HELP: &'static str = if N == 2 {
        "Hit the puck into the far goal."
    } else {
        "Hit the puck into the far goal. While one partner attacks, the other covers."
    };
    const ROOM_RULES: &'static [RoomRule] = &[
        RoomRule {
            label: "Goals to win",
            key: "goals_to_win",
            unit: 1,
            steps: &[1, 2, 3, 5, 7, 10, 15],
        },
        RoomRule {
            label: "Minutes",
            key: "max_frames",
            unit: 3600,
            steps: &[1, 2, 3, 5, 10, 15, 30],
        },
    ];
    const ACTIONS: &'static [Action] = &[MOVE];
    const MOST_PEOPLE: usize = 2;
    const DRAWS_CURSOR: bool = true;
    const LAST_LOOK: Duration = Duration::from_millis(2400);

    const SCORE_LABEL: &'static str = "Goals";

    fn epilogue(game: &AirHockey<N>, last: &State<N>) -> Option<String> {
        let config = game.config();
        let is_won = last.score.iter().any(|goals| *goals >= config.goals_to_win);
        (last.frame >= config.max_frames && !is_won).then(|| "Time ran out.".to_owned())
    }

    fn controls_help(hints: &Hints, people: usize) -> String {
        let (arrows, letters) = (steering(hints), letter_keys(hints));
        match (hints.device, people) {
            (Device::Touch, 1) => "Move your mallet with a finger.".to_owned(),
            (Device::Touch, _) if N > 2 => {
                "Each of you puts a finger down near your own mallet.".to_owned()
            }
            (Device::Touch, _) => "Each of you puts a finger on your own half.".to_owned(),
            (Device::Pad, 1) => format!("Move your mallet with {arrows}."),
            (Device::Pad, _) if N > 2 => {
                "Each has a pad. With only one, the first player has the mouse.".to_owned()
            }
            (Device::Pad, _) => {
                "With two pads, the first is the near player's. A lone pad is the far \
                player's, and the near one has the mouse."
                    .to_owned()
            }
            (_, 1) => format!("Move your mallet with the mouse or {arrows}."),
            _ if N > 2 => {
                format!("The first player has the mouse and {arrows}. The second has {letters}.")
            }
            _ => {
                format!("The near player has the mouse and {arrows}. The far player has {letters}.")
            }
        }
    }

    fn draw(&mut self, scene: &Scene<AirHockey<N>>, painter: &Painter) {
        let config = scene.game.config();
        let seconds = self.stopwatch.lap(scene.stage.now).unwrap_or(0.0);
        self.shrink_offsets(seconds);
        let places = self.drawn_places(scene);

        let lay_out = if scene.stage.is_picture { Layout::bare } else { Layout::new };
        let layout = self.layout.insert(lay_out(config, scene.stage.area, scene.stage.viewpoint));
        table::draw_table(painter, layout, config);
        if scene.stage.is_picture {
            self.effects.draw(painter, layout, config, places.puck, seconds);
            return table::draw_pieces(painter, layout, config, places);
        }
        scoreboard::draw(painter, layout, scene);
        intents::draw(painter, layout, scene);
        self.effects.draw(painter, layout, config, places.puck, seconds);
        table::draw_pieces(painter, layout, config, places);
        if N > 2 {
            scoreboard::draw_name_tags(painter, layout, scene, places);
        }
        for hand in self.hands.iter().flatten() {
            hand.draw_cursor(painter, layout, config);
        }
        self.instant_replay.draw(painter, layout, scene, seconds);
        if let Some(celebration) = &mut self.celebration {
            celebration.draw(painter, layout, &scene.stage, seconds);
        }
    }

    fn draw_ghost(&mut self, scene: &Scene<AirHockey<N>>, painter: &Painter) {
        if let Some(layout) = &self.layout {
            table::draw_pieces(painter, layout, scene.game.config(), Places::blended(scene));
        }
    }

    fn react(&mut self, scene: &Scene<AirHockey<N>>, controls: &Controls) {
        let Some(layout) = &self.layout else { return };
        let people = scene.stage.people;
        for (person, &seat) in people.iter().enumerate() {
            let taken: Vec<_> = self.hands.iter().flatten().filter_map(Hand::finger).collect();
            let hand = self.hands[usize::from(seat)].get_or_insert_with(|| Hand::new(seat, person));
            hand.react(layout, scene, controls, &taken);
        }
    }

    fn input(
        &mut self,
        game: &AirHockey<N>,
        state: &State<N>,
        seat: u8,
        controls: &Controls,
    ) -> Option<Input> {
        match (&self.layout, &mut self.hands[usize::from(seat)]) {
            (Some(layout), Some(hand)) => Some(hand.input(game, state, layout, controls)),
            _ => Some(Input::default()),
        }
    }

    fn notice(&mut self, event: &Event, state: &State<N>, sounds: &mut Sounds) {
        if !matches!(event, Event::Goal { .. }) {
            sounds::play(event, sounds);
            self.effects.add(event, state);
        }
    }

    fn settle(&mut self, state: &State<N>, events: &[Event], sounds: &mut Sounds) {
        self.statistics.add(state, events);
        self.instant_replay.add(Places::of(state));
        for goal in events.iter().filter(|event| matches!(event, Event::Goal { .. })) {
            sounds::play(goal, sounds);
            self.effects.add(goal, state);
            self.instant_replay.start();
            self.celebration = match *goal {
                Event::Goal { scorer, .. } => Some(Celebration::new(scorer)),
                _ => None,
            };
        }
    }

    fn correct(&mut self, drawn: &State<N>, corrected: &State<N>) {
        let from = Places::of(drawn);
        let to = Places::of(corrected);
        self.offsets.puck = eased_offset(self.offsets.puck + from.puck - to.puck);
        for (seat, offset) in self.offsets.mallets.iter_mut().enumerate() {
            let is_own = self.hands[seat].is_some();
            *offset = if is_own {
                Vec2::ZERO
            } else {
                eased_offset(*offset + from.mallets[seat] - to.mallets[seat])
            };
        }
    }

    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        self.statistics.rows()
    }
}

/// The offset to ease away, which is zero if the correction is too large to hide.
fn eased_offset(offset: Vec2) -> Vec2 {
    if offset.length() > LARGEST_EASED { Vec2::ZERO } else { offset }
}
