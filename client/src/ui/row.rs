//! The rows of a card.

use std::sync::Arc;

use qrcodegen::QrCode;

use super::button::Button;
use super::field::Field;
use crate::view::Color;

/// `A` is the type of its buttons' actions.
pub enum Row<A> {
    Text(String, Color),
    Cells(Vec<(String, Color)>),
    Buttons(Vec<Button<A>>),
    Stepper(Stepper<A>),
    Qr(Arc<QrCode>),
    Field(Field),
}

/// A value between a minus button and a plus button.
pub struct Stepper<A> {
    pub label: &'static str,
    pub value: String,
    pub buttons: [Button<A>; 2],
}

impl<A> Row<A> {
    pub fn buttons(&self) -> &[Button<A>] {
        match self {
            Self::Buttons(buttons) => buttons,
            Self::Stepper(stepper) => &stepper.buttons,
            _ => &[],
        }
    }

    /// How many places in the row can have the focus.
    pub fn columns(&self) -> usize {
        if let Self::Stepper(_) = self { 1 } else { self.buttons().len() }
    }
}
