//! The joint capture map of some cars, as JSON, text and a picture.

use std::collections::{BTreeMap, BTreeSet};

use bitstep_games::pursuit::{Car, Point};
use serde_json::{Value, json};

use super::zones::{Cells, cells, colour, number_spots};

/// A crossing's side in the picture, in pixels.
const CELL: usize = 40;

pub struct Map {
    cars: Vec<Car>,
    cells: Cells,
    /// The streets that have a cell: west to east, and north to south. Others would make the map of
    /// far-flung cars huge.
    columns: Vec<i32>,
    rows: Vec<i32>,
}

impl Map {
    pub fn of(cars: &[Car]) -> Self {
        let cells = cells(cars);
        let streets = |of: fn(&Point) -> i32| BTreeSet::from_iter(cells.keys().map(of)).into_iter();
        let (columns, rows) = (streets(|it| it.0).collect(), streets(|it| it.1).rev().collect());
        Self { cars: cars.to_vec(), cells, columns, rows }
    }

    pub fn json(&self) -> Value {
        let cell = |(Point(x, y), values): (&Point, &Vec<(usize, u8)>)| {
            let by_car = BTreeMap::from_iter(values.iter().copied());
            let cars: Vec<_> = (0..self.cars.len()).map(|car| by_car.get(&car)).collect();
            json!({"x": x, "y": y, "moves": by_car.values().min(), "cars": cars})
        };
        json!({"cars": self.cars, "cells": Vec::from_iter(self.cells.iter().map(cell))})
    }

    pub fn text(&self) -> Vec<String> {
        let letter = |car: usize| {
            if self.cars.len() > 1 {
                char::from(b'a' + car as u8).to_string()
            } else {
                String::new()
            }
        };
        let cell = |x, y| match self.cells.get(&Point(x, y)) {
            Some(values) => {
                values.iter().map(|&(car, moves)| format!("{}{moves}", letter(car))).collect()
            }
            None => ".".to_owned(),
        };
        let heading =
            ["y\\x".to_owned()].into_iter().chain(self.columns.iter().map(i32::to_string));
        let row = |&y: &i32| {
            [y.to_string()].into_iter().chain(self.columns.iter().map(|&x| cell(x, y))).collect()
        };
        let table: Vec<Vec<String>> =
            [heading.collect()].into_iter().chain(self.rows.iter().map(row)).collect();
        let width = table.iter().flatten().map(String::len).max().unwrap_or(0) + 1;
        let legend =
            self.cars.iter().enumerate().map(|(index, Car { position: Point(x, y), heading })| {
                format!(
                    "Car {} at ({x}, {y}), facing {}",
                    letter(index),
                    format!("{heading:?}").to_lowercase()
                )
                .replace("  ", " ")
            });
        legend
            .chain(table.iter().map(|row| row.iter().map(|it| format!("{it:>width$}")).collect()))
            .collect()
    }

    pub fn svg(&self) -> String {
        let middle = |streets: &[i32], street| {
            (streets.iter().position(|it| *it == street).unwrap_or(0) * CELL + 3 * CELL / 2) as f32
        };
        let place = |Point(x, y)| (middle(&self.columns, x), middle(&self.rows, y));
        let paint = |car| {
            let [red, green, blue, _]: [u8; 4] = colour(car).into();
            format!("#{red:02x}{green:02x}{blue:02x}")
        };
        let text = |(x, y): (f32, f32), size: f32, fill: &str, number: i32| {
            format!(
                r#"<text x="{x}" y="{}" font-size="{size}" fill="{fill}">{number}</text>"#,
                y + 0.35 * size
            )
        };
        let ([width, height], side) =
            ([&self.columns, &self.rows].map(|it| (it.len() + 1) * CELL + CELL / 4), CELL as f32);
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" text-anchor="middle">"#
            ),
            r##"<rect width="100%" height="100%" fill="#0b1120"/>"##.to_owned(),
        ];
        parts.extend(
            self.columns
                .iter()
                .map(|&x| text((middle(&self.columns, x), side / 2.0), 13.0, "#93a2c2", x)),
        );
        parts.extend(
            self.rows
                .iter()
                .map(|&y| text((side / 2.0, middle(&self.rows, y)), 13.0, "#93a2c2", y)),
        );
        for (&crossing, values) in &self.cells {
            let (x, y) = place(crossing);
            for (&(car, moves), (offset, size)) in values.iter().zip(number_spots(values.len())) {
                let (left, top, inner) = (x - side / 2.0 + 1.0, y - side / 2.0 + 1.0, side - 2.0);
                parts.push(format!(r#"<rect x="{left}" y="{top}" width="{inner}" height="{inner}" rx="4" fill="{}" opacity="0.18"/>"#, paint(car)));
                parts.push(text(
                    (x + offset.x * side, y + offset.y * side),
                    size * side,
                    &paint(car),
                    moves.into(),
                ));
            }
        }
        for (index, car) in self.cars.iter().enumerate() {
            let ((x, y), degrees) = (place(car.position), 90 * car.heading as u32);
            parts.push(format!(r#"<path d="M0-17 13 15 0 9-13 15Z" transform="translate({x} {y}) rotate({degrees})" fill="{}"/>"#, paint(index)));
        }
        parts.join("\n") + "\n</svg>\n"
    }
}
