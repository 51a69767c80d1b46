//! What every page may use.

use std::collections::BTreeMap;

use super::choices::Choices;
use super::notes;
use super::toast::Toast;
use crate::output::Output;
use crate::platform;
use crate::program::Program;
use crate::settings::Settings;
use crate::view::Sounds;

/// The label of the button that calls [`Shared::share_replay`].
pub const SHARE_LABEL: &str = if platform::IS_BROWSER { "Download" } else { "Copy its path" };

pub struct Shared {
    pub program: Program,
    pub settings: Settings,
    pub sounds: Sounds,
    pub toast: Toast,
    pub out: Output,
    /// The game that the menu is about.
    pub game: Option<String>,
    /// By game.
    choices: BTreeMap<String, Choices>,
}

impl Shared {
    pub fn new(program: Program, out: Output) -> Self {
        let (settings, problem) = Settings::load();
        let mut toast = Toast::default();
        if let Some(problem) = problem {
            out.warning(&problem);
            toast.say(&problem);
        }
        let sounds = Sounds::default();
        Self { program, settings, sounds, toast, out, game: None, choices: BTreeMap::new() }
    }

    pub fn choices_for(&self, game: &str) -> Choices {
        self.choices.get(game).cloned().unwrap_or_default()
    }

    pub fn choices_mut(&mut self, game: &str) -> &mut Choices {
        self.choices.entry(game.to_owned()).or_default()
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings.clone();
        change(&mut settings);
        if settings.full_screen != self.settings.full_screen {
            platform::set_full_screen(settings.full_screen);
        }
        self.settings = settings.within_limits();
        if let Err(error) = self.settings.save() {
            self.toast.say(&format!("{error:#}"));
        }
    }

    pub fn share_replay(&mut self, name: &str) {
        platform::share_replay(name, &format!("{}.bsr", notes::file_stem(name)));
        if !platform::IS_BROWSER {
            self.toast.say(&format!("Copied: {name}"));
        }
    }
}
