//! Runs matches, local or online, and records them. It knows nothing of windows, and is given the
//! time.

mod ending;
mod lineup;
mod local;
mod online;
mod pass;
mod players;
mod recording;
mod round;
mod source;
mod start;
mod typed_pick;
mod venue;

use std::time::Duration;

use bitstep_core::{Reply, Rules, Simulation};
use bitstep_net::Invite;
use bitstep_replays::Reason;
use serde_json::json;

pub use self::lineup::{Company, Lineup};
pub use self::local::LocalSource;
pub use self::online::{Connection, OnlineSource};
use self::players::Players;
pub use self::players::StartBot;
pub use self::round::{Report, Round};
pub use self::source::Source;
use self::source::{Ask, Happening};
pub use self::venue::{Address, AddressNews, Invitation, Invites, Venue};
use crate::Program;
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::platform::Destination;

pub struct Driver {
    pub source: Source,
    pub lineup: Lineup,
    /// Known once the room has been entered.
    pub rules: Option<Rules>,
    /// Only a host has one.
    pub invitation: Option<Invitation>,
    /// A guest's new link to the room, if the one that it came by has been replaced.
    pub new_link: Option<Invite>,
    /// The running match, or the last one.
    pub round: Option<Round>,
    /// For a window to take: the final frames, and the warnings.
    pub finals: Vec<Simulation>,
    pub warnings: Vec<String>,
    /// The latest news from the room since a match began.
    pub news: Option<String>,
    /// Whether the next match has been asked for, and has not begun.
    pub is_waiting: bool,
    /// Why no further match can be played.
    pub failure: Option<Failure>,
    pub start_bot: StartBot,
    /// The players of the match that has been asked for, and whether the source has their choices.
    next: Option<(Players, bool)>,
    is_quitting: bool,
    destination: Destination,
    build: String,
    out: Output,
}

impl Driver {
    /// It asks for the first match at once, unless `is_waiting` is cleared before the first update.
    pub fn new(
        program: &Program,
        source: Source,
        lineup: Lineup,
        destination: Destination,
        out: Output,
    ) -> Self {
        let (rules, round, finals, warnings, news, failure, is_quitting) = Default::default();
        let (is_waiting, build) = (true, program.build());
        Self {
            source,
            lineup,
            rules,
            invitation: None,
            new_link: None,
            round,
            finals,
            warnings,
            news,
            is_waiting,
            failure,
            start_bot: players::no_bots(),
            next: None,
            is_quitting,
            destination,
            build,
            out,
        }
    }

