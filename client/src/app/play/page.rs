//! A match's page: it plays, draws, and acts on its buttons.

use std::time::Duration;

use bitstep_core::Reply;
use bitstep_net::{Invite, Online};
use bitstep_runtime::{Ending, Match};

use super::action::Action;
use super::invite::InvitePanel;
use super::situation::{Overlay, Showing, Situation};
use super::{cards, footer};
use crate::app::order::Order;
use crate::app::shared::Shared;
use crate::platform::{self, Answer};
use crate::running::Running;
use crate::ui::{Prompt, Ui};
use crate::view::{Controls, KeyCode, PresentedView, Presses, Rect, Stage};

pub struct MatchPage {
    pub running: Running,
    /// If so, leaving it ends the program.
    pub is_from_command_line: bool,
    showing: Option<Showing>,
    overlay: Overlay,
    shows_intents: bool,
    /// Whether the last drawn frame had a card over the match.
    has_card: bool,
    prompt: Option<(Question, Prompt)>,
    invite: InvitePanel,
}

/// What a prompt asks for.
#[derive(Clone, Copy)]
enum Question {
    Name,
    NewLink,
}

impl MatchPage {
    pub fn new(running: Running, is_from_command_line: bool) -> Self {
        Self {
            running,
            is_from_command_line,
            showing: None,
            overlay: Overlay::None,
            shows_intents: false,
            has_card: true,
            prompt: None,
            invite: InvitePanel::default(),
        }
    }

    pub fn is_steering(&self) -> bool {
        !self.has_card && self.running.is_playing() && self.running.driver.lineup().has_people()
    }

    pub fn hides_cursor(&self, controls: &Controls, window: Rect) -> bool {
        let is_over_game =
            controls.mouse().is_some_and(|mouse| footer::area_above(window).contains(mouse));
        let draws_cursor = self.showing.as_ref().is_some_and(|showing| showing.kind.draws_cursor);
        self.is_steering() && is_over_game && draws_cursor
    }

    /// A program that was given a frame limit ends there by itself.
    pub fn is_finished_with(&self) -> bool {
        let ending = self.running.driver.report().map(|report| &report.ending);
        self.is_from_command_line && matches!(ending, Some(Ending::FrameLimit { .. }))
    }

    /// Gives this drawn frame's presses to the view, unless a card takes them.
    pub fn react(&mut self, controls: &Controls, window: Rect, now: Duration) {
        let (Some(showing), Some(current)) =
            (&mut self.showing, self.running.driver.current_match())
        else {
            return;
        };
        if self.has_card {
            return;
        }
        if controls.was_pressed(KeyCode::O) {
            self.shows_intents = !self.shows_intents;
        }
        let period = showing.presented.current().pace().period();
        showing.presses.note(&controls.presses, period, now);
        let (view, scene) = showing.presented.scene(stage(current, window, now));
        view.react(&scene, controls);
    }

