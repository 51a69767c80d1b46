//! Shows a [`Card`] on the platform's surface and handles its keys, focus and presses.

use super::card::{Card, Pressed};
use super::context::{Focus, ShownCard, Ui};
use super::field::Field;
use super::row::Row;
use super::surface;
use crate::view::{Controls, KeyCode};

impl<A: Clone> Card<A> {
    /// Applies any typing to `field`, and adds it as a row. A card has at most one field.
    pub fn field(&mut self, field: &mut Field, ui: &Ui) {
        surface::edit(field, ui);
        self.rows.push(Row::Field(field.clone()));
    }

    /// Shows the card, and returns the action of a button that was pressed.
    pub fn show(self, ui: &mut Ui) -> Option<A> {
        self.note_if_new(ui);
        self.describe(&mut ui.memory.description.texts);
        ui.memory.description.has_field |= self.has_field();
        let has_keys = !ui.controls.events.keys.is_empty();
        let are_keys_meant = !has_keys || ui.memory.guard.admits_key(ui.now);
        let by_key =
            if are_keys_meant { surface::with_focus(ui, |ui| self.follow_keys(ui)) } else { None };

        // A tap that misses every button still tells the guard that the player is firing.
        for tap in &ui.controls.taps {
            ui.memory.guard.admits_tap(tap.began);
        }
        let pressed = surface::show(&self, ui).filter(|&Pressed { button, at, began }| {
            let guard = &mut ui.memory.guard;
            let Some(at) = at else { return guard.admits_key(began) };
            guard.admits_tap(began) && (!guard.is_double_tap(at, began) || button.repeats)
        });
        pressed.map(|pressed| &pressed.button.action).or(by_key).cloned()
    }

    fn note_if_new(&self, ui: &mut Ui) {
        let memory = &mut *ui.memory;
        // Ignore digits, so that a countdown in the title does not make it a new card.
        let words = |title: &str| title.replace(|letter: char| letter.is_ascii_digit(), "");
        match &mut memory.card {
            Some(shown) if words(&shown.title) == words(&self.title) => {
                return shown.title.clone_from(&self.title);
            }
            _ if memory.was_undisturbed => memory.guard.interrupt_play(ui.now),
            _ => memory.guard.turn_card(ui.now),
        }
        memory.card = Some(ShownCard { title: self.title.clone(), scroll: 0.0 });
        memory.focus = None;
    }

    fn describe(&self, texts: &mut Vec<String>) {
        texts.push(self.title.clone());
        for row in &self.rows {
            match row {
                Row::Text(text, _) => texts.push(text.clone()),
                Row::Cells(cells) => texts.extend(cells.iter().map(|(text, _)| text.clone())),
                Row::Stepper(stepper) => texts.push(stepper.value.clone()),
                Row::Buttons(_) | Row::Qr(_) | Row::Field(_) => {}
            }
        }
    }

    /// Moves the focus, and returns the action that a key has triggered.
    fn follow_keys(&self, ui: &mut Ui) -> Option<&A> {
        let controls = ui.controls;
        let typed = |key| controls.times_typed(key) as isize;
        let back_tabs = controls.events.back_tabs as isize;
        let forward_tabs = typed(KeyCode::Tab) - back_tabs;
        let down = typed(KeyCode::Down) + forward_tabs - back_tabs - typed(KeyCode::Up);
        let right = typed(KeyCode::Right) - typed(KeyCode::Left);
        let is_entered =
            controls.was_pressed(KeyCode::Enter) || controls.was_pressed(KeyCode::KpEnter);

        let presses_focus =
            is_entered || (controls.was_pressed(KeyCode::Space) && !self.has_field());

        // The rows may have changed since the focus was set.
        let had_focus = ui.memory.focus.is_some_and(|focus| self.can_focus(focus.row));
        if had_focus || down != 0 || right != 0 {
            let focus = self.moved_focus(ui.memory.focus, down, right)?;
            ui.memory.focus = Some(focus);
            // The key that first shows the focus does nothing more.
            if had_focus {
                match &self.rows[focus.row] {
                    Row::Stepper(stepper) if right < 0 => return Some(&stepper.buttons[0].action),
                    Row::Stepper(stepper) if right > 0 => return Some(&stepper.buttons[1].action),
                    Row::Buttons(buttons) if presses_focus => {
                        return Some(&buttons[focus.column].action);
                    }
                    _ => {}
                }
            }
        }
        self.shortcut_action(controls, is_entered)
    }

    fn has_field(&self) -> bool {
        self.rows.iter().any(|row| matches!(row, Row::Field(_)))
    }

    fn can_focus(&self, row: usize) -> bool {
        self.rows.get(row).is_some_and(|row| row.columns() > 0)
    }

    /// The focus after these steps down and right. It wraps from the last row to the first. `None` if
    /// no row can have the focus.
    fn moved_focus(&self, focus: Option<Focus>, down: isize, right: isize) -> Option<Focus> {
        let focusable: Vec<_> = (0..self.rows.len()).filter(|&row| self.can_focus(row)).collect();
        let current = focus.and_then(|focus| focusable.iter().position(|&row| row == focus.row));
        let next = match current {
            Some(index) => (index as isize + down).rem_euclid(focusable.len() as isize) as usize,
            None if down < 0 => focusable.len().checked_sub(1)?,
            None => 0,
        };
        let row = *focusable.get(next)?;
        let column = focus.map_or(0, |focus| focus.column.saturating_add_signed(right));
        Some(Focus { row, column: column.min(self.rows[row].columns() - 1) })
    }

    /// The action of the first button whose key was pressed. Enter presses a main button.
    fn shortcut_action(&self, controls: &Controls, is_entered: bool) -> Option<&A> {
        for row in &self.rows {
            let Row::Buttons(buttons) = row else { continue };
            for button in buttons {
                let is_key_pressed = button.keys.iter().any(|key| controls.was_pressed(*key));
                if is_key_pressed || (button.is_main && is_entered) {
                    return Some(&button.action);
                }
            }
        }
        None
    }
}
