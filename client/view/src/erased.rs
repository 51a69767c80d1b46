//! Type-erased views, for any game.

use std::sync::Arc;
use std::time::Duration;

use bitstep_core::{Game, PackedInput, Simulation};
use bitstep_runtime::{Cue, Frames, Picture, Presenter};
use serde_json::{Value, json};

use crate::actions::Action;
use crate::controls::Controls;
use crate::game_view::View;
use crate::hints::Hints;
use crate::painter::Painter;
use crate::room_rule::RoomRule;
use crate::scene::{Scene, Stage};
use crate::sound::Sounds;

/// A [`Scene`] of any game.
pub struct AnyScene<'a> {
    pub current: &'a Simulation,
    pub previous: &'a Simulation,
    pub blend: f32,
    pub settled: &'a Simulation,
    pub stage: Stage<'a>,
}

impl<'a> AnyScene<'a> {
    pub fn new(picture: Picture<'a>, blend: f32, stage: Stage<'a>) -> Self {
        let Picture { current, previous, settled, .. } = picture;
        Self { current, previous, blend, settled, stage }
    }

    fn typed<G: Game>(&self) -> Option<Scene<'a, G>> {
        let (game, current) = self.current.typed()?;
        let (_, previous) = self.previous.typed::<G>()?;
        let (_, settled) = self.settled.typed::<G>()?;
        Some(Scene { game, current, previous, blend: self.blend, settled, stage: self.stage })
    }
}

/// A [`View`] of any game.
pub trait AnyView: Send {
    fn draw(&mut self, scene: &AnyScene, painter: &Painter);
    fn draw_ghost(&mut self, scene: &AnyScene, painter: &Painter);
    fn react(&mut self, scene: &AnyScene, controls: &Controls);
    fn arrange(&mut self, scene: &AnyScene, controls: &Controls) -> Option<Value>;
    fn input(&mut self, state: &Simulation, seat: u8, controls: &Controls) -> Option<PackedInput>;
    /// Advances the presenter, and passes its cues to the view.
    fn follow(&mut self, presenter: &mut Presenter, frames: Option<Frames>, sounds: &mut Sounds);
    fn loops(&self, frame: &Simulation, sounds: &mut Sounds);
    fn statistics(&self) -> Vec<(&'static str, Vec<String>)>;
    fn review(&self) -> Option<String>;
}

type MakeTyped<G, V> = dyn Fn(&G) -> V + Send + Sync;
type Make = dyn Fn(&Simulation) -> Box<dyn AnyView> + Send + Sync;

/// The constants of a [`View`], and its constructor.
#[derive(Clone)]
pub struct ViewKind {
    pub title: &'static str,
    pub help: &'static str,
    pub second_player_help: &'static str,
    pub room_rules: &'static [RoomRule],
    pub actions: &'static [Action],
    pub most_people: usize,
    pub draws_cursor: bool,
    pub countdown: Duration,
    pub last_look: Duration,
    pub modes: &'static [(&'static str, &'static str)],
    pub sides: &'static [&'static str],
    pub set_up: Option<AnySetUpScreen>,
    pub levels: &'static [&'static str],
    pub controls_help: fn(&Hints, usize) -> String,
    pub score_label: &'static str,
    pub opponents: &'static [(&'static str, &'static str)],
    pub epilogue: fn(&Simulation) -> Option<String>,
    pub mode_help: fn(&Value, &Hints) -> Option<String>,
    pub deal: fn(&Simulation, usize, u8, u64) -> Option<Value>,
    pub picks: fn(&Simulation) -> Vec<(String, Value)>,
    pub is_out: fn(&Simulation, u8) -> bool,
    make: Arc<Make>,
}

