//! Building a workspace's binaries for other targets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use xshell::{Cmd, Shell};

use crate::standard_library::StandardLibrary;

/// A cargo workspace.
pub struct Workspace {
    target_dir: PathBuf,
    shell: Shell,
}

/// A program to build.
#[derive(Clone, Copy, Debug)]
pub struct Binary<'a> {
    /// The package that holds it.
    pub package: &'a str,
    /// Its name in that package.
    pub name: &'a str,
    /// The cargo profile.
    pub profile: &'a str,
}

impl Workspace {
    /// The workspace that holds the current folder.
    ///
    /// # Errors
    ///
    /// If there is none, or cargo cannot read it.
    pub fn current() -> Result<Self> {
        Self::holding(Path::new("."))
    }

    /// The workspace that holds a folder.
    ///
    /// # Errors
    ///
    /// If there is none, or cargo cannot read it.
    pub fn holding(folder: &Path) -> Result<Self> {
        let metadata = MetadataCommand::new()
            .current_dir(folder)
            .no_deps()
            .exec()
            .context("no cargo workspace here")?;
        let shell = Shell::new()?;
        shell.change_dir(&metadata.workspace_root);
        Ok(Self { target_dir: metadata.target_directory.into(), shell })
    }

    /// The same workspace, with a target folder of its own, whatever the user has configured.
    pub(crate) fn building_in(self, target_dir: PathBuf) -> Self {
        self.shell.set_var("CARGO_TARGET_DIR", &target_dir);
        Self { target_dir, ..self }
    }

    /// A shell in the workspace's top folder.
    pub fn shell(&self) -> &Shell {
        &self.shell
    }

    /// Where cargo builds.
    pub fn target_dir(&self) -> &Path {
        &self.target_dir
    }

    /// The command `cargo SUBCOMMAND` for the given targets, once their standard library is at hand.
    /// With no targets, it builds for this machine.
    ///
    /// That is the installed one, or else rustup's, or else one that cargo builds from source.
    ///
    /// # Errors
    ///
    /// If rustc cannot be run, or there is no library. The latter is a
    /// [`NoStandardLibrary`](crate::NoStandardLibrary).
    pub fn cargo(&self, subcommand: &str, targets: &[&str]) -> Result<Cmd<'_>> {
        let library = StandardLibrary::obtain(&self.shell, targets, self.target_dir())?;
        let targets = targets.iter().flat_map(|target| ["--target", target]);
        Ok(library.apply(self.command("cargo").arg(subcommand).args(targets)))
    }

    /// A command in the workspace's top folder, without the variables that `cargo run` set for the
    /// xtask: build scripts that watch them would run again.
    pub fn command(&self, program: &str) -> Cmd<'_> {
        let mut command = self.shell.cmd(program);
        for (name, _) in std::env::vars_os() {
            let Some(name) = name.to_str() else { continue };
            if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
                command = command.env_remove(name);
            }
        }
        command
    }

    /// Where cargo leaves a binary that it built for `target`, or with `None` for this machine.
    pub fn built(&self, binary: Binary, target: Option<&str>) -> PathBuf {
        let profile = if binary.profile == "dev" { "debug" } else { binary.profile };
        let suffix = match target {
            None => std::env::consts::EXE_SUFFIX,
            Some(target) if target.starts_with("wasm") => ".wasm",
            Some(target) if target.contains("windows") => ".exe",
            Some(_) => "",
        };
        let folder = self.target_dir().join(target.unwrap_or_default()).join(profile);
        folder.join(format!("{}{suffix}", binary.name))
    }

    /// The source folder of a crate that the workspace uses on `target`.
    pub(crate) fn source_of(&self, name: &str, target: &str) -> Result<PathBuf> {
        let only_target = ["--filter-platform".to_owned(), target.to_owned()];
        let mut command = MetadataCommand::new();
        let metadata =
            command.current_dir(self.shell.current_dir()).other_options(only_target).exec()?;
        let package = metadata.packages.iter().find(|package| package.name == name);
        let folder = package.and_then(|package| package.manifest_path.parent());
        Ok(folder.with_context(|| format!("the workspace does not use {name} on {target}"))?.into())
    }
}

impl Binary<'_> {
    /// The arguments with which cargo selects it.
    pub fn arguments(&self) -> [&str; 6] {
        ["--package", self.package, "--bin", self.name, "--profile", self.profile]
    }
}
