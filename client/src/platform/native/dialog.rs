//! The system's dialog for choosing files. It blocks, so it needs a thread of its own.

use std::io;
use std::path::PathBuf;

const TITLE: &str = "Open a file";

/// Returns no paths if the dialog is cancelled.
#[cfg(not(target_os = "macos"))]
pub fn ask_for_files() -> io::Result<Vec<PathBuf>> {
    Ok(rfd::FileDialog::new().set_title(TITLE).pick_files().unwrap_or_default())
}

/// Returns no paths if the dialog is cancelled.
///
/// A separate process shows the dialog. rfd needs `NSApplication` to be running, and miniquad has its
/// own event loop. So rfd would panic on this thread. On the window's thread it would block inside a
/// frame, stop the match, and make AppKit start a second frame within the first.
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
