//! A public room: how it is listed, and who may learn this machine's address.

use bitstep_room::protocol::Listing;

use super::RoomClient;
use crate::link::{DirectLinks, LinkChoice};
use crate::lobby::{Lobby, Occupant, room_kind};
use crate::online::event::RoomEvent;

impl RoomClient {
    /// Whether this machine keeps to the relay only to hide its address.
    pub fn is_hiding_address(&self) -> bool {
        self.choice == LinkChoice::Auto && self.direct == DirectLinks::Nowhere
    }

    /// Allows direct links, to each peer that does so too, from the next match on.
    pub fn allow_direct_links(&mut self) {
        self.direct = DirectLinks::Everywhere;
        self.choose_link();
    }

    pub(super) fn expect_strangers(&mut self) {
        if !std::mem::replace(&mut self.token.is_among_strangers, true) {
            self.events.push_back(RoomEvent::TokenChanged);
        }
        if self.direct == DirectLinks::InPrivateRooms {
            self.direct = DirectLinks::Nowhere;
        }
        self.choose_link();
    }

    fn choose_link(&mut self) {
        let choice = if self.is_hiding_address() { LinkChoice::Relay } else { self.choice };
        if std::mem::replace(&mut self.request.link, choice) != choice {
            self.links.choose(choice, self.now);
            self.send_request();
        }
    }

    /// For a host: keeps the server's listing up to date.
    pub(super) fn follow_listing(&mut self) {
        let is_public = |lobby: &&Lobby| lobby.hosting.is_public && self.is_host();
        let lobby = self.lobby.as_ref().filter(is_public).filter(|_| !self.has_quit);
        self.links.room.list(lobby.map(listing), self.now);
    }
}

fn listing(lobby: &Lobby) -> Listing {
    let is_free = |seat: &&Option<Occupant>| match seat {
        Some(occupant) => occupant.is_stand_in,
        None => lobby.plan.is_none(),
    };
    // A host who has not answered the last result may have walked away.
    let is_unready = |it: &Occupant| it.is_local && !it.is_ready;
    let is_resting = lobby.plan.is_none()
        && lobby.last_result.is_some()
        && lobby.seats.iter().flatten().any(is_unready);
    let free_seats =
        if lobby.is_locked || is_resting { 0 } else { lobby.seats.iter().filter(is_free).count() };
    Listing {
        kind: room_kind(&lobby.hosting.setup.game, lobby.hosting.setup.rules),
        name: lobby.me().map(|host| host.name.clone()).unwrap_or_default(),
        seats: lobby.seats.len() as u8,
        free_seats: free_seats as u8,
    }
}
