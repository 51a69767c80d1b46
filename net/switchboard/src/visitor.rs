//! A connection's hello.

use std::net::IpAddr;

use bitstep_room::protocol::{Attempt, Hello, Notice, PROTOCOL};
use bitstep_room::{Member, RoomCode};

/// Someone who asks to enter a room.
pub struct Visitor {
    pub(crate) member: Member,
    pub(crate) is_host: bool,
    pub(crate) attempt: Attempt,
    pub(crate) address: IpAddr,
    has_other_page: bool,
}

impl Visitor {
    /// Reads a hello. `page` is the version of the page that the server gives out. An error is the
    /// notice to send back.
    pub fn read(
        hello: &[u8],
        code: RoomCode,
        page: Option<&str>,
        address: IpAddr,
    ) -> Result<Self, Notice> {
        let hello: Hello = serde_json::from_slice(hello)
            .map_err(|_| Notice::refused("its hello cannot be read"))?;
        let visitor = Self {
            member: hello.secret.member(),
            is_host: hello.secret.room() == code,
            attempt: hello.attempt,
            address,
            has_other_page: hello.page.is_some_and(|theirs| page != Some(&theirs)),
        };
        if let Err(refusal) = check_protocol(hello.protocol) {
            return Err(visitor.check_page().err().unwrap_or(refusal));
        }
        Ok(visitor)
    }

    /// The visitor's id.
    pub fn member(&self) -> Member {
        self.member
    }

    /// Checks that this visitor may open the room, which does not exist.
    pub fn check_opening(&self) -> Result<(), Notice> {
        self.check_page()?;
        if self.is_host { Ok(()) } else { Err(Notice::NoRoom) }
    }

    pub(crate) fn check_page(&self) -> Result<(), Notice> {
        if self.has_other_page {
            return Err(Notice::refused(
                "this page is from another version of the server; reload it",
            ));
        }
        Ok(())
    }
}

pub fn check_protocol(protocol: u32) -> Result<(), Notice> {
    if protocol == PROTOCOL {
        return Ok(());
    }
    Err(Notice::Refused(format!(
        "this program speaks protocol {protocol}, and the server speaks protocol {PROTOCOL}; \
         update the older one"
    )))
}
