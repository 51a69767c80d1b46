//! The list of replays: choosing one or two, searching, starring, renaming and deleting.

use anyhow::Result;

use super::entries::{Entries, Entry};
use crate::app::notes;
use crate::app::shared::{SHARE_LABEL, Shared};
use crate::look::look;
use crate::platform;
use crate::ui::{Answer, Button, Card, Prompt, Ui};

const PAGE_LENGTH: usize = 5;

pub struct Library {
    entries: Entries,
    screen: Screen,
    mode: Mode,
    /// In lower case.
    search: String,
    shows_only_starred: bool,
    /// Counted from 0.
    page: usize,
}

/// A `String` is the name of the replay that the screen is about.
enum Screen {
    List,
    Search(Prompt),
    Details(String),
    Rename(String, Prompt),
    ConfirmDelete(String),
    /// A browser has to load an old replay from storage before it can be downloaded.
    Sharing(String),
    /// The same, before its match can be resumed.
    Resuming(String),
}

/// What choosing a replay does.
enum Mode {
    Watch,
    CompareFirst,
    CompareWith { name: String, title: String },
}

/// How the player leaves the list.
pub enum Exit {
    /// To the viewer, with one or two replays.
    View(Vec<String>),
    Resume(String),
    Back,
}

#[derive(Clone)]
enum Action {
    Choose(String),
    Open(fn(String) -> Screen, String),
    Turn(usize),
    AskForSearch,
    ToggleStarredOnly,
    CompareTwo,
    CompareWith(String),
    ChooseFile,
    ToggleStar(String),
    Delete(String),
    ShowList,
    Back,
}

impl Library {
    pub fn new() -> Result<Self> {
        Ok(Self {
            entries: Entries::load()?,
            screen: Screen::List,
            mode: Mode::Watch,
            search: String::new(),
            shows_only_starred: false,
            page: 0,
        })
    }

    /// Reloads the list after an import.
    pub fn reload(&mut self) -> Result<()> {
        self.entries = Entries::load()?;
        self.screen = Screen::List;
        Ok(())
    }

    pub fn compare_with(&mut self, name: String) {
        self.mode = Mode::CompareWith { title: notes::title(&name), name };
        self.screen = Screen::List;
    }

    /// Returns the replays to view, or `None` if this is the first of two to compare.
    pub fn choose(&mut self, name: String) -> Option<Vec<String>> {
        match std::mem::replace(&mut self.mode, Mode::Watch) {
            Mode::Watch => return Some(vec![name]),
            Mode::CompareFirst => self.compare_with(name),
            Mode::CompareWith { name: first, .. } => return Some(vec![first, name]),
        }
        None
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Result<Option<Exit>> {
        self.page = self.page.min(self.found().count().saturating_sub(1) / PAGE_LENGTH);
        let on_show: Vec<String> = self.on_page().map(|entry| entry.name.clone()).collect();
        self.entries.look_again(&on_show);
        self.entries.read_on(&on_show, &shared.program.games);
        let action = match &mut self.screen {
            Screen::List => self.list().show(ui),
            Screen::Details(name) => {
                self.entries.get(name).map_or(Some(Action::ShowList), |it| details(it).show(ui))
            }
            Screen::ConfirmDelete(name) => self
                .entries
                .get(name)
                .map_or(Some(Action::ShowList), |it| confirm_delete(it).show(ui)),
            Screen::Sharing(name) => platform::poll_replay_loaded(name).then(|| {
                shared.share_replay(name);
                Action::Open(Screen::Details, name.clone())
            }),
            Screen::Resuming(name) => {
                let name = platform::poll_replay_loaded(name).then(|| name.clone());
                return Ok(name.inspect(|_| self.screen = Screen::List).map(Exit::Resume));
            }
            Screen::Search(prompt) => prompt.show(ui).map(|answer| {
                if let Answer::Text(words) = answer {
                    (self.search, self.page) = (words.to_lowercase(), 0);
                }
                Action::ShowList
            }),
            Screen::Rename(name, prompt) => {
                let Some(answer) = prompt.show(ui) else { return Ok(None) };
                if let Answer::Text(title) = answer {
                    self.entries.change_note(name, |note| note.title.clone_from(&title))?;
                }
                Some(Action::Open(Screen::Details, name.clone()))
            }
        };
        action.map_or(Ok(None), |action| self.carry_out(action))
    }

    fn carry_out(&mut self, action: Action) -> Result<Option<Exit>> {
        match action {
            Action::Choose(name) => return Ok(self.choose(name).map(Exit::View)),
            Action::Open(screen, name) => self.screen = screen(name),
            Action::Turn(page) => self.page = page,
            Action::AskForSearch => self.screen = Screen::Search(Prompt::for_search(&self.search)),
            Action::ToggleStarredOnly => {
                (self.shows_only_starred, self.page) = (!self.shows_only_starred, 0)
            }
            Action::CompareTwo => self.mode = Mode::CompareFirst,
            Action::CompareWith(name) => self.compare_with(name),
            Action::ChooseFile => platform::choose_files(),
            Action::ToggleStar(name) => {
                let is_starred = self.entries.get(&name).is_some_and(|entry| entry.note.is_starred);
                self.entries.change_note(&name, |note| note.is_starred = !is_starred)?;
            }
            Action::Delete(name) => self.entries.delete(&name)?,
            Action::ShowList => self.screen = Screen::List,
            Action::Back if matches!(self.mode, Mode::Watch) => return Ok(Some(Exit::Back)),
            Action::Back => self.mode = Mode::Watch,
        }
        Ok(None)
    }

    fn found(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| {
            let is_chosen =
                matches!(&self.mode, Mode::CompareWith { name, .. } if *name == entry.name);
            !is_chosen
                && entry.has(&self.search)
                && (entry.note.is_starred || !self.shows_only_starred)
        })
    }

