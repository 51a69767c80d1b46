//! Handles the match page's button presses and prompt answers.

use std::time::Duration;

use bitstep_core::Pace;
use bitstep_net::{AddressError, Awaited, HostCommand, Invite, Status};

use super::action::{Action, RuleChange, SideCard};
use super::page::MatchPage;
use super::side::SideScreen;
use super::situation::Overlay;
use crate::app::order::{Order, Origin};
use crate::app::replays::{self, Replays};
use crate::app::settings::SettingsScreen;
use crate::app::shared::Shared;
use crate::platform::{self, GivenFile};
use crate::running::Running;
use crate::ui::Prompt;

/// The time in which to find the mouse again, after a pause.
const RESUME_COUNTDOWN: Duration = Duration::from_secs(2);

impl MatchPage {
    pub(super) fn carry_out(&mut self, action: Action, shared: &mut Shared) -> Option<Order> {
        let driver = &mut self.running.driver;
        match action {
            Action::OpenMenu => self.set_overlay(Overlay::Menu),
            Action::CloseMenu => self.set_overlay(Overlay::None),
            Action::ShowLobby => self.set_overlay(Overlay::Lobby),
            Action::Review => self.set_overlay(Overlay::Review),
            Action::SkipToResult => self.skip_to_result(),
            Action::OpenCard(card) => self.side = Some(SideScreen::Card(card)),
            Action::OpenChat => self.side = Some(SideScreen::Chat(self.chat.take_draft())),
            Action::OpenSettings => {
                self.side = Some(SideScreen::Settings(SettingsScreen::default()))
            }
            Action::WatchReplay(name) if driver.status().is_none() => {
                return Some(Order::view(vec![name]));
            }
            Action::WatchReplay(name) => {
                match Replays::watching(&[name], None, Origin::Room, &shared.program) {
                    Ok(replays) => self.side = Some(SideScreen::Replay(Box::new(replays))),
                    Err(failure) => shared.toast.say(&failure.message),
                }
            }
            Action::Back => self.close_side(),
            Action::SetReady(is_ready) => {
                driver.set_ready(is_ready);
                if self.running.is_online() {
                    self.overlay = Overlay::Lobby;
                }
            }
            Action::SitDown => {
                driver.sit_down().ok()?;
                driver.set_ready(false);
                self.return_to_room();
            }
            Action::SitDownTogether(people) => {
                driver.sit_down_together(people).ok()?;
                driver.set_ready(false);
            }
            Action::ChooseTeam(name) => driver.choose_team(&name).ok()?,
            Action::AskForPause(is_wanted) => {
                driver.ask_for_pause(is_wanted).ok()?;
                self.overlay = Overlay::None;
            }
            Action::StandUp => {
                driver.stand_up().ok()?;
                self.return_to_room();
            }
            Action::Pick(pick) => driver.set_pick(Some(pick)),
            Action::CopyInvite => {
                let invite = self.invite.invite().or(driver.invite())?;
                platform::copy(&platform::link_to(invite));
                shared.toast.say("The link is copied");
            }
            Action::CopyCode => {
                platform::copy(&driver.invite()?.code());
                shared.toast.say("The code is copied");
            }
            Action::NextAddress => self.invite.turn_to_next_address(),
            Action::AskForNewLink => self.side = Some(SideScreen::NewLink(Prompt::for_link())),
            Action::Rename => {
                let name = &driver.lineup().preferences().name;
                self.side = Some(SideScreen::Name(Prompt::for_name(name)));
            }
            Action::ShareReplay(name) => shared.share_replay(&name),
            Action::BringHere => platform::bring_here(driver.invite()?, self.running.came_to_watch),
            Action::TryAgain => {
                driver.try_again().ok()?;
                self.overlay = Overlay::Lobby;
            }
            Action::AllowDirectLinks => {
                driver.allow_direct_links().ok()?;
                shared.toast.say("From the next match, you link directly to all who allow it too");
            }
            Action::WatchInstead => {
                driver.stand_up().ok()?;
                driver.try_again().ok()?;
            }
            Action::WarmUp(seats) => {
                driver.set_ready(true);
                self.overlay = Overlay::Lobby;
                for seat in seats {
                    self.command(HostCommand::OpenSeat(seat), shared);
                }
            }
            Action::EndWarmUp => self.command(HostCommand::EndWarmUp, shared),
            Action::Remove(id, name) => {
                self.command(HostCommand::Remove(id), shared);
                self.removed.push((id, name));
                self.side = Some(SideScreen::Card(SideCard::OfferLock));
            }
            Action::Readmit(id) => {
                self.command(HostCommand::Readmit(id), shared);
                self.removed.retain(|(removed, _)| *removed != id);
            }
            Action::SendLine => self.send_line(shared),
            Action::Say(phrase) => {
                if self.say(phrase, shared) {
                    self.return_to_room();
                }
            }
            Action::ToggleTeamChat => self.chat.is_for_team ^= true,
            Action::ToggleMute(id) => self.chat.toggle_mute(id),
            Action::Command(commands, next) => {
                for command in commands {
                    self.command(command, shared);
                }
                if let Some(card) = next {
                    self.side = Some(SideScreen::Card(card));
                }
            }
            Action::Regroup(command) => {
                self.command(command, shared);
                self.return_to_room();
            }
            Action::ChangeRules(change) => self.change_rules(change, shared),
            Action::Leave(order) if self.has_place_to_lose() || self.has_match_to_lose() => {
                self.side = Some(SideScreen::Card(SideCard::ConfirmLeaving(order)));
            }
            Action::Leave(order) | Action::Go(order) => return Some(order),
        }
        None
    }

