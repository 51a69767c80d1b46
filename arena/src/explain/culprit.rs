//! Finds the first line at which two plays of one frame went apart.

use std::collections::{BTreeMap, VecDeque};

use bitstep_core::trace::Operation;
use bitstep_core::{Note, SourceLine};

use super::protocol::{Details, Played};

/// How many operations one side may have run that the other has not, for them still to be lined up.
const LOOK_AHEAD: usize = 256;

/// The first thing that differed.
pub enum Culprit {
    /// Each side's operation; `None` for a side that did not run it.
    Operation([Option<Operation>; 2]),
    Note(Note),
}

impl Culprit {
    pub fn source(&self) -> Option<&SourceLine> {
        match self {
            Self::Operation([a, b]) => Some(&a.as_ref().or(b.as_ref())?.source),
            Self::Note(note) => Some(&note.source),
        }
    }
}

/// Both sides must be traced.
pub fn find([a, b]: &[Played; 2], details: &[Details; 2]) -> Option<Culprit> {
    let [of_a, of_b] = details.each_ref().map(|it| &it.operations[..]);
    let shared = of_a.iter().zip(of_b).take_while(|(a, b)| is_same(a, b)).count();
    let note = differing_notes(&a.notes, &b.notes).next();
    if let Some((note, _)) = note.filter(|(note, _)| note.after_operations <= shared) {
        return Some(Culprit::Note(note.clone()));
    }
    let (of_a, of_b) = (&of_a[shared..], &of_b[shared..]);
    let pair = match (of_a.first(), of_b.first()) {
        (None, None) => return None,
        // A panic cut one side short, so the other's next operation is innocent.
        (None, _) if a.crash.is_some() => return None,
        (_, None) if b.crash.is_some() => return None,
        (Some(a), Some(b)) if (&a.name, &a.source) != (&b.name, &b.source) => {
            match side_with_extra(of_a, of_b) {
                Some(0) => [Some(a), None],
                Some(_) => [None, Some(b)],
                None => [Some(a), Some(b)],
            }
        }
        (a, b) => [a, b],
    };
    Some(Culprit::Operation(pair.map(Option::<&_>::cloned)))
}

/// Lines are left out, as they move from one commit to the next.
fn is_same(a: &Operation, b: &Operation) -> bool {
    (&a.name, &a.operands) == (&b.name, &b.operands)
}

/// Which side begins with operations that the other lacks, if either does.
fn side_with_extra(a: &[Operation], b: &[Operation]) -> Option<usize> {
    let catches_up = |own: &[Operation], other: &[Operation]| {
        own.iter().take(LOOK_AHEAD).any(|operation| is_same(operation, &other[0]))
    };
    match (catches_up(a, b), catches_up(b, a)) {
        (true, false) => Some(0),
        (false, true) => Some(1),
        // What follows an extra operation may have other operands, and then only the counts tell.
        _ => (a.len() != b.len() && a[0].name != b[0].name).then(|| usize::from(b.len() > a.len())),
    }
}

/// Pairs each name's notes in order, and returns the pairs whose values differ. A note that only
/// one side has is left out, because one build may have been given more notes.
pub fn differing_notes<'a>(
    a: &'a [Note],
    b: &'a [Note],
) -> impl Iterator<Item = (&'a Note, &'a Note)> {
    let mut unpaired = BTreeMap::<_, VecDeque<_>>::new();
    for note in b {
        unpaired.entry(&note.name).or_default().push_back(note);
    }
    let pairs = a.iter().filter_map(move |a| Some((a, unpaired.get_mut(&a.name)?.pop_front()?)));
    pairs.filter(|(a, b)| a.value != b.value)
}
