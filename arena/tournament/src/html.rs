//! The report: one self-contained HTML page. The template escapes every name.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::layout::{log_name, replay_name};
use crate::plan::Plan;
use crate::record::{Record, Records};
use crate::table::{Standing, Table};
use crate::viewer;

/// The most matches that the page lists. A browser is slow to show more.
const LISTED_MATCHES: usize = 20_000;

/// Renders the report. The `watchable` matches get a link to the viewer.
pub fn page(plan: &Plan, records: &Records, table: &Table, watchable: &BTreeSet<u32>) -> String {
    let title = format!("Tournament: {}", table.game);
    let names = plan.distinct_names();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                p {
                    (if plan.gauntlet { "A gauntlet" } else { "A round robin" }) " of " (names.len())
                    " entrants, from seed " (plan.setup.seed) ". " (table.played) " of " (table.planned)
                    " matches were played. "
                    @if let Some(sprt) = &table.sprt { (sprt.in_words()) }
                }
                h2 { "Ratings" }
                (standings(&table.standings))
                p.note { "The mean rating is 0. A bar is a rating's 95% interval." }
                @if !table.broken.is_empty() {
                    h2 { "Broken bots" }
                    ul { @for bot in &table.broken { li { b { bdi { (bot.seat) } } ": " (bot.reason) } } }
                }
                @if !table.crashes.is_empty() {
                    h2 { "Crashes" }
                    ul { @for crash in table.crashes.iter().take(LISTED_MATCHES) {
                        li { a href=(crash.replay) { (crash.replay) } ": " (crash.error) }
                    } }
                    p.note { "These matches count as they stood when the rules panicked." }
                }
                h2 { "Cross table" }
                (cross_table(table))
                p.note { "The percentage of the points that the row took from the column." }
                h2 { "Matches" }
                p.note {
                    "A match's number is a link to its replay file, for " code { "replay view FILE" } "."
                    @if records.len() > LISTED_MATCHES { " These are the first " (LISTED_MATCHES) "; matches.csv has all." }
                }
                .scroll { table {
                    tr {
                        th { "Replay" } th { "Seed" }
                        @for seat in 0..plan.setup.picks.len() { th.text { "Seat " (seat) } th { "Score" } }
                    }
                    @for record in records.values().take(LISTED_MATCHES) {
                        (match_row(record, &names, watchable.contains(&record.number)))
                    }
                } }
            }
        }
    };
    page.into_string()
}

fn standings(all: &[Standing]) -> Markup {
    // The plot runs from `-reach` to `reach` Elo, with a margin of 2% on each side.
    let reach =
        all.iter().map(|standing| standing.elo.abs() + standing.elo_error).fold(1.0, f64::max);
    let x = |elo: f64| format!("{:.1}%", 50.0 + 48.0 * elo / reach);
    html! {
        .scroll { table {
            tr {
                th { "#" } th.text { "Entrant" } th { "Elo" } th { "±" }
                th { .axis {
                    span { (format!("{:+.0}", -reach)) }
                    span { "0" }
                    span { (format!("{reach:+.0}")) }
                } }
                @for title in ["Games", "Won", "Drawn", "Lost", "Faults", "Mean score"] { th { (title) } }
            }
            @for (rank, standing) in (1..).zip(all) { tr {
                td { (rank) } td.text { bdi { (standing.name) } }
                td { b { (format!("{:+.0}", standing.elo)) } }
                td { (format!("{:.0}", standing.elo_error)) }
                td.plot { svg aria-hidden="true" {
                    line.zero x1="50%" x2="50%" y1="0" y2="100%" {}
                    line.bar x1=(x(standing.elo - standing.elo_error))
                        x2=(x(standing.elo + standing.elo_error)) y1="50%" y2="50%" {}
                    circle cx=(x(standing.elo)) cy="50%" r="5" {}
                } }
                @for count in [standing.games, standing.wins, standing.draws, standing.losses] {
                    td { (count) }
                }
                td.fault[standing.faults > 0] title=[&standing.first_fault] { (standing.faults) }
                td { (format!("{:.2}", standing.mean_score)) }
            } }
        } }
    }
}

fn cross_table(table: &Table) -> Markup {
    let tint = |share: f64| {
        let hue = if share > 0.5 { 150 } else { 20 };
        format!("background: hsl({hue} 70% 50% / {:.2})", (share - 0.5).abs() * 0.8)
    };
    html! {
        .scroll { table.cross {
            tr {
                th {} th {}
                @for (rank, standing) in (1..).zip(&table.standings) {
                    th title=(standing.name) { (rank) }
                }
            }
            @for (rank, (standing, row)) in (1..).zip(table.standings.iter().zip(&table.cross_table)) { tr {
                td { (rank) } td.text { bdi { (standing.name) } }
                @for share in row {
                    td style=[share.map(tint)] {
                        @if let Some(share) = share { ((share * 100.0).round()) }
                    }
                }
            } }
        } }
    }
}

fn match_row(record: &Record, names: &[String], is_watchable: bool) -> Markup {
    html! {
        tr {
            td {
                a href=(replay_name(record.number)) { (record.number) }
                @if is_watchable { " " a href=(viewer::link(record.number)) { "watch" } }
            }
            td { (record.seed) }
            @for (seat, &entrant) in (0..=u8::MAX).zip(&record.entrants) {
                td.text {
                    bdi.first[record.places[usize::from(seat)] == 0] { (names[entrant]) }
                    @if record.logs.contains(&seat) { " " a href=(log_name(record.number, seat)) { "log" } }
                    @for fault in record.faults.iter().filter(|fault| fault.seat == seat) {
                        .fault.note { "Frame " (fault.frame) ": " (fault.reason) }
                    }
                }
                td { ((record.scores[usize::from(seat)] * 100.0).round() / 100.0) }
            }
        }
    }
}
