//! Reports an error that ends the program, in the terminal or on the page.

#[cfg(not(target_family = "wasm"))]
pub fn show_fatal_error(message: &str) {
    use std::io::Write;
    // Unlike `eprintln!`, this does not panic on a closed pipe.
    drop(writeln!(std::io::stderr(), "error: {message}"));
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen(module = "/src/fatal_error.js")]
extern "C" {
    #[wasm_bindgen(js_name = showFatalError)]
    pub fn show_fatal_error(message: &str);
}