    fn on_page(&self) -> impl Iterator<Item = &Entry> {
        self.found().skip(self.page * PAGE_LENGTH).take(PAGE_LENGTH)
    }

    fn list(&self) -> Card<Action> {
        let mut card = Card::new(match &self.mode {
            Mode::Watch => "Replays",
            Mode::CompareFirst => "Choose the first",
            Mode::CompareWith { .. } => "Choose the second",
        });
        if let Mode::CompareWith { title, .. } = &self.mode {
            card.text(format!("The first is {title}"), look().quiet);
        }
        for entry in self.on_page() {
            let colour = if entry.note.is_starred { look().warning } else { look().text };
            let replay =
                Button::new(&entry.label, Action::Choose(entry.name.clone())).coloured(colour);
            let more =
                Button::new("More", Action::Open(Screen::Details, entry.name.clone())).narrow();
            card.buttons(
                [replay].into_iter().chain(matches!(self.mode, Mode::Watch).then_some(more)),
            );
        }
        card.text(self.status(), look().quiet);
        card.text(self.entries.problem.clone().unwrap_or_default(), look().warning);
        card.buttons(self.finding_buttons());

        let compare = matches!(self.mode, Mode::Watch)
            .then(|| Button::new("Compare two", Action::CompareTwo));
        let others =
            [Button::new("Open a file", Action::ChooseFile), Button::escape("Back", Action::Back)];
        card.buttons(compare.into_iter().chain(others));
        card
    }

    fn status(&self) -> String {
        let (found, first) = (self.found().count(), self.page * PAGE_LENGTH);
        let mut status = match found {
            0 if self.entries.iter().next().is_none() => {
                return "The matches that you play, and the files that you open, are listed here."
                    .to_owned();
            }
            0 => "None".to_owned(),
            _ => format!("{} to {} of {found}", first + 1, found.min(first + PAGE_LENGTH)),
        };
        if self.shows_only_starred {
            status += " starred";
        }
        if !self.search.is_empty() {
            status += &format!(" with “{}”", self.search);
        }
        if self.entries.unread() > PAGE_LENGTH {
            status += &format!("; {} are still being read", self.entries.unread());
        }
        status
    }

    fn finding_buttons(&self) -> Vec<Button<Action>> {
        if self.entries.iter().nth(1).is_none()
            && self.search.is_empty()
            && !self.shows_only_starred
        {
            return Vec::new();
        }
        let filter = if self.shows_only_starred { "All" } else { "Starred" };
        let mut buttons = vec![
            Button::new("Search", Action::AskForSearch),
            Button::new(filter, Action::ToggleStarredOnly),
        ];
        if self.found().count() > PAGE_LENGTH {
            buttons
                .push(Button::new("Newer", Action::Turn(self.page.saturating_sub(1))).repeating());
            buttons.push(Button::new("Older", Action::Turn(self.page + 1)).repeating());
        }
        buttons
    }
}

fn details(entry: &Entry) -> Card<Action> {
    let name = || entry.name.clone();
    let mut card = Card::new("This replay");
    entry.label.lines().for_each(|line| card.text(line, look().text));
    card.buttons([
        Button::new("Watch", Action::Choose(name())).main(),
        Button::new("Compare", Action::CompareWith(name())),
    ]);
    if entry.facts.as_ref().is_some_and(|facts| facts.is_unfinished) {
        card.buttons([Button::new("Resume with friends", Action::Open(Screen::Resuming, name()))]);
    }
    let rename = |name: String| {
        let prompt = Prompt::for_replay_title(&notes::given_title(&name));
        Screen::Rename(name, prompt)
    };
    card.buttons([
        Button::new(
            if entry.note.is_starred { "Unstar" } else { "Star" },
            Action::ToggleStar(name()),
        ),
        Button::new("Rename", Action::Open(rename, name())),
    ]);
    card.buttons([
        Button::new(SHARE_LABEL, Action::Open(Screen::Sharing, name())),
        Button::new("Delete", Action::Open(Screen::ConfirmDelete, name())),
    ]);
    card.buttons([Button::escape("Back", Action::ShowList)]);
    card
}

fn confirm_delete(entry: &Entry) -> Card<Action> {
    let mut card = Card::new("Delete this replay?");
    entry.label.lines().for_each(|line| card.text(line, look().text));
    card.text("It cannot be brought back.", look().warning);
    card.buttons([
        Button::escape("Keep it", Action::Open(Screen::Details, entry.name.clone())).main(),
        Button::new("Delete", Action::Delete(entry.name.clone())),
    ]);
    card
}
