//! The room's WebSocket. Text messages are JSON between a member and the server. Binary messages
//! are relayed between members, and the server reads only their address.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Invite, Member, RoomCode, Secret, ServerUrl};

/// The version of the protocol between a member and the server. New keys and notices need no new
/// version, because both sides ignore unknown ones.
pub const PROTOCOL: u32 = 1;

/// The most bytes in one WebSocket message.
pub const MESSAGE_LIMIT: usize = 256 << 10;

/// How long a room waits for a host whose connection has dropped, as a phone's does while its
/// owner sends the invite.
pub const HOST_PATIENCE: Duration = Duration::from_secs(300);

/// The longest gap between two pings of a member that is in steady touch with the server.
pub const STEADY_GAP: Duration = Duration::from_millis(2500);

/// The time between a member's pings on a calm server, unless an [inquiry](Notice::Inquiry) is running.
pub const CALM_PING_GAP: Duration = Duration::from_secs(15);

/// A member's first message. `protocol` keeps its name and meaning in every version.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    /// The sender's [`PROTOCOL`].
    pub protocol: u32,
    /// The member's secret. Only the secret whose hash is the room's code can open the room.
    #[serde(default)]
    pub secret: Secret,
    /// From a browser: the version of the page that it loaded.
    #[serde(default)]
    pub page: Option<String>,
    /// Orders a member's connections, so that a delayed hello can't replace a later connection.
    #[serde(default)]
    pub attempt: Attempt,
}

/// A member's incarnation, and the number of its connection attempt within that incarnation.
pub type Attempt = (u16, u32);

/// What a member tells the server after its hello.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// A keep-alive. A browser cannot send WebSocket ping frames.
    Ping,
    /// The member is leaving, and will not be back.
    Leave,
    /// The members that the sender plays with or watches. Messages to it from any other member but
    /// the host are then tightly rate-limited. Members that the host names can always reconnect.
    Players(Vec<Member>),
    /// Asks for a [`Notice::Witness`].
    Witness,
    /// From the host: lists the room for strangers, until this connection ends.
    List(Listing),
    /// From the host: takes the room off that list.
    Unlist,
}

/// What strangers are shown of a public room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// Names the game and the versions that a guest must have. The server only compares it.
    pub kind: String,
    /// The host's name.
    pub name: String,
    /// How many seats the match has.
    pub seats: u8,
    /// How many of them a newcomer could take.
    pub free_seats: u8,
}

impl Listing {
    /// Whether each text has at most 200 bytes.
    pub fn is_within_limits(&self) -> bool {
        self.kind.len().max(self.name.len()) <= 200
    }
}

/// The one message of a connection to [`directory_url`].
#[derive(Serialize, Deserialize)]
pub struct Question {
    /// The sender's [`PROTOCOL`].
    pub protocol: u32,
    /// As in [`Listing`].
    pub kind: String,
    /// If given, the answer is [`Notice::Found`], and otherwise [`Notice::Rooms`].
    pub seeker: Option<Seeker>,
}

/// Someone who wants seats in any public room.
#[derive(Clone, Serialize, Deserialize)]
pub struct Seeker {
    /// A random number, which is the same each time that this seeker asks.
    pub ticket: u64,
    /// How many seats it needs.
    pub seats: u8,
    /// How many seats would be free in a room that it opened.
    pub offered_seats: u8,
    /// The rooms that have not let it in.
    pub tried: Vec<RoomCode>,
}

/// What a [`Seeker`] should do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Enter this room. No other seeker is sent to the same seats for a few seconds.
    Enter(RoomCode),
    /// Ask again shortly: another seeker is opening a room.
    Wait,
    /// Open a public room.
    Open,
}

