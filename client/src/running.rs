//! Wraps a driver, with or without a window: prints its events, and keeps a host's server and invite.

use std::time::Duration;

use bitstep_arena::Fault;
use bitstep_core::{Reply, Simulation, SourceLine};
use bitstep_net::{
    DirectLinks, HostCommand, Hosting, Invite, Lobby, OnlineError, Place, RoomNews,
    Status as RoomStatus,
};
use bitstep_runtime::{
    Connection, Driver, Ending, Error, Event, Lineup, Options, Phase, Refereeing, Report,
    Resumable, Warning, WrongMode,
};
use bitstep_session::Session;
use serde::Serialize;
use serde_json::json;

use crate::failure::{Failure, Status};
use crate::hosting::{self, Address, AddressNews, Invitation, Invites, RoomServer};
use crate::output::{Output, shortened};
use crate::platform;
use crate::program::Program;
use crate::summary::Summary;
use crate::way_back::{Keeper, WayBack};
use crate::wording;

pub struct Running {
    pub driver: Driver,
    /// `None` unless this machine is the host.
    pub invitation: Option<Invitation>,
    /// A guest's new link to the room, if the link that it joined with has been replaced.
    pub new_link: Option<Invite>,
    /// The notices that the window has yet to show.
    pub notices: Vec<Notice>,
    pub came_to_watch: bool,
    /// Whether the player asked the menu for any opponent, and not for this room.
    pub is_from_search: bool,
    /// How many more matches a headless host asks for after this one; `u64::MAX` for no end.
    pub further_matches: u64,
    /// Whether such a match has been asked for, and has not ended.
    owes_match: bool,
    /// The running match's referee and the seats that its AI plays, as last announced.
    announced: Option<(u8, Vec<u8>)>,
    /// Whether the running match was paused at the last update.
    was_paused: bool,
    typed_team: Option<String>,
    keeper: Keeper,
    /// Declared after the driver, which sends its goodbye through the server when dropped.
    server: Option<RoomServer>,
    /// A failure outside the driver, such as a tunnel's.
    own_failure: Option<Failure>,
    printed_invite: Option<Invite>,
    out: Output,
}

/// An event for the window to show.
pub enum Notice {
    Warning(String),
    /// News of the running match.
    Play(String),
    Room(RoomNews),
}

/// A match's result, as `--json` prints it.
#[derive(Serialize)]
struct ResultLine<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    digest: bitstep_core::Checksum,
    ending: bitstep_replays::Ending,
    #[serde(flatten)]
    connection: Option<Connection>,
    #[serde(flatten)]
    refereeing: Option<&'a Refereeing>,
    faults: &'a [Fault],
    replay: Option<&'a str>,
    #[serde(flatten)]
    crash: Option<CrashLine<'a>>,
}

#[derive(Serialize)]
struct CrashLine<'a> {
    error: String,
    frame: u32,
    source: &'a Option<SourceLine>,
}

impl Running {
    pub fn new(driver: Driver, out: Output) -> Self {
        Self {
            driver,
            invitation: None,
            new_link: None,
            notices: Vec::new(),
            came_to_watch: false,
            is_from_search: false,
            further_matches: 0,
            owes_match: false,
            announced: None,
            was_paused: false,
            typed_team: None,
            keeper: Keeper::default(),
            server: None,
            own_failure: None,
            printed_invite: None,
            out,
        }
    }

    pub fn host(
        server: RoomServer,
        mut hosting: Hosting,
        unfinished: Option<Resumable>,
        lineup: Lineup,
        options: Options,
        out: Output,
    ) -> Result<Self, Failure> {
        hosting.runs_server = server.own.is_some();
        let url = server.inner.clone();
        let driver = match unfinished {
            Some(unfinished) => Driver::resume(url, unfinished, hosting, lineup, options)?,
            None => Driver::host(url, hosting, lineup, options)?,
        };
        if let Some(invite) = driver.invite() {
            server.set_room(invite);
        }
        let keeper = Keeper::new(WayBack::for_host(server.kept.clone()), &driver);
        Ok(Self { keeper, server: Some(server), ..Self::new(driver, out) })
    }

    /// Joins a room by its newest known link. A returning host that ran its own server restarts it.
    pub fn join(
        program: &Program,
        invite: Invite,
        lineup: Lineup,
        options: Options,
        out: Output,
    ) -> Result<Self, Failure> {
        let way = WayBack::to(&invite, &lineup).unwrap_or_default();
        let server = way.server.as_ref().map(|kept| hosting::start_again(program, kept));
        let server = server.transpose()?;
        let invite = match &server {
            Some(server) => {
                server.set_room(&invite);
                invite.through(server.inner.clone())
            }
            None => way.newest_for(invite),
        };
        let came_to_watch = lineup.seats().is_empty();
        let driver = Driver::join(invite, lineup, options)?;
        let keeper = Keeper::new(way, &driver);
        Ok(Self { keeper, server, came_to_watch, ..Self::new(driver, out) })
    }

