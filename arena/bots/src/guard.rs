//! Kills a child process and its descendants when the guard is dropped or this program dies in any
//! way.

use std::io;
use std::process::{Child, Command};

/// Kills a child process and its descendants when dropped, or when this program dies.
pub struct ProcessGuard {
    /// A shell that kills the child once our pipe to the shell closes.
    #[cfg(unix)]
    watcher: Child,
    /// Windows kills a job's processes when the job's last handle closes.
    #[cfg(windows)]
    _job: win32job::Job,
}

impl ProcessGuard {
    /// Starts a command in a process group of its own, which a terminal's Ctrl-C does not reach.
    ///
    /// # Errors
    ///
    /// If the command or its watcher cannot be started.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        spawn(command)
    }
}

/// Kills the child's process group. With `/proc`, it also finds processes that left the group, by
/// their inherited `BITSTEP_BOT` variable. That search repeats, as they may be spawning others.
#[cfg(unix)]
const SCRIPT: &str = r#"
trap '' HUP INT TERM
read -r group
read -r _
kill -KILL "-$group"
for _ in 1 2 3 4 5 6 7 8; do
    marked=$(grep -lszxF "BITSTEP_BOT=$0" /proc/[0-9]*/environ | cut -d/ -f3)
    [ -n "$marked" ] || break
    kill -KILL $marked
done
"#;

#[cfg(unix)]
fn spawn(command: &mut Command) -> io::Result<(Child, ProcessGuard)> {
    use std::hash::{BuildHasher, RandomState};
    use std::io::Write;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let mark = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
    let mut shell = Command::new("sh");
    shell.args(["-c", SCRIPT, &mark]).process_group(0);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let guard = ProcessGuard { watcher: shell.spawn()? };
    let child = command.env("BITSTEP_BOT", mark).process_group(0).spawn()?;
    writeln!(guard.watcher.stdin.as_ref().expect("it is piped"), "{}", child.id())?;
    Ok((child, guard))
}

#[cfg(unix)]
impl Drop for ProcessGuard {
    fn drop(&mut self) {
        // `wait` closes the watcher's stdin, which triggers the kill.
        drop(self.watcher.wait());
    }
}

#[cfg(windows)]
fn spawn(command: &mut Command) -> io::Result<(Child, ProcessGuard)> {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
    let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
    job.assign_process(child.as_raw_handle() as isize)?;
    Ok((child, ProcessGuard { _job: job }))
}
