//! Owns the driver or the replay player, and starts and stops it on request.

use std::collections::VecDeque;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use bitstep_runtime::bitstep_core::Reply;
use bitstep_runtime::bitstep_net::Hosting;
use bitstep_runtime::{Driver, Lineup, LocalOptions, Options, Preferences, ReplayPlayer};

use crate::{Phase, Request};

/// The longest that an exiting app waits for its peers to learn that it is leaving.
const GOODBYE_TIME: Duration = Duration::from_secs(1);
const GOODBYE_STEP: Duration = Duration::from_millis(5);

pub(crate) type MakeOptions = Arc<dyn Fn() -> Options + Send + Sync>;

/// Access to the [`Driver`], for what has no [`Request`], such as network statistics. A system takes
/// it as `NonSendMut<Runner>`.
pub struct Runner {
    pub(crate) source: Source,
    /// The source that takes over once the local match has closed its replay.
    next: Option<Source>,
    /// Requests that are queued until the old source has finished leaving.
    pub(crate) requests: VecDeque<Request>,
    /// How many sources have been started.
    pub(crate) starts: u32,
    /// The time of the driver's last update.
    pub(crate) now: Duration,
    make_options: MakeOptions,
}

pub(crate) enum Source {
    Nothing,
    Matches(Box<Driver>),
    Replay {
        player: Box<ReplayPlayer>,
        /// A frame's duration; `None` in a game of turns.
        period: Option<Duration>,
    },
}

impl Runner {
    /// Returns the driver; `None` while the plugin is idle or plays a replay.
    pub fn driver(&mut self) -> Option<&mut Driver> {
        match &mut self.source {
            Source::Matches(driver) => Some(driver),
            Source::Nothing | Source::Replay { .. } => None,
        }
    }

    pub(crate) fn new(make_options: MakeOptions) -> Self {
        Self {
            source: Source::Nothing,
            next: None,
            requests: VecDeque::new(),
            starts: 0,
            now: Duration::ZERO,
            make_options,
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        match &self.source {
            Source::Nothing => Phase::Idle,
            Source::Matches(driver) => Phase::of(driver),
            Source::Replay { .. } => Phase::Replay,
        }
    }

    /// Handles the queued requests that can run now, and returns an error message for each refused one.
    pub(crate) fn serve_requests(&mut self, name: &str) -> Vec<String> {
        let mut refusals = Vec::new();
        while self.has_finished_leaving()
            && let Some(request) = self.requests.pop_front()
        {
            if let Err(cause) = self.serve(request, name) {
                refusals.push(cause.to_string());
            }
        }
        refusals
    }

    /// A driver that has quit is kept until its peers know and its replay is closed.
    fn has_finished_leaving(&mut self) -> bool {
        if self.phase() != Phase::Leaving {
            return true;
        }
        let is_idle = self.driver().is_some_and(|driver| driver.is_idle());
        if is_idle {
            self.close();
            if let Some(next) = self.next.take() {
                self.begin(next);
            }
        }
        is_idle
    }

    fn begin(&mut self, source: Source) {
        self.source = source;
        self.starts += 1;
    }

    /// Unlike `close`, this keeps the rejoin token, and releases it for a retry.
    fn drop_if_failed(&mut self) {
        if self.driver().is_some_and(|driver| driver.error().is_some()) {
            self.source = Source::Nothing;
        }
    }

    fn close(&mut self) {
        if let Source::Matches(driver) = std::mem::replace(&mut self.source, Source::Nothing) {
            driver.close();
        }
    }

    fn leave(&mut self) {
        match self.driver() {
            Some(driver) if driver.error().is_none() => driver.quit(),
            _ => self.close(),
        }
    }

    fn serve(&mut self, request: Request, name: &str) -> Result<(), Box<dyn Error>> {
        match request {
            Request::Leave => self.leave(),
            Request::SetReady(is_ready) => self.running("to be ready for")?.set_ready(is_ready),
            Request::SetPick(pick) => self.running("to pick for")?.set_pick(pick),
            Request::ChooseTeam(team) => self.running("to choose a team in")?.choose_team(&team)?,
            Request::SitDown => self.running("to sit down in")?.sit_down()?,
            Request::StandUp => self.running("to stand up from")?.stand_up()?,
            Request::Say(line) => check_sent(self.running("to chat in")?.say(&line))?,
            Request::SayToTeam(line) => check_sent(self.running("to chat in")?.say_to_team(&line))?,
            Request::SetPaused(is_paused) => match self.running("to pause")? {
                driver if driver.status().is_some() => driver.ask_for_pause(is_paused)?,
                driver => driver.set_paused(is_paused)?,
            },
            Request::Command(command) => self.running("to command")?.command(command)?,
            start => self.start(start, name)?,
        }
        Ok(())
    }

    /// The driver, unless it has failed. `purpose` ends the error message.
    fn running(&mut self, purpose: &str) -> Result<&mut Driver, String> {
        let driver = self.driver().filter(|driver| driver.error().is_none());
        driver.ok_or_else(|| format!("there is no match {purpose}"))
    }

    fn start(&mut self, request: Request, name: &str) -> Result<(), Box<dyn Error>> {
        self.drop_if_failed();
        if self.driver().is_some_and(|driver| driver.status().is_some()) {
            return Err("this machine is in a room already; leave that first".into());
        }
        let source = start_source(request, name, (self.make_options)())?;
        match self.driver() {
            Some(local) => {
                local.quit();
                self.next = Some(source);
            }
            None => self.begin(source),
        }
        Ok(())
    }
}

fn check_sent(is_sent: bool) -> Result<(), &'static str> {
    let cause = "the line was not sent: there is no room to reach, or too many lines came at once";
    is_sent.then_some(()).ok_or(cause)
}

/// An app that exits leaves its match and closes the replay. An app that panics keeps its seat.
impl Drop for Runner {
    fn drop(&mut self) {
        // A browser page cannot sleep.
        if std::thread::panicking() || cfg!(target_family = "wasm") {
            return;
        }
        self.drop_if_failed();
        self.leave();
        let mut now = self.now;
        let until = now + GOODBYE_TIME;
        while let Some(driver) = self.driver().filter(|driver| !driver.is_idle() && now < until) {
            std::thread::sleep(GOODBYE_STEP);
            now += GOODBYE_STEP;
            driver.update(now, |_, _, _| Reply::Wait);
        }
        self.close();
    }
}

fn start_source(request: Request, name: &str, options: Options) -> Result<Source, Box<dyn Error>> {
    let mut preferences = Preferences::named(name);
    preferences.most_people = usize::MAX;
    let driver = match request {
        Request::Play { setup, seats } => {
            let lineup = Lineup::local(&seats, setup.picks.len(), preferences)?;
            Driver::local(LocalOptions::new(setup), lineup, options)?
        }
        Request::Host { server, setup, seats } => {
            let lineup = Lineup::host(&seats, setup.picks.len(), preferences)?;
            Driver::host(server, Hosting::new(setup, lineup.guest_seats()), lineup, options)?
        }
        Request::Join { invite, seats } => {
            Driver::join(invite, Lineup::guest(&seats, preferences)?, options)?
        }
        Request::Watch(invite) => Driver::join(invite, Lineup::spectator(preferences), options)?,
        Request::OpenReplay(file) => {
            let mut player = Box::new(ReplayPlayer::open(file, &options.games)?);
            let period = player.go_to(0).current().pace().period();
            return Ok(Source::Replay { player, period });
        }
        _ => return Ok(Source::Nothing),
    };
    Ok(Source::Matches(Box::new(driver)))
}
