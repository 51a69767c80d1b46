//! Building a program for a platform, and running it there.

use std::path::Path;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Cmd, Shell, cmd};

use super::list::{Platform, Runner};
use crate::workspace::{Binary, Workspace};

const I686_LIBRARIES: &str = "/usr/i686-linux-gnu/lib";
const I686_LOADER: &str = "/usr/i686-linux-gnu/lib/ld-linux.so.2";

impl Workspace {
    /// `cargo build` for platforms that have one profile, and are all this machine or all others.
    ///
    /// # Errors
    ///
    /// As for [`cargo`](Self::cargo).
    pub fn cargo_build(&self, platforms: &[Platform]) -> Result<Cmd<'_>> {
        let targets: Vec<_> = platforms.iter().filter_map(|platform| platform.target).collect();
        let mut cargo = self.cargo("build", &targets)?;
        for platform in platforms {
            if let (Some(target), Runner::Qemu { gnu, .. }) = (platform.target, platform.runner) {
                let target = target.to_uppercase().replace('-', "_");
                cargo = cargo.env(format!("CARGO_TARGET_{target}_LINKER"), format!("{gnu}-gcc"));
            }
        }
        let profile = platforms.first().map_or("dev", |platform| platform.profile);
        Ok(cargo.args(["--profile", profile]))
    }

    /// The words that run the binary called `name`, once it has been built for a platform.
    ///
    /// # Errors
    ///
    /// If what Node or Wine needs beside the binary cannot be made.
    pub fn command_line(&self, platform: &Platform, name: &str) -> Result<Vec<String>> {
        let program =
            self.built(Binary { package: "", name, profile: platform.profile }, platform.target);
        match platform.runner {
            Runner::Native => Ok(vec![word(&program)]),
            Runner::Qemu { qemu: "i386", .. } if runs_i686(self.shell()) => {
                Ok(with_i686_loader(&program))
            }
            Runner::Qemu { qemu, gnu, .. } => Ok(under_qemu(&program, qemu, gnu)),
            Runner::Node => under_node(&program),
            Runner::Wine => under_wine(&program, self),
        }
    }

    /// Runs such a binary, and gives what it prints.
    ///
    /// # Errors
    ///
    /// If it cannot be started, or it fails.
    pub fn run_on(&self, platform: &Platform, name: &str) -> Result<String> {
        let words = self.command_line(platform, name)?;
        Ok(self.shell().cmd(&words[0]).args(&words[1..]).read()?)
    }
}

fn word(path: &Path) -> String {
    path.display().to_string()
}

fn with_i686_loader(program: &Path) -> Vec<String> {
    vec![I686_LOADER.into(), "--library-path".into(), I686_LIBRARIES.into(), word(program)]
}

fn under_qemu(program: &Path, qemu: &str, gnu: &str) -> Vec<String> {
    let root = format!("/usr/{gnu}");
    // Without the search path, an i686 program would find this machine's own libraries.
    let search_path = format!("LD_LIBRARY_PATH={root}/lib");
    vec![format!("qemu-{qemu}"), "-L".into(), root, "-E".into(), search_path, word(program)]
}

/// Also generates the script that loads the program.
fn under_node(program: &Path) -> Result<Vec<String>> {
    let folder = program.with_extension("node");
    Bindgen::new().input_path(program).out_name("app").nodejs(true)?.generate(&folder)?;
    let script = folder.join("run.cjs");
    std::fs::write(&script, include_str!("run.cjs"))?;
    Ok(vec!["node".into(), word(&script)])
}

/// Also builds, beside the program, a library that Wine 8 lacks.
fn under_wine(program: &Path, workspace: &Workspace) -> Result<Vec<String>> {
    let library = program.with_file_name("bcryptprimitives.dll");
    let gcc =
        cmd!(workspace.shell(), "x86_64-w64-mingw32-gcc -shared -o {library} -x c - -ladvapi32");
    gcc.stdin(include_str!("process_prng.c")).quiet().run()?;
    let home = format!("WINEPREFIX={}", word(&workspace.target_dir().join("wine")));
    // Wine would offer to download its .NET and its browser.
    let offline = "WINEDLLOVERRIDES=mscoree,mshtml=".into();
    Ok(vec!["env".into(), home, offline, "WINEDEBUG=-all".into(), "wine".into(), word(program)])
}

/// Most x86-64 kernels run 32-bit programs themselves, and far faster than qemu.
fn runs_i686(shell: &Shell) -> bool {
    cmd!(shell, "{I686_LOADER} --version").output().is_ok()
}
