//! `site --worker`: the web client and the room server, as a folder for Cloudflare Workers.

use std::fs;
use std::path::Path;

use anyhow::{Context, anyhow};
use serde_json::json;

use crate::failure::{Failure, Status};
use crate::files::NewFile;
use crate::output::Output;
use crate::{Program, web_page};

/// The user may have edited this file, and it holds the Worker's name, which is its address.
const SETTINGS: &str = "wrangler.json";

pub fn write(
    program: &Program,
    folder: &Path,
    overwrite: bool,
    out: Output,
) -> Result<Status, Failure> {
    let client = web_page::for_server(program)?.context(web_page::NO_WEB_CLIENT)?;
    let files = client.worker_folder(program.name).context("the built-in Worker is damaged")?;
    // All that is in `public` goes online, so it must not be another project's.
    let mut tops = ["public", "worker", SETTINGS].into_iter().map(|name| folder.join(name));
    if let Some(taken) = tops.find(|path| path.exists()) {
        if !folder.join("worker/site.js").exists() {
            let taken = taken.display();
            return Err(anyhow!("{taken} is not of an earlier Worker; give another folder").into());
        }
        if !overwrite {
            let folder = folder.display();
            return Err(
                anyhow!("{folder} has a Worker already; to replace it, add --overwrite").into()
            );
        }
        let versions = folder.join("public/app");
        if versions.exists() {
            fs::remove_dir_all(&versions)
                .with_context(|| format!("cannot delete {}", versions.display()))?;
        }
    }
    // `worker/site.js` goes first, so that a run that fails can be repeated.
    let (first, rest): (Vec<_>, Vec<_>) =
        files.iter().partition(|(name, _)| name == "worker/site.js");
    for (name, bytes) in first.into_iter().chain(rest) {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)
            .with_context(|| format!("cannot make the folder {}", parent.display()))?;
        if name != SETTINGS || !path.exists() {
            NewFile::at(&path, true)?.write(bytes)?;
        }
    }
    let names: Vec<_> = files.iter().map(|(name, _)| name).collect();
    let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    let lines = [
        format!("{}: the game and its room server, {} kB.", folder.display(), bytes / 1000),
        "To put them online, run this in that folder, with Node.js 22 or later: npx wrangler deploy"
            .to_owned(),
    ];
    out.result(&json!({"out": folder.to_string_lossy(), "files": names, "bytes": bytes}), &lines);
    Ok(Status::Success)
}
