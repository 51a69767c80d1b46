//! A member's status, its timeouts, and when they become errors.

use std::time::Duration;

use bitstep_room::protocol::HOST_PATIENCE;

use super::{REASON_LIMIT, Role, RoomClient};
use crate::error::OnlineError;
use crate::lobby::text::clean;
use crate::online::phase::Connection;
use crate::online::status::{Awaited, Exit, Status};

/// How long a lost connection to the room is retried before it is an error.
const RECONNECT_LIMIT: Duration = Duration::from_secs(30);
/// How long a program waits for a host to describe its room. A person waits for [`HOST_PATIENCE`].
const ANSWER_LIMIT: Duration = Duration::from_secs(5);

impl RoomClient {
    pub fn status(&self) -> Status {
        match (self.exit, self.wait()) {
            (Some(exit), _) => Status::Out(exit),
            (None, Some((awaited, until))) if self.now >= until => Status::Stranded(awaited),
            (None, Some((awaited, until))) => Status::Waiting(awaited, until - self.now),
            (None, None) if self.admission.has_entered() => Status::InRoom,
            (None, None) => Status::Entering,
        }
    }

    pub fn try_again(&mut self) {
        if !self.status().is_failure()
            || !matches!(self.exit, None | Some(Exit::Full | Exit::Refused))
        {
            return;
        }
        self.clear_exit();
        self.has_tried_again = true;
        self.connection.start_over(self.now);
        if let Role::Guest { host_away_since: Some(since) } = &mut self.role {
            *since = self.now;
        }
        self.links.room.try_now();
        self.send_request();
    }

    /// Records a failure. The first cause is kept, unless the new one is more final.
    pub(super) fn fail(&mut self, error: OnlineError) {
        self.matches.call_off();
        let exit = match error {
            OnlineError::Locked => Exit::Locked,
            OnlineError::Removed => Exit::Removed,
            OnlineError::HostLeft => Exit::HostLeft,
            OnlineError::Replaced => Exit::Replaced,
            OnlineError::Full => Exit::Full,
            _ => Exit::Refused,
        };
        let overrules = matches!(exit, Exit::Replaced | Exit::Removed | Exit::HostLeft)
            && self.exit != Some(Exit::Replaced);
        if self.exit != Some(exit) && (self.exit.is_none() || overrules) {
            self.exit = Some(exit);
            self.exit_error = Some(error);
        }
    }

    pub(super) fn clear_exit(&mut self) {
        self.exit = None;
        self.exit_error = None;
        self.is_refused_by_server = false;
        self.reported_failure = None;
    }

    /// Returns each failure once, after the running match has closed.
    pub(super) fn report_failure(&mut self) -> Result<(), OnlineError> {
        let status = self.status();
        let stranded_since = &mut self.links.room.stranded_since;
        *stranded_since = status.is_failure().then(|| stranded_since.unwrap_or(self.now));
        // A front end may drop a member that has failed, and retry with its token.
        self.links.may_come_back = status.is_failure() && !self.has_quit;
        if !status.is_failure() {
            self.reported_failure = None;
        }
        let is_news = status.is_failure() && self.reported_failure != Some(status);
        if !is_news || !self.matches.is_between() || !self.is_match_closed() {
            return Ok(());
        }
        self.reported_failure = Some(status);
        match status {
            Status::Stranded(awaited) => Err(self.error_for(awaited)),
            _ => self.exit_error.take().map_or(Ok(()), Err),
        }
    }

    /// What this member is waiting for, and when that times out.
    fn wait(&self) -> Option<(Awaited, Duration)> {
        let is_person = self.request.profile.is_person;
        if let Connection::Down { since, awaited } = self.connection {
            // A newcomer fails at once. A member that is rejoining a match may have met a server restart.
            let is_newcomer =
                !self.has_been_welcome && self.token.plan.is_none() && !self.has_tried_again;
            let limit = match awaited {
                _ if is_newcomer => Duration::ZERO,
                // A person may need a while to ask for the new link, and to paste it.
                Awaited::Link if is_person => HOST_PATIENCE,
                _ => RECONNECT_LIMIT,
            };
            return Some((awaited, since + limit));
        }
        let Role::Guest { host_away_since: Some(since) } = self.role else { return None };
        let limit = if is_person || self.lobby.is_some() || self.token.plan.is_some() {
            HOST_PATIENCE
        } else {
            ANSWER_LIMIT
        };
        let is_answering =
            self.links.present.contains(&self.host()) && self.now < since + ANSWER_LIMIT;
        (self.admission.has_entered() || !is_answering).then_some((Awaited::Host, since + limit))
    }

    fn error_for(&self, awaited: Awaited) -> OnlineError {
        match awaited {
            Awaited::Host => OnlineError::HostAway,
            Awaited::Link => OnlineError::DeadLink,
            Awaited::Server if let Some(cause) = &self.links.room.full_because => {
                OnlineError::ServerFull(clean(cause, REASON_LIMIT))
            }
            Awaited::Server | Awaited::Room if self.has_been_welcome => OnlineError::RoomLost,
            Awaited::Room => OnlineError::NoRoom,
            Awaited::Server => OnlineError::Unreachable {
                server: self.invite.server().to_string(),
                cause: self.closed_because.clone(),
            },
        }
    }
}
