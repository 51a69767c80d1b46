//! Inputs, delta-coded by column.
//!
//! Each input's bytes are treated as one little-endian number, and the seat's previous input is
//! subtracted from it in signed digits. A small change to any integer field then produces a small
//! digit, whatever the field's width and offset, so the coding works for any game. Each byte
//! position is a column, packed at the width of its widest digit.

use std::io;

use bitstep_core::{PackedInput, Row};
use bitstream_io::{BitRead, BitReader, BitWrite, BitWriter, LittleEndian};

/// The most cells (frames times byte columns, over all seats) in one block. Columns of width 0 take
/// no space in the file, so this limit is needed to bound a reader's memory and time.
pub const CELL_LIMIT: usize = 1 << 20;

const WIDTH_BITS: u32 = 5;
/// Added to a column's width to mark it as sparse: each 0 then takes one bit, which suits held
/// keys.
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

    /// Appends the inputs of one block.
    pub fn encode(&mut self, rows: &[Row], to: &mut Vec<u8>) -> io::Result<()> {
        let mut bits = BitWriter::endian(to, LittleEndian);
        for (seat, previous) in self.previous.iter_mut().enumerate() {
            let mut size_changes = Vec::new();
            let mut digits_by_frame = Vec::new();
            for row in rows {
                let input = &row[seat];
                size_changes.push(size(input) ^ size(previous));
                digits_by_frame.push(subtract(bytes(input), bytes(previous)));
                previous.clone_from(input);
            }
            write_column(&mut bits, size_changes.into_iter())?;
            let columns = digits_by_frame.iter().map(Vec::len).max().unwrap_or(0);
            for column in 0..columns {
                let present = digits_by_frame.iter().filter_map(|digits| digits.get(column));
                write_digits(&mut bits, present.map(|&digit| zigzag(digit)))?;
            }
        }
        bits.byte_align()
    }

    /// Decodes the inputs of a block that has `frames` frames.
    pub fn decode(&mut self, frames: usize, from: &[u8]) -> io::Result<Vec<Row>> {
        let mut bits = BitReader::endian(from, LittleEndian);
        let mut rows = vec![Row::new(); frames];
        let mut cells = 0_usize;
        for previous in &mut self.previous {
            let sizes = read_sizes(&mut bits, frames, size(previous))?;
            let columns = sizes.iter().copied().map(length).max().unwrap_or(0);
            cells = cells.saturating_add(columns.saturating_mul(frames));
            if cells > CELL_LIMIT {
                return Err(io::Error::other("its inputs are over the size limit"));
            }
            let mut digits = read_digits(&mut bits, &sizes, columns)?;
            for (frame, &size) in sizes.iter().enumerate() {
                let input = &mut digits[frame * columns..][..length(size)];
                add_in_place(input, bytes(previous));
                *previous = (size > 0).then(|| PackedInput::from_bytes(input));
                rows[frame].push(previous.clone());
            }
        }
        Ok(rows)
    }
}

/// One seat's [`size`] in each frame. Each is stored XORed with the one before.
fn read_sizes(bits: &mut impl BitRead, frames: usize, previous: u32) -> io::Result<Vec<u32>> {
    let width = bits.read_var(WIDTH_BITS)?;
    let mut sizes = Vec::with_capacity(frames);
    let mut size = previous;
    for _ in 0..frames {
        size ^= bits.read_var::<u32>(width)?;
        sizes.push(size);
    }
    Ok(sizes)
}

/// One seat's digits, frame by frame, with each frame padded to `columns`.
fn read_digits(bits: &mut impl BitRead, sizes: &[u32], columns: usize) -> io::Result<Vec<u8>> {
    let mut digits = vec![0; columns * sizes.len()];
    for column in 0..columns {
        let code: u32 = bits.read_var(WIDTH_BITS)?;
        let is_sparse = code >= SPARSE;
        let width = code % SPARSE;
        for (frame, &size) in sizes.iter().enumerate() {
            if length(size) <= column {
                continue;
            }
            let is_stored = !is_sparse || bits.read_bit()?;
            if is_stored {
                digits[frame * columns + column] = unzigzag(bits.read_var(width)?);
            }
        }
    }
    Ok(digits)
}

/// The length of an input of this [`size`].
fn length(size: u32) -> usize {
    size.saturating_sub(1) as usize
}

fn bytes(input: &Option<PackedInput>) -> &[u8] {
    input.as_ref().map_or(&[], PackedInput::bytes)
}

/// The input's length plus one, or 0 for a seat that has left.
fn size(input: &Option<PackedInput>) -> u32 {
    input.as_ref().map_or(0, |input| input.bytes().len() as u32 + 1)
}

fn padded(bytes: &[u8]) -> impl Iterator<Item = i32> {
    bytes.iter().map(|&byte| byte.into()).chain(std::iter::repeat(0))
}

/// The digits of `input - previous`, each from -128 to 127.
fn subtract(input: &[u8], previous: &[u8]) -> Vec<u8> {
    let mut carry = 0;
    let mut digits = Vec::with_capacity(input.len());
    for (&byte, before) in input.iter().zip(padded(previous)) {
        let digit = (i32::from(byte) - before - carry) as i8;
        // The carry that `add_in_place` will have at this point.
        carry = (before + i32::from(digit) + carry) >> 8;
        digits.push(digit as u8);
    }
    digits
}

/// Undoes [`subtract`]: the digits become the input.
fn add_in_place(digits: &mut [u8], previous: &[u8]) {
    let mut carry = 0;
    for (digit, before) in digits.iter_mut().zip(padded(previous)) {
        let sum = before + i32::from(*digit as i8) + carry;
        *digit = sum as u8;
        carry = sum >> 8;
    }
}

/// 0, -1, 1, -2... become 0, 1, 2, 3...
fn zigzag(digit: u8) -> u32 {
    ((digit << 1) ^ ((digit as i8) >> 7) as u8).into()
}

fn unzigzag(code: u8) -> u8 {
    (code >> 1) ^ (code & 1).wrapping_neg()
}

/// How many bits the greatest value needs.
fn width_of(values: impl Iterator<Item = u32>) -> u32 {
    u32::BITS - values.max().unwrap_or(0).leading_zeros()
}

fn write_column(
    bits: &mut impl BitWrite,
    values: impl Iterator<Item = u32> + Clone,
) -> io::Result<()> {
    let width = width_of(values.clone());
    bits.write_var(WIDTH_BITS, width)?;
    for value in values {
        bits.write_var(width, value)?;
    }
    Ok(())
}

/// Writes a column of digits in the plain or the sparse form, whichever is shorter.
fn write_digits(
    bits: &mut impl BitWrite,
    values: impl Iterator<Item = u32> + Clone,
) -> io::Result<()> {
    let width = width_of(values.clone());
    let zeros = values.clone().filter(|&value| value == 0).count();
    // The sparse form leaves out the zeros, and costs one bit for each value.
    let bits_saved = zeros * width as usize;
    let bits_added = values.clone().count();
    if bits_saved <= bits_added {
        return write_column(bits, values);
    }
    bits.write_var(WIDTH_BITS, width + SPARSE)?;
    for value in values {
        bits.write_bit(value != 0)?;
        if value != 0 {
            bits.write_var(width, value)?;
        }
    }
    Ok(())
}
