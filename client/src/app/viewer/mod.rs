//! The replay viewer: one file, or two side by side or one over the other.

mod bar;
mod open_replay;
mod panel;
mod state;

use std::ops::RangeInclusive;
use std::time::Duration;

pub use self::open_replay::file_name;
use self::open_replay::{OpenReplay, cut_to_show};
use self::panel::Panel;
use self::state::{Action, State};
use super::order::Order;
use super::shared::{SHARE_LABEL, Shared};
use crate::failure::Failure;
use crate::program::Program;
use crate::ui::{Button, Card, Ui};
use crate::view::{Align, KeyCode, Rect, Stage, theme, vec2};

/// The speed is 2 to a power in this range.
const PACES: RangeInclusive<i32> = -3..=4;
const GHOST_OPACITY: f32 = 0.45;
/// In the window's units.
const TITLE_HEIGHT: f32 = 24.0;

pub struct Viewer {
    state: State,
    shows_card: bool,
    /// Where leaving it leads.
    way_out: &'static str,
    shown_at: Option<Duration>,
}

impl Viewer {
    pub fn open(names: &[String], program: &Program) -> Result<Self, Failure> {
        let replays = names.iter().take(2).map(|name| OpenReplay::open(name, program));
        let state = State::new(replays.collect::<Result<_, _>>()?, program);
        Ok(Self { state, shows_card: false, way_out: "Menu", shown_at: None })
    }

    /// For one that is shown while a room goes on.
    pub fn over_room(self) -> Self {
        Self { way_out: "The room", ..self }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Option<Order> {
        for replay in &mut self.state.replays {
            replay.read_on(ui.now);
        }
        let passed = match self.shown_at {
            Some(last) if !self.shows_card => ui.now.saturating_sub(last),
            _ => Duration::ZERO,
        };
        self.shown_at = Some(ui.now);
        self.state.move_on(passed, &mut shared.sounds);

        let bar = bar::place(ui);
        let mut screen = Rect { h: (bar.y - ui.window.y).max(1.0), ..ui.window };
        if let Some(panel) = &mut self.state.panel {
            let (rest, place) = panel::split(screen, ui.unit());
            panel.show(ui, place, &self.state.replays);
            screen = rest;
        }
        self.draw_replays(ui, screen);
        let actions = match self.shows_card {
            true => self.card().show(ui).into_iter().collect(),
            false => bar::show(&self.state, ui, bar),
        };
        actions.into_iter().find_map(|action| self.carry_out(action, shared))
    }

    fn draw_replays(&mut self, ui: &Ui, screen: Rect) {
        let painter = ui.painter;
        let State { replays, position, is_overlaid, .. } = &mut self.state;
        let blend = |replay: &OpenReplay| {
            let frame = f64::from(replay.presented.current().frame());
            (1.0 + *position - frame).clamp(0.0, 1.0) as f32
        };
        let draw = |replay: &mut OpenReplay, area| {
            let blend = blend(replay);
            let stage = Stage::for_watching(area, &replay.names, ui.now);
            let (view, scene) = replay.presented.scene_at(blend, stage);
            painter.within(area, || view.draw(&scene, painter));
        };
        let [first, second] = &mut replays[..] else { return draw(&mut replays[0], screen) };

        let title_height = TITLE_HEIGHT * ui.unit();
        let screen =
            Rect { y: screen.y + title_height, h: (screen.h - title_height).max(1.0), ..screen };
        let first_title = format!("A: {}", file_name(&first.name));
        let second_title = format!("B: {}", file_name(&second.name));
        draw(first, if *is_overlaid { screen } else { Rect { w: screen.w / 2.0, ..screen } });
        if *is_overlaid {
            let blend = blend(second);
            let stage = Stage::for_watching(screen, &second.names, ui.now);
            let (_, ghost) = second.presented.scene_at(blend, stage);
            let view = &mut first.presented.view;
            painter.within(screen, || {
                painter.faint(GHOST_OPACITY, || view.draw_ghost(&ghost, painter))
            });
            draw_title(ui, screen, &format!("{first_title}, and as a ghost {second_title}"));
        } else {
            let left = Rect { w: screen.w / 2.0, ..screen };
            let right = Rect { x: left.right(), ..left };
            draw(second, right);
            draw_title(ui, left, &first_title);
            draw_title(ui, right, &second_title);
        }
    }

    fn card(&self) -> Card<Action> {
        let replay = &self.state.replays[0];
        let header = replay.timeline().header();
        let mut card = Card::new(file_name(&replay.name));
        let facts = format!(
            "Seed {}, recorded {} by {} on {}",
            header.setup.seed, header.date, header.build, header.platform
        );
        card.text(cut_to_show(&facts), theme::QUIET);
        if !replay.presented.current().standing().finished {
            for (seat, name) in (0..).zip(&replay.names) {
                let label = format!("Take over from here as {name}");
                card.buttons([Button::new(label, Action::TakeOver(seat))]);
            }
        }
        card.buttons([
            Button::new(SHARE_LABEL, Action::Share),
            Button::new(self.way_out, Action::Menu).key(KeyCode::Q),
        ]);
        card.buttons([Button::escape("Back to the replay", Action::Card(false)).main()]);
        card
    }

    fn carry_out(&mut self, action: Action, shared: &mut Shared) -> Option<Order> {
        let state = &mut self.state;
        let frame = state.frame();
        let first = &state.replays[0];
        match action {
            Action::PlayOrPause => {
                state.is_playing = !state.is_playing;
                let is_at_end = frame == state.frames() && !first.player.may_grow();
                state.position = if state.is_playing && is_at_end { 0.0 } else { frame.into() };
            }
            Action::Step(by) => {
                state.is_playing = false;
                state.seek(frame.saturating_add_signed(by).into());
            }
            Action::Seek(position) => state.seek(position),
            Action::Leap(seconds) => {
                state.seek(state.position + seconds / state.period().as_secs_f64());
            }
            Action::Faster(by) => {
                state.pace = (state.pace + by).clamp(*PACES.start(), *PACES.end())
            }
            Action::Fields if state.panel.is_some() => state.panel = None,
            Action::Fields => state.panel = Some(Panel::default()),
            Action::Overlay => state.is_overlaid = !state.is_overlaid && state.replays.len() > 1,
            Action::Card(is_shown) => self.shows_card = is_shown,
            Action::Share => shared.share_replay(&first.name),
            Action::Menu => return Some(Order::Menu),
            Action::TakeOver(seat) => {
                return Some(Order::TakeOver {
                    setup: first.timeline().header().setup.clone(),
                    replay: first.timeline().bytes().into(),
                    frame: first.presented.current().frame(),
                    seat,
                });
            }
        }
        None
    }
}

/// In the strip above an area.
fn draw_title(ui: &Ui, area: Rect, title: &str) {
    let height = TITLE_HEIGHT * ui.unit();
    let size = ui.painter.size_to_fit(title, 0.6 * height, 0.95 * area.w);
    let middle = vec2(area.center().x, area.y - height / 2.0);
    ui.painter.text(title, middle, size, Align::Centre, theme::QUIET);
}
