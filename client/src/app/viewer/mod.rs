//! The replay viewer: one file, or two that are compared.

mod action;
mod bar;
mod cards;
mod next_change;
mod open_replay;
mod panel;
mod picture;
mod state;

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result};

use self::action::{Action, CardKind, End};
use self::bar::is_small;
use self::cards::Subject;
use self::next_change::{NextChange, Progress};
use self::open_replay::OpenReplay;
use self::panel::Panel;
use self::state::State;
use super::notes;
use super::order::Order;
use super::shared::Shared;
use crate::clip::{Clip, ClipPlan, DEFAULT_SIZE, Format};
use crate::failure::Failure;
use crate::platform;
use crate::program::Program;
use crate::ui::{Answer, Prompt, Ui};
use crate::view::{Controls, Painter, Rect};

/// The speed is 2 to a power in this range.
const SPEED_EXPONENTS: RangeInclusive<i32> = -3..=4;

pub struct Viewer {
    state: State,
    overlay: Overlay,
    /// The index of the replay that the cards are about.
    subject: usize,
    /// The frame that a link asked for, kept until indexing shows whether the replay has it.
    linked_frame: Option<u32>,
    next_change: Option<NextChange>,
    shown_at: Option<Duration>,
}

enum Overlay {
    None,
    Card(CardKind),
    Search(Prompt),
    MakingClip(Box<Clip>),
    /// Holds the file's path and size, as text.
    SavedClip(String),
}

/// How the player leaves the viewer.
pub enum Exit {
    Leave,
    /// To the list, to choose a replay to compare with this one.
    Compare(String),
    Go(Box<Order>),
}

impl Viewer {
    pub fn open(names: &[String], frame: Option<u32>, program: &Program) -> Result<Self, Failure> {
        let replays = names.iter().take(2).map(|name| OpenReplay::open(name, program));
        let replays: Vec<_> = replays.collect::<Result<_, _>>()?;
        let crash = if let [only] = &replays[..] { only.frame_before_crash() } else { None };
        let mut state = State::new(replays, frame.or(crash), program);
        state.panel = state.panel.or(crash.map(|_| Panel::unasked()));
        Ok(Self {
            state,
            overlay: Overlay::None,
            subject: 0,
            linked_frame: frame,
            next_change: None,
            shown_at: None,
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.state.replays.iter().map(|replay| replay.name.clone()).collect()
    }

    /// The current frame, or the target frame if indexing has not reached it yet.
    pub fn frame(&self) -> u32 {
        self.state.position.ceil() as u32
    }

    /// `way_out` is the label of the button that leaves the viewer, if there is anywhere to go.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shared: &mut Shared,
        way_out: Option<&'static str>,
    ) -> Result<Option<Exit>> {
        self.advance_clip(ui.painter)?;
        let actions = match &self.overlay {
            // The clip drives the replay player itself.
            Overlay::MakingClip(clip) => {
                cards::making_clip(clip.percent_done()).show(ui).into_iter().collect()
            }
            _ => self.show_replays(ui, shared, way_out),
        };
        for action in actions {
            if let Some(exit) = self.carry_out(action, ui.painter, shared)? {
                return Ok(Some(exit));
            }
        }
        Ok(None)
    }

    fn show_replays(
        &mut self,
        ui: &mut Ui,
        shared: &mut Shared,
        way_out: Option<&'static str>,
    ) -> Vec<Action> {
        self.move_on(ui.now, shared);
        let bar = bar::Bar::new(&self.state, ui);
        let screen = Rect { h: (bar.top() - ui.window.y).max(1.0), ..ui.window };
        // What lies under a card takes no input.
        let (is_covered, no_controls) =
            (!matches!(self.overlay, Overlay::None), Controls::default());
        let controls = if is_covered { &no_controls } else { ui.controls };
        let in_panel = self.show_above_bar(
            &mut Ui { controls, memory: ui.memory, ..*ui },
            screen,
            &shared.program,
        );
        let card = match &mut self.overlay {
            &mut Overlay::Card(kind) => Subject { way_out, ..self.subject() }.card(kind),
            Overlay::SavedClip(words) => cards::saved_clip(words),
            Overlay::Search(prompt) => {
                let Some(answer) = prompt.show(ui) else { return Vec::new() };
                if let Answer::Text(text) = answer {
                    self.state.panel.get_or_insert_default().set_search(&text);
                }
                return vec![Action::CloseCard];
            }
            _ => return in_panel.into_iter().chain(bar.show(&self.state, ui)).collect(),
        };
        card.show(ui).into_iter().collect()
    }

    /// A small window fits either two pictures or the fields panel, and starts with the pictures.
    fn show_above_bar(&mut self, ui: &mut Ui, screen: Rect, program: &Program) -> Option<Action> {
        let state = &mut self.state;
        let is_either_or = is_small(ui.window) && state.replays.len() > 1;
        let Some(mut panel) =
            state.panel.take().filter(|panel| !(is_either_or && panel.is_unasked))
        else {
            picture::draw(state, ui, screen);
            return None;
        };
        let (rest, place) =
            if is_either_or { (screen, screen) } else { panel::split(screen, ui.unit()) };
        let action = panel.show(ui, place, state, &program.games);
        state.panel = Some(panel);
        if !is_either_or {
            picture::draw(state, ui, rest);
        }
        action
    }

    fn subject(&self) -> Subject<'_> {
        Subject { state: &self.state, index: self.subject, way_out: None }
    }

