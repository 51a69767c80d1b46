//! A sandboxed bot's environment: the variables that locate and configure interpreters, and no
//! secrets.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// Variables that list files and folders of libraries, which a bot may then read.
pub const LIBRARY_PATHS: [&str; 7] =
    ["CLASSPATH", "GSON", "JAVA_HOME", "LD_LIBRARY_PATH", "NODE_PATH", "PYTHONHOME", "PYTHONPATH"];
const SETTINGS: [&str; 10] = [
    "CONDA_PREFIX",
    "LANG",
    "PATH",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "PYTHONHASHSEED",
    "PYTHONUNBUFFERED",
    "PYTHONUTF8",
    "TZ",
    "VIRTUAL_ENV",
];

pub fn variables(home: &Path, memory_mib: u32) -> Vec<(OsString, OsString)> {
    let is_kept = |name: &str| {
        SETTINGS.contains(&name)
            || LIBRARY_PATHS.contains(&name)
            || name.starts_with("LC_")
            || name.ends_with("_NUM_THREADS")
    };
    let mut variables: Vec<_> =
        env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_kept)).collect();
    // Java and Node size their heaps by the machine's memory, and would let garbage exceed the
    // limit.
    let heap_mib = memory_mib / 4 * 3;
    variables.extend([
        ("HOME".into(), home.into()),
        ("USER".into(), "bot".into()),
        ("JAVA_TOOL_OPTIONS".into(), format!("-Xmx{heap_mib}m").into()),
        ("NODE_OPTIONS".into(), format!("--max-old-space-size={heap_mib}").into()),
    ]);
    variables
}
