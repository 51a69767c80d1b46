use bitstep_core::Setup;

use super::{Message, Plan, plain, plain_name};
use crate::room::{HOST, Member};
use crate::{LinkChoice, SessionConfig};

/// The match that a host offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hosting {
    /// The first match. Each rematch has the next seed.
    pub setup: Setup,
    /// For each seat, the name of the host's player in it, or `None` to leave it for a guest.
    pub seats: Vec<Option<String>>,
    /// Stop each match after this many frames.
    pub frame_limit: Option<u32>,
}

impl Hosting {
    /// A match with no frame limit.
    pub fn new(setup: Setup, seats: Vec<Option<String>>) -> Self {
        Self { setup, seats, frame_limit: None }
    }

    /// The host is peer 0, and its guests follow in the order of their seats.
    pub(crate) fn session_config(&self) -> SessionConfig {
        let mut guests = 0_u8;
        let owner = |seat: &Option<String>| {
            guests = guests.saturating_add(seat.is_none().into());
            if seat.is_none() { guests } else { 0 }
        };
        SessionConfig::new(0, self.seats.iter().map(owner).collect())
    }
}

pub enum Output {
    Send(Member, Message),
    /// News for the host's player.
    Say(String),
    Start(Plan),
}

struct Guest {
    member: Member,
    name: String,
    link: LinkChoice,
    is_ready: bool,
}

pub struct HostLobby {
    hosting: Hosting,
    link: LinkChoice,
    /// A place for each seat that is left for a guest.
    guests: Vec<Option<Guest>>,
    is_ready: bool,
    round: u8,
}

const FULL: &str = "the room is full: every seat is taken";

impl HostLobby {
    pub fn new(hosting: Hosting, link: LinkChoice) -> Self {
        let guests = hosting.seats.iter().filter(|seat| seat.is_none()).map(|_| None).collect();
        Self { hosting, link, guests, is_ready: false, round: 0 }
    }

    pub fn entered(&self, member: Member) -> Vec<Output> {
        let has_room = self.guests.iter().any(Option::is_none);
        let offer = || Message::Offer(self.hosting.setup.clone());
        vec![Output::Send(
            member,
            if has_room { offer() } else { Message::Refusal(FULL.to_owned()) },
        )]
    }

    pub fn left(&mut self, member: Member) -> Vec<Output> {
        let gone =
            self.guests.iter_mut().filter_map(|place| place.take_if(|it| it.member == member));
        gone.map(|guest| Output::Say(format!("{} has left the room.", guest.name))).collect()
    }

    pub fn set_ready(&mut self) -> Vec<Output> {
        self.is_ready = true;
        self.start_if_all_ready()
    }

    pub fn handle(&mut self, member: Member, message: Message) -> Vec<Output> {
        match message {
            Message::Ready { name, link } => match self.seat(member, plain_name(&name), link) {
                Ok(news) => {
                    news.map(Output::Say).into_iter().chain(self.start_if_all_ready()).collect()
                }
                Err(reason) => vec![Output::Send(member, Message::Refusal(reason.to_owned()))],
            },
            Message::Refusal(reason) => {
                vec![Output::Say(format!(
                    "A guest could not join. It said: {}",
                    plain(&reason, 200)
                ))]
            }
            Message::Offer(_) | Message::Start(_) => Vec::new(),
        }
    }

    /// Seats a guest, or marks it ready again. Gives the news, or the reason for a refusal.
    fn seat(
        &mut self,
        member: Member,
        name: String,
        link: LinkChoice,
    ) -> Result<Option<String>, &'static str> {
        if let Some(guest) = self.guests.iter_mut().flatten().find(|guest| guest.member == member) {
            let was_ready = std::mem::replace(&mut guest.is_ready, true);
            return Ok((!was_ready).then(|| format!("{} wants a rematch.", guest.name)));
        }
        let links: Vec<_> = self.peers().map(|(_, link)| link).chain([link]).collect();
        if links.contains(&LinkChoice::WebRtc) && links.contains(&LinkChoice::Relay) {
            return Err(
                "one player allows only WebRTC and another only the relay; use `--link auto`",
            );
        }
        let place = self.guests.iter_mut().find(|place| place.is_none()).ok_or(FULL)?;
        let news = format!("{name} has joined.");
        *place = Some(Guest { member, name, link, is_ready: true });
        Ok(Some(news))
    }

    fn peers(&self) -> impl Iterator<Item = (Member, LinkChoice)> {
        let guests = self.guests.iter().flatten().map(|guest| (guest.member, guest.link));
        [(HOST, self.link)].into_iter().chain(guests)
    }

    fn start_if_all_ready(&mut self) -> Vec<Output> {
        let is_ready = |place: &Option<Guest>| place.as_ref().is_some_and(|guest| guest.is_ready);
        if !self.is_ready || !self.guests.iter().all(is_ready) {
            return Vec::new();
        }
        let mut guest_names = self.guests.iter().flatten().map(|guest| guest.name.clone());
        let name = |seat: &Option<String>| seat.clone().or_else(|| guest_names.next());
        let plan = Plan {
            setup: self.hosting.setup.clone(),
            names: self.hosting.seats.iter().filter_map(name).collect(),
            owners: self.hosting.session_config().owners,
            frame_limit: self.hosting.frame_limit,
            round: self.round,
            peers: self.peers().collect(),
        };
        self.is_ready = false;
        self.guests.iter_mut().flatten().for_each(|guest| guest.is_ready = false);
        self.round = self.round.wrapping_add(1);
        self.hosting.setup.seed = self.hosting.setup.seed.wrapping_add(1);

        // In the order of the peers: a later one dials an earlier, which must know of it by then.
        let starts = self
            .peers()
            .skip(1)
            .map(|(member, _)| Output::Send(member, Message::Start(plan.clone())));
        starts.chain([Output::Start(plan.clone())]).collect()
    }
}
