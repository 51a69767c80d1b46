//! The page of a match: the game's view, a bar under it, and a card between matches.

mod cards;
mod footer;
mod invite;
mod lobby;

use std::time::Duration;

use bitstep_core::Reply;

use self::invite::InvitePanel;
use super::film::Film;
use super::{Order, Shared};
use crate::driver::{Driver, Round, Source};
use crate::platform;
use crate::ui::{Answer, Prompt, Ui};
use crate::view::{Controls, KeyCode, Presses, Rect, Stage, ViewKind};

pub struct MatchPage {
    pub driver: Driver,
    /// The command line asked for it, so leaving it ends the program.
    pub is_commanded: bool,
    showing: Option<Showing>,
    /// The player has called up the card that pauses a local match, or leaves an online one.
    is_asking: bool,
    /// The lobby is wanted, in place of the last result.
    is_in_lobby: bool,
    shows_intents: bool,
    has_card: bool,
    prompt: Option<(Question, Prompt)>,
    invite: InvitePanel,
}

/// What a prompt asks for.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    Name,
    NewLink,
}

struct Showing {
    round: u32,
    kind: ViewKind,
    film: Film,
    presses: Presses,
    due: Duration,
    ended_at: Option<Duration>,
}

#[derive(Clone)]
enum Action {
    Ask(bool),
    SetReady(bool),
    Pick(serde_json::Value),
    CopyInvite,
    NextAddress,
    AskForNewLink,
    Rename,
    ShareReplay(String),
    Go(Order),
}

impl MatchPage {
    pub fn new(driver: Driver, is_commanded: bool) -> Self {
        let (showing, is_asking, is_in_lobby, shows_intents, prompt, invite) = Default::default();
        Self {
            driver,
            is_commanded,
            showing,
            is_asking,
            is_in_lobby,
            shows_intents,
            has_card: true,
            prompt,
            invite,
        }
    }

    pub fn is_steering(&self) -> bool {
        !self.has_card && self.driver.is_playing() && self.driver.lineup.has_people()
    }

    pub fn hides_cursor(&self, controls: &Controls, window: Rect) -> bool {
        let is_over_game =
            controls.mouse().is_some_and(|mouse| footer::area_above(window).contains(mouse));
        self.is_steering()
            && is_over_game
            && self.showing.as_ref().is_some_and(|it| it.kind.draws_cursor)
    }

    /// A program that was given a frame limit ends there by itself.
    pub fn is_finished_with(&self) -> bool {
        self.is_commanded && self.driver.is_at_frame_limit()
    }

    pub fn react(&mut self, controls: &Controls, window: Rect, now: Duration) {
        let (Some(showing), Some(round), false) =
            (&mut self.showing, &self.driver.round, self.has_card)
        else {
            return;
        };
        self.shows_intents ^= controls.was_pressed(KeyCode::O);
        showing.presses.note(&controls.presses, showing.film.current.pace().period(), now);
        let blend = showing.film.blend(now.saturating_sub(showing.due));
        let (view, scene) = showing.film.scene(blend, stage(round, window, now));
        view.react(&scene, controls);
    }