    fn move_on(&mut self, now: Duration, shared: &mut Shared) {
        for replay in &mut self.state.replays {
            replay.read_on(now);
        }
        let passed = match (self.shown_at.replace(now), &self.overlay) {
            (Some(last), Overlay::None) => now.saturating_sub(last),
            _ => Duration::ZERO,
        };
        match self.next_change.as_mut().map(|search| search.search_on(&mut self.state)) {
            None | Some(Progress::Searching) => {}
            Some(Progress::Found) => self.next_change = None,
            Some(Progress::NotFound) => {
                self.next_change = None;
                shared.toast.say("That field does not change again");
            }
        }
        self.state.move_on(passed, &mut shared.sounds);
        let Some(frame) = self.linked_frame.take_if(|_| !self.state.is_indexing()) else { return };
        let (first, last) = (self.state.first_frame(), self.state.frames());
        let toast = &mut shared.toast;
        if frame > last {
            toast.say(&format!("Frame {frame} is past the end: the replay's last is {last}"));
        } else if frame < first {
            toast.say(&format!("Frame {frame} is before the start: the replay's first is {first}"));
        }
    }

    fn carry_out(
        &mut self,
        action: Action,
        painter: &Painter,
        shared: &mut Shared,
    ) -> Result<Option<Exit>> {
        // Any action stops a search for a change.
        self.next_change = None;
        let state = &mut self.state;
        let subject = &state.replays[self.subject];
        match action {
            Action::PlayOrPause => state.play_or_pause(),
            Action::Step(by) => {
                state.is_playing = false;
                state.seek(state.frame().saturating_add_signed(by).into());
            }
            Action::Seek(position) => state.seek(position),
            Action::Leap(seconds) => {
                state.seek(state.position + seconds / state.period().0.as_secs_f64())
            }
            Action::Faster(by) => {
                state.speed_exponent = (state.speed_exponent + by)
                    .clamp(*SPEED_EXPONENTS.start(), *SPEED_EXPONENTS.end())
            }
            Action::NextHighlight => match state.next_highlight() {
                Some(frame) => self.show_highlight(frame),
                None if state.is_before_a_highlight() => state.is_playing = true,
                None => shared.toast.say("There is no later highlight"),
            },
            Action::PreviousHighlight => match state.previous_highlight() {
                Some(frame) => self.show_highlight(frame),
                None => state.seek(0.0),
            },
            Action::ShowHighlight(frame) => self.show_highlight(frame),
            Action::Fields if state.panel.is_some() => state.panel = None,
            Action::Fields => state.panel = Some(Panel::default()),
            Action::Search => {
                self.overlay = Overlay::Search(Prompt::for_field(
                    state.panel.as_ref().map_or("", Panel::search),
                ));
            }
            Action::NextChange => match state.panel.as_ref().and_then(Panel::chosen).cloned() {
                Some(field) => self.next_change = Some(NextChange::new(field, state)),
                None => shared.toast.say("First choose a field, under Fields"),
            },
            Action::Ghost => {
                state.is_overlaid =
                    !state.is_overlaid && state.replays.len() > 1 && state.is_of_one_game()
            }

            Action::OpenCard(kind) => self.overlay = Overlay::Card(kind),
            Action::CloseCard => self.overlay = Overlay::None,
            Action::SwitchReplay => self.subject = 1 - self.subject,
            Action::TakeOver(seat) => {
                return Ok(Some(Exit::Go(Box::new(Order::TakeOver {
                    setup: subject.timeline().header().setup.clone(),
                    replay: subject.timeline().bytes().into(),
                    frame: subject.presented.current().frame(),
                    seat,
                }))));
            }
            Action::Share => shared.share_replay(&subject.name),
            Action::Compare => return Ok(Some(Exit::Compare(subject.name.clone()))),
            Action::Leave => return Ok(Some(Exit::Leave)),

            Action::ClipAround(frame) => {
                state.clip = Some(state.around(frame));
                state.seek(frame.into());
                self.overlay = Overlay::Card(CardKind::Clip);
            }
            Action::MoveClipEnd(end, seconds) => self.move_clip_end(end, seconds),
            Action::MakeClip(format) => self.start_clip(format, painter)?,
        }
        Ok(None)
    }

