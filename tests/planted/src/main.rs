//! Prints, as JSON, the determinism check's report on the game with planted faults.

use bitstep_arena::determinism::check;
use bitstep_core::Registry;

fn main() {
    let games = Registry::default().with(bitstep_toy::planted::rules());
    print(&serde_json::json!(check(&games, &[])).to_string());
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

// Wasm has no standard output.
#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = log)]
    fn print(line: &str);
}
