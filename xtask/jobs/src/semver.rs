//! Lists what has broken in the public API since a release, and checks that the changelog names it all.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bitstep_tasks::Workspace;
use serde_json::Value;
use xshell::cmd;

use crate::api::{self, Api, Crates, Item};

const JSON_FLAGS: &str =
    "-Zunstable-options --output-format=json --document-hidden-items --cap-lints=allow";
/// Their items are API only where another crate re-exports them.
const NO_API: [&str; 3] = ["bitstep_room", "bitstep_switchboard", "bitstep_worker"];

/// With no `revision`, it is the last release.
pub fn run(workspace: &Workspace, revision: Option<&str>) -> Result<()> {
    let shell = workspace.shell();
    let last_release = shell.read_file(".ci/last-release")?;
    let revision = revision.unwrap_or(last_release.trim());

    let released = shell.create_temp_dir()?;
    let released = released.path();
    cmd!(shell, "git archive --output {released}/released.tar {revision}").run()?;
    cmd!(shell, "tar -xmf {released}/released.tar -C {released}").run()?;
    let old = api_of(workspace, released)?;
    let new = api_of(workspace, &shell.current_dir())?;
    println!("Public items: {} in {revision}, and {} now.", count(&old), count(&new));

    let changelog = shell.read_file("CHANGELOG.md")?;
    let mut unnamed = String::new();
    for (path, what) in breaks(&old, &new) {
        println!("{path} {what}");
        if !names(&changelog, path) {
            unnamed += &format!("\n  {path} {what}");
        }
    }
    ensure!(unnamed.is_empty(), "CHANGELOG.md does not name these breaks:{unnamed}");
    Ok(())
}

/// Documents the published libraries of a checkout.
fn api_of(workspace: &Workspace, checkout: &Path) -> Result<Api> {
    let shell = workspace.shell();
    let _inside = shell.push_dir(checkout);
    let metadata = cmd!(shell, "cargo metadata --no-deps --format-version 1").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo names no packages")?;
    let published: Vec<_> =
        packages.iter().filter(|package| package["publish"].is_null()).collect();
    let packages: Vec<_> =
        published.iter().filter_map(|package| package["name"].as_str()).collect();

    // The two checkouts share their dependencies. Their own crates look alike to cargo, and are cleaned.
    let target = workspace.target_dir().join("semver");
    let cargo = |words: &[&str]| {
        let packages = packages.iter().flat_map(|package| ["--package", package]);
        workspace.command("cargo").args(words).args(packages).arg("--target-dir").arg(&target)
    };
    cargo(&["clean"]).run()?;
    let rustdoc = cargo(&["doc", "--no-deps", "--lib", "--locked"]);
    rustdoc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", JSON_FLAGS).run()?;
    let mut crates = Crates::new();
    for name in packages.iter().map(|package| package.replace('-', "_")) {
        let text = shell.read_file(target.join(format!("doc/{name}.json")))?;
        crates.insert(name, serde_json::from_str(&text)?);
    }
    let mut api = api::read(&crates);
    for (name, package) in packages.iter().zip(&published) {
        for feature in package["features"].as_object().into_iter().flat_map(|it| it.keys()) {
            let item =
                Item { shape: Value::Null, is_hidden: feature == "test-support", definition: None };
            api.insert(format!("{}::<{feature}>", name.replace('-', "_")), item);
        }
    }
    api.retain(|path, _| !NO_API.iter().any(|name| path.starts_with(name)));
    Ok(api)
}

/// Types, functions, constants, fields and variants, each once however many paths reach it.
fn count(api: &Api) -> usize {
    let public = api.values().filter(|item| !item.is_hidden);
    public.filter_map(|item| item.definition.as_ref()).collect::<BTreeSet<_>>().len()
}

