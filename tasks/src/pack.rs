//! The pack: all that a browser loads, in one file for the server to embed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bitstep_core::codec;
use libdeflater::{CompressionLvl, Compressor};
use wasm_bindgen_cli_support::Bindgen;

use crate::workspace::{Binary, Workspace};

/// The target that browsers run.
pub const WASM: &str = "wasm32-unknown-unknown";

/// Files by the path that a page asks for.
type Files = Vec<(String, Vec<u8>)>;

/// Builds `binary` for browsers, and gives the absolute path of its pack, `web/NAME.pack` in the
/// target folder. The file is left untouched if it would not change, so that whatever embeds it
/// is not built again.
///
/// The pack holds, each in gzip, wasm-bindgen's bundler output (`app_bg.wasm`, `app_bg.js` and
/// `snippets/`) and miniquad's `gl.js`.
///
/// # Errors
///
/// If cargo or wasm-bindgen fails, the workspace does not use miniquad, or the pack cannot be written.
pub fn build_pack(workspace: &Workspace, binary: Binary) -> Result<PathBuf> {
    // The page supplies miniquad's `env` functions, and wasm-bindgen reads sections that a full
    // strip would remove.
    let link = ["--", "-Clink-arg=--import-undefined", "-Cstrip=debuginfo"];
    workspace.cargo("rustc", &[WASM])?.args(binary.arguments()).args(link).run()?;

    let mut files = bind(&workspace.built(binary, Some(WASM)))?;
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

/// Runs wasm-bindgen.
fn bind(wasm: &Path) -> Result<Files> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name("app").bundler(true)?.typescript(false);
    bindgen.remove_name_section(true).remove_producers_section(true);
    let mut output = bindgen.generate_output().context("wasm-bindgen failed")?;

    // What the generator calls `js` is `app.js`, which only a bundler can load.
    let imports = output.start().context("wasm-bindgen made no app_bg.js")?;
    let mut scripts = vec![("app_bg.js".to_owned(), imports.clone())];
    for (path, text) in output.local_modules() {
        scripts.push((format!("snippets/{path}"), text.clone()));
    }
    for (package, texts) in output.snippets() {
        for (number, text) in texts.iter().enumerate() {
            scripts.push((format!("snippets/{package}/inline{number}.js"), text.clone()));
        }
    }
    let mut files: Files = scripts.into_iter().map(|(path, text)| (path, text.into())).collect();
    files.push(("app_bg.wasm".to_owned(), output.wasm_mut().emit_wasm()));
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
