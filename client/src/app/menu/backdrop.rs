//! The silent match between AIs behind the menu.

use anyhow::Result;
use bitstep_arena::Seat;
use bitstep_core::{Pace, Reply, Rules};
use bitstep_runtime::{Driver, Lineup, LocalOptions, Options, Preferences};

use crate::app::choices::Choices;
use crate::program::Program;
use crate::ui::Ui;
use crate::view::{PresentedView, Sounds, Stage, ViewKind};

pub struct Backdrop {
    game: &'static str,
    choices: Choices,
    driver: Driver,
    kind: ViewKind,
    presented: Option<PresentedView>,
}

impl Backdrop {
    pub fn new(program: &Program, rules: &Rules, choices: Choices) -> Result<Self> {
        let kind = program.view(rules.name(), rules.version())?;
        let setup = choices.setup(rules, &kind)?;
        let count = setup.picks.len();
        let lineup = Lineup::local(&vec![Seat::Ai(None); count], count, Preferences::named(""))?;
        let options = Options::new(program.games.clone());
        Ok(Self {
            game: rules.name(),
            driver: Driver::local(LocalOptions::new(setup), lineup, options)?,
            kind,
            choices,
            presented: None,
        })
    }

    pub fn is_playing(&self, rules: &Rules, choices: &Choices) -> bool {
        self.game == rules.name() && self.choices == *choices && !self.driver.is_idle()
    }

    pub fn show(&mut self, ui: &Ui) {
        self.driver.update(ui.now, |_, _, _| Reply::Wait);
        while self.driver.poll_event().is_some() {}
        let Some(frames) = self.driver.frames() else { return };
        let mut unheard = Sounds::default();
        let presented = match &mut self.presented {
            Some(presented) => {
                presented.follow(Some(frames), &mut unheard);
                presented
            }
            None => self.presented.insert(PresentedView::new(&self.kind, frames, &mut unheard)),
        };
        // A game of turns would be over at once, so it only shows its start.
        self.driver.set_paused(presented.current().pace() == Pace::Turns).expect("it is local");

        let names = vec![String::new(); presented.current().seats().into()];
        let (view, scene) = presented.scene(Stage::for_watching(ui.window, &names, ui.now));
        view.draw(&scene, ui.painter);
    }
}
