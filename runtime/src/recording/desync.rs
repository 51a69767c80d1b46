//! The replay of a desync that a refereed match went on from. It is as if the match had stopped there.

use std::io;

use bitstep_core::Registry;
use bitstep_replays::{Recorder, Skimmed, skim};
use bitstep_session::Desync;

use super::file::File;
use super::usual_name;
use crate::ending::Ending;
use crate::evidence::Evidence;
use crate::storage::ReplayStore;

/// `whole` is the match's own replay, and `name` the other side's player. Returns the new replay's name,
/// or `None` if this machine lacks the frames before the desync.
pub fn save_desync(
    store: &mut dyn ReplayStore,
    games: &Registry,
    whole: &[u8],
    name: &str,
    desync: &Desync,
) -> io::Result<Option<String>> {
    let (Some(Skimmed { header, start, frames, .. }), Some(ours)) =
        (skim(whole, games), &desync.ours)
    else {
        return Ok(None);
    };
    let count = desync.frame.checked_sub(start.frame() + 1);
    let Some(before) = count.and_then(|count| frames.get(..count as usize)) else {
        return Ok(None);
    };
    let mut recorder = Recorder::new(Vec::new(), &header, &start)?;
    let mut frame = start;
    for (inputs, _) in before {
        frame.step(inputs).map_err(io::Error::other)?;
        recorder.record(&frame)?;
    }
    recorder.record(ours)?;
    let fields = desync.fields.as_deref().map_err(|cause| *cause);
    let ending = Ending::of_desync(name, desync.frame, Some(fields));
    let evidence = Evidence::of_desync(ours, desync.theirs.as_ref(), fields.ok());
    let (file_name, sink) = store.create(&usual_name(&header, "_desync"))?;
    File { recorder, sink }.finish(&ending, evidence.as_ref())?;
    Ok(Some(file_name))
}
