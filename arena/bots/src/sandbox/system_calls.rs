//! The system calls that a sandboxed bot may not make.

use std::collections::BTreeMap;
use std::error::Error;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

const REFUSED: [i64; 11] = [
    // The user's keyrings, which no namespace hides.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // Memory that shows in no process's size.
    libc::SYS_memfd_create,
    libc::SYS_msgget,
    libc::SYS_shmget,
    // Control of bubblewrap's first process, with which the sandbox ends.
    libc::SYS_process_vm_writev,
    libc::SYS_ptrace,
    // In a user namespace of its own, a bot could mount scratch space with no limit.
    libc::SYS_unshare,
    // A filter cannot see what these two are asked to do.
    libc::SYS_clone3,
    libc::SYS_io_uring_setup,
];

/// Binds this thread, and all that it starts. A refused call seems to be missing from the kernel,
/// so that libraries fall back on another.
pub fn restrict() -> Result<(), Box<dyn Error>> {
    let mut rules = BTreeMap::from(REFUSED.map(|call| (call, Vec::new())));
    let new_user = libc::CLONE_NEWUSER as u64;
    rules.insert(libc::SYS_clone, vec![argument(0, SeccompCmpOp::MaskedEq(new_user), new_user)?]);
    // A virtual machine's line to its host belongs to no network namespace.
    rules.insert(libc::SYS_socket, vec![argument(0, SeccompCmpOp::Eq, libc::AF_VSOCK as u64)?]);
    // These type into a terminal.
    let typing = [libc::TIOCSTI, libc::TIOCLINUX].map(|request| request as u32);
    let typing = typing.iter().map(|&request| argument(1, SeccompCmpOp::Eq, request.into()));
    rules.insert(libc::SYS_ioctl, typing.collect::<Result<_, _>>()?);

    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let processor = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, processor)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// Matches a call by the lower 32 bits of one argument.
fn argument(index: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, Box<dyn Error>> {
    let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value)?;
    Ok(SeccompRule::new(vec![condition])?)
}