    fn show_highlight(&mut self, frame: u32) {
        self.state.seek(f64::from(*self.state.around(frame).start()));
        self.state.is_playing = true;
        self.overlay = Overlay::None;
    }
}

/// Clips.
impl Viewer {
    pub fn is_making_clip(&self) -> bool {
        matches!(self.overlay, Overlay::MakingClip(_))
    }

    /// If one end passes the other, the other moves with it.
    fn move_clip_end(&mut self, end: End, seconds: Option<i32>) {
        let (first, last) = self.subject().clip_on_shared_clock().into_inner();
        let second = (self.state.period().frames_in(Duration::from_secs(1)).round() as u32).max(1);
        let earliest = self.state.first_frame();
        let moved = |frame: u32| match seconds {
            Some(seconds) => {
                let moved = frame.saturating_add_signed(seconds * second as i32);
                moved.clamp(earliest, self.state.frames())
            }
            None => self.state.frame(),
        };
        self.state.clip = Some(match end {
            End::First if moved(first) >= last => moved(first)..=moved(first) + second,
            End::First => moved(first)..=last,
            End::Last if moved(last) <= first => {
                moved(last).saturating_sub(second).max(earliest)..=moved(last)
            }
            End::Last => first..=moved(last),
        });
    }

    fn start_clip(&mut self, format: Format, painter: &Painter) -> Result<()> {
        let frames = self.subject().clip_frames();
        let replay = &mut self.state.replays[self.subject];
        let plan = ClipPlan::new(frames, replay.period, format, DEFAULT_SIZE)?;
        self.overlay =
            Overlay::MakingClip(Box::new(plan.start(&replay.kind, &mut replay.player, painter)?));
        Ok(())
    }

    fn advance_clip(&mut self, painter: &Painter) -> Result<()> {
        let Overlay::MakingClip(clip) = &mut self.overlay else { return Ok(()) };
        let replay = &mut self.state.replays[self.subject];
        let Some(made) = clip.advance(&mut replay.player, painter).transpose() else {
            return Ok(());
        };
        self.overlay = Overlay::Card(CardKind::Clip);

        let (file, stem) = (made?, notes::file_stem(&replay.name));
        let name = format!("{stem}_{}.{}", self.subject().clip_frames().start(), file.extension);
        let path = platform::save_file(&name, &file.bytes).context("cannot save the clip")?;
        self.overlay = Overlay::SavedClip(format!("{path}, {} kB", file.bytes.len() / 1000));
        Ok(())
    }
}
