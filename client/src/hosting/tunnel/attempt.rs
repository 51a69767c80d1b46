//! One run of a tunnel's program, from its start to its end.

use std::io::{self, ErrorKind};
use std::process::{Child, Stdio};
use std::slice;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use bitstep_bots::ProcessGuard;
use bitstep_net::ServerUrl;

use super::context::{Context, TICK};
use super::output::{self, LastWords};
use super::probe::Probe;
use super::service::{self, Service};
use crate::hosting::address::{Address, AddressNews};

/// How long a program may take to print a link that works.
const PATIENCE: Duration = Duration::from_secs(45);
/// How long cloudflared may take to connect, once it has a name.
const CONNECT_LIMIT: Duration = Duration::from_secs(15);
/// How long a late-published name is probed, once its delay has passed.
const LATE_NAME_LIMIT: Duration = Duration::from_secs(8);
/// The most links that are tried at once.
const LINK_LIMIT: usize = 8;
/// How often an open tunnel is checked.
const CHECK_GAP: Duration = Duration::from_secs(10);
/// A check fails only after this long and this many tries. One slow try proves nothing, and a laptop
/// may sleep through another.
const SILENCE_LIMIT: Duration = Duration::from_secs(15);
const FEWEST_TRIES: u32 = 3;
/// The timeout for the user's own command. It is longer because a failed check kills that command for
/// good, as it may hold a port or an account that a second run needs.
const OWN_SILENCE_LIMIT: Duration = Duration::from_secs(45);

/// Each `String` is the cause.
pub enum Event {
    /// A link works: the first link, a new name, or a link that had stopped answering.
    Works,
    /// The link has stopped answering, but the program still runs. The attempt can continue.
    Silent(String),
    /// The attempt is over.
    Failed(String),
    /// The attempt is over: the tunnel connected, but its name did not work after the delay.
    NameTooLate(String),
}

enum Phase {
    /// Each link that the program prints is tried at once.
    Searching { probes: Vec<Probe> },
    /// The tunnel has a name that is published late, and is not yet connected.
    Connecting { link: ServerUrl },
    /// The tunnel is connected, but its name must not be looked up in DNS yet.
    Publishing { link: ServerUrl },
    /// The late-published name is being probed.
    Checking { probe: Probe },
    /// The link works, and is checked periodically. If the program prints a new name, it is probed as
    /// the successor.
    Open { link: ServerUrl, check: Option<Box<Probe>>, successor: Option<Probe> },
    /// The link has failed a check, and is still being tried.
    Silent { probe: Probe },
}

pub struct Attempt<'a> {
    context: &'a Context,
    service: &'a Service,
    program: RunningProgram,
    name_delay: Duration,
    phase: Phase,
    phase_began: Instant,
    last_words: LastWords,
}

