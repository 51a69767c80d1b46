//! The functions of `page.js`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/platform/web/page.js")]
extern "C" {
    pub fn print(json: &str);
    pub fn log(line: &str);
    pub fn copy(text: &str);
    pub fn version() -> Option<String>;
    pub fn query(key: &str) -> Vec<String>;
    #[wasm_bindgen(js_name = takeCopyWarning)]
    pub fn take_copy_warning() -> Option<String>;
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(address: &str);
    #[wasm_bindgen(js_name = hasFullScreen)]
    pub fn has_full_screen() -> bool;
    #[wasm_bindgen(js_name = isFullScreen)]
    pub fn is_full_screen() -> bool;
    /// Whether the player is using touch. Returned on the first call, and after each press on the page.
    #[wasm_bindgen(js_name = takeIsTouch)]
    pub fn take_is_touch() -> Option<bool>;
    /// The invite that the page was opened with.
    pub fn invite() -> Option<String>;
    #[wasm_bindgen(js_name = isWatching)]
    pub fn is_watching() -> bool;
    #[wasm_bindgen(js_name = isReport)]
    pub fn is_report() -> bool;
    #[wasm_bindgen(js_name = wantsLessMotion)]
    pub fn wants_less_motion() -> bool;
    #[wasm_bindgen(js_name = setResting)]
    pub fn set_resting(is_resting: bool);
    pub fn goldens() -> Vec<u8>;
    #[wasm_bindgen(js_name = goToReport)]
    pub fn go_to_report();
    /// Whether the page is in an iframe.
    #[wasm_bindgen(js_name = isFramed)]
    pub fn is_framed() -> bool;
    #[wasm_bindgen(js_name = linkTo)]
    pub fn link_to(invite: &str) -> String;
    #[wasm_bindgen(js_name = serverUrl)]
    pub fn server_url() -> String;
    /// Whether the page's server is a host's own, which has only one room.
    #[wasm_bindgen(js_name = hasOneRoom)]
    pub fn has_one_room() -> bool;
    #[wasm_bindgen(js_name = setAddress)]
    pub fn set_address(room: Option<String>, is_watching: bool);
    #[wasm_bindgen(js_name = keepAwake)]
    pub fn keep_awake(is_wanted: bool);
    #[wasm_bindgen(js_name = setFullScreen)]
    pub fn set_full_screen(is_wanted: bool);
    #[wasm_bindgen(js_name = localTime)]
    pub fn local_time(date: &str) -> Option<String>;
    #[wasm_bindgen(js_name = catchBack)]
    pub fn catch_back(is_wanted: bool);
    #[wasm_bindgen(js_name = takeBack)]
    pub fn take_back() -> bool;
}

#[wasm_bindgen(module = "/src/platform/web/determinism.js")]
extern "C" {
    #[wasm_bindgen(js_name = showReport)]
    pub fn show_report(json: &str, against: &Closure<dyn Fn(String) -> String>);
}
