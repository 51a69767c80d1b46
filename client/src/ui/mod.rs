//! An immediate-mode UI of buttons and cards.
//!
//! A card is data. A window draws it, and a page shows it as HTML over the canvas.

mod button;
mod card;
mod card_input;
mod context;
#[cfg(not(target_family = "wasm"))]
mod drawn;
mod field;
#[cfg(target_family = "wasm")]
mod html;
mod press_guard;
mod problem;
mod prompt;
mod row;

pub use self::button::Button;
pub use self::card::{Card, Style};
pub use self::context::{Description, Memory, Ui, finger_sized};
#[cfg(not(target_family = "wasm"))]
use self::drawn as surface;
pub use self::field::Field;
#[cfg(target_family = "wasm")]
use self::html as surface;
#[cfg(target_family = "wasm")]
pub use self::html::show_description;
pub use self::problem::problem_card;
pub use self::prompt::{Answer, Prompt};
pub use self::surface::show_toast;
