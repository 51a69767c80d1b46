//! The pack: all that a browser loads, in one file for the server to embed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bitstep_core::codec;
use libdeflater::{CompressionLvl, Compressor};
use wasm_bindgen_cli_support::Bindgen;

use crate::workspace::{Binary, Workspace};

/// The target that browsers run.
pub const WASM: &str = "wasm32-unknown-unknown";

const WORKER: &str = "bitstep-worker";

/// Files by the path that a page asks for.
type Files = Vec<(String, Vec<u8>)>;

/// Builds `binary` for browsers, and gives the absolute path of its pack, `web/NAME.pack` in the
/// target folder. The file is left untouched if it would not change, so that whatever embeds it
/// is not built again.
///
/// The pack holds, each in gzip, wasm-bindgen's bundler output (`app_bg.wasm`, `app_bg.js` and
/// `snippets/`) and miniquad's `gl.js`. Its folder `worker/`, which no browser loads, is the room server
/// for Cloudflare Workers.
///
/// # Errors
///
/// If cargo or wasm-bindgen fails, the workspace does not use miniquad, or the pack cannot be written.
pub fn build_pack(workspace: &Workspace, binary: Binary) -> Result<PathBuf> {
    // The page supplies miniquad's `env` functions, and wasm-bindgen reads sections that a full
    // strip would remove.
    let link = ["--", "-Clink-arg=--import-undefined", "-Cstrip=debuginfo"];
    workspace
        .cargo("rustc", &[WASM])?
        .args(worker_settings(binary))
        .args(binary.arguments())
        .args(link)
        .run()?;

    let mut files = bind(&workspace.built(binary, Some(WASM)), "app")?;
    files.extend(build_worker(workspace, binary)?);
    let shell = workspace.shell();
    let miniquad = workspace.source_of("miniquad", WASM)?;
    files.push(("gl.js".to_owned(), shell.read_binary_file(miniquad.join("js/gl.js"))?));
    let pack = encode(files)?;
    let path = workspace.target_dir().join("web").join(format!("{}.pack", binary.name));
    let is_up_to_date = shell.read_binary_file(&path).is_ok_and(|old| old == pack);
    if !is_up_to_date {
        shell.write_file(&path, pack)?;
    }
    Ok(path)
}

/// Keeps the Worker from a full strip too. Both builds get it, or each would undo the other.
fn worker_settings(app: Binary) -> [String; 2] {
    ["--config".to_owned(), format!("profile.{}.package.{WORKER}.strip='debuginfo'", app.profile)]
}

/// Builds the Worker's files.
fn build_worker(workspace: &Workspace, app: Binary) -> Result<Files> {
    // With the app selected too, cargo chooses the same features, and builds nothing twice.
    let selection = ["--package", app.package, "--package", WORKER, "--lib"];
    workspace
        .cargo("build", &[WASM])?
        .args(worker_settings(app))
        .args(selection)
        .args(["--profile", app.profile])
        .run()?;
    let library = Binary { name: &WORKER.replace('-', "_"), ..app };
    let mut files = bind(&workspace.built(library, Some(WASM)), "rules")?;
    let shell = workspace.shell();
    for path in shell.read_dir(workspace.source_of(WORKER, WASM)?.join("js"))? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        files.push((name, shell.read_binary_file(&path)?));
    }
    Ok(files.into_iter().map(|(name, bytes)| (format!("worker/{name}"), bytes)).collect())
}

/// Runs wasm-bindgen, whose files' names start with `name`.
fn bind(wasm: &Path, name: &str) -> Result<Files> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).bundler(true)?.typescript(false);
    bindgen.remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output().context("wasm-bindgen failed")?;

    // What the generator calls `js` is `app.js`, which only a bundler can load.
    let imports = output.start().context("wasm-bindgen made no script")?;
    let mut scripts = vec![(format!("{name}_bg.js"), imports.clone())];
    for (path, text) in output.local_modules() {
        scripts.push((format!("snippets/{path}"), text.clone()));
    }
    for (package, texts) in output.snippets() {
        for (number, text) in texts.iter().enumerate() {
            scripts.push((format!("snippets/{package}/inline{number}.js"), text.clone()));
        }
    }
    let mut files: Files = scripts.into_iter().map(|(path, text)| (path, text.into())).collect();
    files.push((format!("{name}_bg.wasm"), output.wasm_mut().emit_wasm()));
    Ok(files)
}

fn encode(mut files: Files) -> Result<Vec<u8>> {
    files.sort();
    // Its best is 4% smaller than zlib's.
    let mut compressor = Compressor::new(CompressionLvl::best());
    for (_, bytes) in &mut files {
        let mut gzip = vec![0; compressor.gzip_compress_bound(bytes.len())];
        let length = compressor.gzip_compress(bytes, &mut gzip)?;
        gzip.truncate(length);
        *bytes = gzip;
    }
    Ok(codec::canonical(&files))
}
