//! Reads and writes WebSocket frames. tungstenite handles only their headers, because its own
//! socket allocates for a message without checking our quota, and never shrinks its buffers.

use std::io::{self, Cursor};
use std::sync::Arc;

use bitstep_room::protocol::MESSAGE_LIMIT;
use hyper::body::Buf;
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader, ReadHalf, WriteHalf};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tokio_tungstenite::tungstenite::{Bytes, Message};

use crate::outbox::RESERVE_BYTES;
use crate::shares::{Held, Resource, Share};

/// In bytes: enough for several packets of a match. Longer reads bypass the buffer.
const READ_BUFFER: usize = 2 << 10;
/// The most bytes in a ping or close frame, by RFC 6455.
const CONTROL_LIMIT: usize = 125;

type Stream = TokioIo<Upgraded>;

pub fn open(connection: Upgraded) -> (Reader, Writer) {
    let (input, output) = tokio::io::split(TokioIo::new(connection));
    let input = BufReader::with_capacity(READ_BUFFER, input);
    let writer = Writer { output, header: Bytes::new(), payload: Bytes::new(), held: None };
    (Reader { input, share: None, unfinished: None }, writer)
}

/// The result of reading one frame.
pub enum Received {
    Message {
        is_binary: bool,
        data: Vec<u8>,
    },
    Ping(Vec<u8>),
    Close,
    /// A byte count with nothing to handle: a pong, a fragment, or a dropped message.
    Nothing(usize),
}

pub enum ReadError {
    Ended,
    /// The frame breaks the protocol, or its message is too long.
    BadFrame,
}

impl From<io::Error> for ReadError {
    fn from(_: io::Error) -> Self {
        Self::Ended
    }
}

pub struct Reader {
    input: BufReader<ReadHalf<Stream>>,
    /// The quota that long messages count against. A non-member has none, so its hello must be short.
    pub share: Option<Arc<Share>>,
    unfinished: Option<Unfinished>,
}

/// A message whose last frame has yet to come.
struct Unfinished {
    is_binary: bool,
    length: usize,
    /// `None` if the quota had no memory for the message, which is then dropped, as a packet may be.
    data: Option<Vec<u8>>,
    held: Option<Held>,
}

impl Reader {
    pub fn is_within_message(&self) -> bool {
        self.unfinished.is_some()
    }

    /// After an error, or if it is cancelled, nothing more can be read.
    pub async fn next(&mut self) -> Result<Received, ReadError> {
        let (header, length) = self.read_header().await?;
        let has_extension = header.rsv1 || header.rsv2 || header.rsv3;
        let mask = header.mask.filter(|_| !has_extension).ok_or(ReadError::BadFrame)?;
        let kind = match header.opcode {
            OpCode::Data(kind) => kind,
            OpCode::Control(kind) if header.is_final && length <= CONTROL_LIMIT => {
                let mut payload = Vec::new();
                self.read_payload(&mut payload, length, mask).await?;
                return Ok(match kind {
                    Control::Ping => Received::Ping(payload),
                    Control::Close => Received::Close,
                    Control::Pong | Control::Reserved(_) => Received::Nothing(length),
                });
            }
            OpCode::Control(_) => return Err(ReadError::BadFrame),
        };

        let mut message = self.message_for(kind, length)?;
        match &mut message.data {
            Some(data) => self.read_payload(data, length, mask).await?,
            None => self.skip(length).await?,
        }
        if !header.is_final {
            self.unfinished = Some(message);
            return Ok(Received::Nothing(0));
        }
        Ok(match message.data {
            Some(data) => Received::Message { is_binary: message.is_binary, data },
            None => Received::Nothing(message.length),
        })
    }

    /// Returns the message that a frame begins or continues. Reserves memory for the frame, or else
    /// marks the message as dropped.
    fn message_for(&mut self, kind: Data, length: usize) -> Result<Unfinished, ReadError> {
        let mut message = match (kind, self.unfinished.take()) {
            (Data::Continue, Some(message)) => message,
            (Data::Text | Data::Binary, None) => {
                let is_binary = kind == Data::Binary;
                Unfinished { is_binary, length: 0, data: Some(Vec::new()), held: None }
            }
            _ => return Err(ReadError::BadFrame),
        };
        message.length = message.length.saturating_add(length);
        if message.length > MESSAGE_LIMIT {
            return Err(ReadError::BadFrame);
        }
        if message.length > RESERVE_BYTES && message.data.is_some() {
            message.held = match message.held.take() {
                Some(mut held) => held.grow_to(message.length).ok().map(|()| held),
                None => {
                    self.share.as_ref().and_then(|it| it.take(Resource::Bytes, message.length).ok())
                }
            };
            message.data = message.data.filter(|_| message.held.is_some());
        }
        Ok(message)
    }

    /// Returns the header and the payload's length. A header takes 14 bytes at most.
    async fn read_header(&mut self) -> Result<(FrameHeader, usize), ReadError> {
        let mut bytes = Vec::new();
        loop {
            bytes.push(self.input.read_u8().await?);
            let parsed = FrameHeader::parse(&mut Cursor::new(&bytes));
            if let Some((header, length)) = parsed.map_err(|_| ReadError::BadFrame)? {
                return Ok((header, length.try_into().map_err(|_| ReadError::BadFrame)?));
            }
        }
    }

    async fn read_payload(
        &mut self,
        data: &mut Vec<u8>,
        length: usize,
        mask: [u8; 4],
    ) -> io::Result<()> {
        let start = data.len();
        data.resize(start + length, 0);
        self.input.read_exact(&mut data[start..]).await?;
        let (words, rest) = data[start..].as_chunks_mut();
        for word in words {
            *word = (u32::from_ne_bytes(*word) ^ u32::from_ne_bytes(mask)).to_ne_bytes();
        }
        rest.iter_mut().zip(mask).for_each(|(byte, key)| *byte ^= key);
        Ok(())
    }

    async fn skip(&mut self, length: usize) -> io::Result<()> {
        let mut payload = (&mut self.input).take(length as u64);
        tokio::io::copy_buf(&mut payload, &mut tokio::io::sink()).await.map(drop)
    }
}

pub struct Writer {
    output: WriteHalf<Stream>,
    /// The unwritten rest of the current frame.
    header: Bytes,
    payload: Bytes,
    held: Option<Held>,
}

impl Writer {
    /// Sends a message, and keeps `held` until it is written. If a call is cancelled in
    /// mid-message, the next call finishes that message first.
    pub async fn send(&mut self, message: Message, held: Option<Held>) -> io::Result<()> {
        self.finish().await?;
        let opcode = match message {
            Message::Text(_) => OpCode::Data(Data::Text),
            Message::Binary(_) | Message::Frame(_) => OpCode::Data(Data::Binary),
            Message::Ping(_) => OpCode::Control(Control::Ping),
            Message::Pong(_) => OpCode::Control(Control::Pong),
            Message::Close(_) => OpCode::Control(Control::Close),
        };
        let (mut header, payload) = (Vec::new(), message.into_data());
        FrameHeader { opcode, ..FrameHeader::default() }
            .format(payload.len() as u64, &mut header)
            .map_err(io::Error::other)?;
        (self.header, self.payload, self.held) = (header.into(), payload, held);
        self.finish().await
    }

    async fn finish(&mut self) -> io::Result<()> {
        self.output.write_all_buf(&mut Buf::chain(&mut self.header, &mut self.payload)).await?;
        // An empty `Bytes` may still own its memory.
        (self.payload, self.held) = (Bytes::new(), None);
        Ok(())
    }
}
