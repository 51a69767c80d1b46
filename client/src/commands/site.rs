//! `site`: the web client as files for a static host.

use std::fs;
use std::path::PathBuf;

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
    #[arg(long, value_name = "URL")]
    server: ServerUrl,
    /// Replace the folder's index.html
    #[arg(long)]
    overwrite: bool,
}

pub fn write(program: &Program, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let site = web_page::for_site(program, &flags.server)?.context(web_page::NO_WEB_CLIENT)?;
    let folder = &flags.out;
    let page_path = folder.join("index.html");
    let page_file = NewFile::at(&page_path, flags.overwrite)?;
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    // In this order, a folder that is being served never has a page without its pack.
    NewFile::at(&folder.join(&site.pack_name), true)?.write(&site.pack)?;
    page_file.write(site.page.as_bytes())?;

    let server = flags.server.to_string();
    if flags.server.is_loopback() {
        out.warning(&format!(
            "{server} names this machine, so only its own browsers will find rooms"
        ));
    } else if server.starts_with("http:") {
        out.warning(&format!(
            "a page on https, as on GitHub Pages or itch.io, may not connect to {server}; \
             give the server an https address"
        ));
    }
    let bytes = site.page.len() + site.pack.len();
    let line = format!(
        "{}: index.html and {}, {} kB. Upload both to any static host.",
        folder.display(),
        site.pack_name,
        bytes / 1000
    );
    let files = ["index.html", &site.pack_name];
    out.result(&json!({"out": folder.to_string_lossy(), "files": files, "bytes": bytes}), &[line]);
    Ok(Status::Success)
}
