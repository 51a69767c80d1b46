//! What a test needs of the machine, and what happens without it.

use std::process::Command;

use libtest_mimic::Trial;

#[derive(Clone, Copy, Debug)]
pub enum Need {
    Unix,
    /// Python, on Linux.
    Bots,
    /// Node.js, a JDK and Gson.
    OtherLanguages,
    Bubblewrap,
    Namespaces,
    Xvfb,
    Ffmpeg,
    /// coturn, nginx, sshd and their tools.
    Servers,
    /// More time than CI has. Such a test runs only with `--ignored`, as in `cargo xtask long`.
    Time,
    /// Chromium, and a program with the web client built in.
    Browser,
    /// Cloudflare's runtime, and a program with the web client built in.
    Workerd,
}

impl Need {
    fn is_met(self) -> bool {
        let probe = match self {
            Self::Unix => "true",
            Self::Bots => "command -v python3 && test -r /proc/self/schedstat",
            Self::OtherLanguages => {
                "command -v node && command -v javac && test -r /usr/share/java/gson.jar"
            }
            Self::Bubblewrap => "bwrap --unshare-all --ro-bind / / true",
            Self::Namespaces => {
                "unshare -Urn sh -c 'ip link add type veth && nft add table inet t'"
            }
            Self::Servers => {
                "for it in turnserver nginx sshd ssh openssl curl; do command -v $it || exit; done"
            }
            Self::Time => return false,
            Self::Browser => "command -v chromium && test -n \"$BITSTEP_WEB\"",
            Self::Workerd => "test -x \"$WORKERD\" && test -n \"$BITSTEP_WEB\"",
            Self::Ffmpeg => "command -v ffmpeg && command -v ffprobe",
            Self::Xvfb => "command -v Xvfb && command -v xdotool && command -v setxkbmap",
        };
        let outcome = Command::new("sh").args(["-c", probe]).output();
        cfg!(unix) && outcome.is_ok_and(|output| output.status.success())
    }
}

pub fn trial(name: &str, needs: &[Need], test: fn()) -> Trial {
    let must_run = cfg!(target_os = "linux") && std::env::var_os("CI").is_some();
    let unmet = needs.iter().find(|need| matches!(need, Need::Time) || !must_run && !need.is_met());
    let trial = Trial::test(name.trim_start_matches("program::"), move || {
        test();
        Ok(())
    });
    match unmet {
        Some(Need::Time) => trial.with_kind("slow").with_ignored_flag(true),
        Some(need) => trial.with_kind(format!("skipped: needs {need:?}")).with_ignored_flag(true),
        None => trial,
    }
}

/// Lists a file's tests: `tests![NEEDS => test, test; NEEDS => test]`.
macro_rules! tests {
    ($($needs:expr => $($test:ident),+);+ $(;)?) => {
        pub fn tests() -> Vec<libtest_mimic::Trial> {
            vec![$($($crate::rig::trial(
                concat!(module_path!(), "::", stringify!($test)),
                &$needs,
                $test,
            )),+),+]
        }
    };
}
pub(crate) use tests;
