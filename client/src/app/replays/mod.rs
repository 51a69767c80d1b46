//! The library and the viewer, and the navigation between them.

mod entries;
mod facts;
mod import;
mod library;

use anyhow::Result;
use bitstep_core::Setup;
use bitstep_replays::Playback;
use serde::{Deserialize, Serialize};

use self::import::import_all;
use self::library::Library;
use super::order::{Order, Origin};
use super::shared::Shared;
use super::viewer::{self, Viewer};
use crate::failure::Failure;
use crate::platform::{self, GivenFile};
use crate::program::Program;
use crate::ui::{Button, Ui, problem_card};

pub struct Replays {
    origin: Origin,
    /// `None` until first opened. It keeps its page and search while the viewer is shown.
    library: Option<Library>,
    screen: Screen,
    /// Errors, shown on a card in place of the screen.
    problems: Vec<String>,
}

enum Screen {
    /// The library. If no library is open, the page closes.
    List,
    /// These replays are loading. The number is the frame to open them at.
    Opening(Vec<String>, Option<u32>),
    Watching(Box<Viewer>),
}

/// The viewer's replays and frame, saved across a reload of the tab.
#[derive(Serialize, Deserialize)]
pub struct Bookmark {
    names: Vec<String>,
    frame: Option<u32>,
    is_from_list: bool,
}

impl Replays {
    pub fn new(origin: Origin) -> Self {
        Self { origin, library: None, screen: Screen::List, problems: Vec::new() }
    }

    pub fn listing() -> Result<Self> {
        Ok(Self { library: Some(Library::new()?), ..Self::new(Origin::Menu) })
    }

    pub fn watching(
        names: &[String],
        frame: Option<u32>,
        origin: Origin,
        program: &Program,
    ) -> Result<Self, Failure> {
        let viewer = Viewer::open(names, frame, program)?;
        Ok(Self { screen: Screen::Watching(Box::new(viewer)), ..Self::new(origin) })
    }

    /// Restores the viewer after a reload. `None` if the tab was not in the viewer.
    #[cfg(target_family = "wasm")]
    pub fn as_before_reload() -> Result<Option<Self>> {
        let Ok(Bookmark { names, frame, is_from_list }) =
            serde_json::from_str(&platform::viewer_kept_for_tab())
        else {
            return Ok(None);
        };
        anyhow::ensure!(
            names.iter().all(|name| platform::is_replay_listed(name)),
            "the replay that you were watching is not saved in the browser"
        );
        let replays = if is_from_list { Self::listing()? } else { Self::new(Origin::Menu) };
        Ok(Some(Self { screen: Screen::Opening(names, frame), ..replays }))
    }

    pub fn bookmark(&self) -> Option<Bookmark> {
        let (names, frame) = match &self.screen {
            Screen::List => return None,
            _ if self.is_linked() => return None,
            Screen::Opening(names, frame) => (names.clone(), *frame),
            Screen::Watching(viewer) => (viewer.names(), Some(viewer.frame())),
        };
        Some(Bookmark { names, frame, is_from_list: self.library.is_some() })
    }

    pub fn is_linked(&self) -> bool {
        matches!(self.origin, Origin::Link | Origin::OwnPage) && self.library.is_none()
    }

    /// Imports the files into the library. One or two open in the viewer, and more open the list.
    pub fn take_files(&mut self, files: Vec<GivenFile>, shared: &mut Shared) {
        if self.origin == Origin::OwnPage {
            return shared.toast.say("This page plays only its own replay");
        }
        if matches!(&self.screen, Screen::Watching(viewer) if viewer.is_making_clip()) {
            return keep_for_later(files, shared);
        }
        let mut names;
        (names, self.problems) = import_all(files, &shared.program.games);
        // Two identical files share one name in the library, and are still compared.
        if names.len() > 2 {
            names.sort();
            names.dedup();
        }
        if let Err(error) = self.open_imported(names, shared) {
            self.problems.push(format!("{error:#}"));
        }
    }

