//! Inputs, delta-coded by column.
//!
//! Each input's bytes are taken as one little-endian number, and the seat's previous input is
//! subtracted from it in signed digits. A small change to any integer field then gives a small
//! digit, whatever the field's width and offset, so this needs to know nothing about the game.
//! Each byte position is a column, packed at the width of its widest digit.

use std::io;

use bitstep_core::{PackedInput, Row};
use bitstream_io::{BitRead, BitReader, BitWrite, BitWriter, LittleEndian};

/// The most cells (frames times byte columns, over all seats) in one block. Columns of width 0
/// take no room in the file, so this is what bounds a reader's memory and time.
pub const CELL_LIMIT: usize = 1 << 20;

const WIDTH_BITS: u32 = 5;
/// Added to the width of a column of digits in which a 0 takes one bit, as suits held keys.
const SPARSE: u32 = 16;

/// Each seat's previous input, which carries over from block to block.
#[derive(Clone)]
pub struct Columns {
    previous: Row,
}

impl Columns {
    pub fn new(seats: usize) -> Self {
        Self { previous: vec![None; seats] }
    }

    pub fn encode(&mut self, rows: &[Row], to: &mut Vec<u8>) -> io::Result<()> {
        let mut bits = BitWriter::endian(to, LittleEndian);
        for (seat, previous) in self.previous.iter_mut().enumerate() {
            let (mut sizes, mut digits) = (Vec::new(), Vec::new());
            for input in rows.iter().map(|row| &row[seat]) {
                sizes.push(size(input) ^ size(previous));
                digits.push(subtract(bytes(input), bytes(previous)));
                previous.clone_from(input);
            }
            write_column(&mut bits, sizes.into_iter())?;
            for column in 0..digits.iter().map(Vec::len).max().unwrap_or(0) {
                let present = digits.iter().filter_map(|digits| digits.get(column));
                write_digits(&mut bits, present.map(|&digit| zigzag(digit)))?;
            }
        }
        bits.byte_align()
    }

    pub fn decode(&mut self, frames: usize, from: &[u8]) -> io::Result<Vec<Row>> {
        let mut bits = BitReader::endian(from, LittleEndian);
        let mut rows = vec![Row::new(); frames];
        let mut cells = 0_usize;
        for previous in &mut self.previous {
            let width = bits.read_var(WIDTH_BITS)?;
            let mut sizes = Vec::with_capacity(frames);
            for _ in 0..frames {
                let before = sizes.last().copied().unwrap_or(size(previous));
                sizes.push(before ^ bits.read_var::<u32>(width)?);
            }
            let lengths = || sizes.iter().map(|size| size.saturating_sub(1) as usize);
            let columns = lengths().max().unwrap_or(0);
            cells = cells.saturating_add(columns.saturating_mul(frames));
            if cells > CELL_LIMIT {
                return Err(io::Error::other("its inputs are over the size limit"));
            }
            let mut digits = vec![0; columns * frames];
            for column in 0..columns {
                let code: u32 = bits.read_var(WIDTH_BITS)?;
                let (is_sparse, width) = (code >= SPARSE, code % SPARSE);
                for (frame, _) in lengths().enumerate().filter(|(_, length)| *length > column) {
                    if !is_sparse || bits.read_bit()? {
                        digits[frame * columns + column] = unzigzag(bits.read_var(width)?);
                    }
                }
            }
            for (frame, length) in lengths().enumerate() {
                let digits = &mut digits[frame * columns..][..length];
                add_in_place(digits, bytes(previous));
                *previous = (sizes[frame] > 0).then(|| PackedInput::from_bytes(digits));
                rows[frame].push(previous.clone());
            }
        }
        Ok(rows)
    }
}

fn bytes(input: &Option<PackedInput>) -> &[u8] {
    input.as_ref().map_or(&[], PackedInput::bytes)
}

/// The length plus one, or 0 for a seat that has gone.
fn size(input: &Option<PackedInput>) -> u32 {
    input.as_ref().map_or(0, |input| input.bytes().len() as u32 + 1)
}

fn padded(bytes: &[u8]) -> impl Iterator<Item = i32> {
    bytes.iter().map(|&byte| byte.into()).chain(std::iter::repeat(0))
}

/// The digits of `input - previous`, each from -128 to 127.
fn subtract(input: &[u8], previous: &[u8]) -> Vec<u8> {
    let mut carry = 0;
    let digit = |(&byte, before): (&u8, i32)| {
        let digit = (i32::from(byte) - before - carry) as i8;
        carry = (before + i32::from(digit) + carry) >> 8;
        digit as u8
    };
    input.iter().zip(padded(previous)).map(digit).collect()
}

fn add_in_place(digits: &mut [u8], previous: &[u8]) {
    let mut carry = 0;
    for (digit, before) in digits.iter_mut().zip(padded(previous)) {
        let sum = before + i32::from(*digit as i8) + carry;
        (*digit, carry) = (sum as u8, sum >> 8);
    }
}

/// 0, -1, 1, -2... become 0, 1, 2, 3...
fn zigzag(digit: u8) -> u32 {
    ((digit << 1) ^ ((digit as i8) >> 7) as u8).into()
}

fn unzigzag(code: u8) -> u8 {
    (code >> 1) ^ (code & 1).wrapping_neg()
}

fn write_column(
    bits: &mut impl BitWrite,
    mut values: impl Iterator<Item = u32> + Clone,
) -> io::Result<()> {
    let width = u32::BITS - values.clone().max().unwrap_or(0).leading_zeros();
    bits.write_var(WIDTH_BITS, width)?;
    values.try_for_each(|value| bits.write_var(width, value))
}

/// In whichever form is shorter.
fn write_digits(
    bits: &mut impl BitWrite,
    mut values: impl Iterator<Item = u32> + Clone,
) -> io::Result<()> {
    let width = u32::BITS - values.clone().max().unwrap_or(0).leading_zeros();
    let zeros = values.clone().filter(|&value| value == 0).count();
    if zeros * width as usize <= values.clone().count() {
        return write_column(bits, values);
    }
    bits.write_var(WIDTH_BITS, width + SPARSE)?;
    values.try_for_each(|value| {
        bits.write_bit(value != 0)?;
        bits.write_var(if value == 0 { 0 } else { width }, value)
    })
}
