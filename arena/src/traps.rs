//! Contains a panic of the rules in a browser, where it would otherwise end the page.

use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// A panic ends in a trap, which only JavaScript can catch.
    #[wasm_bindgen(catch, js_namespace = Reflect)]
    fn apply(
        function: &mut dyn FnMut(),
        this: &JsValue,
        arguments: Vec<JsValue>,
    ) -> Result<(), JsValue>;
}

/// Has every later panic of the rules returned as an error.
pub fn catch_traps() {
    bitstep_core::catch_traps_with(|mut rules| drop(apply(&mut rules, &JsValue::NULL, Vec::new())));
}
