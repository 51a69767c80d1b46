//! The set-up screen: a game's view of frame 0, in which the player changes the config.

use anyhow::{Context, Result, anyhow, ensure};
use bitstep_core::text::sentence;
use bitstep_core::{Rules, Simulation};
use serde_json::Value;

use crate::app::shared::Shared;
use crate::look::look;
use crate::ui::{Answer, Button, Prompt, Ui};
use crate::view::{
    Align, AnyScene, AnySetUpScreen, AnyView, KeyCode, LEAST_TARGET, MouseButton, Rect, Stage,
    ViewKind, vec2,
};

// In the window's units.
const HELP_HEIGHT: f32 = 40.0;
const BUTTON_WIDTH: f32 = 130.0;
const GAP: f32 = 6.0;

pub struct Arranging {
    rules: Rules,
    kind: ViewKind,
    screen: AnySetUpScreen,
    start: Simulation,
    view: Box<dyn AnyView>,
    names: Vec<String>,
    /// The config before each change. `None` is the game's default.
    undo: Vec<Option<Value>>,
    /// Whether the current drag has changed the config. A whole drag is one undo step.
    has_press_changed_it: bool,
    typing: Option<Prompt>,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Undo,
    Reset,
    Type,
    Done,
    Leave,
}

impl Arranging {
    pub fn new(shared: &Shared) -> Result<Self> {
        let rules = shared.program.rules(shared.game())?.clone();
        let kind = shared.program.view(rules.name(), rules.version())?;
        let start = rules.start(&shared.choices_for(rules.name()).setup(&rules, &kind)?)?;
        Ok(Self {
            names: vec![String::new(); start.seats().into()],
            view: kind.make(&start),
            screen: kind.set_up.context("this game has no set-up screen")?,
            rules,
            kind,
            start,
            undo: Vec::new(),
            has_press_changed_it: false,
            typing: None,
        })
    }

    /// Returns whether the player has left the screen.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> bool {
        self.show_or_refuse(ui, shared).unwrap_or_else(|error| {
            shared.toast.say(&sentence(&error.to_string()));
            false
        })
    }

    fn show_or_refuse(&mut self, ui: &mut Ui, shared: &mut Shared) -> Result<bool> {
        let height = (HELP_HEIGHT + GAP) * ui.unit() + button_height(ui);
        let bar = Rect { y: ui.window.bottom() - height, h: height, ..ui.window };
        let arranged = self.show_view(ui, Rect { h: bar.y, ..ui.window });
        if let Some(prompt) = &mut self.typing {
            let Some(answer) = prompt.show(ui) else { return Ok(false) };
            if let Answer::Text(line) = answer {
                let config =
                    (self.screen.read_config)(&self.start, &line).map_err(|it| anyhow!(it))?;
                self.change_to(Some(config), shared)?;
            }
            self.typing = None;
            return Ok(false);
        }

        let action = self.show_bar(ui, bar);
        if ui.controls.click(MouseButton::Left).is_some() {
            self.has_press_changed_it = false;
        }
        match (action, arranged) {
            (Some(Action::Done), _) => {
                self.keep_shown_start(shared)?;
                return Ok(true);
            }
            (Some(Action::Leave), _) => return Ok(true),
            (Some(Action::Undo), _) => {
                if let Some(earlier) = self.undo.pop() {
                    self.adopt(earlier, shared)?;
                }
            }
            (Some(Action::Reset), _) => self.change_to(None, shared)?,
            (Some(Action::Type), _) => {
                let typed = (self.screen.write_config)(&self.start).zip(self.screen.typing_help);
                self.typing = typed.map(|(line, help)| Prompt::for_start(&line, help));
            }
            (None, Some(config)) if self.has_press_changed_it => {
                self.adopt(Some(config), shared)?
            }
            (None, Some(config)) => {
                self.change_to(Some(config), shared)?;
                self.has_press_changed_it = true;
            }
            (None, None) => {}
        }
        Ok(false)
    }

    /// Returns the new config if the player has changed it in the view.
    fn show_view(&mut self, ui: &Ui, area: Rect) -> Option<Value> {
        let start = &self.start;
        let mut stage = Stage::for_watching(area, &self.names, ui.now);
        stage.hints = &ui.controls.hints;
        let scene = AnyScene { current: start, previous: start, blend: 1.0, settled: start, stage };
        let config =
            if self.typing.is_some() { None } else { self.view.arrange(&scene, ui.controls) };
        self.view.draw(&scene, ui.painter);
        config
    }

    fn show_bar(&self, ui: &mut Ui, bar: Rect) -> Option<Action> {
        let unit = ui.unit();
        ui.painter.block(bar, look().panel);
        let help_at = vec2(bar.center().x, bar.y + HELP_HEIGHT * unit / 2.0);
        let help = self.screen.help;
        ui.painter.fitted_text(
            help,
            help_at,
            15.0 * unit,
            0.96 * bar.w,
            Align::Centre,
            look().quiet,
        );

        let mut buttons = vec![("Undo", Action::Undo), ("Reset", Action::Reset)];
        if self.screen.typing_help.is_some() {
            buttons.push(("Type it", Action::Type));
        }
        buttons.push(("Done", Action::Done));
        let stride = (BUTTON_WIDTH * unit).min(bar.w / buttons.len() as f32);
        let left = bar.center().x - (stride * buttons.len() as f32 - GAP * unit) / 2.0;
        let first =
            Rect::new(left, bar.y + HELP_HEIGHT * unit, stride - GAP * unit, button_height(ui));
        let mut pressed = None;
        for (column, (label, action)) in buttons.into_iter().enumerate() {
            let button = Button::new(label, action).main_if(action == Action::Done);
            pressed =
                ui.button(button, first.offset(vec2(stride * column as f32, 0.0))).or(pressed);
        }
        let keys = [
            (KeyCode::Enter, Action::Done),
            (KeyCode::Escape, Action::Leave),
            (KeyCode::Backspace, Action::Undo),
        ];
        let keyed = keys.into_iter().find(|(key, _)| ui.controls.was_pressed(*key));
        pressed.or(keyed.map(|(_, action)| action))
    }

    /// Saves the shown start even if it is the game's default, or the menu would deal another.
    fn keep_shown_start(&mut self, shared: &mut Shared) -> Result<()> {
        let choices = shared.choices_for(self.rules.name());
        if choices.config.is_none() && !self.kind.levels.is_empty() {
            self.adopt(Some(choices.setup(&self.rules, &self.kind)?.config), shared)?;
        }
        Ok(())
    }

    /// Changes the config as one undo step.
    fn change_to(&mut self, config: Option<Value>, shared: &mut Shared) -> Result<()> {
        let before = shared.choices_for(self.rules.name()).config;
        if config != before {
            self.adopt(config, shared)?;
            self.undo.push(before);
        }
        Ok(())
    }

    fn adopt(&mut self, config: Option<Value>, shared: &mut Shared) -> Result<()> {
        let mut choices = shared.choices_for(self.rules.name());
        choices.config = config;
        let start = self.rules.start(&choices.setup(&self.rules, &self.kind)?)?;
        ensure!(!start.standing().finished, "that match would be over before its first move");
        self.start = start;
        shared.change_choices(self.rules.name(), |kept| *kept = choices);
        Ok(())
    }
}

fn button_height(ui: &Ui) -> f32 {
    LEAST_TARGET * ui.unit().max(1.0)
}
