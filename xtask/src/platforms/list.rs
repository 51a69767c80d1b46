//! The platforms that an x86-64 Linux machine can build for and run.

use bitstep_web::WASM;

pub struct Platform {
    pub name: &'static str,
    /// `None` for this machine.
    pub target: Option<&'static str>,
    pub profile: &'static str,
    pub runner: Runner,
    pub is_32_bit: bool,
    pub is_big_endian: bool,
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

/// What the others are compared with. It shares the tests' build.
pub const BASELINE: Platform = Platform {
    name: "x86_64",
    target: None,
    profile: "dev",
    runner: Runner::Native,
    is_32_bit: false,
    is_big_endian: false,
};

pub const WINDOWS: Platform = Platform {
    name: "windows",
    target: Some("x86_64-pc-windows-gnu"),
    runner: Runner::Wine,
    ..BASELINE
};

pub static ALL: [Platform; 10] = [
    BASELINE,
    Platform { name: "x86_64-release", profile: "release", ..BASELINE },
    Platform {
        is_32_bit: true,
        ..emulated("i686", "i686-unknown-linux-gnu", ["i386", "i686-linux-gnu", "i386"])
    },
    emulated("aarch64", "aarch64-unknown-linux-gnu", ["aarch64", "aarch64-linux-gnu", "arm64"]),
    Platform {
        is_32_bit: true,
        ..emulated(
            "armv7",
            "armv7-unknown-linux-gnueabihf",
            ["arm", "arm-linux-gnueabihf", "armhf"],
        )
    },
    emulated("riscv64", "riscv64gc-unknown-linux-gnu", ["riscv64", "riscv64-linux-gnu", "riscv64"]),
    Platform {
        is_big_endian: true,
        ..emulated("s390x", "s390x-unknown-linux-gnu", ["s390x", "s390x-linux-gnu", "s390x"])
    },
    Platform {
        is_big_endian: true,
        ..emulated(
            "ppc64",
            "powerpc64-unknown-linux-gnu",
            ["ppc64", "powerpc64-linux-gnu", "ppc64"],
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

const fn emulated(name: &'static str, target: &'static str, names: [&'static str; 3]) -> Platform {
    let [qemu, gnu, debian] = names;
    Platform { name, target: Some(target), runner: Runner::Qemu { qemu, gnu, debian }, ..BASELINE }
}
