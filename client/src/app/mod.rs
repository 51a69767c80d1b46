//! All that a window or a browser's canvas shows: the menu, a match, or the replay viewer.

mod devices;
mod film;
mod menu;
mod orders;
mod play;
mod toast;
mod viewer;
mod wishes;

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::Reply;
use macroquad::window::{Conf, clear_background, screen_height, screen_width};

pub use self::devices::Devices;
use self::menu::Menu;
pub use self::orders::Order;
use self::play::MatchPage;
use self::toast::Toast;
use self::viewer::Viewer;
use crate::driver::Driver;
use crate::failure::{Failure, Status};
use crate::output::{Output, shortened};
use crate::settings::Settings;
use crate::ui::{Button, Card, Memory, Ui, capitalised, sentence};
use crate::view::{Controls, KeyCode, Rect, Sounds, theme};
use crate::{Program, platform};

/// A window that has not drawn for this long is hidden or being dragged.
const STALL: Duration = Duration::from_millis(40);

pub struct App {
    /// How the match that the command line asked for ended.
    pub outcome: Result<Status, Failure>,
    shared: Shared,
    page: Page,
    /// Matches that have been left, until their peers have heard of it; and whether each is the
    /// command line's.
    leaving: Vec<(Driver, bool)>,
    /// An error, on a card over the page.
    problem: Option<String>,
    controls: Controls,
    memory: Memory,
    shown_at: Duration,
}

/// What every page may use.
struct Shared {
    program: Program,
    settings: Settings,
    sounds: Sounds,
    toast: Toast,
    out: Output,
    /// The game that the menu is about.
    game: Option<String>,
    /// By game.
    wishes: BTreeMap<String, wishes::Wishes>,
}

enum Page {
    Menu(Box<Menu>),
    Match(Box<MatchPage>),
    Viewer(Box<Viewer>),
    Closing,
}

impl App {
    /// It opens on the menu.
    pub fn new(program: Program, out: Output) -> Self {
        let (settings, problem) = Settings::load();
        problem.iter().for_each(|problem| out.warning(problem));
        let (sounds, toast, game, leaving, controls, memory, shown_at) = Default::default();
        let mut shared =
            Shared { program, settings, sounds, toast, out, game, wishes: BTreeMap::new() };
        problem.iter().for_each(|problem| shared.toast.say(problem));
        let (outcome, page) = (Ok(Status::Success), Page::Menu(Box::default()));
        Self { outcome, shared, page, leaving, problem: None, controls, memory, shown_at }
    }

    pub fn window_conf(&self) -> Conf {
        Conf {
            window_title: capitalised(self.shared.program.name),
            window_width: 960,
            window_height: 720,
            high_dpi: true,
            fullscreen: self.shared.settings.full_screen && !platform::IS_BROWSER,
            ..Conf::default()
        }
    }

    /// Reads the controls, plays, and draws.
    pub fn show(&mut self, devices: &mut Devices, now: Duration) {
        self.shown_at = now;
        self.controls.follow(&self.shared.settings);
        let is_steering = matches!(&self.page, Page::Match(page) if page.is_steering());
        devices.read(&mut self.controls, is_steering, now);
        if self.controls.was_pressed(KeyCode::F11) && !platform::IS_BROWSER {
            self.shared.change_settings(|settings| settings.full_screen ^= true);
        }
        let window = Rect::new(0.0, 0.0, screen_width(), screen_height());
        if let Page::Match(page) = &mut self.page {
            page.react(&self.controls, window, now);
        }
        self.play(now);

        clear_background(theme::BACKGROUND);
        let order = self.draw(devices, window, now);
        let page = if let Page::Match(page) = &self.page { Some(page) } else { None };
        devices.hide_cursor(page.is_some_and(|page| page.hides_cursor(&self.controls, window)));
        devices.keep_awake(page.is_some());
        devices.describe(self.memory.take_description());
        self.carry_out(order);
        self.shared
            .sounds
            .drain()
            .for_each(|(sound, loudness)| devices.play(sound, loudness, &self.shared.settings));
    }

    /// Keeps an online match going, in silence, while nothing is drawn.
    pub fn play_if_stalled(&mut self, now: Duration) {
        let is_local =
            matches!(&self.page, Page::Match(page) if page.driver.source.online().is_none());
        if now > self.shown_at + STALL && !is_local {
            self.play(now);
            if now > self.shown_at + 5 * STALL {
                self.shared.sounds = Sounds::default();
                self.controls.let_go();
            }
        }
    }

