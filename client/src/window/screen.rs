//! All that the window shows: the game's view, the footer, and a card between matches.

use std::time::Duration;

use bitstep_core::Simulation;
use macroquad::miniquad::window::clipboard_set;
use macroquad::window::{clear_background, screen_height, screen_width};

use super::footer;
use super::status::{self, Action};
use crate::driver::{Driver, Frames, Round};
use crate::view::{AnyScene, AnyView, Controls, MakeView, Painter, Rect, Stage, theme};

/// How long the last frame is shown before the result covers it.
const LAST_LOOK: Duration = Duration::from_millis(900);

pub struct Screen {
    pub driver: Driver,
    pub shown_at: Duration,
    make_view: MakeView,
    controls: Controls,
    film: Option<Film>,
    has_copied: bool,
}

/// One match's view, and the frames that it shows.
struct Film {
    round: u32,
    view: Box<dyn AnyView>,
    previous: Simulation,
    current: Simulation,
    due: Duration,
    settled: Simulation,
    ended_at: Option<Duration>,
}

impl Screen {
    pub fn new(driver: Driver, make_view: MakeView) -> Self {
        let (shown_at, controls) = Default::default();
        Self { driver, shown_at, make_view, controls, film: None, has_copied: false }
    }

    /// Plays the frames that are due, with the controls as they were last read.
    pub fn play(&mut self, now: Duration) {
        self.follow_driver(now);
        let Self { driver, film, controls, .. } = self;
        driver.update(now, &mut |seat, state, due| {
            controls.moment = due;
            film.as_mut()?.view.input(state, seat, controls)
        });
        self.controls.moment = now;
        self.follow_driver(now);
    }

    /// Reads the controls, plays, and draws.
    pub fn show(&mut self, painter: &Painter, events: usize, now: Duration) {
        self.shown_at = now;
        let window = Rect::new(0.0, 0.0, screen_width(), screen_height());
        let area = Rect { h: (window.h - footer::HEIGHT).max(1.0), ..window };
        self.controls.read(events, now);
        if let (Some(film), Some(round)) = (&mut self.film, &self.driver.round) {
            let (view, scene) = film.scene(round, area, now);
            view.react(&scene, &self.controls);
        }
        self.play(now);

        clear_background(theme::BACKGROUND);
        if let (Some(film), Some(round)) = (&mut self.film, &self.driver.round) {
            let (view, scene) = film.scene(round, area, now);
            view.draw(&scene, painter);
        }
        footer::draw(&self.driver, painter, window);
        let ended_at = self.film.as_ref().and_then(|film| film.ended_at);
        if ended_at.is_none_or(|ended_at| now > ended_at + LAST_LOOK) {
            let card = status::card(&self.driver, self.has_copied);
            if let Some(action) = card.and_then(|card| card.show(painter, area, &self.controls)) {
                self.carry_out(action);
            }
        }
    }

    fn carry_out(&mut self, action: Action) {
        match action {
            Action::Copy(text) => {
                clipboard_set(&text);
                self.has_copied = true;
            }
            Action::Rematch => self.driver.ask_for_match(),
            Action::Quit => self.driver.quit(),
        }
    }

    fn follow_driver(&mut self, now: Duration) {
        let (Some(round), Some(frames)) = (&self.driver.round, self.driver.frames()) else {
            return;
        };
        match self.film.as_mut().filter(|film| film.round == round.number) {
            Some(film) => {
                film.follow(&frames);
                film.ended_at = film.ended_at.or(round.report.as_ref().map(|_| now));
            }
            None => {
                self.controls.forget_pointer();
                let view = (self.make_view)(frames.current);
                self.film = view.map(|view| Film::new(round.number, view, &frames));
            }
        }
    }
}

impl Film {
    fn new(round: u32, view: Box<dyn AnyView>, frames: &Frames) -> Self {
        let [previous, current, settled] = [(); 3].map(|()| frames.current.clone());
        Self { round, view, previous, current, due: frames.due, settled, ended_at: None }
    }

    fn follow(&mut self, frames: &Frames) {
        if frames.current.frame() != self.current.frame() {
            self.previous = std::mem::replace(&mut self.current, frames.current.clone());
            self.due = frames.due;
        } else if frames.current.history() != self.current.history() {
            self.current = frames.current.clone();
        }
        if frames.settled.frame() != self.settled.frame() {
            self.settled = frames.settled.clone();
        }
    }

    /// The picture runs one frame behind the rules, so it is always between two known states.
    fn scene<'a>(
        &'a mut self,
        round: &'a Round,
        area: Rect,
        now: Duration,
    ) -> (&'a mut dyn AnyView, AnyScene<'a>) {
        let (previous, current, settled) = (&self.previous, &self.current, &self.settled);
        let since = now.saturating_sub(self.due);
        let share = current.pace().period().map_or(1.0, |it| since.div_duration_f32(it).min(1.0));
        let frames_apart = current.frame().saturating_sub(previous.frame()).max(1) as f32;
        let blend = 1.0 - (1.0 - share) / frames_apart;
        let Round { names, human, viewpoint, .. } = round;
        let stage = Stage { area, names, human: *human, viewpoint: *viewpoint, now };
        (&mut *self.view, AnyScene { current, previous, blend, settled, stage })
    }
}
