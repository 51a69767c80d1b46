//! Prints the determinism check's report as JSON. It needs no window and no network, so it builds
//! for any target.

use bitstep_arena::determinism::check;
use bitstep_catalogue::{games, goldens};

fn main() {
    print(&serde_json::json!(check(&games(), &goldens())).to_string());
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
