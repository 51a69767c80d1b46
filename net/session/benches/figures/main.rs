//! The figures of `docs/netcode.md`. Name the ones to measure, or none for all.

mod corrections;
mod fairness;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/session/network.rs"]
mod network;
mod networks;
mod person;
mod plain_ggrs;
mod referee;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/session/rogue.rs"]
mod rogue;
mod tally;

const FIGURES: [(&str, fn()); 5] = [
    ("referee", referee::measure),
    ("referees_seat", fairness::measure_with_referee),
    ("networks", networks::measure),
    ("corrections", corrections::measure),
    ("fairness", fairness::measure),
];

fn main() {
    let names: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let known = FIGURES.map(|(name, _)| name);
    assert!(names.iter().all(|name| known.contains(&name.as_str())), "there are {known:?}");
    for (name, measure) in FIGURES {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            measure();
        }
    }
}

/// The smallest value that the fraction `share` of the `values` do not exceed.
fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).saturating_sub(1)]
}
