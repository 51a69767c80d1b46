//! A WebRTC connection to one peer, through matchbox, signalled over the room's WebSocket.
//!
//! Each peer gets a matchbox socket of its own: matchbox panics on a bad offer or an unusable
//! network, and that must end one link only.

use std::panic::AssertUnwindSafe;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::{FutureExt, StreamExt};
use matchbox_socket::async_trait::async_trait;
use matchbox_socket::{
    Packet, PeerEvent, PeerId, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig,
    SignalingError, Signaller, SignallerBuilder, WebRtcChannel, WebRtcSocket,
};
use tokio::runtime::Runtime;
use uuid::Uuid;

use super::{Arrival, IceServer};
use crate::room::Member;

const US: PeerId = PeerId(Uuid::from_u128(0));
const THEM: PeerId = PeerId(Uuid::from_u128(1));
const UNRELIABLE: usize = 0;
const RELIABLE: usize = 1;

pub struct WebRtc {
    signals: UnboundedSender<PeerEvent>,
    packets: UnboundedSender<(PeerId, Packet)>,
}

impl WebRtc {
    /// Starts to connect; exactly one of the two sides `offers`. News comes through `arrivals`.
    pub fn dial(
        member: Member,
        offers: bool,
        ice: &[IceServer],
        runtime: &Runtime,
        arrivals: Sender<Arrival>,
    ) -> Self {
        let (signals, incoming) = unbounded();
        let first_events =
            [Some(PeerEvent::IdAssigned(US)), offers.then_some(PeerEvent::NewPeer(THEM))];
        first_events.into_iter().flatten().for_each(|event| drop(signals.unbounded_send(event)));

        let signaller = RoomSignaller { member, incoming, arrivals: arrivals.clone() };
        let (mut socket, message_loop) = WebRtcSocket::builder("")
            // Always set: matchbox's default is a public STUN server.
            .ice_server(ice_config(ice))
            .signaller_builder(Arc::new(Once(Mutex::new(Some(signaller)))))
            .signaling_keep_alive_interval(None)
            .add_unreliable_channel()
            .add_reliable_channel()
            .build();
        let channels =
            [UNRELIABLE, RELIABLE].map(|index| socket.take_channel(index).expect("just added"));
        let packets = channels[UNRELIABLE].sender_clone();
        runtime.spawn(async move {
            tokio::select! {
                end = AssertUnwindSafe(message_loop).catch_unwind() => tracing::debug!(?end, "WebRTC ended"),
                _ = listen(member, socket, channels, &arrivals) => tracing::debug!("WebRTC closed"),
            }
            drop(arrivals.send(Arrival::WebRtcDown(member)));
        });
        Self { signals, packets }
    }

    // A closed channel needs no handling here: `WebRtcDown` is already on its way.
    pub fn signal(&self, data: PeerSignal) {
        drop(self.signals.unbounded_send(PeerEvent::Signal { sender: THEM, data }));
    }

    pub fn send(&self, packet: Vec<u8>) {
        drop(self.packets.unbounded_send((THEM, packet.into())));
    }
}

impl Drop for WebRtc {
    fn drop(&mut self) {
        // This ends matchbox's loop, and with it the task.
        self.packets.close_channel();
    }
}

/// matchbox takes one login for all its servers.
fn ice_config(servers: &[IceServer]) -> RtcIceServerConfig {
    let (username, credential) = servers.iter().find_map(|server| server.login.clone()).unzip();
    RtcIceServerConfig {
        urls: servers.iter().map(|server| server.url.clone()).collect(),
        username,
        credential,
    }
}

async fn listen(
    member: Member,
    mut socket: WebRtcSocket,
    [mut unreliable, mut reliable]: [WebRtcChannel; 2],
    arrivals: &Sender<Arrival>,
) -> Option<()> {
    socket.next().await.filter(|(_, state)| *state == PeerState::Connected)?;
    // Data that reaches a peer before its channels are open can leave the unreliable one reliable
    // and ordered, which freezes a match under loss. So nothing is sent until it has said hello.
    reliable.try_send(Packet::from_static(b"hello"), THEM).ok()?;
    reliable.next().await?;
    arrivals.send(Arrival::WebRtcUp(member)).ok()?;
    loop {
        tokio::select! {
            _disconnected = socket.next() => return None,
            unexpected = reliable.next() => drop(unexpected?),
            packet = unreliable.next() => {
                let packet = packet?.1.into();
                arrivals.send(Arrival::Direct { from: member, packet, at: Instant::now() }).ok()?;
            }
        }
    }
}

#[derive(Debug)]
struct RoomSignaller {
    member: Member,
    incoming: UnboundedReceiver<PeerEvent>,
    arrivals: Sender<Arrival>,
}

#[async_trait]
impl Signaller for RoomSignaller {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        if let PeerRequest::Signal { data, .. } = request {
            drop(self.arrivals.send(Arrival::SignalFor(self.member, data)));
        }
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        self.incoming.next().await.ok_or_else(closed)
    }
}

/// Hands matchbox its one signaller.
#[derive(Debug)]
struct Once(Mutex<Option<RoomSignaller>>);

#[async_trait]
impl SignallerBuilder for Once {
    async fn new_signaller(
        &self,
        _: Option<u16>,
        _: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        let signaller = self.0.lock().ok().and_then(|mut slot| slot.take()).ok_or_else(closed)?;
        Ok(Box::new(signaller))
    }
}

/// matchbox panics on its own `StreamExhausted`.
fn closed() -> SignalingError {
    SignalingError::UserImplementationError("the link was closed".to_owned())
}
