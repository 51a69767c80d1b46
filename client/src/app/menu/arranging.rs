//! The set-up screen: a game's view of frame 0, in which the player changes the config.

use anyhow::Result;
use bitstep_core::text::sentence;
use bitstep_core::{Rules, Simulation};

use crate::app::shared::Shared;
use crate::ui::Ui;
use crate::view::{Align, AnyScene, AnyView, KeyCode, Rect, Stage, theme, vec2};

/// In the window's units.
const BAR_HEIGHT: f32 = 84.0;

pub struct Arranging {
    rules: Rules,
    start: Simulation,
    view: Box<dyn AnyView>,
    names: Vec<String>,
    help: &'static str,
}

impl Arranging {
    pub fn new(shared: &Shared) -> Result<Self> {
        let rules = shared.program.rules(shared.game.as_deref())?.clone();
        let kind = shared.program.view(rules.name(), rules.version())?;
        let start = rules.start(&shared.choices_for(rules.name()).setup(&rules, &kind)?)?;
        let names = vec![String::new(); start.seats().into()];
        Ok(Self { view: kind.make(&start), rules, start, names, help: kind.arranging_help })
    }

    /// Gives whether the player has done.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        let unit = ui.unit();
        let start = &self.start;
        let bar =
            Rect { y: ui.window.bottom() - BAR_HEIGHT * unit, h: BAR_HEIGHT * unit, ..ui.window };
        let stage = Stage::for_watching(Rect { h: bar.y, ..ui.window }, &self.names, ui.now);
        let scene = AnyScene { current: start, previous: start, blend: 1.0, settled: start, stage };
        let config = self.view.arrange(&scene, ui.controls);
        self.view.draw(&scene, ui.painter);
        if let Some(config) = config {
            match self.rules.setup(&config, 0).and_then(|setup| self.rules.start(&setup)) {
                Ok(start) => {
                    self.start = start;
                    shared.choices_mut(self.rules.name()).config = Some(config);
                }
                Err(error) => shared.toast.say(&sentence(&error.to_string())),
            }
        }

        ui.painter.block(bar, theme::PANEL);
        let help_at = vec2(bar.center().x, bar.y + 17.0 * unit);
        ui.painter.fitted_text(
            self.help,
            help_at,
            15.0 * unit,
            0.96 * bar.w,
            Align::Centre,
            theme::QUIET,
        );
        let done =
            Rect::new(bar.center().x - 80.0 * unit, bar.y + 34.0 * unit, 160.0 * unit, 42.0 * unit);
        let is_by_key =
            [KeyCode::Enter, KeyCode::Escape].iter().any(|key| ui.controls.was_pressed(*key));
        ui.button(done, "Done", theme::ACCENT) || is_by_key
    }
}