impl ViewKind {
    pub fn new<G: Game, V: View<G>>(make: impl Fn(&G) -> V + Send + Sync + 'static) -> Self {
        let make_typed: Arc<MakeTyped<G, V>> = Arc::new(make);
        let make: Arc<Make> = Arc::new(move |start| {
            Box::new(Typed { view: make_typed(game_of(start)), make: Arc::clone(&make_typed) })
        });
        Self {
            title: V::TITLE,
            help: V::HELP,
            second_player_help: V::SECOND_PLAYER_HELP,
            room_rules: V::ROOM_RULES,
            actions: V::ACTIONS,
            most_people: V::MOST_PEOPLE,
            draws_cursor: V::DRAWS_CURSOR,
            countdown: V::COUNTDOWN,
            last_look: V::LAST_LOOK,
            modes: V::MODES,
            sides: V::SIDES,
            set_up: AnySetUpScreen::of::<G, V>(),
            levels: V::LEVELS,
            controls_help: V::controls_help,
            score_label: V::SCORE_LABEL,
            opponents: V::OPPONENTS,
            epilogue: |last| last.typed::<G>().and_then(|(game, state)| V::epilogue(game, state)),
            mode_help: |config, hints| {
                V::mode_help(&serde_json::from_value(config.clone()).ok()?, hints)
            },
            deal: |start, level, seat, seed| {
                Some(json!(V::deal(game_of(start), level, seat, seed)?))
            },
            picks: |start| {
                let picks = V::picks(game_of(start));
                picks.into_iter().map(|(title, pick)| (title, json!(pick))).collect()
            },
            is_out: |frame, seat| {
                frame.typed::<G>().is_some_and(|(_, state)| V::is_out(state, seat))
            },
            make,
        }
    }

    pub fn make(&self, start: &Simulation) -> Box<dyn AnyView> {
        (self.make)(start)
    }
}

/// The [`View::SET_UP`] of any game.
#[derive(Clone, Copy)]
pub struct AnySetUpScreen {
    pub help: &'static str,
    /// `None` if the config cannot be typed.
    pub typing_help: Option<&'static str>,
    pub write_config: fn(&Simulation) -> Option<String>,
    pub read_config: fn(&Simulation, &str) -> Result<Value, String>,
}

impl AnySetUpScreen {
    fn of<G: Game, V: View<G>>() -> Option<Self> {
        V::SET_UP.map(|screen| Self {
            help: screen.help,
            typing_help: screen.typing.map(|typing| typing.help),
            write_config: |start| Some((V::SET_UP?.typing?.write_config)(game_of(start))),
            read_config: |start, line| Ok(json!(V::read_config(game_of(start), line)?)),
        })
    }
}

fn game_of<G: Game>(frame: &Simulation) -> &G {
    frame.typed().expect("a view is looked up by its game's name and rules version").0
}

struct Typed<G: Game, V> {
    view: V,
    make: Arc<MakeTyped<G, V>>,
}

impl<G: Game, V: View<G>> AnyView for Typed<G, V> {
    fn draw(&mut self, scene: &AnyScene, painter: &Painter) {
        if let Some(scene) = scene.typed() {
            self.view.draw(&scene, painter);
        }
    }

    fn draw_ghost(&mut self, scene: &AnyScene, painter: &Painter) {
        if let Some(scene) = scene.typed() {
            self.view.draw_ghost(&scene, painter);
        }
    }

    fn react(&mut self, scene: &AnyScene, controls: &Controls) {
        if let Some(scene) = scene.typed() {
            self.view.react(&scene, controls);
        }
    }

    fn arrange(&mut self, scene: &AnyScene, controls: &Controls) -> Option<Value> {
        self.view.arrange(&scene.typed()?, controls).map(|config| json!(config))
    }

    fn input(&mut self, state: &Simulation, seat: u8, controls: &Controls) -> Option<PackedInput> {
        let (game, state) = state.typed()?;
        self.view.input(game, state, seat, controls).map(|input| PackedInput::new(&input))
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn follow(&mut self, presenter: &mut Presenter, frames: Option<Frames>, sounds: &mut Sounds) {
        presenter.follow::<G>(frames, |cue| match cue {
            Cue::Restarted { game, .. } => self.view = (self.make)(game),
            Cue::Corrected { drawn, corrected, .. } => self.view.correct(drawn, corrected),
            Cue::Event { event, state, .. } => self.view.notice(event, state, sounds),
            Cue::Settled { state, events, is_recent: true, .. } => {
                self.view.settle(state, events, sounds);
            }
            Cue::Settled { state, events, .. } => {
                self.view.settle(state, events, &mut Sounds::default());
            }
            _ => {}
        });
    }

    fn loops(&self, frame: &Simulation, sounds: &mut Sounds) {
        if let Some((_, state)) = frame.typed::<G>() {
            self.view.loops(state, sounds);
        }
    }

    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        self.view.statistics()
    }

    fn review(&self) -> Option<String> {
        self.view.review()
    }
}
