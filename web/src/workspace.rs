//! Building a workspace's binaries for other targets.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand};
use xshell::{Cmd, Shell, cmd};

use crate::standard_library::StandardLibrary;

/// A cargo workspace.
pub struct Workspace {
    metadata: Metadata,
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
    pub fn current() -> Result<Self> {
        let metadata =
            MetadataCommand::new().no_deps().exec().context("no cargo workspace here")?;
        let shell = Shell::new()?;
        shell.change_dir(&metadata.workspace_root);
        Ok(Self { metadata, shell })
    }

    /// A shell in the workspace's top folder.
    pub fn shell(&self) -> &Shell {
        &self.shell
    }

    /// Where cargo builds.
    pub fn target_dir(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    /// The command `cargo SUBCOMMAND` for the given targets, once their standard library is at hand.
    /// With no targets, it builds for this machine.
    ///
    /// That is the installed one, or else rustup's, or else one that cargo builds from source.
    /// If there is none, the error is a [`NoStandardLibrary`](crate::NoStandardLibrary).
    pub fn cargo(&self, subcommand: &str, targets: &[&str]) -> Result<Cmd<'_>> {
        let library = StandardLibrary::obtain(&self.shell, targets, self.target_dir())?;
        let targets = targets.iter().flat_map(|target| ["--target", target]);
        let cargo = library.apply(cmd!(self.shell, "cargo {subcommand} {targets...}"));
        // These describe the xtask, and build scripts that watch them would run again.
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let own =
            names.filter(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANIFEST_"));
        Ok(own.fold(cargo, Cmd::env_remove))
    }

    /// Where cargo leaves a binary that it built with `--target`.
    pub fn built(&self, binary: Binary, target: &str) -> PathBuf {
        let folder = if binary.profile == "dev" { "debug" } else { binary.profile };
        let suffix = match target {
            _ if target.starts_with("wasm") => ".wasm",
            _ if target.contains("windows") => ".exe",
            _ => "",
        };
        self.target_dir().join(target).join(folder).join(format!("{}{suffix}", binary.name))
    }

    /// The source folder of a crate that the workspace uses on `target`.
    pub(crate) fn source_of(&self, name: &str, target: &str) -> Result<PathBuf> {
        let only_target = ["--filter-platform".to_owned(), target.to_owned()];
        let mut command = MetadataCommand::new();
        let all =
            command.current_dir(self.shell.current_dir()).other_options(only_target).exec()?;
        let package = all.packages.iter().find(|package| package.name == name);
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
