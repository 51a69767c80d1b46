//! The replay viewer: one file, or two side by side or one over the other.

mod bar;
mod panel;
mod reel;

use std::time::Duration;

use bitstep_replays::{Comparison, Difference};

use self::panel::Panel;
use self::reel::Reel;
use super::{Order, SHARE_LABEL, Shared};
use crate::Program;
use crate::failure::Failure;
use crate::summary::difference_in_words;
use crate::ui::{Button, Card, Ui};
use crate::view::{Align, Rect, Sounds, Stage, theme, vec2};

/// The speed is 2 to a power in this range.
const PACES: std::ops::RangeInclusive<i32> = -3..=4;
/// A game of turns plays a move in this time.
const TURN: Duration = Duration::from_millis(500);
const GHOST_OPACITY: f32 = 0.45;

pub struct Viewer {
    reels: Vec<Reel>,
    /// For two files: how they compare, and the first frame that differs.
    comparison: Option<(String, Option<u32>)>,
    /// In frames. While the files are being indexed it may lie past the last one.
    position: f64,
    is_playing: bool,
    pace: i32,
    is_overlaid: bool,
    panel: Option<Panel>,
    shows_card: bool,
    shown_at: Option<Duration>,
}

#[derive(Clone, Copy)]
enum Action {
    PlayOrPause,
    Step(i32),
    Seek(f64),
    Faster(i32),
    Fields,
    Overlay,
    Card(bool),
    TakeOver(u8),
    Share,
    Menu,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Viewer {
    pub fn open(names: &[String], program: &Program) -> Result<Self, Failure> {
        let reels = names
            .iter()
            .take(2)
            .map(|name| Reel::open(name, program))
            .collect::<Result<Vec<_>, _>>()?;
        let comparison = reels.first_chunk().map(|[a, b]| {
            match bitstep_replays::diff(a.timeline.bytes(), b.timeline.bytes(), &program.games) {
                Ok(Comparison::Identical { frames }) => {
                    (format!("Identical for all {frames} frames."), None)
                }
                Ok(Comparison::Different(found)) => (headline(&found), Some(found.frame)),
                Err(failed) => (
                    format!("They are the same until one cannot be read: {failed}."),
                    failed.error.frame(),
                ),
            }
        });
        let first_difference = comparison.as_ref().and_then(|(_, frame)| *frame);
        Ok(Self {
            reels,
            comparison,
            position: first_difference.map_or(0.0, f64::from),
            is_playing: first_difference.is_none(),
            pace: 0,
            is_overlaid: false,
            panel: first_difference.map(|_| Panel::default()),
            shows_card: false,
            shown_at: None,
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Option<Order> {
        self.reels.iter_mut().for_each(|reel| reel.work(ui.now));
        self.move_on(ui.now, &mut shared.sounds);

        let bar = bar::place(ui);
        let mut screen = Rect { h: (bar.y - ui.window.y).max(1.0), ..ui.window };
        if let Some(panel) = &mut self.panel {
            let place;
            (screen, place) = panel::split(screen, ui.unit());
            panel.show(ui, place, &self.reels);
        }
        self.draw_reels(ui, screen);
        let action = if self.shows_card { self.card().show(ui) } else { self.show_bar(ui, bar) };
        self.carry_out(action?, shared)
    }

    fn frames(&self) -> u32 {
        self.reels.iter().map(|reel| reel.timeline.frames()).max().unwrap_or(0)
    }

    fn frame(&self) -> u32 {
        (self.position.ceil() as u32).min(self.frames())
    }

    fn period(&self) -> Duration {
        self.reels[0].film.current.pace().period().unwrap_or(TURN)
    }

    fn move_on(&mut self, now: Duration, sounds: &mut Sounds) {
        let passed = now.saturating_sub(self.shown_at.replace(now).unwrap_or(now)).min(TURN);
        if self.is_playing && !self.shows_card {
            self.position += passed.div_duration_f64(self.period()) * f64::from(self.pace).exp2();
        }
        if self.position >= f64::from(self.frames())
            && !self.reels.iter().any(|reel| reel.is_indexing)
        {
            self.position = self.frames().into();
            self.is_playing &= self.reels.iter().any(Reel::may_grow);
        }
        let (frame, mut unheard) = (self.frame(), Sounds::default());
        for (index, reel) in self.reels.iter_mut().enumerate() {
            let is_heard = index == 0 && self.is_playing && self.pace <= 1;
            reel.go_to(frame, if is_heard { sounds } else { &mut unheard });
        }
    }

    fn draw_reels(&mut self, ui: &Ui, screen: Rect) {
        let (painter, position, count) = (ui.painter, self.position, self.reels.len());
        let blend = |reel: &Reel| {
            (1.0 + position - f64::from(reel.film.current.frame())).clamp(0.0, 1.0) as f32
        };
        let label = |area: Rect, line: f32, text: &str| {
            let size = painter.size_to_fit(text, 14.0 * ui.unit(), area.w - 16.0);
            painter.text(
                text,
                area.point() + vec2(8.0, (0.9 + 1.4 * line) * size),
                size,
                Align::Left,
                theme::QUIET,
            );
        };
        let titles: Vec<_> = ["A", "B"]
            .iter()
            .zip(&self.reels)
            .map(|(it, reel)| format!("{it}: {}", file_name(&reel.name)))
            .collect();
        if let (true, [main, ghost]) = (self.is_overlaid, &mut self.reels[..]) {
            let blends = [blend(main), blend(ghost)];
            let (view, scene) =
                main.film.scene(blends[0], Stage::unmanned(screen, &main.names, ui.now));
            let (_, ghost) =
                ghost.film.scene(blends[1], Stage::unmanned(screen, &ghost.names, ui.now));
            painter.within(screen, || {
                view.draw(&scene, painter);
                painter.faint(GHOST_OPACITY, || view.draw_ghost(&ghost, painter));
            });
            label(screen, 0.0, &titles[0]);
            return label(screen, 1.0, &format!("{} (the ghost)", titles[1]));
        }
        for (index, reel) in self.reels.iter_mut().enumerate() {
            let width = screen.w / count as f32;
            let area = Rect { x: screen.x + width * index as f32, w: width, ..screen };
            let (view, scene) =
                reel.film.scene(blend(reel), Stage::unmanned(area, &reel.names, ui.now));
            painter.within(area, || view.draw(&scene, painter));
            if count > 1 {
                label(area, 0.0, &titles[index]);
            }
        }
    }

    fn card(&self) -> Card<Action> {
        let Reel { names, timeline, film, name, .. } = &self.reels[0];
        let header = timeline.header();
        let mut card = Card::new(file_name(name));
        let facts = format!(
            "Seed {}, recorded {} by {} on {}",
            header.setup.seed, header.date, header.build, header.platform
        );
        card.text(facts.chars().take(200).collect::<String>(), theme::QUIET);
        for (seat, name) in (0..).zip(names).filter(|_| !film.current.standing().finished) {
            card.buttons([Button::new(
                format!("Take over from here as {name}"),
                Action::TakeOver(seat),
            )]);
        }
        card.buttons([
            Button::new(SHARE_LABEL, Action::Share),
            Button::new("Menu", Action::Menu).key(crate::view::KeyCode::Q),
        ]);
        card.buttons([Button::escape("Back to the replay", Action::Card(false)).main()]);
        card
    }

    fn carry_out(&mut self, action: Action, shared: &mut Shared) -> Option<Order> {
        let (frame, frames, first) = (self.frame(), self.frames(), &self.reels[0]);
        match action {
            Action::PlayOrPause => {
                self.is_playing ^= true;
                let starts_again = self.is_playing && frame == frames && !first.may_grow();
                self.position = if starts_again { 0.0 } else { frame.into() };
            }
            Action::Step(by) => {
                (self.is_playing, self.position) =
                    (false, frame.saturating_add_signed(by).min(frames).into())
            }
            Action::Seek(to) => self.position = to.round().clamp(0.0, frames.into()),
            Action::Faster(by) => self.pace = (self.pace + by).clamp(*PACES.start(), *PACES.end()),
            Action::Fields => self.panel = self.panel.is_none().then(Panel::default),
            Action::Overlay => self.is_overlaid ^= self.reels.len() > 1,
            Action::Card(is_shown) => self.shows_card = is_shown,
            Action::Share => shared.share_replay(&first.name),
            Action::Menu => return Some(Order::Menu),
            Action::TakeOver(seat) => {
                let (setup, replay) =
                    (first.timeline.header().setup.clone(), first.timeline.bytes().into());
                return Some(Order::TakeOver {
                    setup,
                    replay,
                    frame: first.film.current.frame(),
                    seat,
                });
            }
        }
        None
    }
}

fn headline(difference: &Difference) -> String {
    let field = difference.fields.first().map(|field| format!(" {field}")).unwrap_or_default();
    format!("{}{field}", difference_in_words(difference)).chars().take(200).collect()
}
