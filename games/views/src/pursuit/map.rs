//! The joint capture map of some cars, as JSON and as text.

use std::collections::BTreeSet;

use bitstep_games::pursuit::{Car, Point};
use serde_json::{Value, json};

use super::zones::{Capture, Cells, cells, letter};

pub struct Map {
    pub cars: Vec<Car>,
    pub cells: Cells,
    /// The streets that have a cell: west to east, and north to south. Empty streets would make the
    /// map of distant cars huge.
    pub columns: Vec<i32>,
    pub rows: Vec<i32>,
}

impl Map {
    pub fn of(cars: &[Car]) -> Self {
        let cells = cells(cars);
        let xs: BTreeSet<i32> = cells.keys().map(|&Point(x, _)| x).collect();
        let ys: BTreeSet<i32> = cells.keys().map(|&Point(_, y)| y).collect();
        Self {
            cars: cars.to_vec(),
            cells,
            columns: xs.into_iter().collect(),
            rows: ys.into_iter().rev().collect(),
        }
    }

    pub fn json(&self) -> Value {
        let cells: Vec<_> = self
            .cells
            .iter()
            .map(|(&crossing, captures)| self.cell_json(crossing, captures))
            .collect();
        json!({"cars": self.cars, "cells": cells})
    }

    fn cell_json(&self, Point(x, y): Point, captures: &[Capture]) -> Value {
        let mut moves_by_car = vec![None; self.cars.len()];
        for capture in captures {
            moves_by_car[capture.car] = Some(capture.moves);
        }
        let fewest = moves_by_car.iter().flatten().min();
        json!({"x": x, "y": y, "moves": fewest, "cars": moves_by_car})
    }

    /// A line for each car, and then a table of the crossings.
    pub fn text(&self) -> Vec<String> {
        let mut lines: Vec<_> = (0..self.cars.len()).map(|car| self.legend(car)).collect();
        let table = self.table();
        let width = table.iter().flatten().map(String::len).max().unwrap_or(0) + 1;
        for row in table {
            lines.push(row.iter().map(|cell| format!("{cell:>width$}")).collect());
        }
        lines
    }

    fn legend(&self, car: usize) -> String {
        let Car { position: Point(x, y), heading } = self.cars[car];
        let name = format!("Car {}", self.letter(car));
        let heading = format!("{heading:?}").to_lowercase();
        format!("{} at ({x}, {y}), facing {heading}", name.trim_end())
    }

    fn table(&self) -> Vec<Vec<String>> {
        let mut header = vec!["y\\x".to_owned()];
        header.extend(self.columns.iter().map(i32::to_string));
        let mut table = vec![header];
        for &y in &self.rows {
            let mut row = vec![y.to_string()];
            row.extend(self.columns.iter().map(|&x| self.cell_text(Point(x, y))));
            table.push(row);
        }
        table
    }

    fn cell_text(&self, crossing: Point) -> String {
        let Some(captures) = self.cells.get(&crossing) else { return ".".to_owned() };
        captures
            .iter()
            .map(|capture| format!("{}{}", self.letter(capture.car), capture.moves))
            .collect()
    }

    /// A lone car needs no letter.
    fn letter(&self, car: usize) -> String {
        if self.cars.len() > 1 { letter(car).to_lowercase().to_string() } else { String::new() }
    }
}
