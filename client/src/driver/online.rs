//! Matches in a room.

use std::time::Duration;

use bitstep_net::{Departure, Event, Online, Outcome, Plan, Session};
use bitstep_replays::{Ending, Reason};

use super::source::{Ask, Connection, Frames, Happening, Source};
use crate::failure::Failure;

pub struct OnlineSource {
    online: Online,
    plan: Option<Box<Plan>>,
}

impl OnlineSource {
    pub fn new(online: Online) -> Self {
        Self { online, plan: None }
    }
}

impl Source for OnlineSource {
    fn set_ready(&mut self) -> Result<(), Failure> {
        Ok(self.online.set_ready()?)
    }

    fn update(&mut self, now: Duration, ask: Ask) -> Result<(), Failure> {
        Ok(self.online.update(now, ask)?)
    }

    fn poll(&mut self) -> Option<Happening> {
        match self.online.poll_event()? {
            Event::News(news) => Some(Happening::News(news)),
            Event::Started { plan, local_seats, start } => {
                let (setup, names) = (plan.setup.clone(), plan.names.clone());
                self.plan = Some(plan);
                Some(Happening::Started { setup, names, local_seats, start })
            }
            Event::Frame(frame) => Some(Happening::Frame(frame)),
            Event::Ended => {
                Some(Happening::Ended(ending(self.online.session()?, self.plan.as_ref()?)))
            }
            _ => self.poll(),
        }
    }

    fn frames(&self) -> Option<Frames<'_>> {
        let session = self.online.session()?;
        let (current, settled) = (session.current(), session.settled());
        Some(Frames { current, due: session.current_due(), settled })
    }

    fn is_online(&self) -> bool {
        true
    }

    fn connection(&self) -> Option<Connection> {
        let session = self.online.session()?;
        let stats = session.stats();
        Some(Connection {
            link: self.online.link(),
            rollbacks: stats.rollbacks,
            stalls: stats.stalls,
            rtt_ms: (stats.round_trip.as_secs_f64() * 1e4).round() / 10.0,
            silence: session.silences().map(|(_, silence)| silence).max().unwrap_or_default(),
        })
    }

    fn quit(&mut self) {
        self.online.quit();
    }

    fn is_idle(&self) -> bool {
        self.online.is_idle()
    }
}

fn ending(session: &Session, plan: &Plan) -> Ending {
    let told = |gone: &Departure| match plan.name_of(gone.peer) {
        name if gone.quit => format!("{name} left the match."),
        name => format!("The connection to {name} was lost."),
    };
    let departures = session.departures().iter().map(told).collect::<Vec<_>>().join(" ");
    let (reason, detail) = match session.outcome() {
        Some(Outcome::Completed) if session.settled().standing().finished => {
            (Reason::Finished, departures)
        }
        Some(Outcome::Completed) => (Reason::FrameLimit, departures),
        Some(Outcome::Quit) => (Reason::Quit, String::new()),
        Some(Outcome::Desync { peer, after }) => {
            let name = plan.name_of(*peer);
            let advice = "Compare the two replays with `bitstep replay diff`.";
            (Reason::Desync, format!("{name} computed another state after frame {after}. {advice}"))
        }
        Some(Outcome::BadInput(error)) => (Reason::BrokenOff, format!("A player gave {error}.")),
        _ if departures.is_empty() => (Reason::BrokenOff, "The connection was lost.".to_owned()),
        _ => (Reason::BrokenOff, departures),
    };
    let mut ending = Ending::new(reason);
    ending.detail = detail;
    ending
}
