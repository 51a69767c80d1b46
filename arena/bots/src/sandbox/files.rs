//! The files that a sandboxed bot sees.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::installations;

const SYSTEM: [&str; 10] = [
    "/bin",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/opt",
    "/sbin",
    "/sys/devices/system/cpu",
    "/usr",
];
/// A version manager looks for these files in a bot's folder and its ancestors.
const VERSION_FILES: [&str; 2] = [".python-version", ".tool-versions"];
/// The size of each scratch folder, which is a tmpfs.
const SCRATCH_BYTES: u32 = 128 << 20;

/// What is at a path inside the sandbox.
#[derive(Clone, Debug)]
enum Mount {
    /// A read-only bind mount of this canonical host path.
    Shown(PathBuf),
    /// A symbolic link, as `/bin` is on most systems.
    Link(PathBuf),
    /// An empty folder that masks part of a bind mount.
    Hidden,
    /// An empty, writable folder.
    Scratch,
}

/// Mounts by path. A folder sorts before its contents, which is the order that mounting needs.
type Mounts = BTreeMap<PathBuf, Mount>;

#[derive(Debug)]
pub struct Files {
    /// What every bot may read.
    shared: Mounts,
    /// Canonical paths that stay hidden even inside a mounted folder.
    private: BTreeSet<PathBuf>,
    home: PathBuf,
}

impl Files {
    pub fn new<'a>(private: impl Iterator<Item = &'a Path>) -> Self {
        let home = env::home_dir().filter(|home| home.is_absolute() && home.parent().is_some());
        let home = home.unwrap_or_else(|| "/tmp".into());
        let real_home = home.canonicalize().unwrap_or_else(|_| home.clone());
        let mut private: BTreeSet<_> = private.flat_map(Path::canonicalize).collect();

        let mut shared = Mounts::new();
        for path in installations::paths(&home) {
            if let Ok(source) = path.canonicalize()
                && !real_home.starts_with(&source)
                // A folder that holds the bots may hold copies of them too, in `.git` or an archive.
                && !private.iter().any(|private| private.starts_with(&source))
            {
                // The path may go through a symlink in a mounted folder, so mount the target too.
                shared.insert(source.clone(), Mount::Shown(source.clone()));
                shared.insert(path, Mount::Shown(source));
            }
        }
        for path in SYSTEM.map(Path::new) {
            let Ok(source) = path.canonicalize() else { continue };
            let is_link = fs::read_link(path).is_ok() && source.starts_with("/usr");
            let mount = if is_link { Mount::Link(source) } else { Mount::Shown(source) };
            shared.insert(path.to_owned(), mount);
        }
        private.insert(real_home);
        Self { shared, private, home }
    }

    /// The bot's home has the same path as the user's, so that interpreters find their files there.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Adds bubblewrap's mount arguments for the bot of `folder`, with `source` mounted at that
    /// path.
    pub fn mount(&self, command: &mut Command, folder: &Path, source: &Path) {
        command.args(["--proc", "/proc", "--dev", "/dev", "--ro-bind", "/dev/null", "/dev/tty"]);
        let mut mounts = self.for_bot(folder);
        if let Some(Mount::Shown(own)) = mounts.get_mut(folder) {
            source.clone_into(own);
        }
        let mut read_only = Vec::from(["/", "/dev", "/proc"].map(Path::new));
        for (path, mount) in &mounts {
            // Parent folders that bubblewrap creates implicitly are accessible only to root.
            command.arg("--dir").arg(path.parent().unwrap_or(path));
            match mount {
                Mount::Shown(source) => command.arg("--ro-bind").arg(source),
                Mount::Link(target) => command.arg("--symlink").arg(target),
                Mount::Hidden => {
                    read_only.push(path);
                    command.arg("--tmpfs")
                }
                Mount::Scratch => command.args([
                    "--perms",
                    "1777",
                    "--size",
                    &SCRATCH_BYTES.to_string(),
                    "--tmpfs",
                ]),
            };
            command.arg(path);
        }
        for path in read_only {
            command.arg("--remount-ro").arg(path);
        }
    }

    fn for_bot(&self, folder: &Path) -> Mounts {
        let mut mounts = self.shared.clone();
        mounts.insert(folder.to_owned(), Mount::Shown(folder.to_owned()));
        for above in folder.ancestors().skip(1).chain([&*self.home]) {
            for path in VERSION_FILES.map(|name| above.join(name)) {
                if path.symlink_metadata().is_ok_and(|found| found.is_file()) {
                    mounts.insert(path.clone(), Mount::Shown(path));
                }
            }
        }
        for path in self.ways_to_private(&mounts) {
            if path != folder {
                mounts.insert(path, Mount::Hidden);
            }
        }
        for path in [Path::new("/tmp"), Path::new("/dev/shm"), &self.home] {
            mounts.insert(path.to_owned(), Mount::Scratch);
        }
        without_needless(mounts)
    }

    /// The paths inside the sandbox at which these mounts would expose something private.
    fn ways_to_private(&self, mounts: &Mounts) -> Vec<PathBuf> {
        let mut ways = Vec::new();
        for (path, mount) in mounts {
            let Mount::Shown(source) = mount else { continue };
            let after = self.private.range::<PathBuf, _>(source..);
            let inside = after.map_while(|private| private.strip_prefix(source).ok());
            ways.extend(inside.map(|rest| path.iter().chain(rest).collect::<PathBuf>()));
        }
        ways
    }
}

/// Drops mounts that an ancestor's mount makes redundant. Each mount slows a bot's start.
fn without_needless(mounts: Mounts) -> Mounts {
    let mut needed = Mounts::new();
    for (path, mount) in mounts {
        let is_needed = match (path.ancestors().find_map(|above| needed.get(above)), &mount) {
            (_, Mount::Scratch) => true,
            (Some(Mount::Link(_)), _) => false,
            (Some(Mount::Shown(_)), _) => matches!(mount, Mount::Hidden),
            (_, _) => !matches!(mount, Mount::Hidden),
        };
        if is_needed {
            needed.insert(path, mount);
        }
    }
    needed
}