    /// Asks for the next match, or in a room takes that back.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.is_waiting = is_ready;
        if let (Source::Online(source), false) = (&mut self.source, is_ready) {
            source.online.set_ready(false);
            self.next = None;
        }
    }

    pub fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.lineup.company.name);
        if let Source::Online(source) = &mut self.source {
            source.rename(&self.lineup);
        }
    }

    /// Plays what is due. People's inputs come from `human`.
    pub fn update(&mut self, now: Duration, human: Ask) {
        let mut players = self.round.as_mut().map(|round| &mut round.players);
        let mut ask = |seat, state: &Simulation, due| match &mut players {
            Some(players) => {
                players.ask(seat, state, due, now).unwrap_or_else(|| human(seat, state, due))
            }
            None => Reply::Wait,
        };
        let updated = self.source.update(now, &mut ask);
        self.take_in(updated);
        while let Some(warning) = self.round.as_mut().and_then(|round| round.players.take_warning())
        {
            self.warn(warning);
        }
        let prepared = self.prepare();
        self.take_in(prepared);
    }

    /// Leaves. Keep updating until [`is_done`](Self::is_done), so that the peers hear of it.
    pub fn quit(&mut self) {
        self.is_quitting = true;
        self.source.quit();
    }

    /// Whether there is nothing to do until another match is asked for.
    pub fn is_done(&self) -> bool {
        let has_stopped = self.is_quitting || !self.is_waiting;
        !self.is_playing() && (self.failure.is_some() || has_stopped && self.source.is_idle())
    }

    pub fn is_playing(&self) -> bool {
        self.round.is_some() && self.report().is_none()
    }

    pub fn is_at_frame_limit(&self) -> bool {
        self.report().is_some_and(|report| report.ending.reason == Reason::FrameLimit)
    }

    /// The status of the last match; `after_quit` if it was left, or not waited for.
    pub fn close(mut self, after_quit: Status) -> Result<Status, Failure> {
        // After a failure to get back in, the seat may still be waiting.
        if let Source::Online(source) = &mut self.source
            && (self.round.is_some() || self.failure.is_none() || !source.is_returning)
        {
            source.discard_pass();
        }
        match (self.report().map(|report| report.status(after_quit)), self.failure) {
            (Some(status), _) => Ok(status),
            (None, Some(failure)) => Err(failure),
            (None, None) if after_quit == Status::Success => Ok(after_quit),
            (None, None) => Err(Failure::failed("stopped before a match began")),
        }
    }

    pub fn report(&self) -> Option<&Report> {
        self.round.as_ref()?.report.as_ref()
    }

    /// A host's, while they work.
    pub fn invites(&self) -> Option<&Invites> {
        match &self.invitation {
            Some(Invitation::Ready(invites)) => Some(invites),
            _ => None,
        }
    }

    pub fn connection(&self) -> Option<Connection> {
        self.source.online()?.connection()
    }

    fn take_in(&mut self, result: Result<(), Failure>) {
        while let Some(happening) = self.source.poll() {
            self.handle(happening).into_iter().for_each(|warning| self.warn(warning));
        }
        if let Err(failure) = result {
            self.failure.get_or_insert(failure);
        }
    }

    fn warn(&mut self, warning: String) {
        self.out.warning(&warning);
        self.warnings.extend(self.lineup.has_window().then_some(warning));
    }

    /// Gives a warning, if there is one.
    fn handle(&mut self, happening: Happening) -> Option<String> {
        match happening {
            Happening::Entered(rules) => {
                self.failure = self.lineup.check(&rules).err().map(Failure::from);
                self.rules = Some(rules);
                self.set_ready(self.is_waiting && self.failure.is_none() && !self.is_quitting);
            }
            Happening::Invitation(invitation) => {
                self.print_invitation(&invitation);
                self.invitation = Some(invitation);
            }
            Happening::Moved(invite) => {
                self.out.note(&format!("The room has a new link: {invite}"));
                self.new_link = Some(invite);
            }
            Happening::Note(note) => self.out.warning(&note),
            Happening::News(news) => self.out.note(self.news.insert(news)),
            Happening::Warning(warning) => return Some(warning),
            Happening::Started { setup, names, local_seats, start } => {
                return self.start(setup, names, &local_seats, start);
            }
            Happening::Frame(frame) => {
                self.finals.extend(self.lineup.has_window().then(|| frame.clone()));
                return self.round.as_mut()?.record(frame);
            }
            Happening::Ended(ending, peers_state) => {
                if !ending.detail.is_empty() {
                    self.out.note(&ending.detail);
                }
                let connection = self.connection();
                let warning = self.round.as_mut()?.end(ending, peers_state, connection);
                self.report().inspect(|report| self.out.result(report, &report.lines()));
                self.note_recording(None);
                return warning;
            }
        }
        None
    }

    fn print_invitation(&self, invitation: &Invitation) {
        let invites = match invitation {
            Invitation::Waiting { reason, .. } => return self.out.note(reason),
            Invitation::Ready(invites) => invites,
        };
        let mut object = json!({"invite": invites.main.to_string()});
        if !invites.others.is_empty() {
            let others = invites.others.iter().map(|(_, invite)| invite.to_string());
            object["other_invites"] = others.collect();
        }
        self.out.result(&object, &[format!("Invite: {}", invites.main)]);
        if self.invites().is_some() {
            return self.out.note("The link has changed. The old one no longer works.");
        }
        for (adapter, invite) in &invites.others {
            self.out.note(&format!("Or, for a friend on {adapter}: {invite}"));
        }
        for note in invites.notes.iter().map(String::as_str).chain(invites.warning()) {
            self.out.note(note);
        }
    }

    fn note_recording(&mut self, name: Option<String>) {
        if let Source::Online(source) = &mut self.source {
            source.pass.recording = name;
            source.keep_pass();
        }
    }
}
