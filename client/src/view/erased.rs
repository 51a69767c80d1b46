//! Views with their games' types hidden.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;
use std::time::Duration;

use bitstep_core::{Game, PackedInput, Simulation};
use serde_json::{Value, json};

use super::echoes::Echoes;
use super::{Controls, Painter, Scene, Sounds, Stage, View};

/// A [`Scene`] of any game.
pub struct AnyScene<'a> {
    pub current: &'a Simulation,
    pub previous: &'a Simulation,
    pub blend: f32,
    pub settled: &'a Simulation,
    pub stage: Stage<'a>,
}

impl<'a> AnyScene<'a> {
    fn typed<G: Game>(&self) -> Option<Scene<'a, G>> {
        let (game, current) = self.current.typed()?;
        let (previous, settled) = (self.previous.typed::<G>()?.1, self.settled.typed::<G>()?.1);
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
    /// Frames come in order, and again from where a rollback changed them.
    fn notice(&mut self, frame: &Simulation, sounds: &mut Sounds);
    fn settle(&mut self, frame: &Simulation, sounds: &mut Sounds);
    fn correct(&mut self, drawn: &Simulation, corrected: &Simulation);
    fn statistics(&self) -> Vec<(&'static str, Vec<String>)>;
}

type Make = dyn Fn(&Simulation) -> Option<Box<dyn AnyView>> + Send + Sync;

/// The constants of a [`View`], and the way to make one.
#[derive(Clone)]
pub struct ViewKind {
    pub title: &'static str,
    pub help: &'static str,
    pub most_people: usize,
    pub draws_cursor: bool,
    pub last_look: Duration,
    pub modes: &'static [(&'static str, &'static str)],
    pub sides: &'static [&'static str],
    pub arranging_help: &'static str,
    pub picks: fn(&Simulation) -> Vec<(String, Value)>,
    make: Arc<Make>,
}

impl ViewKind {
    pub fn new<G: Game, V: View<G>>(make: impl Fn(&G) -> V + Send + Sync + 'static) -> Self {
        let make: Arc<Make> = Arc::new(move |start| {
            Some(Box::new(Typed { view: make(start.typed()?.0), echoes: Echoes::default() }))
        });
        Self {
            title: V::TITLE,
            help: V::HELP,
            most_people: V::MOST_PEOPLE,
            draws_cursor: V::DRAWS_CURSOR,
            last_look: V::LAST_LOOK,
            modes: V::MODES,
            sides: V::SIDES,
            arranging_help: V::ARRANGING_HELP,
            picks: |start| {
                let picks = start.typed().map(|(game, _)| V::picks(game)).unwrap_or_default();
                picks.into_iter().map(|(title, pick)| (title, json!(pick))).collect()
            },
            make,
        }
    }

    pub fn make(&self, start: &Simulation) -> Box<dyn AnyView> {
        (self.make)(start).expect("a view is looked up by its game's name and rules version")
    }
}

struct Typed<G: Game, V> {
    view: V,
    echoes: Echoes<Discriminant<G::Event>>,
}

impl<G: Game, V: View<G>> AnyView for Typed<G, V> {
    fn draw(&mut self, scene: &AnyScene, painter: &Painter) {
        scene.typed().inspect(|scene| self.view.draw(scene, painter));
    }

    fn draw_ghost(&mut self, scene: &AnyScene, painter: &Painter) {
        scene.typed().inspect(|scene| self.view.draw_ghost(scene, painter));
    }

    fn react(&mut self, scene: &AnyScene, controls: &Controls) {
        scene.typed().inspect(|scene| self.view.react(scene, controls));
    }

    fn arrange(&mut self, scene: &AnyScene, controls: &Controls) -> Option<Value> {
        self.view.arrange(&scene.typed()?, controls).map(|config| json!(config))
    }

    fn input(&mut self, state: &Simulation, seat: u8, controls: &Controls) -> Option<PackedInput> {
        let (game, state) = state.typed()?;
        self.view.input(game, state, seat, controls).map(|input| PackedInput::new(&input))
    }

    fn notice(&mut self, frame: &Simulation, sounds: &mut Sounds) {
        let Some((_, state)) = frame.typed::<G>() else { return };
        self.echoes.begin_frame(frame.frame());
        for event in frame.events::<G>() {
            if self.echoes.is_new(discriminant(event)) {
                self.view.notice(event, state, sounds);
            }
        }
    }

    fn settle(&mut self, frame: &Simulation, sounds: &mut Sounds) {
        frame
            .typed::<G>()
            .inspect(|(_, state)| self.view.settle(state, frame.events::<G>(), sounds));
    }

    fn correct(&mut self, drawn: &Simulation, corrected: &Simulation) {
        if let (Some((_, drawn)), Some((_, corrected))) =
            (drawn.typed::<G>(), corrected.typed::<G>())
        {
            self.view.correct(drawn, corrected);
        }
    }

    fn statistics(&self) -> Vec<(&'static str, Vec<String>)> {
        self.view.statistics()
    }
}
