//! The room server's rules, as a WebAssembly module for the scripts in `js/`. It has no API for Rust.
//!
//! Values cross as JSON, and times as milliseconds since 1970.
#![cfg(target_family = "wasm")]

mod room;

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use bitstep_room::RoomCode;
use bitstep_room::protocol::{MESSAGE_LIMIT, Notice};
use bitstep_switchboard::{Excess, household, pages};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// A room's code in its usual spelling, if the text is one.
#[wasm_bindgen(js_name = roomCode)]
pub fn room_code(text: &str) -> Option<String> {
    RoomCode::parse(text).map(|code| code.to_string())
}

/// The answer to a request for a page.
#[wasm_bindgen]
pub fn page(template: &str, origin: &str, path: &str, query: Option<String>) -> String {
    json!(pages::answer(template, path, query.as_deref(), origin.parse().ok().as_ref())).to_string()
}

/// The refusal of a message of this length, if it is too long.
#[wasm_bindgen(js_name = tooLong)]
pub fn too_long(length: usize) -> Option<String> {
    (length > MESSAGE_LIMIT).then(|| json!(Notice::from(Excess::BAD_MESSAGE)).to_string())
}

/// The refusal of a server that takes nobody for now.
#[wasm_bindgen(js_name = serverFull)]
pub fn server_full(cause: &str) -> String {
    json!(Notice::server_full(cause)).to_string()
}

/// The list of public rooms.
#[wasm_bindgen]
#[derive(Default)]
pub struct Directory(bitstep_switchboard::Directory);

#[wasm_bindgen]
impl Directory {
    /// An empty list.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a room's report. Returns whether the room is listed now.
    pub fn update(&mut self, report: &str, now: f64) -> bool {
        serde_json::from_str(report).is_ok_and(|report| self.0.update(report, time(now)))
    }

    /// Answers a question.
    pub fn answer(&mut self, question: &str, address: &str, now: f64) -> String {
        json!(self.0.answer(question.as_bytes(), address_of(address), time(now))).to_string()
    }
}

fn time(millis: f64) -> Duration {
    Duration::from_millis(millis as u64)
}

fn address_of(text: &str) -> IpAddr {
    household(text.parse().unwrap_or(Ipv4Addr::UNSPECIFIED.into()))
}
