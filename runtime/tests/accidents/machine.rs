//! One person's machine: its tabs, and its connections to the server.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bitstep_core::{PackedInput, Reply};
use bitstep_net::fuzzing::Message;
use bitstep_net::fuzzing::transport::{PretendTransport, ServerEnd};
use bitstep_net::{Hosting, Invite, LinkChoice, RoomNews};
use bitstep_room::{Member, RoomCode, Secret};
use bitstep_runtime::{Driver, Event, Lineup, Options, Preferences, Report};
use bitstep_server::pretend::{PretendServer, Visit};
use bitstep_toy::Hand;
use serde_json::json;

use crate::disk::Disk;
use crate::room::games;

/// The name of the replay that a host resumes, if its disk has one.
pub const EARLIER: &str = "earlier";

pub struct Machine {
    pub name: &'static str,
    pub disk: Disk,
    pub member: Member,
    /// `None` while its program is not running.
    pub tab: Option<Tab>,
    /// The tabs that a later tab has taken over from, and those that are leaving the room.
    pub old_tabs: Vec<Tab>,
    pub reports: Vec<Report>,
    /// The chat that it has heard.
    pub lines: Vec<String>,
    /// How many of the `reports` are from before the person left, and came back as a newcomer.
    pub reports_as_another: usize,
    /// The one-way latency.
    pub delay: Duration,
    /// The machine's network is down until this time.
    pub cut_until: Duration,
    /// When its program is started again.
    pub starts_at: Option<Duration>,
    /// The card that it plays on every frame. The highest wins.
    card: i16,
    connections: Vec<Connection>,
    tabs_opened: u32,
}

pub struct Tab {
    pub driver: Driver,
    number: u32,
    new_sockets: Receiver<ServerEnd>,
}

/// As with TCP, an outage only delays messages, and neither end learns meanwhile that the other has closed.
struct Connection {
    tab: u32,
    /// `None` once the tab has closed it.
    socket: Option<ServerEnd>,
    far_end: FarEnd,
    /// Each with the time at which it arrives.
    to_server: VecDeque<(Duration, Message)>,
    to_tab: VecDeque<(Duration, Message)>,
}

enum FarEnd {
    AwaitsHello,
    Open(Box<Visit>),
    Closed,
}

pub fn secret(text: &str) -> Secret {
    serde_json::from_value(json!(text)).unwrap()
}

impl Machine {
    pub fn new(name: &'static str, card: i16) -> Self {
        Self {
            name,
            disk: Disk::default(),
            member: 0,
            tab: None,
            old_tabs: Vec::new(),
            reports: Vec::new(),
            lines: Vec::new(),
            reports_as_another: 0,
            delay: Duration::from_millis(20),
            cut_until: Duration::ZERO,
            starts_at: None,
            card,
            connections: Vec::new(),
            tabs_opened: 0,
        }
    }

    /// Saves a token derived from `id`, in place of the random one that a driver would make.
    pub fn give_token(&mut self, id: &str, hosting: Option<&Hosting>) {
        let token = json!({"secret": id, "life": 0, "hosting": hosting, "next_round": 0});
        let saved =
            json!({"ticket": token, "seats": ["human"], "names": [self.name], "resumed": EARLIER});
        self.disk.contents().token = saved.to_string();
        self.member = secret(id).member();
        self.reports_as_another = self.reports.len();
    }

    pub fn driver(&self) -> Option<&Driver> {
        self.tab.as_ref().map(|tab| &tab.driver)
    }

    /// Opens a tab. A tab that is already open stays open beside it.
    pub fn open_tab(&mut self, invite: &Invite) {
        let (sender, new_sockets) = channel();
        let mount = self.disk.mount();
        let mut options = Options::new(games());
        options.replays = Some(Box::new(mount.clone()));
        options.tokens = Some(Box::new(mount));
        options.links.choice = LinkChoice::Relay;
        options.links.pretend = Some(PretendTransport(sender));
        options.date = String::new;
        let lineup = Lineup::guest(&[], Preferences::named(self.name)).unwrap();
        let mut driver = Driver::join(invite.clone(), lineup, options).unwrap();
        driver.set_ready(false);
        self.tabs_opened += 1;
        self.old_tabs.extend(self.tab.replace(Tab {
            driver,
            number: self.tabs_opened,
            new_sockets,
        }));
        self.starts_at = None;
    }

    /// Ends the machine's programs with no goodbye.
    pub fn kill(&mut self) {
        for connection in &mut self.connections {
            connection.socket = None;
        }
        self.tab = None;
        self.old_tabs.clear();
    }

