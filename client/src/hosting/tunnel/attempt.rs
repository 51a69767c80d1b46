//! One run of a tunnel's program, from its start to its end.

use std::io::{self, ErrorKind};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use bitstep_arena::bot::ProcessGuard;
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
/// How long a late name is tried, once its delay has passed.
const LATE_NAME_LIMIT: Duration = Duration::from_secs(8);
/// The most links that are tried at once.
const LINK_LIMIT: usize = 8;

/// How an attempt ended. Each text is the cause.
pub enum Outcome {
    /// The room has closed.
    Stopped,
    /// No link ever worked.
    Failed(String),
    /// The tunnel was connected, and its name did not work after the delay.
    NameTooLate(String),
    /// A link worked, and now does not.
    Closed(String),
}

enum Phase {
    /// Each link that the program prints is tried at once.
    Searching { probes: Vec<Probe> },
    /// It has a name that is published late, and is not yet connected.
    Connecting { link: ServerUrl },
    /// It is connected, and nobody may look its name up yet.
    Publishing { link: ServerUrl },
    /// The late name is being tried.
    Checking { probe: Probe },
    /// The link works. A new name that the program prints is tried, to replace it.
    Open { link: ServerUrl, successor: Option<Probe> },
}

pub struct Attempt<'a> {
    context: &'a Context,
    service: &'a Service,
    name_delay: Duration,
    phase: Phase,
    phase_began: Instant,
    last_words: LastWords,
}

impl<'a> Attempt<'a> {
    pub fn run(context: &'a Context, service: &'a Service, name_delay: Duration) -> Outcome {
        let program = match RunningProgram::start(service) {
            Ok(program) => program,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Outcome::Failed(format!(
                    "cannot run `{}`, as it is not installed",
                    service.program
                ));
            }
            Err(error) => {
                return Outcome::Failed(format!("cannot run `{}` ({error})", service.program));
            }
        };
        let reason = match service.domain {
            Some(_) => format!("Asking {} for a tunnel.", service.name),
            None => format!("Waiting for `{}` to print its link.", service.program),
        };
        context.report_wait(reason, None);
        let mut attempt = Self {
            context,
            service,
            name_delay,
            phase: Phase::Searching { probes: Vec::new() },
            phase_began: Instant::now(),
            last_words: LastWords::default(),
        };
        while !context.should_stop() {
            match program.lines.recv_timeout(TICK) {
                Ok(line) => attempt.read(&line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return attempt.on_program_end(),
            }
            if let Some(outcome) = attempt.update() {
                return outcome;
            }
        }
        Outcome::Stopped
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
        // A program repeats the address that it was given, which works too, but only here.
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
            Phase::Open { link: current, successor } if is_new_name(current, &link) => {
                self.last_words = LastWords::default();
                *successor = Some(Probe::new(link));
            }
            _ => {}
        }
    }

    /// Gives the outcome, if the attempt is over.
    fn update(&mut self) -> Option<Outcome> {
        let waited = self.phase_began.elapsed();
        match &mut self.phase {
            Phase::Searching { probes } => {
                if let Some(index) = probes.iter_mut().position(Probe::has_reached_server) {
                    let link = probes[index].link.clone();
                    self.open(link);
                } else if waited > PATIENCE {
                    let cause = match probes.last() {
                        Some(probe) => why_unusable(probe),
                        None => self.explain("it gave no link in time"),
                    };
                    return Some(Outcome::Failed(cause));
                }
            }
            Phase::Connecting { .. } if waited > CONNECT_LIMIT => {
                return Some(Outcome::Failed(self.explain("it could not connect")));
            }
            Phase::Publishing { link } if waited > self.name_delay => {
                let probe = Probe::new(link.clone());
                self.context.report_wait("Checking that the link works.".to_owned(), None);
                self.enter(Phase::Checking { probe });
            }
            Phase::Checking { probe } => {
                if probe.has_reached_server() {
                    let link = probe.link.clone();
                    self.open(link);
                } else if waited > LATE_NAME_LIMIT {
                    return Some(Outcome::NameTooLate(why_unusable(probe)));
                }
            }
            Phase::Open { successor: None, .. } => {}
            Phase::Open { link, successor: Some(probe) } => {
                if probe.has_reached_server() {
                    let link = probe.link.clone();
                    self.open(link);
                } else if probe.age() > PATIENCE {
                    // A service prints a name only to replace the last. Another program may print any link.
                    if self.service.domain.is_some() {
                        return Some(Outcome::Closed(why_unusable(probe)));
                    }
                    self.phase = Phase::Open { link: link.clone(), successor: None };
                }
            }
            Phase::Connecting { .. } | Phase::Publishing { .. } => {}
        }
        None
    }

    fn open(&mut self, link: ServerUrl) {
        self.context.report(AddressNews::Ready(Address {
            may_change: true,
            ..Address::new(link.clone(), self.context.notes.clone())
        }));
        // What it said on the way here does not explain a later failure.
        self.last_words = LastWords::default();
        self.enter(Phase::Open { link, successor: None });
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.phase_began = Instant::now();
    }

    fn on_program_end(&self) -> Outcome {
        let cause = self.explain(&format!("`{}` has ended", self.service.program));
        match self.phase {
            Phase::Open { .. } => Outcome::Closed(cause),
            _ => Outcome::Failed(cause),
        }
    }

    /// Adds the program's own words to what happened, and advice if there is any.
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

/// A tunnel's program, which is ended when this is dropped. A terminal's Ctrl-C does not reach it,
/// so that it can still carry our goodbye.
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
        // ssh ends its session when its input ends.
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
