//! Brawl in Bevy, as files for a static host.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bitstep_tasks::{Binary, Workspace};
use wasm_bindgen_cli_support::Bindgen;

const WASM: &str = "wasm32-unknown-unknown";
const EXAMPLE: Binary = Binary { package: "bevy-brawl", name: "bevy-brawl", profile: "web" };

/// Builds the page, and gives its folder.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    let shell = workspace.shell();
    let manifest = ["--manifest-path", "bevy/Cargo.toml", "--locked"];
    let cargo = workspace.cargo("build", &[WASM])?.args(manifest).args(EXAMPLE.arguments());
    cargo.arg("--target-dir").arg(workspace.target_dir()).run()?;

    let folder = workspace.target_dir().join("bevy-page");
    shell.remove_path(&folder)?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(workspace.built(EXAMPLE, Some(WASM))).web(true)?.typescript(false);
    bindgen.omit_default_module_path(false).remove_name_section(true);
    bindgen.generate(&folder).context("wasm-bindgen failed")?;
    shell.copy_file("bevy/examples/brawl/index.html", &folder)?;
    let assets = shell.create_dir(folder.join("assets"))?;
    for sheet in ["robot.png", "things.png"] {
        shell.copy_file(format!("examples/brawl/assets/{sheet}"), &assets)?;
    }
    Ok(folder)
}
