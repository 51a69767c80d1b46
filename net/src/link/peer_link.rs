//! The link to one peer: a WebRTC connection that is redialled whenever it fails, and the choice of route.

use std::time::Duration;

use bitstep_room::IceServer;
use matchbox_socket::PeerSignal;
use serde::{Deserialize, Serialize};

use super::options::LinkChoice;
use super::route::Route;
use super::transport::Transport;
use super::webrtc::{RtcEvent, Side, WebRtc};

/// An idle link sends a keep-alive packet this often, so that silence means failure.
const KEEP_ALIVE: Duration = Duration::from_millis(200);
/// A link that was up is dialled again after this much silence.
const REDIAL_SILENCE: Duration = Duration::from_secs(2);
/// The timeout for a call to connect. It doubles with each call that times out, up to the longest.
const FIRST_CALL_TIME: Duration = Duration::from_secs(12);
const LONGEST_CALL_TIME: Duration = Duration::from_secs(120);
/// A peer that calls more often than this is not answered.
const CALL_GAP: Duration = Duration::from_millis(300);

/// What one side of a call tells the other through the room.
#[derive(Serialize, Deserialize)]
pub struct Signal {
    call: u32,
    /// `None` means "my side has failed".
    data: Option<PeerSignal>,
}

pub enum PeerEvent {
    Signal(Signal),
    /// A packet and its arrival time.
    Packet(Vec<u8>, Duration),
    /// A message from the reliable channel.
    Message(Vec<u8>),
}

pub struct PeerLink {
    pub route: Route,
    /// Our choice of link, and the peer's.
    pub choices: [LinkChoice; 2],
    /// `None` if WebRTC is disabled for this link.
    side: Option<Side>,
    call: Call,
    /// The number of the latest call, and when it was made or answered.
    call_number: u32,
    called_at: Option<Duration>,
    call_time: Duration,
    sent_at: Duration,
}

enum Call {
    None,
    Open(WebRtc),
    /// WebRTC could not start here, and the peer has yet to be told.
    Failed,
}

impl PeerLink {
    /// `choices` holds both peers' choices. A caller numbers its calls upward from `last_call`.
    pub fn new(choices: [LinkChoice; 2], side: Side, last_call: u32, now: Duration) -> Self {
        let may_dial = !choices.contains(&LinkChoice::Relay);
        let may_relay = !choices.contains(&LinkChoice::WebRtc);
        Self {
            choices,
            route: Route::new(may_dial.then_some(now), may_relay),
            side: may_dial.then_some(side),
            call: Call::None,
            call_number: if side == Side::Caller { last_call } else { 0 },
            called_at: None,
            call_time: FIRST_CALL_TIME,
            sent_at: now,
        }
    }

    /// The number of the latest call, if this side makes them.
    pub fn last_call(&self) -> Option<u32> {
        self.is_caller().then_some(self.call_number)
    }

    /// Retries at once. Call it when either peer has just entered the room, as a call may now get through.
    pub fn hurry(&mut self) {
        if self.is_caller() {
            self.called_at = None;
            self.call_time = FIRST_CALL_TIME;
        }
    }

    /// Starts a call, if this side is the caller and one is due. The room must be able to carry the signals.
    pub fn call_if_due(&mut self, ice: &[IceServer], transport: &dyn Transport, now: Duration) {
        let (is_due, has_hung) = match (self.route.heard, self.called_at) {
            (Some(heard), _) => (now > heard + REDIAL_SILENCE, false),
            (None, Some(called)) => (now > called + self.call_time, true),
            (None, None) => (true, false),
        };
        if !self.is_caller() || !is_due {
            return;
        }
        self.call_time =
            if has_hung { LONGEST_CALL_TIME.min(self.call_time * 2) } else { FIRST_CALL_TIME };
        self.begin(self.call_number.wrapping_add(1), transport.dial(Side::Caller, ice), now);
    }

    pub fn handle_signal(
        &mut self,
        signal: Signal,
        ice: &[IceServer],
        transport: &dyn Transport,
        now: Duration,
    ) {
        let is_new_call = signal.call > self.call_number && self.side == Some(Side::Answerer);
        let Some(data) = signal.data else {
            if is_new_call || signal.call == self.call_number {
                self.hang_up();
            }
            return;
        };
        let is_too_soon = self.called_at.is_some_and(|answered| now < answered + CALL_GAP);
        if is_new_call && !is_too_soon {
            self.begin(signal.call, transport.dial(Side::Answerer, ice), now);
        }
        if let Call::Open(webrtc) = &mut self.call
            && signal.call == self.call_number
        {
            webrtc.signal(data);
        }
    }

    /// Sends a packet by WebRTC, if it is connected.
    pub fn send(&mut self, packet: Vec<u8>, now: Duration) {
        if let Some(webrtc) = self.connected() {
            webrtc.send(packet);
            self.sent_at = now;
        }
    }

    /// Sends a message on WebRTC's reliable channel, if it is connected.
    pub fn send_message(&self, message: Vec<u8>) {
        if let Some(webrtc) = self.connected() {
            webrtc.send_message(message);
        }
    }

    pub fn poll(&mut self, now: Duration) -> Option<PeerEvent> {
        if now > self.sent_at + KEEP_ALIVE {
            // One byte, since WebRTC implementations treat empty messages differently.
            self.send(vec![0], now);
        }
        let event = match &self.call {
            Call::None => return None,
            Call::Open(webrtc) => webrtc.poll()?,
            Call::Failed => RtcEvent::Down,
        };
        let call = self.call_number;
        Some(match event {
            RtcEvent::Packet(packet, arrival) => {
                let at = now.saturating_sub(arrival.elapsed());
                self.route.hear_direct(at);
                PeerEvent::Packet(packet, at)
            }
            RtcEvent::Message(message) => PeerEvent::Message(message),
            RtcEvent::Signal(data) => PeerEvent::Signal(Signal { call, data: Some(data) }),
            RtcEvent::Down => {
                self.hang_up();
                PeerEvent::Signal(Signal { call, data: None })
            }
        })
    }

    fn is_caller(&self) -> bool {
        self.side == Some(Side::Caller)
    }

    fn connected(&self) -> Option<&WebRtc> {
        match &self.call {
            Call::Open(webrtc) if self.route.heard.is_some() => Some(webrtc),
            _ => None,
        }
    }

    fn begin(&mut self, number: u32, webrtc: Option<WebRtc>, now: Duration) {
        tracing::debug!(number, "a WebRTC call begins");
        self.call = webrtc.map_or(Call::Failed, Call::Open);
        self.call_number = number;
        self.called_at = Some(now);
        self.route.heard = None;
    }

    fn hang_up(&mut self) {
        self.call = Call::None;
        self.route.heard = None;
        self.route.dialling_since = None;
    }
}
