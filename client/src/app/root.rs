//! The app itself: it reads the controls, shows a page, and switches pages.

use std::time::Duration;

use bitstep_core::Reply;
use bitstep_core::text::capitalised;
use macroquad::window::{Conf, clear_background, screen_height, screen_width};

use super::devices::Devices;
use super::order::{Order, Origin};
use super::page::Page;
use super::play::MatchPage;
use super::replays::Replays;
use super::shared::Shared;
use crate::failure::{Failure, Status};
use crate::look::look;
use crate::output::Output;
use crate::platform::{self, GivenFile};
use crate::program::Program;
use crate::running::Running;
use crate::ui::{Button, Memory, Ui, problem_card};
use crate::view::{Controls, Device, KeyCode, Rect, Sounds};

/// A window that has not drawn for this long is hidden or being dragged.
const STALL: Duration = Duration::from_millis(40);
/// After a stall this long, queued sounds are dropped, as they would play too late.
const LONG_STALL: Duration = Duration::from_millis(200);
/// After a stall this long, all keys are released, as the window cannot know which are still held.
const ABSENCE: Duration = Duration::from_millis(1500);

pub struct App {
    /// How the match that the command line asked for ended.
    pub outcome: Result<Status, Failure>,
    shared: Shared,
    page: Page,
    leaving: Vec<Leaving>,
    /// An error, on a card over the page.
    problem: Option<String>,
    controls: Controls,
    memory: Memory,
    shown_at: Duration,
}

/// A match that the player has left. It keeps running until its peers have been told.
struct Leaving {
    running: Running,
    is_from_command_line: bool,
}

impl App {
    /// Creates the app, showing the menu.
    pub fn new(program: Program, out: Output) -> Self {
        Self {
            outcome: Ok(Status::Success),
            shared: Shared::new(program, out),
            page: Page::Menu(Box::default()),
            leaving: Vec::new(),
            problem: None,
            controls: Controls::default(),
            memory: Memory::default(),
            shown_at: Duration::ZERO,
        }
    }

    /// Restores a browser tab's state after a reload.
    #[cfg(target_family = "wasm")]
    pub fn restore_tab(&mut self) {
        self.shared.restore_menu();
        match Replays::as_before_reload() {
            Ok(Some(replays)) => self.page = Page::Replays(Box::new(replays)),
            Ok(None) => {}
            Err(error) => self.shared.toast.say(&format!("{error:#}")),
        }
    }

    pub fn window_conf(&self) -> Conf {
        Conf {
            window_title: capitalised(self.shared.program.name),
            window_width: platform::WINDOW_SIZE.0 as i32,
            window_height: platform::WINDOW_SIZE.1 as i32,
            high_dpi: true,
            fullscreen: self.shared.settings.full_screen && !platform::IS_BROWSER,
            ..Conf::default()
        }
    }

    /// Reads the controls, plays, and draws.
    pub fn show(&mut self, devices: &mut Devices, now: Duration) {
        self.shown_at = now;
        if let Some(is_full_screen) = platform::actual_full_screen() {
            self.shared.settings.full_screen = is_full_screen;
        }
        if let Some(is_touch) = platform::take_is_touch() {
            self.controls.hints.device = if is_touch { Device::Touch } else { Device::Keyboard };
        }
        self.controls.hints.wants_less_motion =
            self.shared.settings.less_motion || platform::wants_less_motion();
        let window = Rect::new(0.0, 0.0, screen_width(), screen_height());
        let play_area = self.page.as_match().and_then(|page| page.play_area(window));
        self.controls.follow(self.shared.settings.sensitivity(), self.shared.keymap(), play_area);
        devices.read(&mut self.controls, play_area.is_some(), now);
        if platform::take_back() {
            self.controls.press_back();
        }
        if self.controls.was_pressed(KeyCode::F11) && !platform::IS_BROWSER {
            self.shared.toggle_full_screen();
        }
        if let Page::Match(page) = &mut self.page {
            page.react(&self.controls, window, now);
        }
        if self.memory.was_undisturbed && !self.controls.presses.is_empty() {
            self.memory.note_shot(now);
        }
        self.play(now);

        self.take_files(platform::take_files());

        clear_background(look().background);
        let order = self.draw(devices, window, now);
        let page = self.page.as_match();
        devices.hide_cursor(page.is_some_and(|page| page.hides_cursor(&self.controls, window)));
        devices.keep_awake(page.is_some());
        self.memory.was_undisturbed = page.is_some_and(MatchPage::is_undisturbed);
        devices.describe(self.memory.take_description());
        self.carry_out(order);
        self.page.keep_viewer_for_tab();
        #[cfg(target_family = "wasm")]
        platform::page::set_resting(self.is_resting());
        platform::catch_back(self.page.catches_back());
        devices.play(std::mem::take(&mut self.shared.sounds), &self.shared.settings);
    }

    /// Whether nothing moves, so that few frames need be drawn.
    pub fn is_resting(&self) -> bool {
        matches!(&self.page, Page::Menu(menu) if menu.is_resting()) && self.leaving.is_empty()
    }

