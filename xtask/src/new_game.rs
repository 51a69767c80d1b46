//! A new game's folder, made from the example `sumo`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bitstep_tasks::Workspace;
use heck::{ToSnakeCase, ToTitleCase, ToUpperCamelCase};
use serde_json::json;

const TEMPLATE: &str = "examples/sumo";
const FILES: [&str; 11] = [
    ".cargo/config.toml",
    ".github/workflows/check.yml",
    ".gitignore",
    "Cargo.toml",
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
pub fn run(workspace: &Workspace, folder: &Path, git: Option<&str>) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let name = name_of(&folder)?;
    let is_free =
        folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists, and is no empty folder", folder.display());

    let shell = workspace.shell();
    let checkout = shell.current_dir();
    let template = checkout.join(TEMPLATE);
    for file in FILES {
        let mut text =
            renamed(&shell.read_file(template.join(file))?, &name, file.ends_with(".rs"));
        if file.ends_with("Cargo.toml") {
            text = text.lines().map(|line| with_source(line, &checkout, git) + "\n").collect();
        } else if file == "src/lib.rs" {
            // A new game's state will change at once, and most are never trained on.
            text = without_goldens(&text)?.replace("mod learning;\n\n", "");
        }
        shell.write_file(folder.join(file.replace("sumo", &name.to_snake_case())), text)?;
    }
    // These versions are known to work together, and one keeps the web client small.
    shell.copy_file(template.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    // A longer name moves the ends of lines. The game works without this.
    if workspace
        .command("cargo")
        .arg("fmt")
        .arg("--manifest-path")
        .arg(folder.join("Cargo.toml"))
        .quiet()
        .run()
        .is_err()
    {
        eprintln!("warning: the new files are not formatted, as `cargo fmt` failed");
    }
    println!("Made {}. In it, `cargo run` plays and `cargo test` checks.", folder.display());
    println!("The guide is {}.", checkout.join("docs/your-own-game.md").display());
    Ok(())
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
    // A string of JSON is one of TOML too.
    match git {
        Some(url) => format!("{before}git = {}{after}", json!(url.trim())),
        None => {
            let path = checkout.join(path.trim_start_matches("../"));
            format!("{before}path = {}{after}", json!(path.to_string_lossy()))
        }
    }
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
        let workspace = Workspace::current().unwrap();
        let parent = workspace.shell().create_temp_dir().unwrap();
        let folder = parent.path().join("space-duel");
        run(&workspace, &folder, None).unwrap();
        for file in FILES {
            let text =
                std::fs::read_to_string(folder.join(file.replace("sumo", "space_duel"))).unwrap();
            assert!(
                !text.to_lowercase().contains("sumo") && !text.contains("../"),
                "{file}: {text}"
            );
        }
        Workspace::holding(&folder).unwrap();
        assert!(run(&workspace, &folder, None).unwrap_err().to_string().contains("exists"));
    }
}
