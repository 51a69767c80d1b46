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
/// A version manager looks for these in a bot's folder, and in each one above it.
const VERSION_FILES: [&str; 2] = [".python-version", ".tool-versions"];
/// Of each scratch folder, which is kept in memory.
const SCRATCH_BYTES: u32 = 128 << 20;

/// What is at a path inside the sandbox.
#[derive(Clone, Debug)]
enum Mount {
    /// This canonical path outside, to read.
    Shown(PathBuf),
    /// A symbolic link, as `/bin` is on most systems.
    Link(PathBuf),
    /// An empty folder, over a part of what is shown.
    Hidden,
    /// An empty folder to write in.
    Scratch,
}

/// A folder sorts before what is in it, which is the order in which they must be mounted.
type Mounts = BTreeMap<PathBuf, Mount>;

#[derive(Debug)]
pub struct Files {
    /// What every bot may read.
    shared: Mounts,
    /// Canonical paths that stay hidden even where they lie in what is shown.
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
                // A link on the way may itself lie in what is shown, and then its target is needed.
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

    /// The bot's home has the path of the user's, so that interpreters find what they keep there.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Adds bubblewrap's arguments for the bot of `folder`, which is given `source` at that path.
    pub fn mount(&self, command: &mut Command, folder: &Path, source: &Path) {
        command.args(["--proc", "/proc", "--dev", "/dev", "--ro-bind", "/dev/null", "/dev/tty"]);
        let mut mounts = self.for_bot(folder);
        if let Some(Mount::Shown(own)) = mounts.get_mut(folder) {
            source.clone_into(own);
        }
        let mut read_only = Vec::from(["/", "/dev", "/proc"].map(Path::new));
        for (path, mount) in &mounts {
            // The folders that bubblewrap makes by itself on the way to a path are only root's.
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

    /// Each path inside the sandbox at which these mounts would show something private.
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

/// Leaves out what is shown or hidden already by a folder above it. Each mount costs a bot's start time.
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
