//! What any front end needs in a web page: storage, the date, and a timer for a hidden tab.

mod replays;
mod tokens;

pub use self::replays::*;
pub use self::tokens::*;

/// The time as RFC 3339, in whole seconds.
pub fn date() -> String {
    let text = String::from(js_sys::Date::new_0().to_iso_string());
    format!("{}Z", text.split('.').next().unwrap_or_default())
}
