//! The state shared by all pages.

use std::collections::BTreeMap;

use super::choices::Choices;
use super::notes;
use super::played::Played;
use super::toast::Toast;
use crate::output::Output;
use crate::platform;
use crate::program::Program;
use crate::settings::Settings;
use crate::view::Sounds;
use bitstep_view::internal::actions::Keymap;

/// The label of the button that calls [`Shared::share_replay`].
pub const SHARE_LABEL: &str = if platform::IS_BROWSER { "Download" } else { "Copy its path" };

/// The warning beside that button for a replay that will be lost with the tab, or an empty string.
pub fn warning_if_unkept(name: &str) -> &'static str {
    match platform::is_replay_kept(name) {
        true => "",
        false => "This replay is not saved in the browser. Download it to keep it.",
    }
}

pub struct Shared {
    pub program: Program,
    pub settings: Settings,
    pub sounds: Sounds,
    pub toast: Toast,
    pub out: Output,
    pub played: Played,
    game: Option<String>,
    /// The menu's choices, by game name.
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
        Self {
            program,
            settings,
            sounds: Sounds::default(),
            toast,
            out,
            played: Played::load(),
            game: None,
            choices: BTreeMap::new(),
        }
    }

    /// Restores the game and choices that a tab had before its reload, if they are still valid.
    #[cfg(target_family = "wasm")]
    pub fn restore_menu(&mut self) {
        let Ok((game, mut choices)) = serde_json::from_str::<(
            Option<String>,
            BTreeMap<String, Choices>,
        )>(&platform::kept_for_tab()) else {
            return;
        };
        let works = |game: &str, choices: &Choices| {
            let rules = self.program.rules(Some(game))?;
            choices.setup(rules, &self.program.view(rules.name(), rules.version())?)
        };
        choices.retain(|game, choices| works(game, choices).is_ok());
        self.choices = choices;
        self.game = game.filter(|game| self.program.rules(Some(game)).is_ok());
    }

    fn keep_menu(&self) {
        platform::keep_for_tab(&serde_json::json!([self.game, self.choices]).to_string());
    }

    /// The game selected in the menu.
    pub fn game(&self) -> Option<&str> {
        self.game.as_deref()
    }

    /// The selected game's keymap. It has no actions if the game has no view.
    pub fn keymap(&self) -> Keymap {
        let Ok(rules) = self.program.rules(self.game()) else { return Keymap::default() };
        let kind = self.program.view(rules.name(), rules.version());
        Keymap {
            game: rules.name(),
            actions: kind.map_or(&[], |kind| kind.actions),
            bindings: self.settings.controls.clone(),
        }
    }

    pub fn choose_game(&mut self, game: &str) {
        self.game = Some(game.to_owned());
        self.keep_menu();
    }

    pub fn choices_for(&self, game: &str) -> Choices {
        self.choices.get(game).cloned().unwrap_or_default()
    }

    pub fn change_choices(&mut self, game: &str, change: impl FnOnce(&mut Choices)) {
        change(self.choices.entry(game.to_owned()).or_default());
        self.keep_menu();
    }

    /// Calls `change` twice: on this window's settings, and on the saved ones.
    pub fn change_settings(&mut self, change: impl Fn(&mut Settings)) {
        if let Err(error) = self.settings.change(change) {
            self.toast.say(&format!("{error:#}"));
        }
    }

    pub fn toggle_full_screen(&mut self) {
        let is_wanted = !self.settings.full_screen;
        platform::set_full_screen(is_wanted);
        self.change_settings(|settings| settings.full_screen = is_wanted);
    }

    pub fn share_replay(&mut self, name: &str) {
        platform::share_replay(name, &format!("{}.bsr", notes::file_stem(name)));
        if !platform::IS_BROWSER {
            self.toast.say(&format!("Copied: {name}"));
        }
    }
}
