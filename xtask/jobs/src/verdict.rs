//! Whether a platform's reports are as they should be.

use bitstep_arena::determinism::Report;
use bitstep_tasks::Platform;
use bitstep_toy::planted::FAULTY_FRAME;

/// What the check printed on one platform.
#[derive(Clone)]
pub struct Reports {
    pub games: Report,
    pub planted: Report,
}

impl Reports {
    /// The planted faults that show against the baseline, each with its first frame.
    pub fn caught(&self, baseline: &Self) -> Vec<(&str, Option<u32>)> {
        let only = |report: &Report, name: &str| {
            Report::new(report.cases.iter().filter(|case| case.name == name).cloned().collect())
        };
        let mut caught = Vec::new();
        for case in &self.planted.cases {
            let name = case.name.as_str();
            if let Some(found) = only(&self.planted, name).against(&only(&baseline.planted, name)) {
                caught.push((name.trim_start_matches("planted/ai:"), found.frame));
            }
        }
        caught
    }

    /// All that is wrong, in words.
    pub fn problems(&self, platform: &Platform, baseline: &Self) -> Vec<String> {
        let failed = self.games.cases.iter().filter(|case| !case.ok);
        let mut problems: Vec<_> = failed.map(ToString::to_string).collect();
        if let Some(found) = self.games.against(&baseline.games) {
            problems.push(format!("{} differs from the first row: {}", found.case, found.place));
        }
        let mut expected = Vec::new();
        if platform.is_32_bit {
            expected.push(("pointer-width", Some(FAULTY_FRAME)));
        }
        if platform.is_big_endian {
            expected.push(("byte-order", Some(FAULTY_FRAME)));
        }
        let caught = self.caught(baseline);
        if caught != expected {
            problems.push(format!("the planted faults caught are {caught:?}, not {expected:?}"));
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use bitstep_arena::determinism::{Case, Report};

    use super::{Platform, Reports};

    fn reports(games: &str, pointer_width: &str) -> Reports {
        let report = |name, checksum| {
            let case = serde_json::json!({"name": name, "checksum": checksum, "ok": true});
            Report::new(vec![serde_json::from_value::<Case>(case).expect("it has a case's keys")])
        };
        Reports {
            games: report("hockey/forfeit", games),
            planted: report("planted/ai:pointer-width", pointer_width),
        }
    }

    #[test]
    fn a_game_that_differs_is_a_problem() {
        let baseline = reports("1", "1");
        assert!(baseline.problems(&Platform::all()[0], &baseline).is_empty());
        let problems = reports("2", "1").problems(&Platform::all()[0], &baseline);
        assert!(problems[0].starts_with("hockey/forfeit differs"), "{problems:?}");
    }

    #[test]
    fn so_is_a_planted_fault_that_is_missed_or_caught_at_no_frame() {
        let (baseline, narrow) = (reports("1", "1"), Platform::named("i686").unwrap());
        assert_eq!(baseline.problems(&narrow, &baseline).len(), 1);
        assert_eq!(reports("1", "2").problems(&narrow, &baseline).len(), 1);
    }
}
