//! What the determinism check found, and where two machines disagree.

use std::fmt::{self, Display};

use bitstep_core::{Checksum, codec};
use serde::{Deserialize, Serialize};

/// The start of the name of each arithmetic case.
pub const ARITHMETIC_PREFIX: &str = "arithmetic/";
/// The start of the name of each rigid-body scene.
pub const WORLD_PREFIX: &str = "world/";

/// The hex digits that each step adds to a trail.
const DIGITS: usize = 4;

/// What the check found on one machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The processor and system.
    pub platform: String,
    /// One hash of all cases, equal on machines that agree.
    pub digest: String,
    /// Whether there are cases, and all have passed.
    pub ok: bool,
    /// The cases, in the order they ran.
    pub cases: Vec<Case>,
}

/// One replay, AI, scene or kind of arithmetic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Case {
    /// The case's name, such as `hockey/ai:classic`.
    pub name: String,
    /// The hash of all that the case computed.
    pub checksum: String,
    /// Whether the case passed. A reference leaves it out, as all its cases have.
    #[serde(default = "has_passed")]
    pub ok: bool,
    /// Why the case failed, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The first wrong frame of a failed case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<u32>,
    /// The last digits of the running hash at each step, to find where two reports diverge.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    trail: String,
}

fn has_passed() -> bool {
    true
}

/// The first case in which two reports differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// The case's name; or `digest` or `ok`, if the cases agree but that field of a report is
    /// wrong.
    pub case: String,
    /// The first frame that differs, or the first step of a case that belongs to no game.
    pub frame: Option<u32>,
    /// A description of the difference.
    pub place: String,
}

impl Report {
    /// A report from this machine.
    pub fn new(cases: Vec<Case>) -> Self {
        let (digest, ok) = (digest_of(&cases), have_passed(&cases));
        Self { platform: bitstep_replays::platform(), digest, ok, cases }
    }

    /// Reads a report's JSON, with or without a byte-order mark.
    ///
    /// # Errors
    ///
    /// If the text is not a report.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
    }

    /// Returns the first disagreement; `None` if both reports have the same cases with the same
    /// checksums, all have passed, and neither report contradicts itself.
    pub fn against(&self, other: &Self) -> Option<Disagreement> {
        let first_difference =
            |a: &Self, b: &Self| a.cases.iter().find_map(|case| case.against(&b.cases));
        first_difference(self, other)
            .or_else(|| first_difference(other, self))
            .or_else(|| self.cases.iter().find_map(|case| case.cut_trail(&other.cases)))
            .or_else(|| other.flaw("that"))
            .or_else(|| self.flaw("this"))
            .or_else(|| {
                let place = "the cases are repeated, or in another order".to_owned();
                (!is_same_hash(&self.digest, &other.digest))
                    .then(|| Disagreement::new("digest", place))
            })
    }

    /// Finds a failed case, or a summary that contradicts the cases. `which` is "this" or "that".
    fn flaw(&self, which: &str) -> Option<Disagreement> {
        if let Some(case) = self.cases.iter().find(|case| !case.ok || case.problem.is_some()) {
            let problem = case.problem.as_deref().unwrap_or("no cause is given");
            let place = format!("it failed in {which} report ({problem})");
            return Some(Disagreement {
                frame: case.frame,
                ..Disagreement::new(&case.name, place)
            });
        }
        if !is_same_hash(&self.digest, &digest_of(&self.cases)) {
            let place =
                format!("{which} report's digest is not that of its cases, so it was changed");
            return Some(Disagreement::new("digest", place));
        }
        let has_passed = self.ok && have_passed(&self.cases);
        (!has_passed).then(|| Disagreement::new("ok", format!("{which} report has not passed")))
    }
}

fn digest_of(cases: &[Case]) -> String {
    let entry = |case: &Case| (case.name.clone(), case.checksum.trim().to_ascii_lowercase());
    Checksum::of(&codec::canonical(&cases.iter().map(entry).collect::<Vec<_>>())).to_string()
}

