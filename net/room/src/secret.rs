//! Identity. Each member generates a secret, and is identified by its hash. A room's code is the hash of the
//! host's secret. So a returning member can prove its identity to any server, even a restarted one.

use data_encoding::BASE32_DNSSEC as BASE32;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A member's id: the first 64 bits of a secret's hash.
pub type Member = u64;

/// Proves a member's identity. It is sent only to the server.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// Generates a secret of 160 random bits.
    pub fn random() -> std::io::Result<Self> {
        let mut bytes = [0; 20];
        getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
        Ok(Self(BASE32.encode(&bytes)))
    }

    /// The code of the room that this secret can open.
    pub fn room(&self) -> RoomCode {
        let hash = Sha256::digest(&self.0);
        RoomCode(std::array::from_fn(|index| hash[index]))
    }

    /// The id of the member that holds this secret.
    pub fn member(&self) -> Member {
        self.room().host()
    }
}

/// 120 bits that cannot be guessed: knowing them is what lets a guest in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct RoomCode([u8; 15]);

impl RoomCode {
    /// The code's length as text.
    pub const LETTERS: usize = 24;

    /// Reads a code in either letter case.
    pub fn parse(text: &str) -> Option<Self> {
        BASE32.decode(text.as_bytes()).ok()?.try_into().ok().map(Self)
    }

    /// The member who can open the room.
    pub fn host(self) -> Member {
        Member::from_le_bytes(std::array::from_fn(|index| self.0[index]))
    }
}

impl std::fmt::Display for RoomCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&BASE32.encode(&self.0))
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> Self {
        code.to_string()
    }
}

impl TryFrom<String> for RoomCode {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("not a room's code")
    }
}
