//! The system's limit on open files, of which each connection takes one.

use crate::listener::CONNECTION_LIMIT;
use crate::shares::Limits;

/// Files reserved for the rest of the program.
const OTHER_FILES: usize = 32;
/// The limit that is assumed where it cannot be raised.
const USUAL_LIMIT: u64 = 1024;

/// Raises the limit as far as is needed and allowed, and returns the number of members that then fit.
pub fn make_room_for_members() -> usize {
    let wanted = Limits::SERVER.members + CONNECTION_LIMIT + OTHER_FILES;
    let files = rlimit::increase_nofile_limit(wanted as u64).unwrap_or_else(|error| {
        tracing::warn!("cannot raise the limit on open files: {error}");
        USUAL_LIMIT
    });
    let files = usize::try_from(files).unwrap_or(usize::MAX);
    // A full server still needs files for its pages, and to say that it is full.
    let members = (files - files / 16).saturating_sub(OTHER_FILES).min(Limits::SERVER.members);
    if members < Limits::SERVER.members {
        tracing::warn!(
            "the system allows {files} open files, which is enough for {members} members. For \
             more, raise `ulimit -Hn`, or systemd's LimitNOFILE, to {wanted}"
        );
    }
    members
}
