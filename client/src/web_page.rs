//! The web client's HTML: for a server, for a static host, or as a standalone page.

use std::io::Write;

use anyhow::{Context, Result};
use bitstep_core::text::capitalised;
use bitstep_core::{Checksum, codec};
use bitstep_net::{ServerUrl, WebClient};
use data_encoding::BASE64;
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, PreEscaped, html};
use serde_json::{Map, Value, json};

use crate::look::{Theme, css};
use crate::program::Program;

pub const NO_WEB_CLIENT: &str = "this build has no web client to put into the page. For one that \
    has it, use `cargo xtask dist` or a release download";

/// The Content-Security-Policy: the page can load only what it embeds, and scripts beside it.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: 'self' file:; \
    style-src 'unsafe-inline'; connect-src blob: data:; worker-src blob:; img-src data:";

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 8'%3E%3Ccircle cx='4' cy='4' r='4' fill='%2338a8ff'/%3E%3Ccircle cx='4' cy='4' r='2' fill='%23d7ecff'/%3E%3C/svg%3E";

/// What a site's pack starts with. itch.io serves any file that starts like gzip with
/// `Content-Encoding: gzip`, and a browser would then inflate the first file and lose the rest.
const PACK_MARK: &str = "BSTP";

/// The page's HTML, with the placeholders that [`bitstep_net::WebClient`] fills.
fn template(program: &Program) -> String {
    let title = html! { (capitalised(program.name)) }.into_string();
    let Theme { background, panel, rim, text, quiet, accent, good, warning, icon, .. } =
        program.theme;
    let names = ["background", "panel", "rim", "text", "quiet", "accent", "good", "warning"];
    let colours = [background, panel, rim, text, quiet, accent, good, warning].map(css);
    let icon = icon.map_or(ICON.to_owned(), |png| {
        format!("data:image/png;base64,{}", BASE64.encode(png.bytes))
    });
    // The browser's own scroll bars and fields follow this.
    let scheme = if text.g > panel.g { "dark" } else { "light" }.to_owned();
    let others = [("icon", icon), ("title", title), ("scheme", scheme)];
    let values = names.into_iter().zip(colours).chain(others);
    let page = include_str!("platform/web/page.html").to_owned();
    values.fold(page, |page, (name, value)| page.replace(&format!("{{{name}}}"), &value))
}

/// A page that plays a replay, given by its name and bytes, with no server. With no replay, it plays
/// a tournament's matches. `None` if this build has no web client.
pub fn for_replay(program: &Program, replay: Option<(&str, &[u8])>) -> Result<Option<String>> {
    if program.web_pack.is_empty() {
        return Ok(None);
    }
    let files = files_of(program)?;
    let files: Map<_, _> =
        files.into_iter().map(|(path, bytes)| (path, BASE64.encode(&bytes).into())).collect();
    let mut embedded = json!({"files": files});
    if let Some((name, bytes)) = replay {
        embedded["name"] = name.into();
        embedded["replay"] = BASE64.encode(bytes).into();
    }
    let head = html! {
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        (global("embedded", &embedded))
    };
    Ok(Some(without_server(program, head)))
}

/// The files of a static site.
pub struct Site {
    pub page: String,
    /// The game's pack and the goldens', by file name. A name changes with the contents, so that no
    /// cache serves an old pack. The page inflates the files in a pack, so the host need not
    /// compress them or know their MIME types.
    pub packs: [(String, Vec<u8>); 2],
}

/// A site whose rooms are on `server`. `None` if this build has no web client.
pub fn for_site(program: &Program, server: &ServerUrl) -> Result<Option<Site>> {
    if program.web_pack.is_empty() {
        return Ok(None);
    }
    let (mut site, game) = site_pack(files_of(program)?);
    let (goldens_index, goldens) = site_pack(vec![goldens_file(program)?]);
    site["name"] = program.name.into();
    site["server"] = server.to_string().into();
    site["goldens"] = goldens_index;
    let packs = [game, goldens].map(|pack| (pack_name(&pack), pack));
    Ok(Some(Site { page: without_server(program, global("site", &site)), packs }))
}

/// Joins files into a pack, and returns what the page must know to take it apart.
fn site_pack(files: Vec<(String, Vec<u8>)>) -> (Value, Vec<u8>) {
    let mut pack = Vec::from(PACK_MARK);
    let mut ranges = Map::new();
    for (path, bytes) in files {
        ranges.insert(path, json!([pack.len(), pack.len() + bytes.len()]));
        pack.extend(bytes);
    }
    let about = json!({"name": pack_name(&pack), "mark": PACK_MARK, "size": pack.len()});
    (json!({"pack": about, "files": ranges}), pack)
}

/// The web client for a room server. `None` if this build has none.
pub fn for_server(program: &Program) -> Result<Option<WebClient>> {
    if program.web_pack.is_empty() {
        return Ok(None);
    }
    let mut files = whole_pack(program)?;
    files.push(goldens_file(program)?);
    let client = WebClient::new(&template(program), &codec::canonical(&files))?;
    Ok(Some(client.with_preview(program.theme.preview.map(|png| png.bytes))))
}

/// The goldens as one gzipped file, which only the determinism check loads.
fn goldens_file(program: &Program) -> Result<(String, Vec<u8>)> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&codec::canonical(&program.goldens))?;
    Ok(("goldens.bin".to_owned(), gzip.finish()?))
}

/// A pack's file name. Every release has used this form.
pub fn pack_name(pack: &[u8]) -> String {
    format!("game-{}.bin", Checksum::of(pack))
}

/// The files that a browser loads.
fn files_of(program: &Program) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = whole_pack(program)?;
    files.retain(|(path, _)| !path.starts_with("worker/"));
    Ok(files)
}

fn whole_pack(program: &Program) -> Result<Vec<(String, Vec<u8>)>> {
    codec::from_canonical(program.web_pack).context("the built-in web client is damaged")
}

/// A script that sets a global variable.
fn global(name: &str, value: &Value) -> Markup {
    // Escape `<`, so that no text can close the script tag.
    let script = format!("globalThis.{name} = {value};").replace('<', "\\u003c");
    html! { script { (PreEscaped(script)) } }
}

fn without_server(program: &Program, head: Markup) -> String {
    let page =
        template(program).replace("{root}", "./").replace("{files}", "./").replace("{version}", "");
    page.replace("{preview}", &head.into_string())
}
