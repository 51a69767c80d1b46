//! A view together with the presenter that feeds it.

use std::time::Duration;

use bitstep_core::Simulation;
use bitstep_runtime::{Frames, Presenter};

use crate::erased::{AnyScene, AnyView, ViewKind};
use crate::scene::Stage;
use crate::sound::Sounds;

/// A game's view of one driver's matches, or of one replay.
pub struct PresentedView {
    pub view: Box<dyn AnyView>,
    presenter: Presenter,
}

impl PresentedView {
    /// Creates the view, starting at `frames`.
    pub fn new(kind: &ViewKind, frames: Frames, sounds: &mut Sounds) -> Self {
        let mut new = Self { view: kind.make(frames.current()), presenter: Presenter::default() };
        new.follow(Some(frames), sounds);
        new
    }

    pub fn follow(&mut self, frames: Option<Frames>, sounds: &mut Sounds) {
        self.view.follow(&mut self.presenter, frames, sounds);
    }

    /// Collects the view's looping sounds. Call this once for each drawn frame in which the match is audible.
    pub fn ask_for_loops(&self, sounds: &mut Sounds) {
        self.view.loops(self.current(), sounds);
    }

    /// The frame being shown.
    pub fn current(&self) -> &Simulation {
        picture(&self.presenter).current
    }

    /// When the current frame was due.
    pub fn due(&self) -> Duration {
        picture(&self.presenter).due
    }

    /// The view, and its scene at the stage's time.
    pub fn scene<'a>(&'a mut self, stage: Stage<'a>) -> (&'a mut dyn AnyView, AnyScene<'a>) {
        self.scene_at(picture(&self.presenter).blend(stage.now), stage)
    }

    /// Like `scene`, at a replay's `position`, which is in frames and lies between the previous and
    /// current one.
    pub fn scene_at_position<'a>(
        &'a mut self,
        position: f64,
        stage: Stage<'a>,
    ) -> (&'a mut dyn AnyView, AnyScene<'a>) {
        let blend = 1.0 + position - f64::from(self.current().frame());
        self.scene_at(blend.clamp(0.0, 1.0) as f32, stage)
    }

    fn scene_at<'a>(
        &'a mut self,
        blend: f32,
        stage: Stage<'a>,
    ) -> (&'a mut dyn AnyView, AnyScene<'a>) {
        (&mut *self.view, AnyScene::new(picture(&self.presenter), blend, stage))
    }
}

fn picture(presenter: &Presenter) -> bitstep_runtime::Picture<'_> {
    presenter.picture().expect("it was given frames when it was made")
}
