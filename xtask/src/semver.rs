//! Checks that a program written against a release still compiles, with cargo-semver-checks.
//!
//! That tool takes an item that has moved to another crate for one that has gone, even if it is
//! re-exported. So a crate that has been split is also compared with each of its parts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bitstep_tasks::Workspace;
use serde_json::Value;
use xshell::cmd;

/// Crates that re-export items of their own which have moved, and the crates that have those now.
const SPLIT: [(&str, &[&str]); 1] =
    [("bitstep_net", &["bitstep_session", "bitstep_room", "bitstep_server"])];
/// The tool's findings for a whole item that it cannot see.
const MISSING: [&str; 5] = [
    "enum_missing",
    "function_missing",
    "pub_module_level_const_missing",
    "struct_missing",
    "trait_missing",
];
/// Its items are API only where another crate re-exports them.
const NO_API: &str = "bitstep_room";
const JSON_FLAGS: &str = "-Zunstable-options --output-format=json --document-private-items \
                          --document-hidden-items --cap-lints=allow";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    lint: String,
    item: String,
}

/// A published library.
struct Library {
    package: String,
    features: BTreeSet<String>,
}

/// With no `revision`, it is the last release.
pub fn run(workspace: &Workspace, revision: Option<&str>) -> Result<()> {
    let shell = workspace.shell();
    let has_tool = cmd!(shell, "cargo semver-checks --version").quiet().read().is_ok();
    ensure!(has_tool, "this needs `cargo install cargo-semver-checks --locked`");
    let last_release = shell.read_file(".ci/last-release")?;
    let revision = revision.unwrap_or(last_release.trim());

    let folder = workspace.target_dir().join("semver");
    let released = folder.join("released");
    shell.remove_path(&released)?;
    shell.create_dir(&released)?;
    cmd!(shell, "git archive --output {folder}/released.tar {revision}").run()?;
    cmd!(shell, "tar -xmf {folder}/released.tar -C {released}").run()?;
    let old = document(workspace, &released, &folder.join("old"))?;
    let new = document(workspace, &shell.current_dir(), &folder.join("new"))?;

    let mut breaks = Vec::new();
    for library in old.iter().filter(|library| library.name() != NO_API) {
        let now = new.iter().find(|now| now.package == library.package);
        let now = now.with_context(|| format!("{} has gone", library.package))?;
        let lost_features =
            library.features.difference(&now.features).filter(|name| *name != "test-support");
        let mut found: Vec<_> =
            lost_features.map(|name| format!("the feature {name} has gone")).collect();
        found.extend(compare(workspace, &folder, &library.name())?);
        println!("{:20} {}", library.package, if found.is_empty() { "ok" } else { "BROKEN" });
        breaks.extend(found.iter().map(|found| format!("\n  {}: {found}", library.package)));
    }
    ensure!(breaks.is_empty(), "the API of {revision} is broken:{}", breaks.concat());
    Ok(())
}

impl Library {
    fn name(&self) -> String {
        self.package.replace('-', "_")
    }
}

/// Writes the rustdoc JSON of each library of a checkout into `out`.
fn document(workspace: &Workspace, checkout: &Path, out: &Path) -> Result<Vec<Library>> {
    let shell = workspace.shell();
    let _inside = shell.push_dir(checkout);
    let metadata = cmd!(shell, "cargo metadata --no-deps --format-version 1").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut libraries = Vec::new();
    for package in metadata["packages"].as_array().context("cargo names no packages")? {
        if package["publish"].is_null() {
            let features = package["features"].as_object().into_iter().flatten();
            libraries.push(Library {
                package: package["name"].as_str().unwrap_or_default().to_owned(),
                features: features.map(|(name, _)| name.clone()).collect(),
            });
        }
    }

    // The two checkouts share their dependencies. Their own crates look alike to cargo, and are cleaned.
    let target = workspace.target_dir().join("clippy");
    let cargo = |words: &[&str]| {
        let packages = libraries.iter().flat_map(|library| ["--package", &library.package]);
        workspace.command("cargo").args(words).args(packages).arg("--target-dir").arg(&target)
    };
    cargo(&["clean"]).run()?;
    let rustdoc = cargo(&["doc", "--no-deps", "--lib", "--locked"]);
    rustdoc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", JSON_FLAGS).run()?;
    shell.create_dir(out)?;
    for library in &libraries {
        shell.copy_file(json_path(&target.join("doc"), &library.name()), out)?;
    }
    cargo(&["clean"]).run()?;
    Ok(libraries)
}

