//! A new game's folder, made from the example `sumo`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use heck::{ToSnakeCase, ToTitleCase, ToUpperCamelCase};
use toml_writer::ToTomlValue;

const TEMPLATE: &str = "examples/sumo";
const FILES: [&str; 13] = [
    ".cargo/config.toml",
    ".github/workflows/check.yml",
    ".gitignore",
    "Cargo.toml",
    "build.rs",
    "clippy.toml",
    "rustfmt.toml",
    "src/bin/report.rs",
    "src/lib.rs",
    "src/main.rs",
    "tests/sumo.rs",
    "xtask/Cargo.toml",
    "xtask/src/main.rs",
];
/// Names that the template's own code, cargo or Rust has a use for.
const TAKEN_NAMES: &str = "abstract action align alloc angle as async await become bitstep box break build \
    charger config-error const continue controller controls core crate default deps deserialize disc do dyn else enum \
    examples extern false final fixed fn for game gen if impl in incremental let loop macro match mod move mut \
    ok option outline override pace painter priv pub push quantised ref registry report result return rng \
    rules scene self serde serde-json serialize some sound sounds standing state static std struct super test theme trait true \
    try type typeof unsafe unsized use vec vec2 view virtual where while xtask yield";

/// Bitstep's crates are taken from the repository at `git`, or else from this checkout.
pub fn run(checkout: &Path, folder: &Path, git: Option<&str>) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let name = name_of(&folder)?;
    let is_free =
        folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists, and is no empty folder", folder.display());

    let template = checkout.join(TEMPLATE);
    for file in FILES {
        let mut text = renamed(&read(&template.join(file))?, &name, file.ends_with(".rs"));
        if file.ends_with("Cargo.toml") {
            text = without_example_dependencies(&text);
            text = text.lines().map(|line| with_source(line, checkout, git) + "\n").collect();
        } else if file == "src/lib.rs" {
            // A new game's state will change at once, and most are never trained on.
            text = without_goldens(&text)?.replace("mod learning;\n\n", "");
        }
        write(&folder.join(file.replace("sumo", &name.to_snake_case())), &text)?;
    }
    // These versions are known to work together, and one keeps the web client small.
    write(&folder.join("Cargo.lock"), &read(&template.join("Cargo.lock"))?)?;
    // A longer name moves the ends of lines. The game works without this.
    let formatted = Command::new("cargo").arg("fmt").current_dir(&folder).status();
    if !formatted.is_ok_and(|status| status.success()) {
        eprintln!("warning: the new files are not formatted, as `cargo fmt` failed");
    }
    println!("Made {}. In it, `cargo run` plays and `cargo test` checks.", folder.display());
    println!("The guide is {}.", checkout.join("docs/your-own-game.md").display());
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn write(path: &Path, text: &str) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// The folder's last part, as cargo and a command line take it: `Space Duel` gives `space-duel`.
fn name_of(folder: &Path) -> Result<String> {
    let last = folder.file_name().context("give the new folder's name")?.to_string_lossy();
    let name = last.to_snake_case().replace('_', "-");
    let is_plain = name.is_ascii() && name.starts_with(|first: char| first.is_ascii_alphabetic());
    ensure!(
        is_plain,
        "the folder's name becomes the game's, so it must start with a letter and be in ASCII"
    );
    let is_taken =
        TAKEN_NAMES.split(' ').any(|taken| taken == name) || name.starts_with("bitstep-");
    ensure!(!is_taken, "`{name}` already means something in Rust or Bitstep; choose another name");
    Ok(name)
}

/// Rust's own names for the crate, the type and a variable cannot have the hyphens of the game's.
fn renamed(text: &str, name: &str, is_rust: bool) -> String {
    // Through marks that are in no name, since the new name may have the old one in it.
    let mut text = text.replace("\"Sumo\"", "\"<title>\"").replace("//! Sumo", "//! <title>");
    text = text.replace("Sumo", "<type>");
    if is_rust {
        text = text.replace("\"sumo\"", "\"<name>\"").replace("EXE_sumo", "EXE_<name>");
    }
    text.replace("sumo", if is_rust { "<crate>" } else { "<name>" })
        .replace("<title>", &name.to_title_case())
        .replace("<type>", &name.to_upper_camel_case())
        .replace("<crate>", &name.to_snake_case())
        .replace("<name>", name)
}

/// Points a line of a manifest at Bitstep, if it has a path that leads out of the template.
fn with_source(line: &str, checkout: &Path, git: Option<&str>) -> String {
    let Some((before, rest)) = line.split_once("path = \"../") else { return line.to_owned() };
    let (path, after) = rest.split_once('"').unwrap_or((rest, ""));
    match git {
        Some(url) => format!("{before}git = {}{after}", url.trim().to_toml_value()),
        None => {
            let path = checkout.join(path.trim_start_matches("../"));
            format!("{before}path = {}{after}", path.to_string_lossy().to_toml_value())
        }
    }
}

/// Only the template's `examples/own_loop.rs` uses these, and a new game does not get that file.
fn without_example_dependencies(manifest: &str) -> String {
    let is_for_example =
        |line: &str| line.starts_with("bitstep-net") || line.starts_with("bitstep-runtime");
    manifest.split_inclusive('\n').filter(|line| !is_for_example(line)).collect()
}

/// The template's golden replay is of another game, and the first change of a rule would outdate it.
fn without_goldens(text: &str) -> Result<String> {
    let (before, rest) =
        text.split_once("pub const GOLDENS").context("the template has no GOLDENS")?;
    let (_, after) = rest.split_once(";").context("the template's GOLDENS has no end")?;
    Ok(format!("{before}pub const GOLDENS: &[(&str, &[u8])] = &[];{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folders_name_becomes_one_that_cargo_takes_or_is_refused() {
        let name = |folder| name_of(Path::new(folder)).ok();
        assert_eq!(name("games/Space Duel/").as_deref(), Some("space-duel"));
        assert_eq!(["2048", "Match", "игра", "..", "state"].map(name), [const { None }; 5]);
    }

    #[test]
    fn the_new_folder_has_no_trace_of_the_template_and_cargo_reads_it() {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("space-duel");
        run(checkout, &folder, None).unwrap();
        for file in FILES {
            let text =
                std::fs::read_to_string(folder.join(file.replace("sumo", "space_duel"))).unwrap();
            assert!(
                !text.to_lowercase().contains("sumo") && !text.contains("../"),
                "{file}: {text}"
            );
        }
        let mut metadata = Command::new("cargo");
        metadata.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(&folder);
        assert!(metadata.output().unwrap().status.success());
        assert!(run(checkout, &folder, None).unwrap_err().to_string().contains("exists"));
    }
}
