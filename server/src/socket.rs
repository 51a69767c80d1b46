//! A WebSocket with small buffers. The library keeps each as large as it has ever been.

use bitstep_room::protocol::MESSAGE_LIMIT;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Message, Result};

/// Packets are small, and the library's default of 128 kB a connection would add up.
const READ_BUFFER: usize = 4 << 10;
/// A longer message is written in fragments of so many bytes.
const FRAGMENT_BYTES: usize = 16 << 10;

type Socket = WebSocketStream<TokioIo<Upgraded>>;
pub type Reader = SplitStream<Socket>;

pub struct Writer {
    sink: SplitSink<Socket, Message>,
    /// What has yet to be written of a long message.
    rest: Bytes,
}

pub async fn open(connection: Upgraded) -> (Reader, Writer) {
    let config = WebSocketConfig::default()
        .max_message_size(Some(MESSAGE_LIMIT))
        .max_frame_size(Some(MESSAGE_LIMIT))
        .read_buffer_size(READ_BUFFER);
    let socket =
        Socket::from_raw_socket(TokioIo::new(connection), Role::Server, Some(config)).await;
    let (sink, reader) = socket.split();
    (reader, Writer { sink, rest: Bytes::new() })
}

impl Writer {
    /// If it is cancelled in the middle of a message, the next call finishes that first.
    pub async fn send(&mut self, message: Message) -> Result<()> {
        self.send_rest().await?;
        match message {
            Message::Binary(bytes) if bytes.len() > FRAGMENT_BYTES => {
                self.send_fragment(bytes, Data::Binary).await?;
                self.send_rest().await
            }
            short => self.sink.send(short).await,
        }
    }

    async fn send_rest(&mut self) -> Result<()> {
        while !self.rest.is_empty() {
            self.send_fragment(self.rest.clone(), Data::Continue).await?;
        }
        Ok(())
    }

    /// Writes the start of `bytes`, and keeps the rest.
    async fn send_fragment(&mut self, mut bytes: Bytes, kind: Data) -> Result<()> {
        let fragment = bytes.split_to(bytes.len().min(FRAGMENT_BYTES));
        let frame = Frame::message(fragment, OpCode::Data(kind), bytes.is_empty());
        self.sink.feed(Message::Frame(frame)).await?;
        self.rest = bytes;
        self.sink.flush().await
    }
}
