//! The link to one peer: WebRTC, dialled again whenever it fails, and the choice of way.

use std::time::Duration;

use matchbox_socket::PeerSignal;
use serde::{Deserialize, Serialize};

use super::platform::Tasks;
use super::route::Route;
use super::webrtc::{RtcEvent, WebRtc};
use super::{IceServer, LinkChoice};

/// An idle link sends an empty packet this often, so that silence means failure.
const KEEP_ALIVE: Duration = Duration::from_millis(200);
/// A link that was up is dialled again after this much silence.
const REDIAL_SILENCE: Duration = Duration::from_secs(2);
/// How long a call is given: at first, and at most, as it doubles with each that fails.
const CALL_TIMES: (Duration, Duration) = (Duration::from_secs(12), Duration::from_secs(120));
/// A peer that calls more often than this is not answered.
const CALL_GAP: Duration = Duration::from_millis(300);

/// What one side of a call tells the other through the room.
#[derive(Serialize, Deserialize)]
pub struct Signal {
    call: u32,
    /// `None` is "my side has failed".
    data: Option<PeerSignal>,
}

pub enum PeerEvent {
    Signal(Signal),
    Packet(Vec<u8>, Duration),
    /// From the reliable channel.
    Message(Vec<u8>),
}

pub struct PeerLink {
    pub route: Route,
    /// Whether this side makes the calls; `None` where WebRTC is ruled out.
    calls: Option<bool>,
    webrtc: Option<WebRtc>,
    /// The number of the latest call, and when it was made or answered.
    call: (u32, Option<Duration>),
    call_time: Duration,
    sent_at: Duration,
    has_failed: bool,
}

impl PeerLink {
    /// If this side `calls`, it numbers them on from `last_call`.
    pub fn new(choices: [LinkChoice; 2], calls: bool, last_call: u32, now: Duration) -> Self {
        let may_dial = !choices.contains(&LinkChoice::Relay);
        Self {
            route: Route::new(may_dial.then_some(now), !choices.contains(&LinkChoice::WebRtc)),
            calls: may_dial.then_some(calls),
            webrtc: None,
            call: (if calls { last_call } else { 0 }, None),
            call_time: CALL_TIMES.0,
            sent_at: now,
            has_failed: false,
        }
    }

    /// The number of the latest call, if this side makes them.
    pub fn last_call(&self) -> Option<u32> {
        (self.calls == Some(true)).then_some(self.call.0)
    }

    /// The peer, or we, have just entered the room: a call that hung may now go through.
    pub fn hurry(&mut self) {
        if self.calls == Some(true) {
            (self.call.1, self.call_time) = (None, CALL_TIMES.0);
        }
    }

    /// Calls, if that is ours to do and is due. The room must be able to carry the signals.
    pub fn call_if_due(&mut self, ice: &[IceServer], tasks: &Tasks, now: Duration) {
        let is_due = match (self.route.heard, self.call.1) {
            (Some(heard), _) => now > heard + REDIAL_SILENCE,
            (None, Some(called)) => now > called + self.call_time,
            (None, None) => true,
        };
        if self.calls == Some(true) && is_due {
            let has_hung = self.route.heard.is_none() && self.call.1.is_some();
            self.call_time =
                if has_hung { CALL_TIMES.1.min(self.call_time * 2) } else { CALL_TIMES.0 };
            self.begin(self.call.0.wrapping_add(1), ice, tasks, now);
        }
    }

    pub fn handle_signal(
        &mut self,
        signal: Signal,
        ice: &[IceServer],
        tasks: &Tasks,
        now: Duration,
    ) {
        let is_new = signal.call > self.call.0 && self.calls == Some(false);
        let is_too_soon = self.call.1.is_some_and(|answered| now < answered + CALL_GAP);
        match signal.data {
            None if is_new || signal.call == self.call.0 => self.hang_up(),
            None => {}
            Some(data) => {
                if is_new && !is_too_soon {
                    self.begin(signal.call, ice, tasks, now);
                }
                if let Some(webrtc) = self.webrtc.as_mut().filter(|_| signal.call == self.call.0) {
                    webrtc.signal(data);
                }
            }
        }
    }

    /// Sends directly, if that can be done.
    pub fn send(&mut self, packet: Vec<u8>, now: Duration) {
        if let Some(webrtc) = self.webrtc.as_ref().filter(|_| self.route.heard.is_some()) {
            self.sent_at = now;
            webrtc.send(packet);
        }
    }

    /// Sends directly and reliably, if that can be done.
    pub fn send_message(&self, message: Vec<u8>) {
        if let Some(webrtc) = self.webrtc.as_ref().filter(|_| self.route.heard.is_some()) {
            webrtc.send_message(message);
        }
    }

    pub fn poll(&mut self, now: Duration) -> Option<PeerEvent> {
        if now > self.sent_at + KEEP_ALIVE {
            // An empty message does not travel alike in every WebRTC.
            self.send(vec![0], now);
        }
        let event = match std::mem::take(&mut self.has_failed) {
            true => RtcEvent::Down,
            false => self.webrtc.as_ref()?.poll()?,
        };
        let data = match event {
            RtcEvent::Packet(packet, at) => {
                let at = now.saturating_sub(at.elapsed());
                self.route.hear_direct(at);
                return Some(PeerEvent::Packet(packet, at));
            }
            RtcEvent::Message(message) => return Some(PeerEvent::Message(message)),
            RtcEvent::Signal(data) => Some(data),
            RtcEvent::Down => {
                self.hang_up();
                None
            }
        };
        Some(PeerEvent::Signal(Signal { call: self.call.0, data }))
    }

    fn begin(&mut self, call: u32, ice: &[IceServer], tasks: &Tasks, now: Duration) {
        self.webrtc = WebRtc::dial(self.calls == Some(true), ice, tasks);
        (self.call, self.route.heard, self.has_failed) =
            ((call, Some(now)), None, self.webrtc.is_none());
    }

    fn hang_up(&mut self) {
        (self.webrtc, self.route.heard, self.route.dialling_since) = (None, None, None);
    }
}
