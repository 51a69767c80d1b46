//! What a game needs to be seen and played in a window.
//!
//! Everything here is in the window's logical pixels, with y down. Floats are welcome: nothing
//! reaches the rules but the quantised input.

mod controls;
mod outline;
mod painter;
mod pointer;
pub mod theme;

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use bitstep_core::{Game, PackedInput, Simulation};
pub use macroquad::color::Color;
pub use macroquad::input::{KeyCode, MouseButton};
pub use macroquad::math::{Rect, Vec2, vec2};

pub use self::controls::Controls;
pub use self::outline::Outline;
pub use self::painter::{Align, Painter};

/// Draws one match of a game, and turns a person's controls into its inputs. It decides no rule.
pub trait View<G: Game>: Send + 'static {
    /// Draws the scene. This is called at the screen's rate, whatever the game's.
    fn draw(&mut self, scene: &Scene<G>, painter: &Painter);

    /// Takes in presses and clicks, once for each drawn frame.
    fn react(&mut self, _scene: &Scene<G>, _controls: &Controls) {}

    /// The person's input for the frame that follows `state`. `None` holds the match up, as when
    /// it is their turn and they have not moved.
    fn input(
        &mut self,
        game: &G,
        state: &G::State,
        seat: u8,
        controls: &Controls,
    ) -> Option<G::Input>;
}

/// A moment of a match.
#[non_exhaustive]
pub struct Scene<'a, G: Game> {
    /// The rules and their config.
    pub game: &'a G,
    /// The newest state. Online it holds guesses, and may yet be corrected.
    pub current: &'a G::State,
    /// An earlier state, to move smoothly from.
    pub previous: &'a G::State,
    /// Where this moment lies from `previous` (0) to `current` (1).
    pub blend: f32,
    /// The newest state that is final: the one to take a score from.
    pub settled: &'a G::State,
    /// Who sits where, and the room to draw in.
    pub stage: Stage<'a>,
}

/// The part of a [`Scene`] that is the same for every game.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Stage<'a> {
    /// The part of the window that the view may use.
    pub area: Rect,
    /// The players' names, by seat.
    pub names: &'a [String],
    /// The seat of the person at this window.
    pub human: Option<u8>,
    /// The seat from whose side to show the match.
    pub viewpoint: u8,
    /// The time since the window opened.
    pub now: Duration,
}

/// A point of the rules, for drawing.
pub fn to_float(point: bitstep_core::Vec2) -> Vec2 {
    vec2(point.x.to_f32(), point.y.to_f32())
}

/// The nearest point of the rules, for an input; `None` if it is out of their range.
pub fn to_fixed(point: Vec2) -> Option<bitstep_core::Vec2> {
    let [x, y] = [point.x, point.y].map(|part| bitstep_core::Fixed::from_f64(part.into()));
    Some(bitstep_core::Vec2::new(x?, y?))
}

/// A [`Scene`] of any game.
pub(crate) struct AnyScene<'a> {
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
pub(crate) trait AnyView: Send {
    fn draw(&mut self, scene: &AnyScene, painter: &Painter);
    fn react(&mut self, scene: &AnyScene, controls: &Controls);
    fn input(&mut self, state: &Simulation, seat: u8, controls: &Controls) -> Option<PackedInput>;
}

pub(crate) type MakeView = Arc<dyn Fn(&Simulation) -> Option<Box<dyn AnyView>> + Send + Sync>;

pub(crate) fn erased<G: Game, V: View<G>>(
    make: impl Fn(&G) -> V + Send + Sync + 'static,
) -> MakeView {
    Arc::new(move |start| Some(Box::new(Typed(make(start.typed()?.0), PhantomData))))
}

struct Typed<G, V>(V, PhantomData<G>);

impl<G: Game, V: View<G>> AnyView for Typed<G, V> {
    fn draw(&mut self, scene: &AnyScene, painter: &Painter) {
        scene.typed().inspect(|scene| self.0.draw(scene, painter));
    }

    fn react(&mut self, scene: &AnyScene, controls: &Controls) {
        scene.typed().inspect(|scene| self.0.react(scene, controls));
    }

    fn input(&mut self, state: &Simulation, seat: u8, controls: &Controls) -> Option<PackedInput> {
        let (game, state) = state.typed()?;
        self.0.input(game, state, seat, controls).map(|input| PackedInput::new(&input))
    }
}
