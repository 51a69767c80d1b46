//! A WebRTC connection to one peer, through matchbox, signalled over the room's WebSocket.
//!
//! Each peer gets a matchbox socket of its own: matchbox panics on a bad offer or an unusable
//! network, and that must end one link only.

use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::sync::{Arc, Mutex};

use bitstep_room::IceServer;
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use matchbox_socket::async_trait::async_trait;
use matchbox_socket::{
    Packet, PeerEvent, PeerId, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig,
    SignalingError, Signaller, SignallerBuilder, WebRtcChannel, WebRtcSocket,
};
use uuid::Uuid;
use web_time::Instant;

use super::platform::{self, Tasks};
use super::wire::QUEUE_LIMIT;

const US: PeerId = PeerId(Uuid::from_u128(0));
const THEM: PeerId = PeerId(Uuid::from_u128(1));
const UNRELIABLE: usize = 0;
const RELIABLE: usize = 1;

/// An offer or an answer and its candidates are a few dozen signals.
const SIGNAL_LIMIT: u32 = 200;

/// Of the two peers of a connection, exactly one calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Caller,
    Answerer,
}

pub enum RtcEvent {
    /// A signal to pass to the other side.
    Signal(PeerSignal),
    /// A packet and its arrival time. An empty packet says only that the link is up.
    Packet(Vec<u8>, Instant),
    /// A message from the reliable channel.
    Message(Vec<u8>),
    Down,
}

pub struct WebRtc {
    signals: UnboundedSender<PeerEvent>,
    signals_taken: u32,
    packets: UnboundedSender<(PeerId, Packet)>,
    messages: UnboundedSender<(PeerId, Packet)>,
    events: Receiver<RtcEvent>,
}

impl WebRtc {
    /// Starts to connect. `None` where there is no WebRTC.
    pub(super) fn dial(side: Side, ice_servers: &[IceServer], tasks: &Tasks) -> Option<Self> {
        let ice = ice_config(ice_servers);
        if !platform::can_use_webrtc(&ice) {
            return None;
        }
        let (signals, incoming) = unbounded();
        let (report, events) = sync_channel(QUEUE_LIMIT);
        drop(signals.unbounded_send(PeerEvent::IdAssigned(US)));
        if side == Side::Caller {
            drop(signals.unbounded_send(PeerEvent::NewPeer(THEM)));
        }

        let signaller = RoomSignaller { incoming, report: report.clone() };
        let (mut socket, message_loop) = WebRtcSocket::builder("")
            // Always set: matchbox's default is a public STUN server.
            .ice_server(ice)
            .signaller_builder(Arc::new(SignallerSlot(Mutex::new(Some(signaller)))))
            .signaling_keep_alive_interval(None)
            .add_unreliable_channel()
            .add_reliable_channel()
            .build();
        let channels =
            [UNRELIABLE, RELIABLE].map(|index| socket.take_channel(index).expect("just added"));
        let packets = channels[UNRELIABLE].sender_clone();
        let messages = channels[RELIABLE].sender_clone();
        tasks.spawn(async move {
            tokio::select! {
                () = platform::contain(message_loop) => tracing::debug!("WebRTC ended"),
                _ = listen(socket, channels, &report) => tracing::debug!("WebRTC closed"),
            }
            drop(report.try_send(RtcEvent::Down));
        });
        Some(Self { signals, signals_taken: 0, packets, messages, events })
    }

    pub fn poll(&self) -> Option<RtcEvent> {
        match self.events.try_recv() {
            Ok(event) => Some(event),
            Err(TryRecvError::Disconnected) => Some(RtcEvent::Down),
            Err(TryRecvError::Empty) => None,
        }
    }

    // A closed channel needs no handling here: `Down` is already on its way.
    pub fn signal(&mut self, data: PeerSignal) {
        if self.signals_taken < SIGNAL_LIMIT {
            self.signals_taken += 1;
            drop(self.signals.unbounded_send(PeerEvent::Signal { sender: THEM, data }));
        }
    }

    pub fn send(&self, packet: Vec<u8>) {
        drop(self.packets.unbounded_send((THEM, packet.into())));
    }

    /// Sends on the reliable channel.
    pub fn send_message(&self, message: Vec<u8>) {
        drop(self.messages.unbounded_send((THEM, message.into())));
    }
}

impl Drop for WebRtc {
    fn drop(&mut self) {
        // This ends matchbox's loop, and with it the task.
        self.packets.close_channel();
    }
}

/// matchbox takes one login for all its servers, so servers whose login differs from the first are skipped.
fn ice_config(servers: &[IceServer]) -> RtcIceServerConfig {
    let login = servers.iter().find_map(IceServer::login);
    let usable =
        servers.iter().filter(|server| server.login().is_none() || server.login() == login);
    let (username, credential) = login.unzip();
    RtcIceServerConfig {
        urls: usable.map(|server| server.url().to_owned()).collect(),
        username: username.map(str::to_owned),
        credential: credential.map(str::to_owned),
    }
}

async fn listen(
    mut socket: WebRtcSocket,
    [mut unreliable, mut reliable]: [WebRtcChannel; 2],
    report: &SyncSender<RtcEvent>,
) -> Option<()> {
    socket.next().await.filter(|(_, state)| *state == PeerState::Connected)?;
    // Data that reaches a peer before its channels are open can leave the unreliable channel reliable and
    // ordered, which freezes a match under loss. So nothing is sent until the peer has said hello.
    reliable.try_send(Packet::from_static(b"hello"), THEM).ok()?;
    reliable.next().await?;
    report.try_send(RtcEvent::Packet(Vec::new(), Instant::now())).ok()?;
    loop {
        tokio::select! {
            _disconnected = socket.next() => return None,
            message = reliable.next() => {
                drop(report.try_send(RtcEvent::Message(message?.1.into())));
            }
            packet = unreliable.next() => {
                drop(report.try_send(RtcEvent::Packet(packet?.1.into(), Instant::now())));
            }
        }
    }
}

#[derive(Debug)]
struct RoomSignaller {
    incoming: UnboundedReceiver<PeerEvent>,
    report: SyncSender<RtcEvent>,
}

#[cfg_attr(not(target_family = "wasm"), async_trait)]
#[cfg_attr(target_family = "wasm", async_trait(?Send))]
impl Signaller for RoomSignaller {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        if let PeerRequest::Signal { data, .. } = request {
            drop(self.report.try_send(RtcEvent::Signal(data)));
        }
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        // Ending this stream would make matchbox panic in mid-handshake. Closing `packets` ends its loop.
        match self.incoming.next().await {
            Some(event) => Ok(event),
            None => std::future::pending().await,
        }
    }
}

/// Hands matchbox its one signaller.
#[derive(Debug)]
struct SignallerSlot(Mutex<Option<RoomSignaller>>);

#[cfg_attr(not(target_family = "wasm"), async_trait)]
#[cfg_attr(target_family = "wasm", async_trait(?Send))]
impl SignallerBuilder for SignallerSlot {
    async fn new_signaller(
        &self,
        _: Option<u16>,
        _: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        let signaller = self.0.lock().ok().and_then(|mut slot| slot.take());
        let used = || SignalingError::UserImplementationError("the link was used".to_owned());
        Ok(Box::new(signaller.ok_or_else(used)?))
    }
}
