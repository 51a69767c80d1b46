//! Building a program for a platform, and running it there.

use std::path::Path;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Cmd, Shell, cmd};

use super::list::{Platform, Runner};
use crate::{Binary, Workspace};

const I686_LIBRARIES: &str = "/usr/i686-linux-gnu/lib";
const I686_LOADER: &str = "/usr/i686-linux-gnu/lib/ld-linux.so.2";

impl Workspace {
    /// `cargo build` for platforms that have one profile, and are all this machine or all others.
    pub fn cargo_build(&self, platforms: &[Platform]) -> Result<Cmd<'_>> {
        let targets: Vec<_> = platforms.iter().filter_map(|platform| platform.target).collect();
        let mut cargo = self.cargo("build", &targets)?;
        for platform in platforms {
            if let (Some(target), Runner::Qemu { gnu, .. }) = (platform.target, platform.runner) {
                let target = target.to_uppercase().replace('-', "_");
                cargo = cargo.env(format!("CARGO_TARGET_{target}_LINKER"), format!("{gnu}-gcc"));
            }
        }
        Ok(cargo.args(["--profile", platforms.first().map_or("dev", |it| it.profile)]))
    }

    /// The words that run the binary called `name`, once it has been built for a platform.
    pub fn command_line(&self, platform: &Platform, name: &str) -> Result<Vec<String>> {
        let program =
            self.built(Binary { package: "", name, profile: platform.profile }, platform.target);
        let word = |path: &Path| path.display().to_string();
        Ok(match platform.runner {
            Runner::Native => vec![word(&program)],
            Runner::Qemu { qemu: "i386", .. } if runs_i686(self.shell()) => {
                vec![
                    I686_LOADER.into(),
                    "--library-path".into(),
                    I686_LIBRARIES.into(),
                    word(&program),
                ]
            }
            Runner::Qemu { qemu, gnu, .. } => {
                // Without the search path, an i686 program would find this machine's own libraries.
                let (root, search) =
                    (format!("/usr/{gnu}"), format!("LD_LIBRARY_PATH=/usr/{gnu}/lib"));
                vec![format!("qemu-{qemu}"), "-L".into(), root, "-E".into(), search, word(&program)]
            }
            Runner::Node => {
                let folder = program.with_extension("node");
                let mut bindgen = Bindgen::new();
                bindgen.input_path(&program).out_name("app").nodejs(true)?.generate(&folder)?;
                vec!["node".into(), word(&folder.join("app.js"))]
            }
            Runner::Wine => {
                let library = program.with_file_name("bcryptprimitives.dll");
                let gcc = cmd!(
                    self.shell(),
                    "x86_64-w64-mingw32-gcc -shared -o {library} -x c - -ladvapi32"
                );
                gcc.stdin(include_str!("process_prng.c")).quiet().run()?;
                let home = format!("WINEPREFIX={}", word(&self.target_dir().join("wine")));
                // Wine would offer to download its .NET and its browser.
                let offline = "WINEDLLOVERRIDES=mscoree,mshtml=".into();
                vec![
                    "env".into(),
                    home,
                    offline,
                    "WINEDEBUG=-all".into(),
                    "wine".into(),
                    word(&program),
                ]
            }
        })
    }

    /// Runs such a binary, and gives what it prints.
    pub fn run_on(&self, platform: &Platform, name: &str) -> Result<String> {
        let words = self.command_line(platform, name)?;
        Ok(self.shell().cmd(&words[0]).args(&words[1..]).read()?)
    }
}

/// Most x86-64 kernels run 32-bit programs themselves, and far faster than qemu.
fn runs_i686(shell: &Shell) -> bool {
    cmd!(shell, "{I686_LOADER} --version").output().is_ok()
}
