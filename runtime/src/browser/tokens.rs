//! Rejoin tokens in local storage, through `tokens.js`.

use std::io;

use wasm_bindgen::prelude::*;

use crate::{TokenSlot, TokenStore};

#[wasm_bindgen(module = "/src/browser/tokens.js")]
extern "C" {
    #[wasm_bindgen(js_name = keepCalling)]
    fn call_on_a_timer(pump: &Closure<dyn Fn()>);
    #[wasm_bindgen(js_name = isOpenElsewhere)]
    pub fn is_slot_open_elsewhere(room: &str, is_watching: bool) -> bool;
    #[wasm_bindgen(js_name = bringHere)]
    pub fn bring_slot_here(room: &str, is_watching: bool);
    #[wasm_bindgen(js_name = leftBehind)]
    fn slots_left_behind() -> Vec<String>;

    #[wasm_bindgen(js_name = TokenSlot)]
    type PageSlot;
    #[wasm_bindgen(constructor, js_class = TokenSlot, catch)]
    fn new(room: &str) -> Result<PageSlot, JsValue>;
    #[wasm_bindgen(method, js_class = TokenSlot)]
    fn read(this: &PageSlot) -> String;
    #[wasm_bindgen(method, js_class = TokenSlot, catch)]
    fn write(this: &PageSlot, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_class = TokenSlot, js_name = isOurs)]
    fn is_ours(this: &PageSlot) -> bool;
    #[wasm_bindgen(method, js_class = TokenSlot)]
    fn close(this: &PageSlot, is_discarded: bool);
}

/// Calls `pump` every 8 ms for as long as the page lives, even in a hidden tab.
pub fn keep_calling(pump: impl Fn() + 'static) {
    let pump = Closure::new(pump);
    call_on_a_timer(&pump);
    pump.forget();
}

pub fn refused(_: JsValue) -> io::Error {
    io::Error::other("the browser lets this page store nothing")
}

/// The rejoin tokens in this site's local storage.
pub struct SiteTokens;

impl TokenStore for SiteTokens {
    fn open(&self, room_code: &str) -> io::Result<Box<dyn TokenSlot>> {
        Ok(Box::new(TabsSlot(PageSlot::new(room_code).map_err(refused)?)))
    }

    fn left_behind(&self) -> Vec<String> {
        slots_left_behind()
    }
}

/// One room's token, held by one open tab at a time.
struct TabsSlot(PageSlot);

impl TokenSlot for TabsSlot {
    fn read(&mut self) -> io::Result<String> {
        Ok(self.0.read())
    }

    fn write(&mut self, json: &str) -> io::Result<()> {
        self.0.write(json).map_err(refused)
    }

    fn is_taken_over(&self) -> bool {
        !self.0.is_ours()
    }

    fn discard(&mut self) {
        self.0.close(true);
    }
}

impl Drop for TabsSlot {
    fn drop(&mut self) {
        self.0.close(false);
    }
}
