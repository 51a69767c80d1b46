//! One frame as it is kept and sent: the inputs that differ from the frame before, and a check of its hash.

use bitstep_core::{InputError, PackedInput, Row, Simulation, codec};
use serde::{Deserialize, Serialize};

use crate::change::Change;
use crate::packet_error::PacketError;

/// The bytes of a [`Coded`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry(#[serde(with = "serde_bytes")] Box<[u8]>);

/// What a referee says of a frame, besides its inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remarks {
    /// The seats whose inputs for this frame did not come in time.
    pub late: Vec<u8>,
    /// The seats that the AI played because their players were away.
    pub stood_in: Vec<u8>,
    pub changes: Vec<Change>,
}

#[derive(Serialize, Deserialize)]
struct Coded {
    /// For each seat that changed: four times the number of seats skipped before it, plus its `kind`.
    heads: Vec<u16>,
    lengths: Vec<u16>,
    #[serde(with = "serde_bytes")]
    inputs: Vec<u8>,
    remarks: Option<Remarks>,
    /// The low bits of the running hash. A difference that one frame misses shows in the next.
    check: [u8; 2],
}

mod kind {
    /// The input is as long as the last one in this entry.
    pub const SAME_LENGTH: u16 = 0;
    pub const NEW_LENGTH: u16 = 1;
    pub const GONE: u16 = 2;
}

/// A frame, with the entry that leads to it.
#[derive(Clone)]
pub struct Played {
    pub frame: Simulation,
    pub entry: Entry,
    pub remarks: Remarks,
}

/// Why an entry did not lead to its frame.
pub enum Unplayable {
    /// This machine computed this frame, whose hash is not the sender's.
    OtherHash(Box<Simulation>),
    Crashed(InputError),
    /// The entry does not fit the frame before.
    Garbled,
}

impl Played {
    pub fn new(before: &Simulation, frame: Simulation, remarks: Remarks) -> Self {
        let entry = Entry::new(before, frame.inputs(), &remarks, frame.history().0 as u16);
        Self { frame, entry, remarks }
    }
}

impl Entry {
    pub fn new(
        before: &Simulation,
        row: &[Option<PackedInput>],
        remarks: &Remarks,
        check: u16,
    ) -> Self {
        let remarks = (*remarks != Remarks::default()).then(|| remarks.clone());
        let (mut heads, mut lengths, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
        let mut skipped = 0;
        for (seat, input) in row.iter().enumerate() {
            if before.inputs().get(seat).unwrap_or(&None) == input {
                skipped += 1;
                continue;
            }
            let kind = match input.as_ref().map(|input| input.bytes().len() as u16) {
                None => kind::GONE,
                Some(length) if lengths.last() == Some(&length) => kind::SAME_LENGTH,
                Some(length) => {
                    lengths.push(length);
                    kind::NEW_LENGTH
                }
            };
            heads.push(4 * std::mem::take(&mut skipped) + kind);
            inputs.extend(input.iter().flat_map(PackedInput::bytes));
        }
        let coded = Coded { heads, lengths, inputs, remarks, check: check.to_le_bytes() };
        Self(codec::compact(&coded).into())
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    /// Checks that the entry is valid for the match that `game` is a frame of.
    pub fn check(&self, game: &Simulation) -> Result<(), PacketError> {
        for (_, input) in codec::from_compact::<Coded>(&self.0)?.changed_inputs(game.seats())? {
            input.map_or(Ok(()), |input| game.check_input(&input))?;
        }
        Ok(())
    }

    /// Simulates this entry's frame. A `guess` at that frame is used if it had the same inputs.
    pub fn play(
        &self,
        before: &Simulation,
        guess: Option<&Simulation>,
    ) -> Result<Played, Unplayable> {
        let coded: Coded = codec::from_compact(&self.0).map_err(|_| Unplayable::Garbled)?;
        let mut row: Row = before.inputs().to_vec();
        row.resize(before.seats().into(), None);
        for (seat, input) in
            coded.changed_inputs(before.seats()).map_err(|_| Unplayable::Garbled)?
        {
            if before.has_gone(seat) {
                return Err(Unplayable::Garbled);
            }
            row[usize::from(seat)] = input;
        }
        let frame = next_frame(before, &row, guess).map_err(|error| match error {
            InputError::Crashed(_) => Unplayable::Crashed(error),
            _ => Unplayable::Garbled,
        })?;
        if frame.history().0 as u16 != u16::from_le_bytes(coded.check) {
            return Err(Unplayable::OtherHash(Box::new(frame)));
        }
        Ok(Played { frame, entry: self.clone(), remarks: coded.remarks.unwrap_or_default() })
    }
}

/// The frame after `before`. A `guess` at that frame is used if it had the same inputs.
pub fn next_frame(
    before: &Simulation,
    row: &Row,
    guess: Option<&Simulation>,
) -> Result<Simulation, InputError> {
    match guess.filter(|guess| guess.inputs() == &row[..]) {
        Some(guess) => Ok(guess.clone()),
        None => before.guess(row),
    }
}

impl Coded {
    fn changed_inputs(&self, seats: u8) -> Result<Vec<(u8, Option<PackedInput>)>, PacketError> {
        let garbled = || PacketError::Impossible("garbled inputs");
        let (mut lengths, mut inputs) = (self.lengths.iter(), &self.inputs[..]);
        let (mut next_seat, mut length) = (0, 0);
        let mut changed = Vec::new();
        for head in &self.heads {
            let seat = u8::try_from(next_seat + head / 4).ok().filter(|seat| *seat < seats);
            let seat = seat.ok_or_else(garbled)?;
            next_seat = u16::from(seat) + 1;
            if head % 4 == kind::NEW_LENGTH {
                length = usize::from(*lengths.next().ok_or_else(garbled)?);
            }
            let input = match head % 4 {
                kind::GONE => None,
                _ => Some(inputs.split_off(..length).ok_or_else(garbled)?),
            };
            changed.push((seat, input.map(PackedInput::from_bytes)));
        }
        Ok(changed)
    }
}