/// Each broken path, and how it broke. A type that has gone or is now hidden stands for its members too.
fn breaks<'a>(old: &'a Api, new: &Api) -> Vec<(&'a str, &'static str)> {
    let has_owner = |path: &str| {
        path.rsplit_once("::")
            .is_none_or(|(owner, _)| new.get(owner).is_some_and(|it| !it.is_hidden))
    };
    let public = old.iter().filter(|(path, item)| !item.is_hidden && has_owner(path));
    public
        .filter_map(|(path, item)| match new.get(path) {
            None => Some((&**path, "has gone")),
            // It still compiles, but a later release could remove it unnoticed.
            Some(now) if now.is_hidden => Some((path, "is hidden")),
            Some(now) if item.shape.is_null() || now.shape == item.shape => None,
            Some(_) => Some((path, "has changed")),
        })
        .collect()
}

/// Whether one line of the changelog has the item's name in code, and also its type's if it is a member.
fn names(changelog: &str, path: &str) -> bool {
    let mut segments = path.rsplit("::").map(|segment| segment.trim_matches(['<', '>']));
    let name = segments.next();
    let owner = segments.find(|owner| owner.starts_with(char::is_uppercase));
    changelog.lines().any(|line| {
        let code = line.split('`').skip(1).step_by(2);
        let words: Vec<_> = code
            .flat_map(|code| code.split(|it: char| !it.is_alphanumeric() && it != '_'))
            .collect();
        name.into_iter().chain(owner).all(|wanted| words.contains(&wanted))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The API of a crate `game` that re-exports all of a crate `part`.
    fn api_with(part: &str) -> Api {
        let shell = xshell::Shell::new().unwrap();
        let folder = shell.create_temp_dir().unwrap();
        shell.change_dir(folder.path());
        let package =
            |name| format!("[package]\nname = '{name}'\nedition = '2024'\nversion = '1.0.0'\n");
        let manifest = package("game") + "[workspace]\n[dependencies]\npart.path = 'part'";
        shell.write_file("Cargo.toml", manifest).unwrap();
        shell.write_file("src/lib.rs", "pub use part::*;").unwrap();
        shell.write_file("part/Cargo.toml", package("part")).unwrap();
        shell.write_file("part/src/lib.rs", part).unwrap();
        cmd!(shell, "cargo generate-lockfile --offline").run().unwrap();
        let mut api = api_of(&Workspace::holding(folder.path()).unwrap(), folder.path()).unwrap();
        api.retain(|path, _| path.starts_with("game"));
        api
    }

    #[test]
    fn each_kind_of_break_is_found_through_a_re_export() {
        let old = api_with(
            "#[derive(Clone)] pub struct Puck { pub x: u8 }
            impl Puck { pub fn hit(_: u8) {} pub fn spin() {} pub fn kept(_a: u8) {} pub fn hidden() {} }
            pub enum Side { Left } pub struct Net { pub x: u8 } pub trait View {}
            #[non_exhaustive] pub enum Event { Goal }",
        );
        let new = api_with(
            "pub struct Puck { pub x: u8 }
            impl Puck { pub fn hit(_: u16) {} pub fn kept(_b: u8) {} #[doc(hidden)] pub fn hidden() {} }
            pub enum Side { Left, Right } pub trait View { fn draw(); }
            #[non_exhaustive] pub enum Event { Goal, Foul }",
        );
        let expected = [
            ("game::Net", "has gone"),
            ("game::Puck::<Clone>", "has gone"),
            ("game::Puck::hidden", "is hidden"),
            ("game::Puck::hit", "has changed"),
            ("game::Puck::spin", "has gone"),
            ("game::Side", "has changed"),
            ("game::View", "has changed"),
        ];
        assert_eq!(breaks(&old, &new), expected);
    }

    #[test]
    fn a_member_must_be_named_in_code_beside_its_type() {
        let is_named = |changelog| names(changelog, "game::Puck::spin");
        assert!(is_named("- `Puck::hit` and `spin` are gone."));
        assert!(!is_named("- `Puck` does not spin.") && !is_named("- `Puck`\n- `Mallet::spin`"));
    }
}
