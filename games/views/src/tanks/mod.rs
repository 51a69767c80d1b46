//! Tanks from above, with the whole field in view.

mod commander;
mod effects;
mod field;
mod ground;
mod gunner;
mod layout;
mod legend;
mod news;
mod picks;
mod scoreboard;
mod tank;

use std::time::Duration;

use bitstep_games::tanks::{Event, Input, Kind, State, Tanks};
use bitstep_view::{Action, Controls, Device, Hints, Painter, RoomRule, Scene, Sounds, View};

use self::commander::Commander;
use self::effects::Effects;
use self::ground::Ground;
use self::layout::Layout;
use self::news::News;
use super::actions::tanks::{self as actions, FIRE, GUN, NEXT_TANK};
use super::text::{input_name, letter_keys, steering};

pub struct TanksView {
    commander: Commander,
    effects: Effects,
    ground: Ground,
    news: News,
    /// The layout as last drawn.
    layout: Option<Layout>,
    /// By seat.
    kills: Vec<u32>,
}

impl TanksView {
    pub fn new(game: &Tanks) -> Self {
        Self {
            commander: Commander::default(),
            effects: Effects::default(),
            ground: Ground::default(),
            news: News::default(),
            layout: None,
            kills: vec![0; game.config().format.players().into()],
        }
    }
}

impl View<Tanks> for TanksView {
    const TITLE: &'static str = "Tanks";
    const HELP: &'static str = "Damage scores, and the highest score wins. A tank is out when its \
        crew or its hull is gone. Drive over a bonus to take it.";
    const ACTIONS: &'static [Action] = actions::ALL;
    const SCORE_LABEL: &'static str = "Points";
    const COUNTDOWN: Duration = Duration::from_secs(3);
    const LAST_LOOK: Duration = Duration::from_millis(1500);
    const ROOM_RULES: &'static [RoomRule] = &[RoomRule {
        label: "Seconds",
        key: "max_frames",
        unit: 60,
        steps: &[10, 30, 60, 83, 120, 180, 300],
    }];
    const MODES: &'static [(&'static str, &'static str)] = &[
        ("6 players", r#"{"format": "6x1"}"#),
        ("3 teams of 2", r#"{"format": "3x2"}"#),
        ("2 teams of 3", r#"{"format": "2x3"}"#),
    ];

    fn controls_help(hints: &Hints, _people: usize) -> String {
        match hints.device {
            Device::Touch => {
                "Hold a finger on the ground to drive there. Tap a rival to fire at it, or fire anywhere \
                with a second finger. Tap another of your tanks to take it."
                    .to_owned()
            }
            Device::Pad => format!(
                "Drive with {}. The turret aims by itself. To fire, press {}; to take your \
                 next tank, {}.",
                steering(hints),
                input_name(hints, FIRE),
                input_name(hints, NEXT_TANK),
            ),
            _ => format!(
                "Drive with {}, or {}. The turret aims by itself, and {} fires. Once you click, you aim \
                 with the mouse, and its right button fires a premium shell. {} lets the turret aim again, \
                 and {} takes your next tank.",
                letter_keys(hints),
                steering(hints),
                input_name(hints, FIRE),
                input_name(hints, GUN),
                input_name(hints, NEXT_TANK),
            ),
        }
    }

    fn picks(game: &Tanks) -> Vec<(String, Vec<Kind>)> {
        picks::all(game.config().format.team_size().into())
    }

    fn is_out(state: &State, seat: u8) -> bool {
        !state.team(seat).any(|(_, tank)| tank.is_alive())
    }

    fn draw(&mut self, scene: &Scene<Tanks>, painter: &Painter) {
        let layout = self.layout.insert(Layout::new(scene));
        self.ground.draw(painter, layout, scene);
        field::draw_bonuses(painter, layout, scene);
        tank::draw_all(painter, layout, scene);
        self.commander.draw(painter, layout, scene);
        field::draw_shells(painter, layout, scene);
        self.effects.draw(painter, layout, scene);
        if scene.stage.is_picture {
            return;
        }
        field::draw_intents(painter, layout, scene);
        scoreboard::draw(painter, layout, scene);
        legend::draw(painter, layout);
        self.news.draw(painter, layout, scene);
    }

    fn draw_ghost(&mut self, scene: &Scene<Tanks>, painter: &Painter) {
        let layout = Layout::new(scene);
        tank::draw_all(painter, &layout, scene);
        field::draw_shells(painter, &layout, scene);
    }

    fn react(&mut self, scene: &Scene<Tanks>, controls: &Controls) {
        self.commander.react(scene, &Layout::new(scene), controls);
    }

    fn input(
        &mut self,
        game: &Tanks,
        state: &State,
        seat: u8,
        controls: &Controls,
    ) -> Option<Input> {
        Some(self.commander.input(game, state, seat, controls, self.layout.as_ref()))
    }

    fn notice(&mut self, event: &Event, state: &State, sounds: &mut Sounds) {
        if !matches!(event, Event::Kill(..)) {
            self.effects.add(event, state.frame, sounds);
        }
    }

    fn settle(&mut self, state: &State, events: &[Event], sounds: &mut Sounds) {
        self.ground.follow(state, events);
        self.news.follow(state, events);
        for event in events {
            if let Event::Kill(_, killer) = *event {
                if let Some(seat) = killer {
                    self.kills[usize::from(seat)] += 1;
                }
                self.effects.add(event, state.frame, sounds);
            }
        }
    }

    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        vec![("Kills", self.kills.iter().map(u32::to_string).collect())]
    }
}
