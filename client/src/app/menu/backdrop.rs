//! A silent match between AIs, as a picture in the menu.

use anyhow::Result;
use bitstep_arena::Seat;
use bitstep_core::{Pace, Reply, Rules};
use bitstep_runtime::{Driver, Lineup, LocalOptions, Options, Preferences};

use crate::app::choices::Choices;
use crate::program::Program;
use crate::ui::Ui;
use crate::view::{Hints, PresentedView, Rect, Sounds, Stage, ViewKind};

pub struct Backdrop {
    game: &'static str,
    choices: Choices,
    driver: Driver,
    kind: ViewKind,
    has_turns: bool,
    presented: Option<PresentedView>,
}

impl Backdrop {
    fn new(program: &Program, rules: &Rules, choices: Choices) -> Result<Self> {
        let kind = program.view(rules.name(), rules.version())?;
        let setup = choices.setup(rules, &kind)?;
        let count = setup.picks.len();
        let lineup = Lineup::local(&vec![Seat::Ai(None); count], count, Preferences::named(""))?;
        let options = Options::new(program.games.clone());
        Ok(Self {
            game: rules.name(),
            has_turns: rules.start(&setup)?.pace() == Pace::Turns,
            driver: Driver::local(LocalOptions::new(setup), lineup, options)?,
            kind,
            choices,
            presented: None,
        })
    }

    fn is_playing(&self, rules: &Rules, choices: &Choices) -> bool {
        self.game == rules.name() && self.choices == *choices && !self.driver.is_idle()
    }

    /// Draws the match in an area. It stands still unless it `is_moving`.
    pub fn show(&mut self, ui: &Ui, area: Rect, is_moving: bool) {
        // A game of turns would be over at once, so it only shows its start.
        self.driver.set_paused(!is_moving || self.has_turns).expect("it is local");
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
        let names = vec![String::new(); presented.current().seats().into()];
        let mut hints = Hints::default();
        hints.wants_less_motion = !is_moving;
        let mut stage = Stage::for_watching(area, &names, ui.now);
        (stage.is_picture, stage.hints) = (true, &hints);
        let (view, scene) = presented.scene(stage);
        ui.painter.within(area, || view.draw(&scene, ui.painter));
    }
}

/// Starts a match of these rules and choices, unless one is being played.
pub fn renewed<'a>(
    slot: &'a mut Option<Backdrop>,
    program: &Program,
    rules: &Rules,
    choices: Choices,
) -> Option<&'a mut Backdrop> {
    if slot.as_ref().is_none_or(|backdrop| !backdrop.is_playing(rules, &choices)) {
        *slot = Backdrop::new(program, rules, choices).ok();
    }
    slot.as_mut()
}
