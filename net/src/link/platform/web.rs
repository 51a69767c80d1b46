//! Links in a browser.

use std::cell::Cell;
use std::io;
use std::pin::pin;
use std::time::Duration;

use js_sys::{ArrayBuffer, Uint8Array};
use matchbox_socket::RtcIceServerConfig;
use tokio::sync::mpsc::{Receiver, UnboundedReceiver, unbounded_channel};
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, Event, MessageEvent, WebSocket};

use crate::link::wire::{Closed, Wire};

/// A page's tasks keep running by themselves, so leaving need not wait for them.
pub const GOODBYE: Duration = Duration::ZERO;
/// With more unsent bytes than this, the connection counts as dead.
const BACKLOG_LIMIT: u32 = 4 << 20;
/// Chromium delays a new WebSocket for twice as long after each failure: up to 80 ms after 10, and
/// 5 s after 16. Failed HTTP requests do not count. So after this many failures an HTTP ping goes
/// first, and a WebSocket is opened only if the server answers.
const UNTHROTTLED_TRIES: u32 = 10;

thread_local! {
    /// How many WebSockets in a row have failed to open.
    static FAILED_TRIES: Cell<u32> = const { Cell::new(0) };
}

#[wasm_bindgen(module = "/src/link/platform/ping.js")]
extern "C" {
    #[wasm_bindgen(js_name = whoAnswers)]
    async fn who_answers(url: &str) -> JsValue;
}

#[wasm_bindgen(module = "/src/link/platform/webrtc_guard.js")]
extern "C" {
    fn accepts(urls: Vec<String>, username: Option<String>, credential: Option<String>) -> bool;

    type Keeper;
    #[wasm_bindgen(constructor)]
    fn new() -> Keeper;
    #[wasm_bindgen(method)]
    fn claim(this: &Keeper);
    #[wasm_bindgen(method)]
    fn close(this: &Keeper);
}

pub struct Tasks;

impl Tasks {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        wasm_bindgen_futures::spawn_local(task);
    }
}

/// Some browsers have no WebRTC, or have it turned off, and matchbox would panic.
pub fn can_use_webrtc(ice: &RtcIceServerConfig) -> bool {
    accepts(ice.urls.clone(), ice.username.clone(), ice.credential.clone())
}

/// Runs matchbox's loop, and closes its connection when the loop ends or is dropped.
pub async fn contain(message_loop: impl Future) {
    struct Closing(Keeper);
    impl Drop for Closing {
        fn drop(&mut self) {
            self.0.close();
        }
    }
    let keeper = Closing(Keeper::new());
    let mut message_loop = pin!(message_loop);
    let polled = std::future::poll_fn(|context| {
        keeper.0.claim();
        message_loop.as_mut().poll(context)
    });
    polled.await;
}

/// A socket and its event listener, which must not be called after it is dropped.
struct Socket {
    inner: WebSocket,
    _listener: Closure<dyn Fn(Event)>,
}

impl Socket {
    fn listen(&self, listener: Option<&js_sys::Function>) {
        self.inner.set_onopen(listener);
        self.inner.set_onmessage(listener);
        self.inner.set_onclose(listener);
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.listen(None);
        drop(self.inner.close());
    }
}

/// Connects, and carries messages both ways until the socket fails, `deliver` returns `false`, or
/// `outgoing` is closed and empty.
pub async fn carry(
    url: String,
    outgoing: Receiver<Wire>,
    deliver: impl Fn(Wire) -> bool,
) -> Closed {
    if FAILED_TRIES.get() >= UNTHROTTLED_TRIES
        && let Err(closed) = ping_server(&url).await
    {
        return closed;
    }
    // Counted beforehand, since an attempt that hangs is dropped.
    FAILED_TRIES.set(FAILED_TRIES.get().saturating_add(1));
    let Some((socket, events)) = open(&url).await else {
        // Browsers hide the cause from a page, so an HTTP ping finds it out.
        let blocked = || Closed::because("this network or a proxy does not let WebSockets through");
        return ping_server(&url).await.err().unwrap_or_else(blocked);
    };
    FAILED_TRIES.set(0);
    pass_messages(socket, events, outgoing, deliver).await;
    Closed::because("the connection failed")
}

async fn ping_server(socket_url: &str) -> Result<(), Closed> {
    let url = format!("{}ping", socket_url.replacen("ws", "http", 1).trim_end_matches("socket"));
    match who_answers(&url).await.as_string().as_deref() {
        Some("server") => Ok(()),
        Some("spent") => Err(Closed::OverQuota),
        Some("stranger") => Err(Closed::ErrorPage),
        _ => Err(Closed::because("the connection failed")),
    }
}

async fn open(url: &str) -> Option<(Socket, UnboundedReceiver<Event>)> {
    let (sender, mut events) = unbounded_channel();
    let listener = Closure::new(move |event: Event| drop(sender.send(event)));
    let function: js_sys::Function = listener.as_ref().clone().unchecked_into();
    let socket = Socket { inner: WebSocket::new(url).ok()?, _listener: listener };
    socket.inner.set_binary_type(BinaryType::Arraybuffer);
    socket.listen(Some(&function));
    let has_opened = events.recv().await?.type_() == "open";
    has_opened.then_some((socket, events))
}

async fn pass_messages(
    socket: Socket,
    mut events: UnboundedReceiver<Event>,
    mut outgoing: Receiver<Wire>,
    deliver: impl Fn(Wire) -> bool,
) -> Option<()> {
    while socket.inner.buffered_amount() < BACKLOG_LIMIT {
        tokio::select! {
            message = outgoing.recv() => match message? {
                Wire::Text(text) => socket.inner.send_with_str(&text).ok()?,
                Wire::Binary(bytes) => socket.inner.send_with_u8_array(&bytes).ok()?,
            },
            event = events.recv() => {
                let data = event?.dyn_into::<MessageEvent>().ok()?.data();
                let message = match data.dyn_ref::<ArrayBuffer>() {
                    Some(buffer) => Wire::Binary(Uint8Array::new(buffer).to_vec()),
                    None => Wire::Text(data.as_string()?),
                };
                if !deliver(message) {
                    return None;
                }
            }
        }
    }
    None
}
