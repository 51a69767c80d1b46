//! The platforms that are checked, and what runs a program for each.

use anyhow::{Context, Result};

use crate::pack::WASM;

/// A processor and a system.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Platform {
    /// Such as `aarch64` or `windows`.
    pub name: &'static str,
    /// Rust's name for it; `None` for this machine.
    pub target: Option<&'static str>,
    /// The cargo profile: `dev`, `release`, or for browsers `web`.
    pub profile: &'static str,
    /// Whether `usize` has 32 bits.
    pub is_32_bit: bool,
    /// Whether it stores the highest byte first.
    pub is_big_endian: bool,
    pub(super) runner: Runner,
}

impl Platform {
    /// Every one. The first is this machine, which the others are compared with.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// The one of that name.
    ///
    /// # Errors
    ///
    /// If there is none. The message lists those that there are.
    pub fn named(name: &str) -> Result<Self> {
        let found = ALL.iter().find(|platform| platform.name.eq_ignore_ascii_case(name.trim()));
        found.copied().with_context(|| {
            let known: Vec<_> = ALL.iter().map(|platform| platform.name).collect();
            format!("there is no platform `{name}`; there are {}", known.join(", "))
        })
    }

    /// This machine, and then those that are named, or all if none is.
    ///
    /// # Errors
    ///
    /// If a name is unknown, or this machine is not x86-64 Linux.
    pub fn chosen(names: &[String]) -> Result<Vec<Self>> {
        anyhow::ensure!(
            cfg!(all(target_arch = "x86_64", target_os = "linux")),
            "this needs x86-64 Linux"
        );
        if names.is_empty() {
            return Ok(ALL.to_vec());
        }
        let mut chosen = vec![BASELINE.name];
        for name in names {
            chosen.push(Self::named(name)?.name);
        }
        Ok(ALL.into_iter().filter(|platform| chosen.contains(&platform.name)).collect())
    }

    /// Its linker and emulator, with spaces between.
    pub fn debian_packages(&self) -> String {
        match self.runner {
            Runner::Native => String::new(),
            Runner::Qemu { gnu, debian, .. } => {
                format!("qemu-user gcc-{gnu} libc6-dev-{debian}-cross")
            }
            Runner::Node => "nodejs".to_owned(),
            Runner::Wine => "gcc-mingw-w64-x86-64-win32 wine wine64".to_owned(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Runner {
    Native,
    /// The processor's name in qemu, in the GNU tools and in Debian.
    Qemu {
        qemu: &'static str,
        gnu: &'static str,
        debian: &'static str,
    },
    Node,
    Wine,
}

/// This machine. It uses the `dev` profile, so as to share the tests' build.
const BASELINE: Platform = Platform {
    name: "x86_64",
    target: None,
    profile: "dev",
    runner: Runner::Native,
    is_32_bit: false,
    is_big_endian: false,
};

const WINDOWS: Platform = Platform {
    name: "windows",
    target: Some("x86_64-pc-windows-gnu"),
    runner: Runner::Wine,
    ..BASELINE
};

static ALL: [Platform; 10] = [
    BASELINE,
    Platform { name: "x86_64-release", profile: "release", ..BASELINE },
    Platform {
        is_32_bit: true,
        ..emulated(
            "i686",
            "i686-unknown-linux-gnu",
            Runner::Qemu { qemu: "i386", gnu: "i686-linux-gnu", debian: "i386" },
        )
    },
    emulated(
        "aarch64",
        "aarch64-unknown-linux-gnu",
        Runner::Qemu { qemu: "aarch64", gnu: "aarch64-linux-gnu", debian: "arm64" },
    ),
    Platform {
        is_32_bit: true,
        ..emulated(
            "armv7",
            "armv7-unknown-linux-gnueabihf",
            Runner::Qemu { qemu: "arm", gnu: "arm-linux-gnueabihf", debian: "armhf" },
        )
    },
    emulated(
        "riscv64",
        "riscv64gc-unknown-linux-gnu",
        Runner::Qemu { qemu: "riscv64", gnu: "riscv64-linux-gnu", debian: "riscv64" },
    ),
    Platform {
        is_big_endian: true,
        ..emulated(
            "s390x",
            "s390x-unknown-linux-gnu",
            Runner::Qemu { qemu: "s390x", gnu: "s390x-linux-gnu", debian: "s390x" },
        )
    },
    Platform {
        is_big_endian: true,
        ..emulated(
            "ppc64",
            "powerpc64-unknown-linux-gnu",
            Runner::Qemu { qemu: "ppc64", gnu: "powerpc64-linux-gnu", debian: "ppc64" },
        )
    },
    Platform {
        name: "wasm32",
        target: Some(WASM),
        profile: "web",
        runner: Runner::Node,
        is_32_bit: true,
        is_big_endian: false,
    },
    WINDOWS,
];

const fn emulated(name: &'static str, target: &'static str, runner: Runner) -> Platform {
    Platform { name, target: Some(target), runner, ..BASELINE }
}
