//! The functions of `page.js`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    pub fn print(json: &str);
    pub fn log(line: &str);
    pub fn crash(message: &str);
    pub fn date() -> String;
    pub fn copy(text: &str);
    pub fn version() -> String;
    pub fn query(key: &str) -> Vec<String>;
    pub fn describe(json: &str);
    #[wasm_bindgen(js_name = hasFullScreen)]
    pub fn has_full_screen() -> bool;
    pub fn path() -> String;
    #[wasm_bindgen(js_name = serverUrl)]
    pub fn server_url() -> String;
    #[wasm_bindgen(js_name = setAddress)]
    pub fn set_address(room: Option<String>, is_watching: bool);
    #[wasm_bindgen(js_name = closeDialog)]
    pub fn close_dialog();
    #[wasm_bindgen(js_name = keepAwake)]
    pub fn keep_awake(is_wanted: bool);
    #[wasm_bindgen(js_name = setFullScreen)]
    pub fn set_full_screen(is_wanted: bool);
    #[wasm_bindgen(js_name = keepCalling)]
    pub fn keep_calling(pump: &Closure<dyn Fn()>);
    #[wasm_bindgen(js_name = openDialog)]
    pub fn open_dialog(title: &str, text: &str, limit: usize);
    #[wasm_bindgen(js_name = isDialogOpen)]
    pub fn is_dialog_open() -> bool;
    #[wasm_bindgen(js_name = dialogAnswer)]
    pub fn dialog_answer() -> Option<String>;
    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_replays();
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files() -> Vec<JsValue>;
}

#[wasm_bindgen(module = "/src/platform/web/determinism.js")]
extern "C" {
    #[wasm_bindgen(js_name = showReport)]
    pub fn show_report(json: &str, against: &Closure<dyn Fn(String) -> String>);
}
