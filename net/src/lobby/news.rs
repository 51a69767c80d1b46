//! What happens in a room, as values that a front end can put into its own words.

use std::fmt;

/// Something that has happened in a room. Its text is plain and of limited length. `Display`
/// formats it in English.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomNews {
    /// For the host: a guest has come in.
    #[non_exhaustive]
    Joined {
        /// The guest's name; `None` for a spectator that gave none.
        name: Option<String>,
        /// How many seats are still free.
        free_seats: usize,
    },
    /// For the host: a player has left, between matches.
    #[non_exhaustive]
    Left {
        /// The player's name.
        name: String,
    },
    /// For the host: a guest cannot play this game, or this config.
    #[non_exhaustive]
    GuestCannotPlay {
        /// The reason that the guest's program gave.
        reason: String,
    },
    /// For the host: a guest's program uses another protocol version.
    #[non_exhaustive]
    GuestHasOtherVersion {
        /// The guest's version.
        version: u32,
    },
    /// For a guest: the room exists, but its host is disconnected.
    HostIsAway,
    /// The host has changed the game or its config. Everyone must get ready again.
    RulesChanged,
    /// For a returning host: the replay that it was about to resume cannot be read again.
    ResumedMatchIsLost,
    /// A line of chat, which may be our own.
    #[non_exhaustive]
    Said {
        /// The sender's id, as in [`Person`](crate::Person).
        id: u64,
        /// The sender's name.
        name: String,
        /// The line.
        text: String,
        /// Whether only the sender's team gets it.
        is_for_team: bool,
    },
    /// Another member runs another build, whose rules may differ.
    #[non_exhaustive]
    OtherBuild {
        /// That member's name, or a placeholder.
        who: String,
        /// That member's build.
        theirs: String,
        /// This program's build.
        ours: String,
    },
    /// Only browsers can use this TURN server, as it is over TLS or TCP.
    #[non_exhaustive]
    UnusableIceServer {
        /// The server's URL, without the login.
        url: String,
    },
    /// The server has closed our connection, and we are reconnecting.
    #[non_exhaustive]
    PutOut {
        /// The reason that the server gave.
        reason: String,
    },
}

impl RoomNews {
    /// Whether this news may spoil a match.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::OtherBuild { .. }
                | Self::UnusableIceServer { .. }
                | Self::PutOut { .. }
                | Self::ResumedMatchIsLost
        )
    }

    /// The warning for a member whose build is not ours.
    pub(crate) fn of_build(who: &str, theirs: &str, ours: &str) -> Option<Self> {
        let theirs = super::text::clean_build(theirs);
        (theirs != super::text::clean_build(ours)).then(|| Self::OtherBuild {
            who: who.to_owned(),
            theirs,
            ours: ours.to_owned(),
        })
    }
}

/// The placeholder for a spectator with no name.
pub const A_SPECTATOR: &str = "A spectator";

impl fmt::Display for RoomNews {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined { name, free_seats } => {
                write!(f, "{} has joined.", name.as_deref().unwrap_or(A_SPECTATOR))?;
                match free_seats {
                    0 => Ok(()),
                    1 => write!(f, " One seat is still free."),
                    _ => write!(f, " {free_seats} seats are still free."),
                }
            }
            Self::Left { name } => write!(f, "{name} has left the room."),
            Self::GuestCannotPlay { reason } => {
                write!(f, "A guest could not join. It said: {reason}")
            }
            Self::GuestHasOtherVersion { version } => {
                write!(f, "A guest could not join: {}.", super::message::version_clash(*version))
            }
            Self::PutOut { reason } => {
                write!(f, "The server put us out, as {reason}. Going back in.")
            }
            Self::HostIsAway => write!(f, "Waiting for the host to come back."),
            Self::ResumedMatchIsLost => write!(
                f,
                "The unfinished match cannot be read again, so this room would start a new one. \
                 Leave, and resume it once more."
            ),
            Self::RulesChanged => write!(f, "The host has changed the rules."),
            Self::Said { name, text, is_for_team: true, .. } => {
                write!(f, "{name}, to the team: {text}")
            }
            Self::Said { name, text, .. } => write!(f, "{name}: {text}"),
            Self::OtherBuild { who, theirs, ours } => write!(
                f,
                "{who} runs {theirs} and this is {ours}; if they differ in the rules, the match \
                 will stop."
            ),
            Self::UnusableIceServer { url } => write!(
                f,
                "{url} is not used here: only browsers can use TURN over TLS or TCP. Give a turn: \
                 server over UDP as well."
            ),
        }
    }
}
