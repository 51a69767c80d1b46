//! The lobby messages between host and guests, and their version.

use data_encoding::BASE64;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::description::Lobby;
use super::request::SeatRequest;

/// The version of everything that members send each other: lobby messages, signals and a session's
/// packets. The server reads none of that, so it serves every version.
const VERSION: u32 = 4;
/// A message of more bytes than this is compressed, at this level.
const PACKED_FROM: usize = 4 << 10;
const COMPRESSION_LEVEL: u8 = 2;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// From a guest.
    #[serde(rename = "wish")]
    Request(Box<SeatRequest>),
    /// From the host.
    Lobby(Box<Lobby>),
    /// From the host: too few seats are free.
    Full,
    /// From the host, in place of the room's description.
    Locked,
    Removed,
    /// From either: why this guest will not play.
    Refusal(String),
    /// From a guest: a line of chat for everyone.
    Chat(String),
    /// From a guest: a line of chat for its team.
    TeamChat(String),
    /// From a guest: pause the match.
    Pause,
    /// From a guest: the pause may end.
    GoOn,
    /// From the host: a member's line of chat.
    Said {
        id: u64,
        name: String,
        text: String,
        #[serde(default, skip_serializing_if = "super::is_default")]
        is_for_team: bool,
    },
    /// A long message: its deflated bytes, in Base64.
    Packed(String),
    /// Stands for any message of this other version.
    #[serde(skip)]
    OtherVersion(u32),
}

/// The wrapper of every message. Its format is the same in every version.
#[derive(Serialize, Deserialize)]
struct Envelope<M> {
    version: u32,
    message: M,
}

impl Message {
    pub fn write(&self) -> Vec<u8> {
        let plain = self.write_plain();
        if plain.len() <= PACKED_FROM {
            return plain;
        }
        Self::Packed(BASE64.encode(&compress_to_vec(&plain, COMPRESSION_LEVEL))).write_plain()
    }

    fn write_plain(&self) -> Vec<u8> {
        serde_json::json!(Envelope { version: VERSION, message: self }).to_string().into_bytes()
    }

    /// Reads a message of up to `limit` bytes, packed or not.
    pub fn read(bytes: &[u8], limit: usize) -> Option<Self> {
        match (bytes.len() <= limit).then(|| Self::read_plain(bytes))?? {
            Self::Packed(text) => {
                let packed = BASE64.decode(text.as_bytes()).ok()?;
                Self::read_plain(&decompress_to_vec_with_limit(&packed, limit).ok()?)
            }
            message => Some(message),
        }
    }

    fn read_plain(bytes: &[u8]) -> Option<Self> {
        let version = serde_json::from_slice::<Envelope<IgnoredAny>>(bytes).ok()?.version;
        if version != VERSION {
            return Some(Self::OtherVersion(version));
        }
        let envelope: Envelope<Self> = serde_json::from_slice(bytes).ok()?;
        Some(envelope.message)
    }
}

/// What two programs must have in common to share a public room.
pub fn room_kind(game: &str, rules: u32) -> String {
    format!("{game}@{rules}, online {VERSION}")
}

/// Why a program of another version cannot play with this one.
pub fn version_clash(theirs: u32) -> String {
    format!(
        "its program plays online by version {theirs}, and this one by version {VERSION}; \
         update the older one"
    )
}

/// A message may be added, and so may a key that has a default. Any other change here needs a new `VERSION`.
#[test]
fn each_message_of_this_version_is_read_and_written_whole() {
    use serde_json::{Value, json};
    let hosting = json!({
        "setup": {"game": "toy", "rules": 1, "seed": 7, "config": {}, "picks": [null, 3]},
        "guest_seats": [1], "frame_limit": 600, "netcode": "rollback", "input_delay": 2,
        "rejoin_time": {"secs": 30, "nanos": 0}, "runs_server": true,
    });
    let drop_in = json!({
        "seat": 2, "member": 13, "link": "auto", "name": "Late", "is_first": true,
        "has_left": false,
    });
    let plan = json!({
        "hosting": hosting, "names": ["Host", "Guest"], "owners": [0, 1], "round": 4,
        "peers": [[11, "web_rtc"], [12, "relay"]], "drop_in_seats": [2], "guests": [drop_in], "authority": "referee",
    });
    let lobby = json!({
        "hosting": hosting, "plan": plan, "spectators": 1, "countdown": {"secs": 3, "nanos": 0},
        "seats": [{"name": "Host", "is_ready": true, "member": 11, "link": "auto"}, null],
        "round": 5, "host_link": "auto", "build": "0.1.0",
    });
    let profile = json!({"names": ["Guest"], "is_person": true, "build": "0.1.0"});
    let wish = json!({"profile": profile, "link": "relay", "picks": [3], "ready_for": 5});
    for message in [
        json!({"wish": wish}),
        json!({"lobby": lobby}),
        json!("full"),
        json!("locked"),
        json!("removed"),
        json!({"refusal": "no"}),
    ] {
        let sent = json!({"version": 4, "message": message});
        let read = Message::read(sent.to_string().as_bytes(), PACKED_FROM);
        let written = read.unwrap_or_else(|| panic!("cannot read {sent}")).write();
        assert_eq!(serde_json::from_slice::<Value>(&written).unwrap(), sent);
    }
}
