//! `site`: the web client as files for a static host.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use bitstep_net::ServerUrl;
use clap::Args;
use serde_json::json;

use crate::failure::{Failure, Status};
use crate::files::NewFile;
use crate::output::Output;
use crate::{Program, web_page};

#[derive(Args)]
pub struct Flags {
    /// The folder for the files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The room server, as `serve` runs one
    #[arg(long, value_name = "URL", required_unless_present = "worker")]
    server: Option<ServerUrl>,
    /// Write the room server too, as a folder that `npx wrangler deploy` puts on Cloudflare Workers
    #[arg(long, conflicts_with = "server")]
    worker: bool,
    /// Replace the site that is in the folder. A Worker keeps its wrangler.json
    #[arg(long)]
    overwrite: bool,
}

pub fn write(program: &Program, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let Some(server) = &flags.server else {
        return super::worker::write(program, &flags.out, flags.overwrite, out);
    };
    let site = web_page::for_site(program, server)?.context(web_page::NO_WEB_CLIENT)?;
    let folder = &flags.out;
    let page_path = folder.join("index.html");
    let page_file = NewFile::at(&page_path, flags.overwrite)?;
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    // Write the pack first, so that a folder being served never has a page without its pack.
    for (name, pack) in &site.packs {
        NewFile::at(&folder.join(name), true)?.write(pack)?;
    }
    page_file.write(site.page.as_bytes())?;
    let removed = remove_old_packs(folder).unwrap_or_else(|error| {
        out.warning(&format!("cannot delete an older .bin in {}: {error}", folder.display()));
        Vec::new()
    });

    if server.is_loopback() {
        out.warning(&format!(
            "{server} names this machine, so only its own browsers will find rooms"
        ));
    } else if server.to_string().starts_with("http:") {
        out.warning(&format!(
            "a page on https, as on GitHub Pages or itch.io, may not connect to {server}; \
             give the server an https address"
        ));
    }
    let [(game, pack), (goldens, _)] = &site.packs;
    let bytes = site.page.len() + pack.len();
    let line = format!(
        "{}: index.html and {game}, {} kB, and {goldens} for the determinism check. Upload them to \
         any static host.",
        folder.display(),
        bytes / 1000
    );
    let files = ["index.html", game, goldens];
    let mut lines = vec![line];
    lines.extend(removed.iter().map(|name| format!("Deleted {name}, of an earlier site.")));
    let folder = folder.to_string_lossy();
    out.result(&json!({"out": folder, "files": files, "bytes": bytes, "removed": removed}), &lines);
    Ok(Status::Success)
}

/// Deletes the packs from earlier `site` runs that no page in the folder loads, and returns their
/// names. A pack is recognized by its name, which holds the checksum of its contents.
fn remove_old_packs(folder: &Path) -> io::Result<Vec<String>> {
    let (mut packs, mut pages) = (Vec::new(), String::new());
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if name.to_lowercase().contains(".htm") && path.is_file() {
            pages += &String::from_utf8_lossy(&fs::read(path)?);
        } else if name.starts_with("game-")
            && name.ends_with(".bin")
            && entry.file_type()?.is_file()
            && web_page::pack_name(&fs::read(path)?) == name
        {
            packs.push(name);
        }
    }
    packs.retain(|name| !pages.contains(name));
    packs.sort();
    packs.iter().try_for_each(|name| fs::remove_file(folder.join(name)))?;
    Ok(packs)
}
