//! Which of a tournament's bots are sandboxed, and what is hidden from them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Result, at, refusal};
use crate::layout::PLAN;
use crate::plan::Plan;
use bitstep_bots::Sandbox;

const USUAL_MEMORY_MIB: u32 = 1024;

impl Plan {
    /// Checks that this machine can sandbox the bots that have a folder.
    ///
    /// # Errors
    ///
    /// If it cannot. The message ends with what to do about it.
    pub fn check_sandbox(&self) -> Result<()> {
        if self.bot_folders().is_empty() {
            return Ok(());
        }
        Sandbox::check(&self.bots.wrapper, self.memory_mib()).map_err(refusal)
    }

    /// Creates the sandbox for a tournament in `folder`; `None` if no bot needs one.
    pub(super) fn sandbox(&self, folder: &Path) -> Result<Option<Sandbox>> {
        let bots = self.bot_folders();
        if bots.is_empty() {
            return Ok(None);
        }
        let tournaments = tournaments_beside(&folder.canonicalize().map_err(at(folder))?);
        let mut private = vec![folder];
        private.extend(tournaments.iter().map(PathBuf::as_path));
        private.extend(bots.iter().filter_map(|bot| bot.parent()));
        Ok(Some(Sandbox::new(&bots, &private, self.memory_mib())?))
    }

    fn bot_folders(&self) -> Vec<&Path> {
        self.entrants.iter().filter_map(|entrant| entrant.folder.as_deref()).collect()
    }

    fn memory_mib(&self) -> u32 {
        self.bot_memory_mib.unwrap_or(USUAL_MEMORY_MIB)
    }
}

/// Sibling tournament folders. They must be hidden, as other shards' plans hold the same seed.
fn tournaments_beside(folder: &Path) -> Vec<PathBuf> {
    let neighbours = fs::read_dir(folder.join("..")).into_iter().flatten().flatten();
    neighbours.map(|entry| entry.path()).filter(|path| path.join(PLAN).exists()).collect()
}
