//! Buttons and cards, drawn and asked about in one go on every frame.

mod button;
mod card;
mod context;
mod prompt;
mod qr;
mod row;
mod text;

pub use self::button::Button;
pub use self::card::Card;
pub use self::context::{Description, Memory, Ui};
pub use self::prompt::Prompt;
pub use self::text::wrap;