impl<'a> Attempt<'a> {
    /// Starts the service's program. The error is a message with the cause.
    pub fn start(
        context: &'a Context,
        service: &'a Service,
        name_delay: Duration,
    ) -> Result<Self, String> {
        let program = RunningProgram::start(service).map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                format!("cannot run `{}`, as it is not installed", service.program)
            }
            _ => format!("cannot run `{}` ({error})", service.program),
        })?;
        let reason = match service.domain {
            Some(_) => format!("Asking {} for a tunnel.", service.name),
            None => format!("Waiting for `{}` to print its link.", service.program),
        };
        context.report_wait(reason, None);
        Ok(Self {
            context,
            service,
            program,
            name_delay,
            phase: Phase::Searching { probes: Vec::new() },
            phase_began: Instant::now(),
            last_words: LastWords::default(),
        })
    }

    /// Waits up to one [`TICK`] for a line from the program, and advances the probes.
    pub fn update(&mut self) -> Option<Event> {
        match self.program.lines.recv_timeout(TICK) {
            Ok(line) => self.read(&line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let ended = format!("`{}` has ended", self.service.program);
                return Some(Event::Failed(self.explain(&ended)));
            }
        }
        self.advance()
    }

    /// Sends the link to the host, if one works.
    pub fn report_link(&self) {
        if let Phase::Open { link, .. } = &self.phase {
            let address = Address::new(link.clone(), self.context.notes.clone());
            self.context.report(AddressNews::Ready(Address { may_change: true, ..address }));
        }
    }

    /// Probes a silent tunnel once more, and returns it if it answers.
    pub fn try_once_more(mut self) -> Option<Self> {
        if let Phase::Silent { probe } = &mut self.phase {
            *probe = Probe::new(probe.link.clone());
        }
        while matches!(&self.phase, Phase::Silent { probe } if probe.failed_tries == 0)
            && !self.context.should_stop()
        {
            if let Some(event) = self.update() {
                return matches!(event, Event::Works).then_some(self);
            }
        }
        None
    }

    fn read(&mut self, line: &str) {
        tracing::debug!("tunnel: {line}");
        self.last_words.hear(line);
        for link in output::links(line) {
            if self.could_be_tunnel_link(&link) {
                self.on_link(link);
            }
        }
        if let Phase::Connecting { link } = &self.phase
            && line.contains(service::CLOUDFLARE_CONNECTED)
        {
            let reason = "The tunnel is connected. Its name needs a while to become known.";
            self.context.report_wait(reason.to_owned(), Some(self.name_delay));
            self.enter(Phase::Publishing { link: link.clone() });
        }
    }

    fn could_be_tunnel_link(&self, link: &ServerUrl) -> bool {
        // A program echoes the local address that it was given, which works only on this machine.
        let server = self.context.server;
        let text = link.to_string();
        let is_our_server = *link == ServerUrl::from(server)
            || link.is_loopback() && text.ends_with(&format!(":{}", server.port()));
        !is_our_server && self.service.domain.is_none_or(|domain| text.ends_with(domain))
    }

    fn on_link(&mut self, link: ServerUrl) {
        match &mut self.phase {
            Phase::Searching { .. } if service::is_published_late(&link) => {
                let reason = "The tunnel has a name, and is connecting.";
                self.context.report_wait(reason.to_owned(), None);
                self.enter(Phase::Connecting { link });
            }
            Phase::Searching { probes }
                if probes.len() < LINK_LIMIT && probes.iter().all(|probe| probe.link != link) =>
            {
                probes.push(Probe::new(link));
            }
            Phase::Open { link: current, successor, .. } if is_new_name(current, &link) => {
                self.last_words = LastWords::default();
                *successor = Some(Probe::new(link));
            }
            _ => {}
        }
    }

    fn advance(&mut self) -> Option<Event> {
        let waited = self.phase_began.elapsed();
        if let Some(link) = self.newly_working_link() {
            self.open(link);
            return Some(Event::Works);
        }
        match &mut self.phase {
            Phase::Searching { probes } if waited > PATIENCE => {
                let cause = probes.last().map(why_unusable);
                return Some(Event::Failed(
                    cause.unwrap_or_else(|| self.explain("it gave no link in time")),
                ));
            }
            Phase::Connecting { .. } if waited > CONNECT_LIMIT => {
                return Some(Event::Failed(self.explain("it could not connect")));
            }
            Phase::Publishing { link } if waited > self.name_delay => {
                let probe = Probe::new(link.clone());
                self.context.report_wait("Checking that the link works.".to_owned(), None);
                self.enter(Phase::Checking { probe });
            }
            Phase::Checking { probe } if waited > LATE_NAME_LIMIT => {
                return Some(Event::NameTooLate(why_unusable(probe)));
            }
            Phase::Open { successor, .. } => {
                // A known service prints a name only to replace the last. The user's command may print
                // any link.
                if let Some(probe) = successor.take_if(|probe| probe.age() > PATIENCE)
                    && !self.service.is_own()
                {
                    return Some(Event::Failed(why_unusable(&probe)));
                }
                return self.check_link();
            }
            _ => {}
        }
        None
    }

    fn newly_working_link(&mut self) -> Option<ServerUrl> {
        let probes = match &mut self.phase {
            Phase::Searching { probes } => probes.as_mut_slice(),
            Phase::Checking { probe } | Phase::Silent { probe } => slice::from_mut(probe),
            Phase::Open { successor, .. } => successor.as_mut_slice(),
            Phase::Connecting { .. } | Phase::Publishing { .. } => return None,
        };
        probes.iter_mut().find_map(|probe| probe.has_reached_server().then(|| probe.link.clone()))
    }

    /// Probes the open link, since a program may not notice a dead tunnel. cloudflared never exits over one.
    fn check_link(&mut self) -> Option<Event> {
        let Phase::Open { link, check, .. } = &mut self.phase else { return None };
        if self.phase_began.elapsed() < CHECK_GAP {
            return None;
        }
        let probe = check.get_or_insert_with(|| Box::new(Probe::new(link.clone())));
        let was_in_doubt = probe.failed_tries > 0;
        if probe.has_reached_server() {
            *check = None;
            self.phase_began = Instant::now();
            self.last_words = LastWords::default();
            return was_in_doubt.then_some(Event::Works);
        }
        if probe.failed_tries > 0 && !was_in_doubt {
            self.context.report(AddressNews::InDoubt);
        }
        let limit = if self.service.is_own() { OWN_SILENCE_LIMIT } else { SILENCE_LIMIT };
        let probe = *check.take_if(|it| it.age() > limit && it.failed_tries >= FEWEST_TRIES)?;
        let cause = self.explain(&probe.cause);
        if self.service.is_own() {
            return Some(Event::Failed(cause));
        }
        self.enter(Phase::Silent { probe });
        Some(Event::Silent(cause))
    }

    fn open(&mut self, link: ServerUrl) {
        // Output from before the tunnel opened does not explain a later failure.
        self.last_words = LastWords::default();
        self.enter(Phase::Open { link, check: None, successor: None });
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.phase_began = Instant::now();
    }

    /// Adds a quote from the program's output to `what_happened`, and any advice.
    fn explain(&self, what_happened: &str) -> String {
        let Some(quote) = self.last_words.quote() else { return what_happened.to_owned() };
        match self.service.advice(quote) {
            Some(advice) => format!("{what_happened} (\"{quote}\"); {advice}"),
            None => format!("{what_happened} (\"{quote}\")"),
        }
    }
}