/// What the server tells a member. `Refused` keeps its form in every version.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The member is in the room.
    Welcome {
        /// The other members in the room.
        present: Vec<Member>,
        /// The STUN and TURN servers for every member to use.
        ice_servers: Vec<String>,
        /// For the host: how long the server had not heard from it.
        #[serde(default)]
        away_for: Duration,
        /// Whether the server reads [`envelope_for_several`].
        #[serde(default)]
        copies: bool,
        /// Whether the server wants a ping only every [`CALM_PING_GAP`].
        #[serde(default)]
        is_calm: bool,
        /// Whether strangers may be in the room.
        #[serde(default)]
        is_public: bool,
    },
    /// The member is refused or disconnected, for this reason. A member that had been admitted may reconnect.
    Refused(String),
    /// The room does not exist. Unlike a refusal, this may be temporary: a host reopens its room
    /// after a server restart.
    NoRoom,
    /// A later connection has given the same secret.
    Replaced,
    /// Another member has come in.
    Entered(Member),
    /// Another member's connection has ended.
    Left {
        /// The member that left.
        member: Member,
        /// Whether it said that it will not be back.
        for_good: bool,
    },
    /// The answer to a ping.
    Pong,
    /// Reports which members are continuously connected, judged by their pings.
    Witness {
        /// How long the requester's pings have arrived with no gap over [`STEADY_GAP`].
        steady_for: Duration,
        /// The members that are still connected but have missed a ping, each with the time since its last.
        quiet: Vec<(Member, Duration)>,
    },
    /// Replaces the ICE servers of the welcome, before their TURN password expires.
    IceServers(Vec<String>),
    /// From a calm server: a member is asking for a witness, so all must ping every second. It is
    /// repeated for as long as that lasts.
    Inquiry,
    /// The host has listed the room, so strangers may come.
    Public,
    /// The best of the public rooms.
    Rooms(Vec<(RoomCode, Listing)>),
    /// The answer to a seeker.
    Found(Answer),
}

/// The prefix of a full server's refusal, in every version. It is not a separate notice, so that a
/// program of any version can show it.
const SERVER_FULL: &str = "the server is full: ";

impl Notice {
    /// A refusal for this reason.
    pub fn refused(reason: &str) -> Self {
        Self::Refused(reason.to_owned())
    }

    /// A full server's refusal, after which a member keeps retrying.
    pub fn server_full(cause: &str) -> Self {
        Self::Refused(format!("{SERVER_FULL}{cause}"))
    }

    /// The cause, if this is a full server's refusal.
    pub fn as_server_full(&self) -> Option<&str> {
        let Self::Refused(reason) = self else { return None };
        reason.strip_prefix(SERVER_FULL)
    }
}

/// The address of a room's WebSocket.
pub fn socket_url(invite: &Invite) -> String {
    format!("{invite}/socket").replacen("http", "ws", 1)
}

/// The address of the WebSocket at which a server lists its public rooms.
pub fn directory_url(server: &ServerUrl) -> String {
    format!("{server}/rooms/socket").replacen("http", "ws", 1)
}

/// A binary message: a member, then the contents. On the way to the server the member is the
/// receiver, and on the way out it is the sender.
pub fn envelope(member: Member, contents: &[u8]) -> Vec<u8> {
    [&member.to_le_bytes(), contents].concat()
}

/// Reads what [`envelope`] writes.
pub fn open_envelope(message: &[u8]) -> Option<(Member, &[u8])> {
    let (member, contents) = message.split_first_chunk()?;
    Some((Member::from_le_bytes(*member), contents))
}

/// The address of a message that the server copies. No member has it.
pub const SEVERAL: Member = 0;

/// A binary message for up to 255 members: [`SEVERAL`], their count, each member, and the contents.
pub fn envelope_for_several(members: &[Member], contents: &[u8]) -> Vec<u8> {
    let addresses: Vec<u8> = members.iter().flat_map(|member| member.to_le_bytes()).collect();
    envelope(SEVERAL, &[&[members.len() as u8], &addresses[..], contents].concat())
}

/// Reads what follows [`SEVERAL`]. Each member is returned once.
pub fn open_for_several(message: &[u8]) -> Option<(Vec<Member>, &[u8])> {
    let (count, rest) = message.split_first()?;
    let (addresses, contents) = rest.split_at_checked(usize::from(*count) * size_of::<Member>())?;
    let mut members: Vec<_> =
        addresses.as_chunks().0.iter().map(|it| Member::from_le_bytes(*it)).collect();
    members.sort_unstable();
    members.dedup();
    Some((members, contents))
}
