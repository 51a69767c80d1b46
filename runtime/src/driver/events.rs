//! Handles each event of a local match or a room. No arm here is a wildcard.
#![deny(clippy::wildcard_enum_match_arm)]

use bitstep_net::RoomNews;
use bitstep_net::internal::RoomEvent;
use bitstep_replays::HandOver;

use super::Driver;
use crate::ending::Ending;
use crate::error::Error;
use crate::event::{Event, Warning};
use crate::evidence::Evidence;
use crate::local::LocalEvent;
use crate::source::Source;

impl Driver {
    /// Handles the source's events, and then the `result` of the call that caused them.
    pub(super) fn take_in(&mut self, result: Result<(), Error>) {
        loop {
            let handled = match &mut self.source {
                Source::Local(local) => local.poll().map(|event| self.on_local_event(event)),
                Source::Online(source) => {
                    source.online.poll_event().map(|event| self.on_room_event(event))
                }
            };
            match handled {
                None => break,
                Some(Err(error)) => self.fail(error),
                Some(Ok(())) => {}
            }
        }
        if let Err(error) = result {
            self.fail(error);
        }
    }

    fn on_local_event(&mut self, event: LocalEvent) -> Result<(), Error> {
        match event {
            LocalEvent::Entered(rules) => self.enter(rules),
            LocalEvent::Started(start) => self.begin_match(*start)?,
            LocalEvent::HandOver(hand_over, names) => self.hand_over(hand_over, names),
            LocalEvent::Frame(frame) => self.settle(frame),
            LocalEvent::Ended(ending) => self.end_match(ending, None),
        }
        Ok(())
    }

    fn on_room_event(&mut self, event: RoomEvent) -> Result<(), Error> {
        const HAS_RULES: &str = "a member knows the rules once it has entered";
        const HAS_MATCH: &str = "a match is kept from its start until the next begins";
        let source = self.source.online_mut()?;
        let current = source.online.current_match();
        match event {
            RoomEvent::Entered => {
                let rules = source.online.rules().expect(HAS_RULES).clone();
                // One warning, on the way in, is enough.
                if let Some(error) = source.save_error.take() {
                    self.warn(Warning::TokenNotSaved(error));
                }
                self.enter(rules);
            }
            RoomEvent::TokenChanged => source.save(),
            RoomEvent::Moved(invite) => {
                source.invite = invite.clone();
                self.events.push_back(Event::Moved(invite));
            }
            RoomEvent::LinkDead => self.events.push_back(Event::LinkDead),
            RoomEvent::News(RoomNews::RulesChanged) => {
                let rules = source.online.rules().expect(HAS_RULES).clone();
                self.change_rules(rules);
            }
            RoomEvent::News(news) => self.events.push_back(Event::Room(news)),
            RoomEvent::Started { local_seats, start } => {
                source.online.set_ready(false);
                let start = source.match_start(local_seats, start).expect(HAS_MATCH);
                self.begin_match(start)?;
            }
            RoomEvent::LocalSeats(seats) => {
                self.change_seats(&seats).inspect_err(|_| self.source.quit())?;
            }
            RoomEvent::HandOver { frame, seat, name } => {
                let names = current.expect(HAS_MATCH).names().to_vec();
                self.hand_over(HandOver::new(frame, seat, name), names);
            }
            RoomEvent::Frame(frame) => self.settle(frame),
            RoomEvent::LiveFrame { frame, drop_ins } => {
                let names = current.expect(HAS_MATCH).names().to_vec();
                self.settle_ahead(frame, names, drop_ins);
            }
            RoomEvent::Ended => {
                let ended = current.expect(HAS_MATCH);
                let (ending, evidence) = (Ending::of_online(ended), Evidence::of(ended));
                self.end_match(ending, evidence);
            }
        }
        Ok(())
    }
}
