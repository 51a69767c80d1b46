//! Who is who. Each member makes up a secret, and is known by its hash; a room's code is the hash
//! of its host's. So a member that comes back proves who it is to any server, even a restarted one.

use data_encoding::BASE32_DNSSEC as BASE32;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The first 64 bits of a secret's hash.
pub type Member = u64;

/// What proves who a member is. Only the server is ever shown it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Secret(String);

impl Secret {
    /// A new one, of 160 random bits.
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

    /// The member that it stands for.
    pub fn member(&self) -> Member {
        self.room().host()
    }
}

/// 120 bits that cannot be guessed: knowing them is what lets a guest in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoomCode([u8; 15]);

impl RoomCode {
    /// Its length as text.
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
