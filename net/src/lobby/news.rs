//! What happens in a room, as values that a front end can word for itself.

use std::fmt;

/// Something that has happened in a room. Its text is plain and of limited length. `Display` words it
/// in English.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomNews {
    /// For the host: a guest has come in.
    #[non_exhaustive]
    Joined {
        /// `None` for a spectator that gave none.
        name: Option<String>,
        /// How many seats are still free.
        free_seats: usize,
    },
    /// For the host: a player has gone, between matches.
    #[non_exhaustive]
    Left {
        /// Who.
        name: String,
    },
    /// For the host: a guest cannot play this game, or this config.
    #[non_exhaustive]
    GuestCannotPlay {
        /// In the words of the guest's program.
        reason: String,
    },
    /// For the host: a guest's program plays online by another version.
    #[non_exhaustive]
    GuestHasOtherVersion {
        /// That version.
        version: u32,
    },
    /// For a guest: the room is there, and its host's connection is down.
    HostIsAway,
    /// The host has changed the game or its config. Everyone must get ready again.
    RulesChanged,
    /// A line of chat, which may be our own.
    #[non_exhaustive]
    Said {
        /// As in [`Person`](crate::Person).
        id: u64,
        /// Who.
        name: String,
        /// What.
        text: String,
    },
    /// Another member runs another build, whose rules may differ.
    #[non_exhaustive]
    OtherBuild {
        /// Its player's name, or what stands for one.
        who: String,
        /// Its build.
        theirs: String,
        /// This program's.
        ours: String,
    },
    /// Only browsers can use this TURN server, as it is over TLS or TCP.
    #[non_exhaustive]
    UnusableIceServer {
        /// Its address, without the login.
        url: String,
    },
    /// The server has ended our connection, which is being opened again.
    #[non_exhaustive]
    PutOut {
        /// In the server's words.
        reason: String,
    },
}

impl RoomNews {
    /// Whether it may spoil a match.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::OtherBuild { .. } | Self::UnusableIceServer { .. } | Self::PutOut { .. }
        )
    }

    /// The warning for a member whose build is not ours.
    pub(crate) fn of_build(who: &str, theirs: &str, ours: &str) -> Option<Self> {
        let theirs = super::text::clean_build(theirs);
        (theirs != ours).then(|| Self::OtherBuild {
            who: who.to_owned(),
            theirs,
            ours: ours.to_owned(),
        })
    }
}

/// What stands for the name of one who only watches.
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
            Self::RulesChanged => write!(f, "The host has changed the rules."),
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
