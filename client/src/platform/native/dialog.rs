//! The system's dialog for choosing files. It blocks, so it needs a thread of its own.

use std::io;
use std::path::PathBuf;

const TITLE: &str = "Open a file";

/// Gives no paths if the dialog is cancelled.
#[cfg(not(target_os = "macos"))]
pub fn ask_for_files() -> io::Result<Vec<PathBuf>> {
    Ok(rfd::FileDialog::new().set_title(TITLE).pick_files().unwrap_or_default())
}

/// Gives no paths if the dialog is cancelled.
///
/// It is shown by another process. rfd needs `NSApplication` to be running, and miniquad has a loop
/// of its own. So rfd would panic on this thread, and on the window's it would block inside a frame,
/// stop the match, and have AppKit start a second frame within the first.
#[cfg(target_os = "macos")]
pub fn ask_for_files() -> io::Result<Vec<PathBuf>> {
    use std::process::{Command, Stdio};

    let script = format!(
        r#"activate
        set chosenFiles to choose file with prompt "{TITLE}" with multiple selections allowed
        set pathLines to ""
        repeat with chosenFile in chosenFiles
            set pathLines to pathLines & (POSIX path of chosenFile) & linefeed
        end repeat
        return pathLines"#
    );
    let mut command = Command::new("/usr/bin/osascript");
    command.args(["-e", &script]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // The guard closes the dialog if the program ends first.
    let (child, _guard) = bitstep_bots::ProcessGuard::spawn(&mut command)?;
    let printed = child.wait_with_output()?.stdout;
    let lines = String::from_utf8_lossy(&printed);
    Ok(lines.lines().filter(|line| !line.is_empty()).map(PathBuf::from).collect())
}
