//! The match page: runs the match, draws it, and handles its buttons.

use std::time::Duration;

use bitstep_arena::Seat;
use bitstep_core::Reply;
use bitstep_net::{Pause, Place, Status};
use bitstep_runtime::{Ending, Match};

use super::action::Action;
use super::chat::Chat;
use super::invite::InvitePanel;
use super::side::SideScreen;
use super::situation::{Overlay, Showing, Situation};
use super::{cards, countdown, fanfare, footer};
use crate::app::order::Order;
use crate::app::shared::Shared;
use crate::app::toast::Toast;
use crate::look::look;
use crate::running::Running;
use crate::ui::{Answer, Ui};
use crate::view::{Controls, Device, Hints, KeyCode, PresentedView, Presses, Rect, Sounds, Stage};
use crate::wording::names_for_screen;

/// How long the bar offers "Start afresh" after a friend joins the warm-up. The menu always offers it.
const AFRESH_OFFER_TIME: Duration = Duration::from_secs(30);

pub struct MatchPage {
    pub running: Running,
    /// If true, leaving the page ends the program.
    pub is_from_command_line: bool,
    /// Whether the menu dealt this match's start, and can deal another.
    pub is_dealt: bool,
    /// Until a search for a seat has ended: the public rooms that it has tried, this one included.
    pub tried: Option<Vec<bitstep_net::Invite>>,
    pub(super) showing: Option<Showing>,
    pub(super) overlay: Overlay,
    shows_intents: bool,
    /// Whether a pause has given the driver a countdown, which later matches keep.
    pub(super) has_paused: bool,
    /// Whether the last drawn frame had a card over the match.
    pub(super) has_card: bool,
    pub(super) side: Option<SideScreen>,
    pub(super) invite: InvitePanel,
    pub(super) chat: Chat,
    /// Whether, at the last update, a local player was seated in a countdown or a running match.
    was_called_to_play: bool,
    /// This machine's last known place in the room.
    pub(super) place: Option<Place>,
    /// The message in the bar under the match, where it covers none of the play.
    pub(super) news: Toast,
    pub(super) removed: Vec<(u64, String)>,
    /// When the first friend took a seat in the running warm-up.
    friend_came_at: Option<Duration>,
}

impl MatchPage {
    pub fn new(running: Running, is_from_command_line: bool) -> Self {
        Self {
            running,
            is_from_command_line,
            is_dealt: false,
            tried: None,
            showing: None,
            overlay: Overlay::None,
            shows_intents: false,
            has_paused: false,
            has_card: true,
            side: None,
            chat: Chat::default(),
            was_called_to_play: false,
            place: None,
            news: Toast::default(),
            removed: Vec::new(),
            friend_came_at: None,
            invite: InvitePanel::default(),
        }
    }

    fn is_steering(&self) -> bool {
        !self.has_card && self.has_person_playing()
    }

    /// The match's area of the window, or `None` unless a person is playing with no card shown.
    pub fn play_area(&self, window: Rect) -> Option<Rect> {
        self.is_steering().then(|| footer::area_above(window))
    }

    /// Whether nothing covers the match, so that a new card would take the player by surprise.
    pub fn is_undisturbed(&self) -> bool {
        !self.has_card && self.overlay == Overlay::None && self.side.is_none()
    }

    pub(super) fn skip_to_result(&mut self) {
        self.running.driver.skip_to_end().expect("only a local match offers to skip");
        if let Some(showing) = &mut self.showing {
            showing.is_skipping = true;
        }
    }

    /// Skipping needs all the people to be out, and no external bot, which could not keep up.
    fn can_skip(&self) -> bool {
        let driver = &self.running.driver;
        let (Some(showing), Some(current)) = (&self.showing, driver.current_match()) else {
            return false;
        };
        let is_built_in = |seat: &Seat| matches!(seat, Seat::Human | Seat::Ai(_) | Seat::Idle);
        let is_out = |&seat: &u8| (showing.kind.is_out)(showing.presented.current(), seat);
        self.has_person_playing()
            && !self.running.is_online()
            && !showing.is_skipping
            && driver.lineup().seats().iter().all(is_built_in)
            && current.people.iter().all(is_out)
    }

