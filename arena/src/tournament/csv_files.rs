//! The standings and the matches, for a spreadsheet.

use std::io;

use super::folder::Records;
use super::play::replay_name;
use super::{Plan, Table};
use crate::spreadsheet_text;

pub const NAMES: [&str; 2] = ["standings.csv", "matches.csv"];

/// In the order of [`NAMES`].
pub fn write(plan: &Plan, records: &Records, table: &Table) -> io::Result<[Vec<u8>; 2]> {
    let [mut standings, mut matches] = [(); 2].map(|()| csv::Writer::from_writer(Vec::new()));
    standings
        .write_record("seat games wins draws losses faults mean_score elo elo_error".split(' '))?;
    for it in &table.standings {
        let counts = [it.games, it.wins, it.draws, it.losses, it.faults];
        standings.serialize((
            spreadsheet_text(&it.name),
            counts,
            it.mean_score,
            it.elo,
            it.elo_error,
        ))?;
    }

    let names = plan.distinct_names();
    matches.write_record("match seed frames seat entrant score place fault replay".split(' '))?;
    for it in records.values() {
        for (seat, &entrant) in it.entrants.iter().enumerate() {
            let fault = it.faults.iter().find(|fault| usize::from(fault.seat) == seat);
            let fault = fault.map(|fault| spreadsheet_text(&fault.reason));
            let (name, place) = (spreadsheet_text(&names[entrant]), u32::from(it.places[seat]) + 1);
            let replay = replay_name(it.number);
            matches.serialize((
                it.number,
                it.seed,
                it.frames,
                seat,
                name,
                it.scores[seat],
                place,
                fault,
                replay,
            ))?;
        }
    }
    let bytes = |writer: csv::Writer<_>| writer.into_inner().map_err(|error| error.into_error());
    Ok([bytes(standings)?, bytes(matches)?])
}
