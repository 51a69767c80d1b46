//! The sandbox of a tournament's bots.
//!
//! Bubblewrap gives each bot its own mount, process and network namespaces. Inside, this program
//! starts again, drops its remaining privileges, and execs the bot. A thread outside enforces the
//! memory limit.

mod entry;
mod environment;
mod files;
mod installations;
mod readable_copy;
mod system_calls;
mod watch;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, io};

pub use self::entry::enter_sandbox_if_asked;
use self::entry::{ENTRY_WORD, Entry};
use self::files::Files;
use self::readable_copy::ReadableCopy;
pub use self::watch::Watch;
use crate::quote::quote;
use crate::wrapper::wrapper_words;

/// This program's path inside the sandbox.
const PROGRAM: &str = "/.sandbox-entry";
/// Older kernels count all of a user's processes against the limit that is meant for one bot.
const OLDEST_KERNEL: [u32; 2] = [5, 14];
/// The first of 2²⁴ user ids that neither distributions nor systemd give out.
const FIRST_SPARE_USER: u32 = 0x7000_0000;
const ADVICE: &str = "Install bubblewrap 0.8 or later (`sudo apt install bubblewrap`), and allow it \
                      user namespaces";

/// What the bots of one tournament may see and use.
#[derive(Debug)]
pub struct Sandbox {
    program: PathBuf,
    files: Files,
    memory_mib: u32,
    is_root: bool,
    /// Readable copies by bot folder, for the folders that need one.
    copies: BTreeMap<PathBuf, ReadableCopy>,
}

impl Sandbox {
    /// Each of the `bots` sees its own folder, but neither another bot's nor the `private` ones.
    pub fn new(bots: &[&Path], private: &[&Path], memory_mib: u32) -> io::Result<Self> {
        let is_root = is_real_root();
        let mut copies = BTreeMap::new();
        for &folder in bots {
            if is_root && let Some(copy) = ReadableCopy::if_needed(folder)? {
                copies.insert(folder.canonicalize()?, copy);
            }
        }
        let files = Files::new(bots.iter().chain(private).copied());
        Ok(Self { program: env::current_exe()?, files, memory_mib, is_root, copies })
    }

    /// Checks that a sandbox starts, and that the wrapper runs inside one. An error includes
    /// advice.
    pub fn check(wrapper: &[String], memory_mib: u32) -> Result<(), String> {
        let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        let version = release.split(['.', '-']).map_while(|number| number.parse::<u32>().ok());
        if version.lt(OLDEST_KERNEL) {
            return Err("the bots' sandbox needs Linux 5.14 or later. Upgrade it".to_owned());
        }
        try_out(&[], memory_mib)
            .map_err(|cause| format!("the bots' sandbox cannot start ({cause}). {ADVICE}"))?;
        if wrapper.is_empty() {
            return Ok(());
        }
        try_out(wrapper, memory_mib).map_err(|cause| {
            format!("--bot-wrapper fails inside the bots' sandbox ({cause}). Leave it out")
        })
    }

    /// A command that runs the arguments appended to it as the bot of `folder`, which must be
    /// canonical. With a `port`, the caller must attach a [`Doorway`].
    pub fn command(&self, folder: &Path, port: Option<u16>) -> Command {
        let mut command = Command::new("bwrap");
        // Bubblewrap's `--clearenv` would leave our variables readable in `/proc/1/environ`.
        command.env_clear().envs(environment::variables(self.files.home(), self.memory_mib));
        command.args(["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]);
        // No `--new-session`: Linux schedules sessions separately, so our spin-wait would no longer
        // yield to the bot. The mounts and the seccomp filter protect the terminal instead.
        command.args(["--die-with-parent", "--cap-drop", "ALL"]);
        if self.is_root {
            command.args(["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]);
        } else {
            command.arg("--unshare-user");
        }
        let source = self.copies.get(folder).map_or(folder.to_owned(), ReadableCopy::path);
        command.arg("--ro-bind").arg(&self.program).arg(PROGRAM);
        self.files.mount(&mut command, folder, &source);

        let entry = Entry { user: self.is_root.then(spare_user), port };
        command.args(["--chdir", "/", PROGRAM, ENTRY_WORD, &entry.to_word()]);
        command
    }

    /// Starts enforcing the limits on a child that was spawned from [`command`](Self::command).
    pub fn watch(&self, child: &Child) -> io::Result<Watch> {
        Watch::start(child, self.memory_mib)
    }
}

/// A Unix socket over which the sandbox passes us a listener on its own loopback interface.
pub struct Doorway(UnixStream);

impl Doorway {
    /// Makes the socket's other end the command's standard input.
    pub fn attach(command: &mut Command) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(theirs));
        Ok(Self(ours))
    }

    /// Waits for the sandbox to send its listener. The command must have been dropped.
    pub fn listener(self) -> io::Result<TcpListener> {
        entry::receive_listener(&self.0)
    }
}

fn try_out(wrapper: &[String], memory_mib: u32) -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().canonicalize()?;
    let mut command = Sandbox::new(&[&folder], &[], memory_mib)?.command(&folder, None);
    command.args(wrapper_words(wrapper, &folder)).args(["sh", "-c", ":"]);
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| io::Error::other(format!("bwrap: {error}")))?;
    match (output.status.success(), output.stderr.is_empty()) {
        (true, _) => Ok(()),
        (false, true) => Err(io::Error::other(output.status.to_string())),
        (false, false) => Err(io::Error::other(quote(&output.stderr))),
    }
}

/// Whether we are the host's root, who owns the system's files and has no process limit, even in a
/// new user namespace. To the kernel, the root of a rootless container is an ordinary user.
fn is_real_root() -> bool {
    let has_every_user = |map: String| map.split_whitespace().eq(["0", "0", "4294967295"]);
    rustix::process::geteuid().is_root()
        && fs::read_to_string("/proc/self/uid_map").map_or(true, has_every_user)
}

/// A random user id. Each bot gets its own, because the kernel's process limit is per user.
fn spare_user() -> u32 {
    FIRST_SPARE_USER + (RandomState::new().hash_one(0) >> 40) as u32
}