    fn play(&mut self, now: Duration) {
        if let Page::Match(page) = &mut self.page {
            page.play(&mut self.controls, &mut self.shared, now);
            if page.is_finished_with() {
                self.turn_to(Page::Closing);
            }
        }
        self.leaving
            .iter_mut()
            .for_each(|(driver, _)| driver.update(now, &mut |_, _, _| Reply::Wait));
        for (driver, is_commanded) in self.leaving.extract_if(.., |(driver, _)| driver.is_done()) {
            let is_forfeit = driver.source.online().is_some() && driver.round.is_some();
            let outcome = driver.close(if is_forfeit { Status::Failed } else { Status::Success });
            if is_commanded {
                self.outcome = outcome;
            }
        }
    }

    fn draw(
        &mut self,
        devices: &Devices,
        window: Rect,
        now: Duration,
    ) -> anyhow::Result<Option<Order>> {
        let (painter, idle) = (&devices.painter, Controls::default());
        let controls = if self.problem.is_some() { &idle } else { &self.controls };
        let mut ui = Ui { painter, controls, window, now, memory: &mut self.memory };
        let dropped = platform::take_dropped();
        let order = match (&mut self.page, &self.problem) {
            (Page::Menu(_) | Page::Viewer(_), _) if !dropped.is_empty() => {
                self.problem = None;
                Ok(Some(Order::View(dropped)))
            }
            (Page::Menu(menu), Some(_)) => menu.show_backdrop(&ui, &self.shared).map(|()| None),
            (Page::Menu(menu), None) => menu.show(&mut ui, &mut self.shared),
            (Page::Match(page), None) => Ok(page.show(&mut ui, &mut self.shared)),
            (Page::Viewer(viewer), None) => Ok(viewer.show(&mut ui, &mut self.shared)),
            _ => Ok(None),
        };
        if let Some(problem) = &self.problem {
            ui.controls = &self.controls;
            let mut card = Card::new("That did not work");
            card.text(problem, theme::WARNING);
            card.buttons([Button::escape("OK", ()).main()]);
            self.problem.take_if(|_| card.show(&mut ui).is_some());
        }
        platform::take_warning().inspect(|warning| self.shared.toast.say(warning));
        self.shared.toast.show(&mut ui);
        order
    }

    /// Does what a page has asked for, or shows why that cannot be.
    pub fn carry_out(&mut self, order: anyhow::Result<Option<Order>>) {
        match order
            .map_err(Failure::from)
            .and_then(|order| order.map(|it| it.page(&self.shared)).transpose())
        {
            Ok(page) => page.into_iter().for_each(|page| self.turn_to(page)),
            Err(Failure { message, .. }) => self.problem = Some(sentence(&shortened(&message))),
        }
    }

    fn turn_to(&mut self, page: Page) {
        let driver = if let Page::Match(page) = &page { Some(&page.driver) } else { None };
        let room = driver.and_then(|driver| Some(&driver.source.online()?.room));
        platform::show_room(room, driver.is_some_and(|driver| driver.lineup.seats.is_empty()));
        if let Page::Match(mut left) = std::mem::replace(&mut self.page, page) {
            left.driver.quit();
            self.leaving.push((left.driver, left.is_commanded));
        }
    }
}

#[cfg(not(target_family = "wasm"))]
impl App {
    /// Shows the command line's match. Leaving it ends the program.
    pub fn with_match(mut self, driver: Driver) -> Self {
        self.page = Page::Match(Box::new(MatchPage::new(driver, true)));
        self
    }

    pub fn with_replays(mut self, names: Vec<String>) -> Result<Self, Failure> {
        self.page = Order::View(names).page(&self.shared)?;
        Ok(self)
    }

    pub fn quit(&mut self) {
        self.turn_to(Page::Closing);
    }

    pub fn has_quit(&self) -> bool {
        matches!(self.page, Page::Closing) && self.leaving.is_empty()
    }
}

impl Shared {
    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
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

    fn share_replay(&mut self, name: &str) {
        platform::share_replay(name);
        if !platform::IS_BROWSER {
            self.toast.say(&format!("Copied: {name}"));
        }
    }
}

const SHARE_LABEL: &str = if platform::IS_BROWSER { "Download" } else { "Copy its path" };
