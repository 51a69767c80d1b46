//! A command line, split into its words.

/// Splits as a Unix shell does, but keeps backslashes on Windows, where paths have them. `None` if a
/// quote is not closed.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(line) } else { shlex::split(line) }
}

fn split_keeping_backslashes(line: &str) -> Option<Vec<String>> {
    // No command line can hold a NUL, so that stands in for the backslash.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    let words = split_keeping_backslashes(r#"C:\bin\x.exe "C:\My Keys\" '\\nas\a b'"#).unwrap();
    assert_eq!(words, [r"C:\bin\x.exe", r"C:\My Keys\", r"\\nas\a b"]);
}
