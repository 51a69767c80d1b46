//! The names of the files in a tournament's folder.

pub const PLAN: &str = "tournament.json";
pub const RESULTS: &str = "results.jsonl";
pub const REPORT: &str = "report.html";
pub const STANDINGS_CSV: &str = "standings.csv";
pub const MATCHES_CSV: &str = "matches.csv";
pub const REPLAYS: &str = "replays";
pub const LOGS: &str = "logs";
pub const VIEWER: &str = "viewer";
pub const LOCK: &str = ".lock";

/// What a tournament writes besides its plan and its lock.
pub const OUTPUTS: [&str; 7] = [RESULTS, REPORT, REPLAYS, LOGS, VIEWER, STANDINGS_CSV, MATCHES_CSV];

pub fn replay_name(match_number: u32) -> String {
    format!("{REPLAYS}/{match_number:06}.bsr")
}

pub fn log_name(match_number: u32, seat: u8) -> String {
    format!("{LOGS}/{match_number:06}-seat{seat}.log")
}