    /// Joins a room from the public list.
    pub fn join_strangers(
        program: &Program,
        invite: Invite,
        lineup: Lineup,
        mut options: Options,
        out: Output,
    ) -> Result<Self, Failure> {
        if options.links.direct != DirectLinks::Everywhere {
            options.links.direct = DirectLinks::Nowhere;
        }
        Self::join(program, invite, lineup, options, out)
    }

    /// Whether a guest has got its seats, once that is known.
    pub fn has_found_seat(&self) -> Option<bool> {
        match self.driver.status()? {
            RoomStatus::Entering if self.driver.error().is_none() => None,
            RoomStatus::InRoom => Some(self.driver.lobby()?.me()?.place == Place::Seated),
            _ => Some(false),
        }
    }

    /// In a public room, a warm-up gives way to a fresh match once strangers have all the AI's seats.
    fn follow_warm_up(&mut self) {
        let is_full = |lobby: &Lobby| {
            lobby.hosting.is_public && lobby.seats.iter().flatten().all(|it| !it.is_stand_in)
        };
        let has_open_seats = |lobby: &Lobby| !lobby.hosting.open_seats.is_empty();
        if self.driver.lobby().is_some_and(|it| is_full(it) && has_open_seats(it))
            && self.friends_in_warm_up().is_some()
            && self.driver.lineup().has_people()
        {
            drop(self.driver.command(HostCommand::EndWarmUp));
        }
    }

    /// Plays the frames that are due. `ask` supplies the people's inputs.
    pub fn update(&mut self, now: Duration, ask: impl FnMut(u8, &Simulation, Duration) -> Reply) {
        self.driver.update(now, ask);
        while let Some(event) = self.driver.poll_event() {
            self.handle(event);
        }
        self.follow_referee();
        self.follow_pause();
        self.follow_warm_up();
        self.keeper.follow(&mut self.driver, self.came_to_watch);
        // An invite is of no use before the room is open.
        if self.driver.rules().is_some() {
            self.follow_address(now).expect("only a driver in a room has a server");
        }
    }

    /// Asks for a team by a name that the user has typed, which is checked once the room is known.
    #[cfg(not(target_family = "wasm"))]
    pub fn choose_team(&mut self, name: String) {
        self.driver.choose_team(&name).expect("it is called for a guest");
        self.typed_team = Some(name);
    }

    fn check_typed_team(&mut self) {
        let (Some(typed), Some(lobby)) = (self.typed_team.take(), self.driver.lobby()) else {
            return;
        };
        let names: Vec<_> = lobby.teams.iter().map(|team| team.name.as_str()).collect();
        if !names.iter().any(|name| name.to_lowercase() == typed.trim().to_lowercase()) {
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            self.fail(
                anyhow::anyhow!("this match has no team called `{typed}`; it has: {known}").into(),
            );
        }
    }

    /// The link for the browser's address bar, so that a reload rejoins the room.
    pub fn first_link(&self) -> Option<Invite> {
        self.keeper.way.first_link().or_else(|| self.driver.invite().cloned())
    }

    pub fn is_online(&self) -> bool {
        self.driver.status().is_some()
    }

    pub fn is_host(&self) -> bool {
        self.driver.is_host()
    }

    pub fn is_playing(&self) -> bool {
        self.driver.phase() == Phase::Playing
    }

    /// Whether this machine has no seat in the room's running match, or had none in the last.
    pub fn is_watching(&self) -> bool {
        self.driver.is_watching()
    }

    /// How many guests have taken an open seat in the host's warm-up. `None` outside a warm-up.
    pub fn friends_in_warm_up(&self) -> Option<usize> {
        let lobby = self.driver.lobby().filter(|_| self.is_host() && self.is_playing())?;
        let guests = lobby.seats.iter().flatten().filter(|it| !it.is_local && !it.is_stand_in);
        lobby.plan.as_ref()?.is_warm_up().then(|| guests.count())
    }

    pub fn awaits_strangers(&self) -> bool {
        self.friends_in_warm_up() == Some(0)
            && self.driver.lobby().is_some_and(|lobby| lobby.hosting.is_public)
    }

    /// The session of the online match that is being played here.
    pub fn session(&self) -> Option<&Session> {
        self.driver.session().filter(|_| self.is_playing() && !self.is_watching())
    }

    /// Whether there is nothing to do until another match is asked for.
    pub fn is_done(&self) -> bool {
        self.driver.is_idle() || (self.own_failure.is_some() && !self.is_playing())
    }

