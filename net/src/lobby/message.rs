//! What hosts and guests say to each other, and in which version.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Lobby, Wish};

/// The version of all that members say to each other: in the lobby, in signals and in a session's
/// packets. The server reads none of that, so it serves every version.
const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// From a guest.
    Wish(Wish),
    /// From the host.
    Lobby(Box<Lobby>),
    /// From the host: too few seats are free.
    Full,
    /// From either: why this guest will not play.
    Refusal(String),
    /// Stands for any message of another version, and says so in words.
    #[serde(skip)]
    Foreign(String),
}

/// This keeps its form in every version.
#[derive(Serialize, Deserialize)]
struct Envelope<M> {
    version: u32,
    message: M,
}

impl Message {
    pub fn write(&self) -> Vec<u8> {
        serde_json::json!(Envelope { version: VERSION, message: self }).to_string().into_bytes()
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        match serde_json::from_slice::<Envelope<IgnoredAny>>(bytes).ok()?.version {
            VERSION => serde_json::from_slice(bytes).ok().map(|it: Envelope<Self>| it.message),
            theirs => Some(Self::Foreign(format!(
                "its program plays online by version {theirs}, and this one by version {VERSION}; \
                 update the older one"
            ))),
        }
    }
}