    fn footer_buttons(&self, now: Duration) -> footer::Buttons {
        if self.has_card {
            footer::Buttons::None
        } else if self.running.driver.report().is_some() {
            footer::Buttons::Result
        } else if self.can_skip() {
            footer::Buttons::MenuAndSkip
        } else if self.friend_came_at.is_some_and(|at| now < at + AFRESH_OFFER_TIME) {
            footer::Buttons::MenuAndStartAfresh
        } else {
            footer::Buttons::Menu
        }
    }

    fn has_person_playing(&self) -> bool {
        let current = self.running.driver.current_match();
        self.running.is_playing() && current.is_some_and(|current| !current.people.is_empty())
    }

    pub fn hides_cursor(&self, controls: &Controls, window: Rect) -> bool {
        let is_over_game =
            controls.mouse().is_some_and(|mouse| footer::area_above(window).contains(mouse));
        let draws_cursor = self.showing.as_ref().is_some_and(|showing| showing.kind.draws_cursor);
        self.is_steering() && is_over_game && draws_cursor
    }

    /// Whether a match from the command line has reached its frame limit, which ends the program.
    pub fn is_finished_with(&self) -> bool {
        let ending = self.running.driver.report().map(|report| &report.ending);
        self.is_from_command_line && matches!(ending, Some(Ending::FrameLimit { .. }))
    }

    /// Passes this drawn frame's presses to the view, unless a card takes them.
    pub fn react(&mut self, controls: &Controls, window: Rect, now: Duration) {
        let (Some(showing), Some(current)) =
            (&mut self.showing, self.running.driver.current_match())
        else {
            return;
        };
        if self.has_card {
            return;
        }
        if controls.was_spare_key_pressed(KeyCode::O) {
            self.shows_intents = !self.shows_intents;
        }
        let period = showing.presented.current().pace().period();
        showing.presses.note(&controls.presses, period, now);
        let names = names_for_screen(&current.names);
        let stage = stage(current, &names, &controls.hints, window, now);
        let (view, scene) = showing.presented.scene(stage);
        view.react(&scene, controls);
    }