    /// Plays the frames that are due, with the controls as they were last read.
    pub fn play(&mut self, controls: &mut Controls, shared: &mut Shared, now: Duration) {
        let number = self.running.driver.current_match().map(|current| current.number);
        let mut showing = self.showing.as_mut().filter(|showing| Some(showing.number) == number);
        // For each input, the controls are as of its own frame.
        let drawn_presses = std::mem::take(&mut controls.presses);
        self.running.update(now, |seat, state, due| {
            let Some(showing) = &mut showing else { return Reply::Wait };
            controls.moment = due;
            controls.presses = showing.presses.take_for(state.frame(), seat);
            showing.presented.view.input(state, seat, controls).map_or(Reply::Wait, Reply::Input)
        });
        controls.moment = now;
        controls.presses = drawn_presses;

        for warning in self.running.warnings.drain(..) {
            shared.toast.say(&warning);
        }
        if self.running.invites().is_some_and(|invites| self.invite.follow(invites)) {
            shared.toast.say("The room has a new link");
        }
        self.follow_match(controls, shared, now);
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Option<Order> {
        self.draw_match(ui);
        let is_menu_pressed = footer::show(&self.running, ui, !self.has_card);
        if self.prompt.is_some() {
            self.show_prompt(ui, shared);
            return None;
        }
        let card = cards::choose(&Situation {
            running: &self.running,
            program: &shared.program,
            showing: self.showing.as_ref(),
            invite: &self.invite,
            overlay: self.overlay,
            is_from_command_line: self.is_from_command_line,
            now: ui.now,
        });
        let had_card = self.has_card;
        self.has_card = card.is_some();
        if let Some(card) = card {
            let action = card.show(ui)?;
            return self.carry_out(action, shared);
        }

        let is_local_person =
            !self.running.is_online() && self.running.driver.lineup().has_people();
        let has_looked_away = is_local_person && ui.controls.events.has_lost_focus;
        // The key that has just closed a card must not open it again.
        let is_key_pressed = !had_card
            && (ui.controls.was_pressed(KeyCode::Escape) || ui.controls.was_pressed(KeyCode::P));
        if is_menu_pressed || has_looked_away || is_key_pressed {
            self.set_overlay(Overlay::Menu);
        }
        None
    }

    fn draw_match(&mut self, ui: &Ui) {
        let (Some(showing), Some(current)) =
            (&mut self.showing, self.running.driver.current_match())
        else {
            return;
        };
        let intents = match self.shows_intents {
            true => current.intents(showing.presented.current()),
            false => Vec::new(),
        };
        let stage = Stage { intents: &intents, ..stage(current, ui.window, ui.now) };
        let (view, scene) = showing.presented.scene(stage);
        view.draw(&scene, ui.painter);
    }

    fn show_prompt(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some((question, prompt)) = &mut self.prompt else { return };
        let question = *question;
        let answer = prompt.show(ui);
        let is_outdated = match question {
            Question::Name => self.running.is_playing(),
            Question::NewLink => {
                let is_link_dead = self.running.driver.online().is_some_and(Online::is_link_dead);
                !is_link_dead || self.running.problem().is_some()
            }
        };
        if answer.is_some() || is_outdated {
            self.prompt = None;
        }
        let Some(Answer::Text(text)) = answer else { return };
        match question {
            Question::Name => {
                self.running.driver.set_name(&text);
                shared.change_settings(|settings| settings.name = text);
            }
            Question::NewLink => self.follow_link(&text, shared),
        }
    }

    fn follow_link(&mut self, pasted: &str, shared: &mut Shared) {
        let driver = &mut self.running.driver;
        match pasted.parse::<Invite>() {
            Ok(link) if driver.invite().is_some_and(|room| room.code() == link.code()) => {
                driver.set_server(link.server().clone());
                self.running.new_link = Some(link);
            }
            Ok(_) => shared.toast.say("That link is to another room"),
            Err(error) => shared.toast.say(&error.to_string()),
        }
    }

    fn set_overlay(&mut self, overlay: Overlay) {
        self.overlay = overlay;
        self.running.driver.set_paused(overlay == Overlay::Menu);
    }

    fn carry_out(&mut self, action: Action, shared: &mut Shared) -> Option<Order> {
        match action {
            Action::OpenMenu => self.set_overlay(Overlay::Menu),
            Action::CloseMenu => self.set_overlay(Overlay::None),
            Action::SetReady(is_ready) => {
                if self.running.is_online() {
                    self.overlay = Overlay::Lobby;
                }
                self.running.driver.set_ready(is_ready);
            }
            Action::Pick(pick) => self.running.driver.set_pick(Some(pick)),
            Action::CopyInvite => {
                let invite = self.invite.invite().or(self.running.new_link.as_ref())?;
                platform::copy(&invite.to_string());
                shared.toast.say("The link is copied");
            }
            Action::NextAddress => self.invite.turn_to_next_address(),
            Action::AskForNewLink => self.prompt = Some((Question::NewLink, Prompt::for_link())),
            Action::Rename => {
                let name = &self.running.driver.lineup().preferences().name;
                self.prompt = Some((Question::Name, Prompt::for_name(name)));
            }
            Action::ShareReplay(name) => shared.share_replay(&name),
            Action::Go(order) => return Some(order),
        }
        None
    }

    /// Gives the view the driver's new frames, and puts each new match on show.
    fn follow_match(&mut self, controls: &mut Controls, shared: &mut Shared, now: Duration) {
        let driver = &mut self.running.driver;
        let Some(current) = driver.current_match() else { return };
        let number = current.number;
        if let Some(showing) = self.showing.as_mut().filter(|showing| showing.number == number) {
            showing.presented.follow(driver.frames(), &mut shared.sounds);
            if driver.report().is_some() {
                showing.ended_at.get_or_insert(now);
            }
            return;
        }

        let kind = match shared.program.view(&current.setup.game, current.setup.rules) {
            Ok(kind) => kind,
            Err(error) => return self.running.fail(error.into()),
        };
        shared.game = Some(current.setup.game.clone());
        let Some(frames) = driver.frames() else { return };
        let presented = PresentedView::new(&kind, frames, &mut shared.sounds);
        self.showing =
            Some(Showing { number, kind, presented, presses: Presses::default(), ended_at: None });
        self.overlay = if driver.is_paused() { Overlay::Menu } else { Overlay::None };
        controls.forget_mouse();
    }
}

fn stage(current: &Match, window: Rect, now: Duration) -> Stage<'_> {
    Stage {
        area: footer::area_above(window),
        names: &current.names,
        people: &current.people,
        intents: &[],
        viewpoint: current.viewpoint,
        now,
    }
}
