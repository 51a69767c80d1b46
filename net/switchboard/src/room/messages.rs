//! What a room does with a member's messages.

use std::time::Duration;

use bitstep_room::protocol::{Notice, Request, SEVERAL, envelope, open_envelope, open_for_several};
use bitstep_room::{Member, Rate};

use super::{MEMBER_LIMIT, Room};
use crate::member::Line;
use crate::usage::{Excess, UNASKED_OVERHEAD};

/// The most bytes in a request. The longest request lists a full room.
const REQUEST_LIMIT: usize = 6 << 10;
/// The rate limit on the total bytes that a member receives from senders it has not named as players.
const UNASKED_BYTES: Rate = Rate::per_second(128 << 10, 256 << 10);

impl<L: Line> Room<L> {
    /// Counts a frame that carries no message against a member's rate limits.
    pub fn count(&mut self, member: Member, length: usize, now: Duration) -> Result<(), Excess> {
        self.members.get_mut(&member).map_or(Ok(()), |own| own.usage.count(length, now))
    }

    /// Handles a member's message. Malformed messages are ignored, and so are those of a connection
    /// that has been replaced. After an error, the caller ends the connection.
    pub fn hear(
        &mut self,
        member: Member,
        line: &L,
        is_binary: bool,
        data: &[u8],
        now: Duration,
    ) -> Result<(), Excess> {
        let Some(own) = self.occupant(member, line) else { return Ok(()) };
        own.usage.count(data.len(), now)?;
        if !is_binary {
            if data.len() <= REQUEST_LIMIT
                && let Ok(request) = serde_json::from_slice(data)
            {
                return self.grant(member, line, request, now);
            }
            return Ok(());
        }
        match open_envelope(data) {
            Some((SEVERAL, rest)) => match open_for_several(rest) {
                Some((to, contents)) if own.usage.count_copies(to.len(), contents.len(), now) => {
                    self.relay(member, &to, contents, now)
                }
                _ => Ok(()),
            },
            Some((to, contents)) => self.relay(member, &[to], contents, now),
            None => Ok(()),
        }
    }

    fn grant(
        &mut self,
        member: Member,
        line: &L,
        request: Request,
        now: Duration,
    ) -> Result<(), Excess> {
        let Some(own) = self.members.get_mut(&member) else { return Ok(()) };
        match request {
            Request::Ping => {
                line.tell(&Notice::Pong);
                self.note_ping(member, now);
            }
            Request::Witness => self.bear_witness(member, now),
            Request::Leave => {
                own.place.is_leaving_for_good = true;
                line.keep(&own.place);
            }
            Request::Players(mut players) => {
                players.truncate(MEMBER_LIMIT);
                players.sort_unstable();
                if own.place.is_host {
                    self.state.players.clone_from(&players);
                }
                own.place.players = Some(players);
                line.keep(&own.place);
            }
            Request::List(listing) if own.place.is_host && listing.is_within_limits() => {
                own.usage.count_listing(now)?;
                if self.state.listing.as_ref().is_none_or(|last| last.free_seats == 0) {
                    self.state.waiting_since = now;
                }
                self.set_listing(Some(listing));
            }
            Request::Unlist if own.place.is_host => self.set_listing(None),
            Request::List(_) | Request::Unlist => {}
        }
        Ok(())
    }

    /// Forwards `contents` to members of the same room.
    fn relay(
        &mut self,
        from: Member,
        to: &[Member],
        contents: &[u8],
        now: Duration,
    ) -> Result<(), Excess> {
        let is_host = self.members.get(&from).is_some_and(|own| own.place.is_host);
        for to in to {
            let Some(receiver) = self.members.get(to) else { continue };
            let named = receiver.place.players.as_ref();
            if is_host || named.is_none_or(|named| named.binary_search(&from).is_ok()) {
                receiver.line.relay(from, envelope(from, contents));
            } else if let Some(own) = self.members.get_mut(&from)
                && own.usage.count_unasked(contents.len(), now)?
                && let Some(receiver) = self.members.get_mut(to)
                && receiver.unasked_bytes.spend(
                    UNASKED_BYTES,
                    contents.len() + UNASKED_OVERHEAD,
                    now,
                )
            {
                receiver.line.relay(from, envelope(from, contents));
            }
        }
        Ok(())
    }
}