    pub fn leave(&mut self) {
        self.old_tabs.extend(self.tab.take());
        self.old_tabs.iter_mut().for_each(|tab| tab.driver.quit());
    }

    /// Whether its tab and the server hear each other.
    pub fn is_connected(&self, now: Duration) -> bool {
        let is_open = |it: &Connection| {
            it.tab == self.tabs_opened
                && it.socket.is_some()
                && matches!(it.far_end, FarEnd::Open(_))
        };
        now >= self.cut_until && self.connections.iter().any(is_open)
    }

    pub fn lose_server(&mut self) {
        for connection in &mut self.connections {
            connection.far_end = FarEnd::Closed;
        }
    }

    pub fn update(&mut self, now: Duration) {
        let hand = PackedInput::new(&Hand { cards: vec![self.card] });
        for tab in self.tab.iter_mut().chain(&mut self.old_tabs) {
            tab.driver.update(now, |seat, state, _| match state.check_input(&hand) {
                Ok(()) => Reply::Input(hand.clone()),
                Err(_) => Reply::Input(state.neutral_input(seat)),
            });
            drop(tab.driver.frames());
            while let Some(event) = tab.driver.poll_event() {
                match event {
                    Event::Ended(report) if tab.number == self.tabs_opened => {
                        self.reports.push(*report)
                    }
                    Event::Room(news @ RoomNews::Said { .. }) => self.lines.push(news.to_string()),
                    Event::Warning(warning @ bitstep_runtime::Warning::RecordingStopped { .. }) => {
                        panic!("{warning}")
                    }
                    _ => {}
                }
            }
            self.connections.extend(tab.new_sockets.try_iter().map(|socket| Connection {
                tab: tab.number,
                socket: Some(socket),
                far_end: FarEnd::AwaitsHello,
                to_server: VecDeque::new(),
                to_tab: VecDeque::new(),
            }));
        }
        for left in
            self.old_tabs.extract_if(.., |tab| tab.driver.has_quit() && tab.driver.is_idle())
        {
            left.driver.close();
        }
    }

    /// Passes on the messages that are due, both ways.
    pub fn carry(&mut self, server: Option<&PretendServer>, code: RoomCode, now: Duration) {
        let arrival = now + self.delay;
        for connection in &mut self.connections {
            connection.take_in(arrival);
            if now >= self.cut_until {
                connection.deliver(server, code, now);
            }
        }
        // An attempt that was abandoned during an outage leaves at most its hello, which arrives late.
        let is_stale =
            |it: &Connection| it.socket.is_none() && matches!(it.far_end, FarEnd::AwaitsHello);
        let mut stale = self.connections.iter().filter(|it| is_stale(it)).count();
        self.connections.retain(|connection| {
            stale -= usize::from(is_stale(connection));
            let is_over =
                connection.socket.is_none() && matches!(connection.far_end, FarEnd::Closed);
            !(is_over || is_stale(connection) && stale > 0)
        });
    }
}

impl Connection {
    fn take_in(&mut self, arrival: Duration) {
        if let Some(socket) = &mut self.socket {
            self.to_server.extend(std::iter::from_fn(|| socket.take()).map(|it| (arrival, it)));
        }
        self.socket.take_if(|socket| socket.is_closed());
        if let FarEnd::Open(visit) = &mut self.far_end {
            let has_ended = visit.time_out();
            let messages = std::iter::from_fn(|| visit.poll());
            self.to_tab
                .extend(messages.map(|(is_binary, bytes)| (arrival, Message { is_binary, bytes })));
            if has_ended {
                self.far_end = FarEnd::Closed;
            }
        }
    }

    fn deliver(&mut self, server: Option<&PretendServer>, code: RoomCode, now: Duration) {
        while let Some((_, message)) = self.to_server.pop_front_if(|(at, _)| *at <= now) {
            match (&mut self.far_end, server) {
                (FarEnd::AwaitsHello, Some(server)) => {
                    self.far_end = FarEnd::Open(Box::new(server.greet(code, &message.bytes)))
                }
                (FarEnd::Open(visit), Some(_)) => {
                    visit.hear(message.is_binary, &message.bytes);
                }
                _ => self.far_end = FarEnd::Closed,
            }
        }
        let Some(socket) = &self.socket else {
            if self.to_server.is_empty() {
                self.far_end = FarEnd::Closed;
            }
            return;
        };
        while let Some((_, message)) = self.to_tab.pop_front_if(|(at, _)| *at <= now) {
            socket.deliver(message);
        }
        if matches!(self.far_end, FarEnd::Closed) && self.to_tab.is_empty() {
            self.socket.take().into_iter().for_each(ServerEnd::refuse);
        }
    }
}