fn have_passed(cases: &[Case]) -> bool {
    !cases.is_empty() && cases.iter().all(|case| case.ok)
}

fn is_same_hash(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}

impl Disagreement {
    fn new(case: &str, place: String) -> Self {
        Self { case: case.to_owned(), frame: None, place }
    }
}

impl Case {
    pub(super) fn new(name: &str, checksum: Checksum) -> Self {
        Self {
            name: name.to_owned(),
            checksum: checksum.to_string(),
            ok: true,
            problem: None,
            frame: None,
            trail: String::new(),
        }
    }

    /// A case that could not be run.
    pub fn failed(name: &str, problem: &dyn Display) -> Self {
        Self { ok: false, problem: Some(problem.to_string()), ..Self::new(name, Checksum(0)) }
    }

    pub(super) fn fail(&mut self, frame: Option<u32>, problem: String) {
        self.ok = false;
        self.frame = frame;
        self.problem = Some(problem);
    }

    /// Whether this is an arithmetic or rigid-body case, rather than a game's.
    pub(super) fn is_of_the_framework(&self) -> bool {
        self.name.starts_with(ARITHMETIC_PREFIX) || self.name.starts_with(WORLD_PREFIX)
    }

    /// Returns `None` if `others` has this case, with the same checksum.
    pub(super) fn against(&self, others: &[Self]) -> Option<Disagreement> {
        let found =
            |frame, place: String| Some(Disagreement { case: self.name.clone(), frame, place });
        let Some(other) = others.iter().find(|other| other.name == self.name) else {
            return found(
                None,
                "only one side has this case, so the programs are not of one version".to_owned(),
            );
        };
        if is_same_hash(&self.checksum, &other.checksum) {
            let place = "its checksum is the same and its trail is not, so a report was changed";
            return found(Some(self.first_different_step(other)?), place.to_owned());
        }
        let first_failure = [self.frame, other.frame].into_iter().flatten().min();
        let frame = self.first_different_step(other).or(first_failure);
        let unit = if self.is_of_the_framework() { "step" } else { "frame" };
        let from = frame.map(|frame| format!(", from {unit} {frame} on")).unwrap_or_default();
        found(frame, format!("checksum {} and not {}{from}", self.checksum, other.checksum))
    }

    /// Detects a truncated trail: a case with the same checksum in `others` must have as many
    /// steps.
    fn cut_trail(&self, others: &[Self]) -> Option<Disagreement> {
        let other = others.iter().find(|other| other.name == self.name)?;
        let place = "its checksum is the same and one trail is shorter, so a report was changed";
        (self.trail.len() != other.trail.len())
            .then(|| Disagreement::new(&self.name, place.to_owned()))
    }

    fn first_different_step(&self, other: &Self) -> Option<u32> {
        let ours = self.trail.as_bytes().chunks(DIGITS);
        let theirs = other.trail.as_bytes().chunks(DIGITS);
        ours.zip(theirs).position(|(a, b)| !a.eq_ignore_ascii_case(b)).map(|step| step as u32)
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.ok { "ok" } else { "FAILED" };
        write!(f, "{verdict:6} {}  {}", self.checksum, self.name)?;
        if let Some(problem) = &self.problem {
            write!(f, ": {problem}")?;
        }
        Ok(())
    }
}

/// A running hash that remembers its steps.
#[derive(Default)]
pub struct Trail {
    hash: u64,
    digits: String,
}

impl Trail {
    pub fn add(&mut self, results: &impl Serialize) {
        self.hash = Checksum::of(&codec::canonical(&(self.hash, results))).0;
        self.digits += &format!("{:0DIGITS$x}", self.hash as u16);
    }

    pub fn into_case(self, name: &str) -> Case {
        Case { trail: self.digits, ..Case::new(name, Checksum(self.hash)) }
    }
}