fn json_path(folder: &Path, library: &str) -> PathBuf {
    folder.join(library).with_extension("json")
}

/// What is broken in one library, in words.
fn compare(workspace: &Workspace, folder: &Path, library: &str) -> Result<Vec<String>> {
    let shell = workspace.shell();
    let read =
        |path: &Path| -> Result<Value> { Ok(serde_json::from_str(&shell.read_file(path)?)?) };
    let old = json_path(&folder.join("old"), library);
    let new = json_path(&folder.join("new"), library);
    let mut findings = check(workspace, &old, &new)?;

    let split = SPLIT.iter().find(|(name, _)| *name == library);
    for part in split.map_or(&[][..], |(_, parts)| parts) {
        let mut docs = read(&json_path(&folder.join("new"), part))?;
        let root = docs["root"].to_string();
        docs["index"][root]["name"] = library.into();
        let renamed = folder.join("renamed.json");
        shell.write_file(&renamed, docs.to_string())?;

        // An item has gone only if no part has it. Any other finding counts wherever it is made.
        let in_part = check(workspace, &old, &renamed)?;
        findings.retain(|finding| !finding.is_missing() || in_part.contains(finding));
        findings.extend(in_part.into_iter().filter(|finding| !finding.is_missing()));
    }

    let mut breaks: Vec<_> =
        findings.iter().map(|Finding { lint, item }| format!("{lint}: {item}")).collect();
    for name in exports(&read(&old)?).difference(&exports(&read(&new)?)) {
        breaks.push(format!("{name} is not exported"));
    }
    Ok(breaks)
}

/// Runs the tool on two files. A minor release may deprecate, and may break nothing.
fn check(workspace: &Workspace, old: &Path, new: &Path) -> Result<BTreeSet<Finding>> {
    let tool = cmd!(workspace.shell(), "cargo semver-checks --color never --release-type minor");
    let tool = tool.arg("--baseline-rustdoc").arg(old).arg("--current-rustdoc").arg(new);
    let output = tool.ignore_status().output()?;
    let mut findings = BTreeSet::new();
    for failure in String::from_utf8(output.stdout)?.split("--- failure ").skip(1) {
        let (lint, _) = failure.split_once(':').context("a failure has no name")?;
        let (_, items) = failure.split_once("Failed in:\n").context("a failure names no item")?;
        for item in items.lines().take_while(|line| line.starts_with("  ")) {
            findings.insert(Finding { lint: lint.to_owned(), item: item.trim().to_owned() });
        }
    }
    let log = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success() || !findings.is_empty(), "cargo-semver-checks failed: {log}");
    Ok(findings)
}

impl Finding {
    fn is_missing(&self) -> bool {
        MISSING.contains(&self.lint.as_str())
    }
}

/// The names of the documented public items at a crate's root.
fn exports(docs: &Value) -> BTreeSet<String> {
    let item = |id: &Value| &docs["index"][id.to_string()];
    let children = item(&docs["root"])["inner"]["module"]["items"].as_array();
    let is_api = |item: &&Value| {
        item["visibility"] == "public" && !item["attrs"].to_string().contains("doc(hidden)")
    };
    let name = |item: &Value| {
        item["inner"]["use"]["name"].as_str().or(item["name"].as_str()).map(str::to_owned)
    };
    children.into_iter().flatten().map(item).filter(is_api).filter_map(name).collect()
}
