//! Finds the interpreters and libraries that the user has installed, wherever they are.
//!
//! Only the user's environment is searched. A bot's folder is not, or a bot could choose which
//! paths it gets to read.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::environment::LIBRARY_PATHS;

/// The siblings of `bin` that programs need. Others may be private, like
/// `~/.cargo/credentials.toml`.
const BESIDE_BIN: [&str; 5] = ["include", "lib", "lib64", "libexec", "pyvenv.cfg"];
/// The most symbolic links that Linux follows in one path.
const LINK_LIMIT: usize = 40;

/// The files and folders to mount. Some may not exist.
pub fn paths(home: &Path) -> BTreeSet<PathBuf> {
    let mut found: BTreeSet<_> = LIBRARY_PATHS.into_iter().flat_map(listed_in).collect();
    // What `pip install --user` has installed.
    found.insert(home.join(".local/lib"));
    for folder in listed_in("PATH") {
        add_programs(&folder, home, &mut found);
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            add_link_targets(entry.path(), home, &mut found);
        }
    }
    found
}

fn listed_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|path| path.is_absolute()).map(|path| tidy(&path)).collect()
}

/// Adds a folder of programs, with what they need to run.
fn add_programs(folder: &Path, home: &Path, found: &mut BTreeSet<PathBuf>) {
    found.insert(folder.to_owned());
    // The siblings of `~/bin` are the user's own files, not an installation.
    let Some(prefix) = folder.parent().filter(|prefix| *prefix != home) else { return };
    if folder.ends_with("bin") {
        found.extend(BESIDE_BIN.map(|name| prefix.join(name)));
        // A JDK needs its `conf`. Another program's `conf` may hold passwords.
        if folder.join("java").exists() && prefix.join("release").exists() {
            found.insert(prefix.join("conf"));
        }
    } else if folder.ends_with("shims") {
        // A version manager, such as pyenv, keeps its interpreters beside its shims.
        found.insert(prefix.to_owned());
    }
}

/// Adds the installation that a program links to, as a venv's `python` does.
fn add_link_targets(mut program: PathBuf, home: &Path, found: &mut BTreeSet<PathBuf>) {
    for _ in 0..LINK_LIMIT {
        let Ok(target) = fs::read_link(&program) else { return };
        program = tidy(&program.with_file_name("").join(target));
        match program.parent() {
            _ if !program.is_file() => return,
            Some(folder) if folder.ends_with("bin") => add_programs(folder, home, found),
            _ => drop(found.insert(program.clone())),
        }
    }
}

/// Removes `..` from an absolute path, so that paths can be compared.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            tidied.pop();
        } else {
            tidied.push(component);
        }
    }
    tidied
}

#[test]
fn only_an_installations_own_folders_go_with_its_programs() {
    let home = tempfile::tempdir().expect("a folder");
    let shown_with = |folder: &str| {
        let mut found = BTreeSet::new();
        add_programs(&home.path().join(folder), home.path(), &mut found);
        found
    };
    assert_eq!(shown_with("bin"), BTreeSet::from([home.path().join("bin")]));
    let (lib, conf) = (home.path().join("app/lib"), home.path().join("app/conf"));
    assert!(shown_with("app/bin").contains(&lib) && !shown_with("app/bin").contains(&conf));
    fs::create_dir_all(home.path().join("app/bin")).expect("a folder");
    for name in ["app/bin/java", "app/release"] {
        fs::write(home.path().join(name), "").expect("a file");
    }
    assert!(shown_with("app/bin").contains(&conf));
}