    /// Returns `false` if there is no place in a room to lose, or the question is already open.
    #[cfg(not(target_family = "wasm"))]
    pub fn ask_before_quitting(&mut self) -> bool {
        let is_asking = matches!(self.side, Some(SideScreen::Card(SideCard::ConfirmLeaving(_))));
        if is_asking || !self.has_place_to_lose() {
            return false;
        }
        self.side = Some(SideScreen::Card(SideCard::ConfirmLeaving(Order::Quit)));
        true
    }

    /// The replay screen that is open over the match, if any.
    pub fn replays(&self) -> Option<&Replays> {
        if let Some(SideScreen::Replay(replays)) = &self.side { Some(replays) } else { None }
    }

    /// A file dropped on a result is compared with that match's replay, if both have the same setup.
    pub fn take_files(&mut self, files: Vec<GivenFile>, shared: &mut Shared) {
        if let Some(SideScreen::Replay(replays)) = &mut self.side {
            return replays.take_files(files, shared);
        }
        if self.running.is_playing() {
            return replays::keep_for_later(files, shared);
        }
        let origin = if self.running.is_online() { Origin::Room } else { Origin::Result };
        let mut replays = Replays::new(origin);
        replays.take_files(files, shared);
        if let Some(own) = self.running.driver.report().and_then(|report| report.replay.as_deref())
        {
            replays.compare_if_same_match(own, &shared.program);
        }
        self.side = Some(SideScreen::Replay(Box::new(replays)));
    }

    pub(super) fn rename(&mut self, name: String, shared: &mut Shared) {
        self.running.driver.set_name(&name);
        shared.change_settings(|settings| settings.name.clone_from(&name));
    }

    /// Switches to the server of a pasted link to the same room. The error is a message for the player.
    pub(super) fn follow_link(running: &mut Running, pasted: &str) -> Result<(), String> {
        let link: Invite = pasted.parse().map_err(|error: AddressError| error.to_string())?;
        if running.driver.invite().is_none_or(|room| room.code() != link.code()) {
            return Err("that link is to another room".to_owned());
        }
        running.driver.set_server(link.server().clone()).map_err(|error| error.to_string())?;
        running.new_link = Some(link);
        Ok(())
    }

    pub(super) fn set_overlay(&mut self, overlay: Overlay) {
        self.overlay = overlay;
        if let Some(showing) = &self.showing
            && overlay == Overlay::Menu
            && showing.presented.current().pace() != Pace::Turns
            && self.running.driver.lineup().has_people()
        {
            self.has_paused = true;
            self.running.driver.set_start_delay(showing.kind.countdown.max(RESUME_COUNTDOWN)).ok();
        }
        // An online match keeps running under the menu.
        self.running.driver.set_paused(overlay == Overlay::Menu).ok();
    }

    /// Keeps an unsent chat line as a draft.
    pub(super) fn close_side(&mut self) {
        if let Some(SideScreen::Chat(field)) = self.side.take() {
            self.chat.keep_draft(&field);
        }
    }

    /// Closes whatever covers the running match, or the lobby between matches.
    fn return_to_room(&mut self) {
        self.close_side();
        self.set_overlay(if self.running.is_playing() { Overlay::None } else { Overlay::Lobby });
    }

    fn has_match_to_lose(&self) -> bool {
        let running = &self.running;
        !running.is_online() && running.is_playing() && running.driver.lineup().has_people()
    }

    fn has_place_to_lose(&self) -> bool {
        let running = &self.running;
        let is_in = running.is_online() && running.driver.rules().is_some();
        let is_out =
            running.has_own_failure() || matches!(running.driver.status(), Some(Status::Out(_)));
        // A host that is only disconnected still has a room to close.
        let has_place = running.problem().is_none() || (running.is_host() && !is_out);
        is_in && (has_place || running.is_playing())
    }

    fn send_line(&mut self, shared: &mut Shared) {
        let Some(SideScreen::Chat(field)) = &self.side else { return };
        let line = field.text().to_owned();
        if line.is_empty() || !self.say(&line, shared) {
            return;
        }
        self.side = Some(SideScreen::Chat(self.chat.take_draft()));
        if self.running.is_playing() {
            self.return_to_room();
        }
    }

    fn say(&mut self, line: &str, shared: &mut Shared) -> bool {
        let driver = &mut self.running.driver;
        let is_sent =
            if self.chat.is_for_team { driver.say_to_team(line) } else { driver.say(line) };
        if !is_sent {
            let cause = match self.running.driver.status().and_then(Status::awaited) {
                None | Some(Awaited::Host) => "wait a moment",
                Some(_) => "the connection is down",
            };
            shared.toast.say(&format!("Not sent: {cause}"));
        }
        is_sent
    }

    fn command(&mut self, command: HostCommand, shared: &mut Shared) {
        if let Err(error) = self.running.driver.command(command) {
            shared.toast.say(&error.to_string());
        }
    }

    fn change_rules(&mut self, change: RuleChange, shared: &mut Shared) {
        let Some(lobby) = self.running.driver.lobby() else { return };
        match change.applied_to(&lobby.hosting.setup, &shared.program) {
            Ok(setup) if setup == lobby.hosting.setup => {}
            Ok(setup) => self.command(HostCommand::SetMatch(setup), shared),
            Err(error) => shared.toast.say(&error.to_string()),
        }
    }
}
