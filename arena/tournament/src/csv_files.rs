//! The standings and the matches as CSV.

use std::io;

use bitstep_core::text::printable;

use crate::layout::replay_name;
use crate::plan::Plan;
use crate::record::Records;
use crate::table::Table;
use crate::text::spreadsheet_text;

/// Escapes untrusted text for a spreadsheet, and for a terminal that prints the file.
fn cell(text: &str) -> String {
    spreadsheet_text(&printable(text))
}

/// A row for each entrant.
pub fn standings(table: &Table) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record("seat games wins draws losses faults mean_score elo elo_error".split(' '))?;
    for standing in &table.standings {
        writer.serialize((
            cell(&standing.name),
            standing.games,
            standing.wins,
            standing.draws,
            standing.losses,
            standing.faults,
            standing.mean_score,
            standing.elo,
            standing.elo_error,
        ))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// A row for each seat of each match.
pub fn matches(plan: &Plan, records: &Records) -> io::Result<Vec<u8>> {
    let names = plan.distinct_names();
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record("match seed frames seat entrant score place fault replay".split(' '))?;
    for record in records.values() {
        for (seat, &entrant) in record.entrants.iter().enumerate() {
            let fault = record.faults.iter().find(|fault| usize::from(fault.seat) == seat);
            let place_from_one = u32::from(record.places[seat]) + 1;
            writer.serialize((
                record.number,
                record.seed,
                record.frames,
                seat,
                cell(&names[entrant]),
                record.scores[seat],
                place_from_one,
                fault.map(|fault| cell(&fault.reason)),
                replay_name(record.number),
            ))?;
        }
    }
    writer.into_inner().map_err(|error| error.into_error())
}