    /// Keeps an online match running, without sound, while nothing is drawn.
    pub fn play_if_stalled(&mut self, now: Duration) {
        let is_local = self.page.as_match().is_some_and(|page| !page.running.is_online());
        if now <= self.shown_at + STALL || is_local {
            return;
        }
        self.play(now);
        if now > self.shown_at + LONG_STALL {
            self.shared.sounds = Sounds::default();
        }
        if now > self.shown_at + ABSENCE {
            self.controls.let_go();
        }
    }

    /// Opens the page that an order asks for, or shows the error.
    pub fn carry_out(&mut self, order: anyhow::Result<Option<Order>>) {
        let page = match order {
            Ok(None) => return,
            Ok(Some(order)) => Page::open(order, &self.shared),
            Err(error) => Err(error.into()),
        };
        match page {
            Ok(page) => self.turn_to(page),
            Err(failure) => self.problem = Some(failure.message),
        }
    }

    /// Passes dropped or chosen files to the current screen.
    fn take_files(&mut self, files: Vec<GivenFile>) {
        if files.is_empty() {
            return;
        }
        self.problem = None;
        match &mut self.page {
            Page::Menu(menu) => {
                let Some(files) = menu.offer_files(files) else { return };
                let mut replays = Replays::new(Origin::Menu);
                replays.take_files(files, &mut self.shared);
                self.turn_to(Page::Replays(Box::new(replays)));
            }
            Page::Replays(replays) => replays.take_files(files, &mut self.shared),
            Page::Match(page) => page.take_files(files, &mut self.shared),
            Page::Closing => {}
        }
    }

    fn play(&mut self, now: Duration) {
        if let Page::Match(page) = &mut self.page {
            page.play(&mut self.controls, &mut self.shared, now);
            if page.is_finished_with() {
                self.turn_to(Page::Closing);
            }
        }
        for leaving in &mut self.leaving {
            leaving.running.update(now, |_, _, _| Reply::Wait);
        }
        for left in self.leaving.extract_if(.., |leaving| leaving.running.is_done()) {
            let running = left.running;
            let is_forfeit = running.is_online() && running.driver.current_match().is_some();
            let outcome = running.close(if is_forfeit { Status::Failed } else { Status::Success });
            if left.is_from_command_line {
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
        // The page under a problem's card takes no input.
        let no_controls = Controls::default();
        let controls = if self.problem.is_some() { &no_controls } else { &self.controls };
        let mut ui =
            Ui { painter: &devices.painter, controls, window, now, memory: &mut self.memory };
        let order = match (&mut self.page, &self.problem) {
            (Page::Menu(menu), Some(_)) => menu.show_backdrop(&ui, &self.shared).map(|()| None),
            (Page::Menu(menu), None) => menu.show(&mut ui, &mut self.shared),
            (Page::Match(page), None) => Ok(page.show(&mut ui, &mut self.shared)),
            (Page::Replays(replays), None) => Ok(replays.show(&mut ui, &mut self.shared)),
            _ => Ok(None),
        };
        if let Some(problem) = &self.problem {
            ui.controls = &self.controls;
            let mut card = problem_card(std::slice::from_ref(problem));
            // A standalone replay page has no menu to return to.
            card.buttons((!platform::is_embedded()).then(|| Button::escape("OK", ()).main()));
            if card.show(&mut ui).is_some() {
                self.problem = None;
            }
        }
        if let Some(warning) = platform::take_warning() {
            self.shared.toast.say(&warning);
        }
        self.shared.toast.show(&mut ui);
        order
    }

    fn turn_to(&mut self, page: Page) {
        let running = page.as_match().map(|page| &page.running);
        let room = running.and_then(Running::first_link);
        // A linked replay and the question about another tab both keep their URL in the address bar.
        if !matches!(&page, Page::Menu(menu) if menu.is_asking_about_tab()) && !page.is_linked() {
            platform::show_room(
                room.as_ref(),
                running.is_some_and(|running| running.came_to_watch),
            );
        }
        if let Page::Match(left) = std::mem::replace(&mut self.page, page) {
            let MatchPage { mut running, is_from_command_line, .. } = *left;
            running.driver.quit();
            self.leaving.push(Leaving { running, is_from_command_line });
        }
    }
}

#[cfg(not(target_family = "wasm"))]
impl App {
    /// Shows the command line's match. Leaving it ends the program.
    pub fn with_match(mut self, running: Running) -> Self {
        self.page = Page::Match(Box::new(MatchPage::new(running, true)));
        self
    }

    pub fn with_replays(mut self, names: Vec<String>) -> Result<Self, Failure> {
        self.page = Page::open(Order::view(names), &self.shared)?;
        Ok(self)
    }

    pub fn quit(&mut self) {
        self.turn_to(Page::Closing);
    }

    /// In a room, the first call asks for confirmation and the second closes.
    pub fn close_window(&mut self) {
        if let Page::Match(page) = &mut self.page
            && page.ask_before_quitting()
        {
            self.problem = None;
            return;
        }
        self.quit();
    }

    pub fn has_quit(&self) -> bool {
        matches!(self.page, Page::Closing) && self.leaving.is_empty()
    }
}
