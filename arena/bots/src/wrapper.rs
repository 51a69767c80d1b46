//! The command that the user wraps each bot in.

use std::path::Path;

/// The wrapper's arguments, with `{folder}` expanded.
pub fn wrapper_words(wrapper: &[String], folder: &Path) -> Vec<String> {
    wrapper.iter().map(|word| word.replace("{folder}", &folder.to_string_lossy())).collect()
}
