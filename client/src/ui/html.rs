//! Cards as a page shows them. `html.js` builds the elements from the frame's description.

use std::time::Duration;

use qrcodegen::QrCode;
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::button::Button;
use super::card::{Card, Pressed, Style};
use super::context::{Focus, Ui};
use super::field::Field;
use super::row::Row;
use crate::look::css;
use crate::view::{Color, Vec2};

#[wasm_bindgen(module = "/src/ui/html.js")]
extern "C" {
    #[wasm_bindgen(js_name = takePress)]
    fn take_press() -> Option<String>;
    /// The focused row and column, or an empty list.
    fn focused() -> Vec<u32>;
    fn focus(row: usize, column: usize);
    #[wasm_bindgen(js_name = fieldText)]
    fn field_text(id: u32) -> Option<String>;
    #[wasm_bindgen(js_name = showDescription)]
    pub fn show_description(json: &str);
}

#[derive(Deserialize)]
struct Press {
    row: usize,
    label: String,
    at: Option<[f32; 2]>,
    /// How many milliseconds ago the press began. On a slow page that is long before it is handled.
    held: u64,
}

pub fn show<'a, A>(card: &'a Card<A>, ui: &mut Ui) -> Option<Pressed<'a, A>> {
    let rows: Vec<Value> = card.rows.iter().map(row_json).collect();
    let (style, place) = match card.style {
        Style::Plain => ("", None),
        Style::Docked(place) => ("docked", Some([place.x, place.y, place.w, place.h])),
        Style::Won => ("won", None),
        Style::Lost => ("lost", None),
    };
    ui.memory.description.card = json!({
        "title": card.title, "rows": rows, "awaitsKey": card.awaits_key, "style": style, "place": place,
    });

    let press: Press = serde_json::from_str(&take_press()?).ok()?;
    // The press was on the last frame's card, whose rows may have moved since.
    let rows = card.rows.get(press.row).into_iter().chain(&card.rows);
    let button = rows.flat_map(Row::buttons).find(|button| button.label == press.label)?;
    let began = ui.now.saturating_sub(Duration::from_millis(press.held));
    Some(Pressed { button, at: press.at.map(Vec2::from), began })
}

/// The browser moves the focus too, so this reads it before `follow_keys` and writes it back after.
pub fn with_focus<T>(ui: &mut Ui, follow_keys: impl FnOnce(&mut Ui) -> T) -> T {
    let before = match focused()[..] {
        [row, column] => Some(Focus { row: row as usize, column: column as usize }),
        _ => None,
    };
    ui.memory.focus = before;
    let result = follow_keys(ui);
    if let Some(after) = ui.memory.focus.filter(|after| Some(*after) != before) {
        focus(after.row, after.column);
    }
    result
}

pub fn edit(field: &mut Field, _: &Ui) {
    if let Some(text) = field_text(field.id) {
        field.text.clear();
        field.add(&text);
    }
}

/// Shows a line at the top of the page.
pub fn show_toast(ui: &mut Ui, text: &str) {
    ui.memory.description.toast = text.to_owned();
}

fn row_json<A>(row: &Row<A>) -> Value {
    let button = |button: &Button<A>| {
        let Button { label, is_main, is_quiet, is_narrow, text_colour, .. } = button;
        json!({"label": label, "isMain": is_main, "isQuiet": is_quiet, "isNarrow": is_narrow, "colour": css(*text_colour)})
    };
    let buttons: Vec<Value> = row.buttons().iter().map(button).collect();
    match row {
        Row::Text(text, colour) => json!({"kind": "text", "text": text, "colour": css(*colour)}),
        Row::Cells(cells) => {
            let cell =
                |(text, colour): &(String, Color)| json!({"text": text, "colour": css(*colour)});
            json!({"kind": "cells", "cells": cells.iter().map(cell).collect::<Vec<_>>()})
        }
        Row::Buttons(_) => json!({"kind": "buttons", "buttons": buttons}),
        Row::Stepper(stepper) => {
            json!({"kind": "stepper", "label": stepper.label, "value": stepper.value, "buttons": buttons})
        }
        Row::Qr(code) => json!({"kind": "qr", "side": code.size(), "modules": modules(code)}),
        Row::Field(field) => json!({"kind": "field", "field": field}),
    }
}

/// A QR code's modules row by row, with `1` for dark.
fn modules(code: &QrCode) -> String {
    let places = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    places.map(|(x, y)| if code.get_module(x, y) { '1' } else { '0' }).collect()
}
