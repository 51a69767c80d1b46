//! The web client.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bitstep_core::codec;
use bitstep_tasks::{NoStandardLibrary, Workspace};

/// The most that a guest's browser may have to download, in bytes.
const SIZE_LIMIT: usize = 1_600_000;

pub fn run(workspace: &Workspace, if_possible: bool) -> Result<()> {
    match build(workspace) {
        Ok(pack) => println!("{}", pack.display()),
        Err(error) if if_possible && error.is::<NoStandardLibrary>() => {
            eprintln!("warning: going on without the web client. {error}");
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Builds the pack, and gives its path.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    let pack = bitstep_tasks::build_pack(workspace, crate::program::in_profile("web"))?;
    let files: Vec<(String, Vec<u8>)> = codec::from_canonical(&std::fs::read(&pack)?)?;
    let for_browsers = files.iter().filter(|(path, _)| !path.starts_with("worker/"));
    let size: usize = for_browsers.map(|(_, bytes)| bytes.len()).sum();
    ensure!(size <= SIZE_LIMIT, "the web client is {size} bytes, over its limit of {SIZE_LIMIT}");
    eprintln!("The web client is {} kB.", size / 1000);
    Ok(pack)
}