    /// Plays the frames that are due, with the controls as they were last read.
    pub fn play(&mut self, controls: &mut Controls, shared: &mut Shared, now: Duration) {
        let number = self.running.driver.current_match().map(|current| current.number);
        let mut showing = self.showing.as_mut().filter(|showing| Some(showing.number) == number);
        // Each input samples the controls at the time its own frame was due.
        let drawn_presses = std::mem::take(&mut controls.presses);
        self.running.update(now, |seat, state, due| {
            let Some(showing) = &mut showing else { return Reply::Wait };
            controls.moment = due;
            controls.presses = showing.presses.take_for(state.frame(), seat);
            showing.presented.view.input(state, seat, controls).map_or(Reply::Wait, Reply::Input)
        });
        controls.moment = now;
        controls.presses = drawn_presses;

        for notice in std::mem::take(&mut self.running.notices) {
            self.take_notice(notice, shared);
        }
        if self.running.invites().is_some_and(|invites| self.invite.follow(invites)) {
            shared.toast.say("The room has a new link");
        }
        self.follow_match(controls, shared, now);

        // Close any side screen that would hide the start of the player's own match.
        let lobby = self.running.driver.lobby();
        let is_counting_down = lobby.is_some_and(|lobby| {
            lobby.countdown.is_some() && lobby.me().is_some_and(|me| me.place == Place::Seated)
        });
        let is_held = self.running.driver.pause().is_some_and(|pause| pause.countdown().is_none());
        let is_called_to_play = is_counting_down || (self.has_person_playing() && !is_held);
        if is_called_to_play && !self.was_called_to_play {
            self.close_side();
            if self.running.driver.pause().is_some() {
                self.overlay = Overlay::None;
            }
        }
        self.was_called_to_play = is_called_to_play;
        self.follow_place(shared);
        let has_friend = self.running.friends_in_warm_up().is_some_and(|friends| friends > 0);
        self.friend_came_at = has_friend.then(|| self.friend_came_at.unwrap_or(now));
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Option<Order> {
        if let Some(has_seat) = self.running.has_found_seat()
            && let Some(tried) = self.tried.take()
            && !has_seat
        {
            return Some(Order::Find(tried));
        }
        let had_card = self.has_card;
        let mut in_footer = None;
        if !matches!(self.side, Some(SideScreen::Replay(_))) {
            self.draw_match(ui);
            let is_running = self.running.is_playing() && !self.running.driver.is_paused();
            if let Some(showing) = self.showing.as_ref().filter(|it| is_running && !it.is_skipping)
            {
                showing.presented.ask_for_loops(&mut shared.sounds);
            }
            let buttons = self.footer_buttons(ui.now);
            in_footer = footer::show(&self.running, ui, buttons, &mut self.news);
        }
        self.has_card = true;
        if self.side.is_some() {
            let action = self.show_side(ui, shared)?;
            return self.carry_out(action, shared);
        }
        if let Some(card) = cards::choose(&self.situation(shared, ui)) {
            let action = card.show(ui)?;
            return self.carry_out(action, shared);
        }
        self.has_card = false;
        if ui.controls.hints.device == Device::Touch {
            ui.controls.on_screen.draw(ui.painter, look().background, look().accent, look().text);
        }
        let has_countdown =
            self.showing.as_ref().is_some_and(|it| !it.kind.countdown.is_zero() || self.has_paused);
        if let Some(start) = self.running.driver.starts_at().filter(|start| *start > ui.now)
            && has_countdown
        {
            countdown::show(ui, start - ui.now);
        }
        if let Some(left) = self.running.driver.pause().and_then(Pause::countdown) {
            countdown::show(ui, left);
        }
        if let Some(action) = in_footer {
            return self.carry_out(action, shared);
        }

        let is_local_person =
            !self.running.is_online() && self.running.driver.lineup().has_people();
        let has_looked_away =
            is_local_person && self.running.is_playing() && ui.controls.events.has_lost_focus;
        // The key that has just closed a card must not open it again.
        let is_pressed = |key| !had_card && ui.controls.was_spare_key_pressed(key);
        if has_looked_away || is_pressed(KeyCode::Escape) || is_pressed(KeyCode::P) {
            self.set_overlay(Overlay::Menu);
        } else if is_pressed(KeyCode::T) && self.running.is_online() {
            return self.carry_out(Action::OpenChat, shared);
        }
        None
    }

    fn situation<'a>(&'a self, shared: &'a Shared, ui: &Ui<'a>) -> Situation<'a> {
        Situation {
            running: &self.running,
            program: &shared.program,
            showing: self.showing.as_ref(),
            invite: &self.invite,
            chat: &self.chat,
            removed: &self.removed,
            overlay: self.overlay,
            is_from_command_line: self.is_from_command_line,
            is_dealt: self.is_dealt,
            hints: &ui.controls.hints,
            now: ui.now,
        }
    }

    fn show_side(&mut self, ui: &mut Ui, shared: &mut Shared) -> Option<Action> {
        let has_problem = self.running.problem().is_some();
        match self.side.as_mut()? {
            SideScreen::Card(card) => {
                return match card.clone().card(&self.situation(shared, ui)) {
                    Some(card) => card.show(ui),
                    None => Some(Action::Back),
                };
            }
            SideScreen::Chat(field) if !has_problem => {
                let team = self.running.driver.lobby().and_then(|it| it.team_of(it.me()?.id));
                return self.chat.card(field, team.is_some(), ui).show(ui);
            }
            SideScreen::Chat(_) => {}
            SideScreen::Replay(replays) => match replays.show(ui, shared)? {
                Order::Menu => {}
                order => return Some(Action::Leave(order)),
            },
            SideScreen::Settings(settings) => {
                let earlier_name = shared.settings.name.clone();
                let is_left = settings.show(ui, shared);
                if shared.settings.name != earlier_name {
                    self.running.driver.set_name(&shared.settings.name);
                }
                return is_left.then_some(Action::Back);
            }
            SideScreen::Name(prompt) => {
                if let Answer::Text(name) = prompt.show(ui)? {
                    self.rename(name, shared);
                }
            }
            SideScreen::NewLink(prompt) => {
                if self.running.driver.status().and_then(Status::awaited).is_some()
                    && let Answer::Text(link) = prompt.show(ui)?
                    && let Err(problem) = Self::follow_link(&mut self.running, &link)
                {
                    prompt.refuse(problem);
                    return None;
                }
            }
        }
        Some(Action::Back)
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
        let names = names_for_screen(&current.names);
        let mut stage = stage(current, &names, &ui.controls.hints, ui.window, ui.now);
        stage.intents = &intents;
        let (view, scene) = showing.presented.scene(stage);
        view.draw(&scene, ui.painter);
        if let (Some(report), Some(at)) = (self.running.driver.report(), showing.ended_at)
            && fanfare::style(current, report) == crate::ui::Style::Won
        {
            fanfare::draw_confetti(ui, ui.now.saturating_sub(at));
        }
    }

    /// Passes the driver's new frames to the view, and creates a view for each new match.
    fn follow_match(&mut self, controls: &mut Controls, shared: &mut Shared, now: Duration) {
        let driver = &mut self.running.driver;
        let Some(current) = driver.current_match() else { return };
        controls.set_people(&current.people);
        let number = current.number;
        if let Some(showing) = self.showing.as_mut().filter(|showing| showing.number == number) {
            let mut unheard = Sounds::default();
            let is_hidden = matches!(self.side, Some(SideScreen::Replay(_)));
            let is_silent = is_hidden || showing.is_skipping;
            let sounds = if is_silent { &mut unheard } else { &mut shared.sounds };
            let has_people = !current.people.is_empty();
            showing.presented.follow(driver.frames(), sounds);
            if let Some(report) = driver.report() {
                if showing.ended_at.is_none()
                    && let Some(tune) = driver
                        .current_match()
                        .and_then(|it| fanfare::tune(fanfare::style(it, report)))
                {
                    shared.sounds.play(&tune, 0.7);
                }
                showing.ended_at.get_or_insert(now);
                if has_people && matches!(report.ending, Ending::Finished { .. }) {
                    shared.played.add(&report.setup.game);
                }
            }
            return;
        }

        let kind = match shared.program.view(&current.setup.game, current.setup.rules) {
            Ok(kind) => kind,
            Err(error) => return self.running.fail(error.into()),
        };
        shared.choose_game(&current.setup.game);
        controls.hints.is_newcomer = !shared.played.contains(&current.setup.game);
        if !kind.countdown.is_zero() && !current.people.is_empty() {
            // This fails for an online match, whose host runs the countdown.
            driver.set_start_delay(kind.countdown).ok();
        }
        let Some(frames) = driver.frames() else { return };
        let presented = PresentedView::new(&kind, frames, &mut shared.sounds);
        self.showing = Some(Showing {
            number,
            kind,
            presented,
            presses: Presses::default(),
            ended_at: None,
            is_skipping: false,
        });
        self.overlay = if driver.is_paused() && driver.pause().is_none() {
            Overlay::Menu
        } else {
            Overlay::None
        };
        controls.begin_match();
    }
}

fn stage<'a>(
    current: &'a Match,
    names: &'a [String],
    hints: &'a Hints,
    window: Rect,
    now: Duration,
) -> Stage<'a> {
    let mut stage = Stage::for_watching(footer::area_above(window), names, now);
    stage.hints = hints;
    stage.people = &current.people;
    stage.viewpoint = current.viewpoint;
    stage
}
