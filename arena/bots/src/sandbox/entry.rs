//! The entry point inside a sandbox, which drops privileges and then execs the bot.

use std::convert::Infallible;
use std::error::Error;
use std::ffi::OsString;
use std::fs::{File, Permissions};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use rustix::process::{Resource, Rlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::system_calls;
use super::watch::TASK_LIMIT;

/// This program's first argument inside a sandbox. An [`Entry`] follows, and then the bot's command.
pub const ENTRY_WORD: &str = "--enter-bot-sandbox";

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// The user and group id to switch to.
    pub user: Option<u32>,
    /// A port to listen on. The listener is sent out through standard input.
    pub port: Option<u16>,
}

impl Entry {
    pub fn to_word(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

/// A program that plays tournaments must call this first. Inside a sandbox it never returns.
pub fn enter_sandbox_if_asked() {
    let words: Vec<_> = std::env::args_os().collect();
    if let [_, first, entry, program, arguments @ ..] = &words[..]
        && first == ENTRY_WORD
    {
        let Err(error) = enter(&entry.to_string_lossy(), program, arguments);
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn enter(
    entry: &str,
    program: &OsString,
    arguments: &[OsString],
) -> Result<Infallible, Box<dyn Error>> {
    let Entry { user, port } = serde_json::from_str(entry)?;
    let mut command = Command::new(program);
    command.args(arguments);
    if let Some(user) = user {
        share_pipes()?;
        command.uid(user).gid(user);
    }
    if let Some(port) = port {
        send_listener(&TcpListener::bind((Ipv4Addr::LOCALHOST, port))?)?;
        command.stdin(Stdio::null());
    }
    for (resource, most) in [(Resource::Nproc, TASK_LIMIT), (Resource::Core, 0)] {
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
    }
    system_calls::restrict()?;
    Err(format!("cannot run {}: {}", program.display(), command.exec()).into())
}

/// Lets another user open our pipes by name, as in `echo > /dev/stderr`.
fn share_pipes() -> io::Result<()> {
    for stream in [io::stdin().as_fd(), io::stdout().as_fd(), io::stderr().as_fd()] {
        let file = File::from(stream.try_clone_to_owned()?);
        if file.metadata()?.file_type().is_fifo() {
            file.set_permissions(Permissions::from_mode(0o666))?;
        }
    }
    Ok(())
}

fn send_listener(listener: &TcpListener) -> io::Result<()> {
    let descriptors = [listener.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&descriptors));
    // A file descriptor can only be sent along with data.
    sendmsg(io::stdin(), &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
    Ok(())
}

pub fn receive_listener(socket: &UnixStream) -> io::Result<TcpListener> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    rustix::io::retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    let descriptor = control.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    });
    descriptor.map(TcpListener::from).ok_or_else(|| io::Error::other("its sandbox did not start"))
}
