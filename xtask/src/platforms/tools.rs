//! Building a program for a platform, and running it there.

use std::path::Path;

use anyhow::Result;
use bitstep_web::Workspace;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Cmd, Shell, cmd};

use super::list::{Platform, Runner};

const I686_LIBRARIES: &str = "/usr/i686-linux-gnu/lib";
const I686_LOADER: &str = "/usr/i686-linux-gnu/lib/ld-linux.so.2";

/// Installs the linkers and emulators that are missing, where there is apt.
pub fn install(shell: &Shell, platforms: &[&Platform]) -> Result<()> {
    let packages = platforms.iter().map(|platform| match platform.runner {
        Runner::Native => String::new(),
        Runner::Qemu { gnu, debian, .. } => {
            format!("qemu-user gcc-{gnu} libc6-dev-{debian}-cross ")
        }
        Runner::Node => "nodejs ".to_owned(),
        Runner::Wine => "gcc-mingw-w64-x86-64-win32 wine wine64 ".to_owned(),
    });
    let script = format!(". scripts/packages.sh; install_packages {}", String::from_iter(packages));
    Ok(cmd!(shell, "sh -ec {script}").quiet().run()?)
}

/// `cargo build` for platforms that have one profile, and are all this machine or all others.
pub fn cargo_build<'a>(workspace: &'a Workspace, platforms: &[&Platform]) -> Result<Cmd<'a>> {
    let targets: Vec<_> = platforms.iter().filter_map(|platform| platform.target).collect();
    let mut cargo = workspace.cargo("build", &targets)?;
    for platform in platforms {
        if let (Some(target), Runner::Qemu { gnu, .. }) = (platform.target, platform.runner) {
            let target = target.to_uppercase().replace('-', "_");
            cargo = cargo.env(format!("CARGO_TARGET_{target}_LINKER"), format!("{gnu}-gcc"));
        }
    }
    Ok(cargo.args(["--locked", "--profile", platforms[0].profile]))
}

/// The words that run a program that was built for the platform.
pub fn command_line(workspace: &Workspace, runner: Runner, program: &Path) -> Result<Vec<String>> {
    let word = |path: &Path| path.display().to_string();
    Ok(match runner {
        Runner::Native => vec![word(program)],
        Runner::Qemu { qemu: "i386", .. } if runs_i686(workspace.shell()) => {
            vec![I686_LOADER.into(), "--library-path".into(), I686_LIBRARIES.into(), word(program)]
        }
        Runner::Qemu { qemu, gnu, .. } => {
            // Without the search path, an i686 program would find this machine's own libraries.
            let (root, search) = (format!("/usr/{gnu}"), format!("LD_LIBRARY_PATH=/usr/{gnu}/lib"));
            vec![format!("qemu-{qemu}"), "-L".into(), root, "-E".into(), search, word(program)]
        }
        Runner::Node => {
            let folder = program.with_extension("node");
            let mut bindgen = Bindgen::new();
            bindgen.input_path(program).out_name("app").nodejs(true)?.generate(&folder)?;
            vec!["node".into(), word(&folder.join("app.js"))]
        }
        Runner::Wine => {
            let (source, library) = (
                "xtask/src/platforms/process_prng.c",
                program.with_file_name("bcryptprimitives.dll"),
            );
            let gcc = "x86_64-w64-mingw32-gcc";
            cmd!(workspace.shell(), "{gcc} -shared -o {library} {source} -ladvapi32")
                .quiet()
                .run()?;
            let home = format!("WINEPREFIX={}", word(&workspace.target_dir().join("wine")));
            // Wine would offer to download its .NET and its browser.
            let offline = "WINEDLLOVERRIDES=mscoree,mshtml=".into();
            vec!["env".into(), home, offline, "WINEDEBUG=-all".into(), "wine".into(), word(program)]
        }
    })
}

/// Most x86-64 kernels run 32-bit programs themselves, and far faster than qemu.
fn runs_i686(shell: &Shell) -> bool {
    cmd!(shell, "{I686_LOADER} --version").output().is_ok()
}