    /// A host's invites, while they work.
    pub fn invites(&self) -> Option<&Invites> {
        match &self.invitation {
            Some(Invitation::Ready(invites)) => Some(invites),
            _ => None,
        }
    }

    /// Records a failure that prevents further matches. A running match is played to its end.
    pub fn fail(&mut self, failure: Failure) {
        self.own_failure.get_or_insert(failure);
        self.driver.set_ready(false);
    }

    /// Whether the fault lies with this program, such as with its tunnel, and not with the room.
    pub fn has_own_failure(&self) -> bool {
        self.own_failure.is_some() || !matches!(self.driver.error(), None | Some(Error::Online(_)))
    }

    /// Why no further match can be played, worded for the window.
    pub fn problem(&self) -> Option<String> {
        let own = self.own_failure.as_ref().map(|failure| failure.message.clone());
        own.or_else(|| self.driver.error().map(wording::for_screen))
    }

    /// Returns the last match's exit status, or `after_quit` if this machine quit it. Leaving before
    /// any match has begun is an error, unless `after_quit` is `Success`.
    pub fn close(self, after_quit: Status) -> Result<Status, Failure> {
        // A returning host that got no tunnel keeps its rejoin token, so that it can retry.
        let keeps_token =
            self.keeper.has_returned && self.own_failure.is_some() && self.printed_invite.is_none();
        let failure = self.own_failure.or_else(|| self.driver.error().map(Failure::of_runtime));
        let outcome = match (self.driver.report(), failure) {
            (_, Some(failure)) if self.owes_match => Err(failure),
            (Some(report), _) => Ok(Status::of_ending(&report.ending, after_quit)),
            (None, Some(failure)) => Err(failure),
            (None, None) if after_quit == Status::Success => Ok(after_quit),
            (None, None) => Err(Failure::failed("stopped before a match began")),
        };
        if !keeps_token {
            self.driver.close();
        }
        outcome
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn handle(&mut self, event: Event) {
        match event {
            // A host that has returned to a remote server knows it only by its link.
            Event::Entered if self.is_host() && self.server.is_none() => {
                if let Some(url) = self.driver.invite().map(|invite| invite.server().clone()) {
                    self.server = Some(RoomServer::new(url.clone(), Address::new(url, Vec::new())));
                }
            }
            Event::HandOver(hand_over) if hand_over.frame > 0 && self.is_online() => {
                let news = match hand_over.name {
                    Some(name) => format!("{name} takes over from the AI."),
                    None => "The AI takes a seat back.".to_owned(),
                };
                self.out.note(&news);
                self.show(Notice::Play(news));
            }
            Event::Notes(frame, notes) => self.out.notes(frame, &notes),
            Event::Ended(report) => {
                self.print_report(&report);
                let silent = |it: &Session| it.silences().any(|(_, time)| time.as_secs() > 1);
                if self.driver.session().is_some_and(|it| silent(it) && !it.is_closed())
                    && report.ending.is_as_agreed()
                {
                    self.out.note(
                        "A player is away, and can fetch the result until its rejoin time is up.",
                    );
                }
                self.owes_match = self.further_matches > 0 && !self.driver.has_quit();
                if self.owes_match {
                    self.further_matches -= 1;
                    self.driver.set_ready(true);
                }
            }
            Event::Room(news) if news.is_warning() => self.warn(news.to_string()),
            Event::Room(news) => {
                self.out.note(&news.to_string());
                self.show(Notice::Room(news));
            }
            Event::Moved(invite) => {
                self.out.note(&format!("The room has a new link: {invite}"));
                self.new_link = Some(invite);
            }
            Event::LinkDead => {
                self.out.warning(&format!("{}. Still trying the old one", OnlineError::DeadLink));
            }
            Event::Warning(warning @ Warning::SeatIsOut(_)) => {
                self.out.warning(&warning.to_string());
                let names = self.driver.current_match().map_or(&[][..], |current| &current.names);
                self.show(Notice::Play(wording::warning_for_screen(&warning, names)));
            }
            Event::Warning(warning) => self.warn(warning.to_string()),
            Event::Entered => self.check_typed_team(),
            // The screens read these from the driver.
            Event::Started | Event::HandOver(_) => {}
            // `Event` is non-exhaustive. The lint above fails if a variant reaches this arm.
            _ => {}
        }
    }

    /// Says when the referee changes, and when the AI takes over from a player or gives way again.
    fn follow_referee(&mut self) {
        let session = self.driver.session().filter(|it| self.is_playing() && !it.is_returning());
        let now = session.and_then(|it| Some((it.referee()?, it.stand_ins().to_vec())));
        let (Some((was_referee, was_away)), Some((referee, away)), Some(plan)) =
            (std::mem::replace(&mut self.announced, now.clone()), now, self.driver.plan())
        else {
            return;
        };
        let (Some(current), new_referee) = (self.driver.current_match(), plan.name_of(referee))
        else {
            return;
        };
        for (seat, name) in (0..=u8::MAX).zip(&current.names).filter(|_| away != was_away) {
            match (was_away.contains(&seat), away.contains(&seat)) {
                (false, true) => self.out.note(&format!("{name} is away, and the AI plays.")),
                (true, false) => self.out.note(&format!("The AI no longer plays for {name}.")),
                _ => {}
            }
        }
        if referee != was_referee {
            let news = format!("{new_referee} is the referee now.");
            self.out.note(&news);
            self.show(Notice::Play(news));
        }
    }

    fn follow_pause(&mut self) {
        let pause = self.driver.pause();
        match (std::mem::replace(&mut self.was_paused, pause.is_some()), pause) {
            (false, Some(pause)) if pause.by.is_some() => {
                self.out.note(&format!("{} has paused the match.", pause.name))
            }
            (false, Some(_)) => self.out.note("The players are loading the match so far."),
            (true, None) if self.is_playing() => self.out.note("The match goes on."),
            _ => {}
        }
    }

    fn warn(&mut self, warning: String) {
        self.out.warning(&warning);
        self.show(Notice::Warning(warning));
    }

    fn show(&mut self, notice: Notice) {
        let has_window = self.driver.lineup().preferences().most_people > 0;
        if has_window {
            self.notices.push(notice);
        }
    }

    fn follow_address(&mut self, now: Duration) -> Result<(), WrongMode> {
        let (Some(server), Some(room)) = (&self.server, self.driver.invite()) else {
            return Ok(());
        };
        match server.news.try_recv() {
            Err(_) => {}
            Ok(AddressNews::Failed(cause)) => self.fail(Failure::failed(cause)),
            Ok(AddressNews::InDoubt) => self.driver.lose_server()?,
            Ok(AddressNews::Waiting { reason, time }) => {
                self.driver.lose_server()?;
                self.out.note(&reason);
                let until = time.map(|time| now + time);
                self.invitation = Some(Invitation::Waiting { reason, until });
            }
            Ok(AddressNews::Ready(address)) => {
                let may_change = address.may_change;
                let invites = address.invites_to(room);
                if may_change {
                    self.driver.set_server(invites.main.server().clone())?;
                }
                self.print_invites(&invites);
                self.invitation = Some(Invitation::Ready(invites));
            }
        }
        Ok(())
    }

    fn print_invites(&mut self, invites: &Invites) {
        let earlier = self.printed_invite.replace(invites.main.clone());
        if earlier.as_ref() == Some(&invites.main) {
            return self.out.note("The link works again.");
        }
        let mut object = json!({"invite": platform::link_to(&invites.main)});
        if !invites.others.is_empty() {
            let others = invites.others.iter().map(|(_, invite)| invite.to_string());
            object["other_invites"] = others.collect();
        }
        self.out.result(&object, &[format!("Invite: {}", invites.main)]);
        if earlier.is_some() {
            return self.out.note("The link has changed. The old one no longer works.");
        }
        for (adapter, invite) in &invites.others {
            self.out.note(&format!("Or, for a friend on {adapter}: {invite}"));
        }
        for note in invites.notes.iter().map(String::as_str).chain(invites.warning()) {
            self.out.note(note);
        }
    }

    fn print_report(&self, report: &Report) {
        let ending = report.ending.as_recorded();
        let crash = match &report.ending {
            Ending::Crashed(crash) => Some(CrashLine {
                error: shortened(&crash.to_string()),
                frame: crash.frame,
                source: &crash.source,
            }),
            _ => None,
        };
        if !ending.detail.is_empty() {
            self.out.note(&ending.detail);
        }
        let summary = Summary::of_report(report);
        let mut lines = summary.lines();
        if let Some(Connection { link, rollbacks, stalls, rtt_ms, .. }) = report.connection {
            lines.push(format!(
                "Link: {link}, round trip {rtt_ms} ms, {rollbacks} rollbacks, {stalls} stalls"
            ));
        }
        if let Refereeing { referee: Some(name), late_inputs, .. } = &report.refereeing {
            let late: u64 = late_inputs.iter().copied().map(u64::from).sum();
            lines.push(format!("Referee: {name}, with {late} late inputs"));
        }
        if let Some(path) = &report.replay {
            lines.push(format!("Replay: {path}"));
        }
        let object = ResultLine {
            summary: &summary,
            digest: bitstep_replays::digest(&report.setup, &report.last),
            ending,
            connection: report.connection,
            refereeing: report.connection.map(|_| &report.refereeing),
            faults: &report.faults,
            replay: report.replay.as_deref(),
            crash,
        };
        self.out.result(&object, &lines);
    }
}