    /// Plays the frames that are due, with the controls as they were last read.
    pub(super) fn play(&mut self, controls: &mut Controls, shared: &mut Shared, now: Duration) {
        let Self { driver, showing, .. } = self;
        let number = driver.round.as_ref().map(|round| round.number);
        let mut showing = showing.as_mut().filter(|it| Some(it.round) == number);
        let drawn_presses = std::mem::take(&mut controls.presses);
        driver.update(now, &mut |seat, state, due| {
            let Some(Showing { film, presses, .. }) = &mut showing else { return Reply::Wait };
            (controls.moment, controls.presses) = (due, presses.take_for(state.frame(), seat));
            film.view.input(state, seat, controls).map_or(Reply::Wait, Reply::Input)
        });
        (controls.moment, controls.presses) = (now, drawn_presses);
        self.driver.warnings.drain(..).for_each(|warning| shared.toast.say(&warning));
        if self.follow_driver(shared, now) == Some(true) {
            controls.forget_mouse();
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, shared: &mut Shared) -> Option<Order> {
        if let (Some(showing), Some(round)) = (&mut self.showing, &self.driver.round) {
            let intents =
                if self.shows_intents { round.intents(&showing.film.current) } else { Vec::new() };
            let stage = Stage { intents: &intents, ..stage(round, ui.window, ui.now) };
            let blend = showing.film.blend(ui.now.saturating_sub(showing.due));
            let (view, scene) = showing.film.scene(blend, stage);
            view.draw(&scene, ui.painter);
        }
        let is_called = footer::show(&self.driver, ui, !self.has_card);
        if self.prompt.is_some() {
            self.show_prompt(ui, shared);
            return None;
        }
        let card = self.card(shared, ui.now);
        let had_card = std::mem::replace(&mut self.has_card, card.is_some());
        let Some(card) = card else {
            let is_away = ui.controls.events.has_lost_focus
                && self.is_local()
                && self.driver.lineup.has_people();
            let is_by_key =
                [KeyCode::Escape, KeyCode::P].iter().any(|key| ui.controls.was_pressed(*key));
            self.ask(is_called || is_away || is_by_key && !had_card);
            return None;
        };
        let action = card.show(ui)?;
        self.carry_out(action, shared)
    }

    fn show_prompt(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some((question, prompt)) = &mut self.prompt else { return };
        let (question, answer) = (*question, prompt.show(ui));
        let is_outdated = match question {
            Question::Name => self.driver.is_playing(),
            Question::NewLink => !self.is_link_dead(),
        };
        if answer.is_some() || is_outdated {
            self.prompt = None;
        }
        let Some(Answer::Text(text)) = answer else { return };
        match (question, &mut self.driver.source) {
            (Question::Name, _) => {
                self.driver.rename(&text);
                shared.change_settings(|settings| settings.name = text);
            }
            (Question::NewLink, Source::Online(source)) => match text.parse() {
                Ok(invite) => {
                    if !source.follow_link(invite) {
                        shared.toast.say("That link is to another room");
                    }
                }
                Err(error) => shared.toast.say(&error.to_string()),
            },
            (Question::NewLink, Source::Local(_)) => {}
        }
    }

    fn is_link_dead(&self) -> bool {
        self.driver.source.online().is_some_and(|source| source.online.is_link_dead())
    }

    fn is_local(&self) -> bool {
        self.driver.source.online().is_none()
    }

    fn ask(&mut self, is_asking: bool) {
        self.is_asking = is_asking;
        if let Source::Local(local) = &mut self.driver.source {
            local.is_paused = is_asking;
        }
    }

    fn carry_out(&mut self, action: Action, shared: &mut Shared) -> Option<Order> {
        match action {
            Action::Ask(is_asking) => self.ask(is_asking),
            Action::SetReady(is_ready) => {
                self.is_in_lobby = !self.is_local();
                self.driver.set_ready(is_ready);
            }
            Action::Pick(pick) => self.driver.lineup.company.pick = Some(pick),
            Action::CopyInvite => {
                let invite = self.invite.invite().or(self.driver.new_link.as_ref())?;
                platform::copy(&invite.to_string());
                shared.toast.say("The link is copied");
            }
            Action::NextAddress => self.invite.turn_to_next_address(),
            Action::AskForNewLink => self.prompt = Some((Question::NewLink, Prompt::for_link())),
            Action::Rename => {
                self.prompt =
                    Some((Question::Name, Prompt::for_name(&self.driver.lineup.company.name)))
            }
            Action::ShareReplay(name) => shared.share_replay(&name),
            Action::Go(order) => return Some(order),
        }
        None
    }

    /// Gives whether a new match has come on show.
    fn follow_driver(&mut self, shared: &mut Shared, now: Duration) -> Option<bool> {
        if self.driver.invites().is_some_and(|invites| self.invite.follow(invites)) {
            shared.toast.say("The room has a new link");
        }
        let Driver { source, round, finals, failure, .. } = &mut self.driver;
        let round = round.as_ref()?;
        // While a replay is being taken over, its frames are all there is.
        let last_final = finals.last().cloned();
        let (current, due) = source.current().or(last_final.as_ref().map(|it| (it, now)))?;
        let is_new = self.showing.as_ref().is_none_or(|it| it.round != round.number);
        if is_new {
            let kind = shared.program.view(&round.setup.game, round.setup.rules);
            let kind = kind.map_err(|error| *failure = Some(error.into())).ok()?;
            shared.game = Some(round.setup.game.clone());
            self.showing = Some(Showing {
                round: round.number,
                film: Film::new(&kind, current),
                kind,
                presses: Presses::default(),
                due,
                ended_at: None,
            });
            self.is_asking = matches!(&*source, Source::Local(local) if local.is_paused);
            self.is_in_lobby = false;
        }
        let showing = self.showing.as_mut()?;
        let session = source.online().and_then(|source| source.online.game()?.session());
        showing.film.follow(
            finals.drain(..),
            current,
            |frame| session?.recent(frame),
            &mut shared.sounds,
        );
        showing.due = due;
        showing.ended_at = showing.ended_at.or(round.report.as_ref().map(|_| now));
        Some(is_new)
    }
}

fn stage(round: &Round, window: Rect, now: Duration) -> Stage<'_> {
    let Round { names, people, viewpoint, .. } = round;
    Stage {
        area: footer::area_above(window),
        names,
        people,
        intents: &[],
        viewpoint: *viewpoint,
        now,
    }
}
