//! A room whose lines are a Durable Object's WebSockets.

use bitstep_room::protocol::Notice;
use bitstep_room::{Member, RoomCode};
use bitstep_switchboard::{Line, Pace, Place, Visitor};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{address_of, time};

#[wasm_bindgen]
extern "C" {
    /// The class of this name in `js/connection.js`. None of its methods throws.
    #[derive(Clone, PartialEq)]
    pub type Connection;

    #[wasm_bindgen(method, js_name = send)]
    fn send_text(this: &Connection, text: &str);
    // The bytes are owned, so that they are copied: the runtime sends them later.
    #[wasm_bindgen(method, js_name = send)]
    fn send_bytes(this: &Connection, bytes: Vec<u8>);
    #[wasm_bindgen(method)]
    fn end(this: &Connection, last_word: &str);
    #[wasm_bindgen(method)]
    fn store(this: &Connection, member: Member, place: &str);
    #[wasm_bindgen(method, getter)]
    fn place(this: &Connection) -> String;
}

impl Line for Connection {
    fn tell(&self, notice: &Notice) {
        self.send_text(&json!(notice).to_string());
    }

    fn relay(&self, _from: Member, message: Vec<u8>) {
        self.send_bytes(message);
    }

    fn close(&self, last_word: Notice) {
        self.end(&json!(last_word).to_string());
    }

    fn keep(&self, place: &Place) {
        self.store(place.member(), &json!(place).to_string());
    }
}

/// One room. Each method calls the method of [`bitstep_switchboard::Room`] that it is named after.
#[wasm_bindgen]
pub struct Room {
    code: RoomCode,
    room: bitstep_switchboard::Room<Connection>,
}

#[wasm_bindgen]
impl Room {
    #[wasm_bindgen(constructor)]
    pub fn new(code: &str) -> Result<Room, JsError> {
        let code = RoomCode::parse(code).ok_or_else(|| JsError::new("not a room's code"))?;
        Ok(Self { code, room: bitstep_switchboard::Room::new(code, Pace::Calm) })
    }

    /// A state that cannot be read is of another version, and the room starts anew.
    pub fn restore(&mut self, state: &str, connections: Vec<Connection>, now: f64) {
        let with_place =
            |it: Connection| Some((it.clone(), serde_json::from_str(&it.place()).ok()?));
        if let Ok(state) = serde_json::from_str(state) {
            let lines = connections.into_iter().filter_map(with_place).collect();
            self.room.restore(state, lines, time(now));
        }
    }

    /// `None` if the room is abandoned.
    pub fn state(&self, now: f64) -> Option<String> {
        (!self.room.is_abandoned(time(now))).then(|| json!(self.room.state()).to_string())
    }

    pub fn enter(
        &mut self,
        from: &Connection,
        hello: &str,
        page: &str,
        address: &str,
        ice_servers: Vec<String>,
        now: f64,
    ) {
        let entered = Visitor::read(hello.as_bytes(), self.code, Some(page), address_of(address))
            .and_then(|visitor| self.room.enter(&visitor, from.clone(), ice_servers, time(now)));
        if let Err(refusal) = entered {
            from.close(refusal);
        }
    }

    pub fn hear(
        &mut self,
        member: Member,
        from: &Connection,
        is_binary: bool,
        data: &[u8],
        now: f64,
    ) {
        if let Err(excess) = self.room.hear(member, from, is_binary, data, time(now)) {
            self.leave(member, from, now);
            from.close(excess.into());
        }
    }

    pub fn leave(&mut self, member: Member, from: &Connection, now: f64) {
        if let Ok(place) = serde_json::from_str(&from.place()) {
            self.room.restore_line(from.clone(), place);
        }
        self.room.leave(member, from, time(now));
    }

    #[wasm_bindgen(js_name = notePing)]
    pub fn note_ping(&mut self, member: Member, at: f64) {
        self.room.note_ping(member, time(at));
    }

    /// The work that is due once a minute.
    pub fn sweep(&mut self, now: f64) {
        self.room.drop_silent(time(now));
        self.room.renew_listing();
    }

    #[wasm_bindgen(js_name = replaceIceServers)]
    pub fn replace_ice_servers(&self, ice_servers: Vec<String>) {
        self.room.tell_all(&Notice::IceServers(ice_servers));
    }

    #[wasm_bindgen(js_name = takeReport)]
    pub fn take_report(&mut self, now: f64) -> Option<String> {
        self.room.take_report(time(now)).map(|report| json!(report).to_string())
    }
}