    /// If one file is being opened, and is of the same match as `own`, compares the two.
    pub fn compare_if_same_match(&mut self, own: &str, program: &Program) {
        if let Screen::Opening(names, _) = &mut self.screen
            && let [given] = &names[..]
            && setup_of(own, program).is_some_and(|setup| Some(setup) == setup_of(given, program))
        {
            names.insert(0, own.to_owned());
        }
    }

    /// [`Order::Menu`] means returning to the [`Origin`].
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Option<Order> {
        if !self.problems.is_empty() {
            self.show_problems(ui);
            return None;
        }
        self.show_screen(ui, shared).unwrap_or_else(|failure| {
            self.problems.push(failure.message);
            None
        })
    }

    fn show_screen(&mut self, ui: &mut Ui, shared: &mut Shared) -> Result<Option<Order>, Failure> {
        let way_out = self.way_out();
        match (&mut self.screen, &mut self.library) {
            (Screen::List, None) => return Ok(Some(Order::Menu)),
            (Screen::List, Some(library)) => match library.show(ui, shared)? {
                Some(library::Exit::View(names)) => self.screen = Screen::Opening(names, None),
                Some(library::Exit::Resume(name)) => return Ok(Some(Order::AskHowToResume(name))),
                Some(library::Exit::Back) => return Ok(Some(Order::Menu)),
                None => {}
            },
            (Screen::Opening(names, frame), _)
                if names.iter().all(|name| platform::poll_replay_loaded(name)) =>
            {
                let (names, frame) = (std::mem::take(names), *frame);
                self.screen = Screen::List;
                self.screen =
                    Screen::Watching(Box::new(Viewer::open(&names, frame, &shared.program)?));
            }
            (Screen::Opening(..), _) => {}
            (Screen::Watching(viewer), _) => match viewer.show(ui, shared, way_out)? {
                Some(viewer::Exit::Leave) => self.screen = Screen::List,
                Some(viewer::Exit::Compare(name)) => {
                    self.open_library()?.compare_with(name);
                    self.screen = Screen::List;
                }
                Some(viewer::Exit::Go(order)) => return Ok(Some(*order)),
                None => {}
            },
        }
        Ok(None)
    }

    fn show_problems(&mut self, ui: &mut Ui) {
        let mut card = problem_card(&self.problems);
        card.buttons([Button::escape("OK", ()).main()]);
        if card.show(ui).is_some() {
            self.problems.clear();
        }
    }

    fn open_imported(&mut self, names: Vec<String>, shared: &mut Shared) -> Result<()> {
        match &mut self.library {
            // The file may be the second of two to compare, so keep the library's mode.
            Some(library) if names.len() == 1 => library.reload()?,
            Some(library) if names.len() > 1 => *library = Library::new()?,
            _ => {}
        }
        let to_view = match (&names[..], &mut self.library) {
            ([], _) => return Ok(()),
            ([name], Some(library)) => library.choose(name.clone()),
            ([_] | [_, _], _) => Some(names),
            _ => {
                self.open_library()?;
                shared.toast.say(&format!("{} replays have joined the list", names.len()));
                None
            }
        };
        self.screen = to_view.map_or(Screen::List, |names| Screen::Opening(names, None));
        Ok(())
    }

    fn open_library(&mut self) -> Result<&mut Library> {
        let library = match self.library.take() {
            Some(library) => library,
            None => Library::new()?,
        };
        Ok(self.library.insert(library))
    }

    /// The label of the button that leaves the viewer, if there is anywhere to go.
    fn way_out(&self) -> Option<&'static str> {
        match self.origin {
            Origin::OwnPage => None,
            _ if self.library.is_some() => Some("The list"),
            Origin::Room => Some("The room"),
            Origin::Result => Some("The result"),
            Origin::Menu | Origin::Link => Some("Menu"),
        }
    }
}

/// Imports files without opening them, so as not to cover a running match.
pub fn keep_for_later(files: Vec<GivenFile>, shared: &mut Shared) {
    let (_, problems) = import_all(files, &shared.program.games);
    shared.toast.say(problems.first().map_or("That is kept under Replays", String::as_str));
}

fn setup_of(name: &str, program: &Program) -> Option<Setup> {
    let bytes = platform::read_replay(name, 0).ok()?;
    Some(Playback::open(&bytes[..], &program.games).ok()?.header().setup.clone())
}