fn why_unusable(probe: &Probe) -> String {
    format!("its link {} does not work ({})", probe.link, probe.cause)
}

/// Whether `link` differs from `current` in no more than its first label and its port. A program
/// may also print links that a visitor has sent it, and those must never become the invite.
fn is_new_name(current: &ServerUrl, link: &ServerUrl) -> bool {
    let family = |url: &ServerUrl| {
        let url = url.to_string();
        let (scheme, address) = url.split_once("://")?;
        let (host, path) = address.split_once('/').unwrap_or((address, ""));
        let name = host.split(':').next()?;
        let parent = name.split_once('.').map_or(name, |(_, parent)| parent);
        Some([scheme, parent, path].map(str::to_owned))
    };
    link != current && !service::is_published_late(link) && family(link) == family(current)
}

/// A tunnel's child process, killed on drop. A terminal's Ctrl-C does not reach it, so that the tunnel
/// can still carry our goodbye.
struct RunningProgram {
    child: Child,
    _guard: ProcessGuard,
    lines: Receiver<String>,
}

impl RunningProgram {
    fn start(service: &Service) -> io::Result<Self> {
        let (printed, output) = io::pipe()?;
        let lines = output::read_lines(printed)?;
        let mut command = service.command();
        // ssh ends its session when stdin closes, so keep a pipe open.
        command.stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output);
        let (child, guard) = ProcessGuard::spawn(&mut command)?;
        Ok(Self { child, _guard: guard, lines })
    }
}

impl Drop for RunningProgram {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

#[test]
fn only_a_sibling_of_the_current_name_can_replace_it() {
    let current = "https://old.lhr.life".parse().unwrap();
    let replaces = |link: &str| is_new_name(&current, &link.parse().unwrap());
    assert!(replaces("https://new.lhr.life"));
    for other in [
        "https://old.lhr.life",
        "http://old.lhr.life",
        "https://old.lhr.life/r/code",
        "https://new.example.org",
    ] {
        assert!(!replaces(other), "{other}");
    }
}
