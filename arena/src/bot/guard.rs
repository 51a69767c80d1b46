//! Ends a bot and all that it started, when its guard is dropped or this program dies in any way.

use std::io;
use std::process::{Child, Command};

/// A shell that waits for a pipe from us to close.
#[cfg(unix)]
pub struct Guard(Child);

/// It kills the bot's process group. Where there is a `/proc`, it also finds those who left the
/// group, by the mark that they inherited; in rounds, as they may be starting others.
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
impl Guard {
    pub fn spawn(bot: &mut Command) -> io::Result<(Child, Self)> {
        use std::hash::{BuildHasher, RandomState};
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mark = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        let mut shell = Command::new("sh");
        shell.args(["-c", SCRIPT, &mark]).process_group(0);
        let guard =
            Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        let child = bot.env("BITSTEP_BOT", mark).process_group(0).spawn()?;
        writeln!(guard.0.stdin.as_ref().expect("it is piped"), "{}", child.id())?;
        Ok((child, guard))
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the pipe.
        drop(self.0.wait());
    }
}

/// A job, whose processes Windows ends when its last handle closes.
#[cfg(windows)]
pub struct Guard(#[allow(dead_code, reason = "it acts when dropped")] win32job::Job);

#[cfg(windows)]
impl Guard {
    pub fn spawn(bot: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;

        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let child = bot.spawn()?;
        job.assign_process(child.as_raw_handle() as isize)?;
        Ok((child, Self(job)))
    }
}
