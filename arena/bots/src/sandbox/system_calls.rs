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
    // Memory that is not counted in any process's size.
    libc::SYS_memfd_create,
    libc::SYS_msgget,
    libc::SYS_shmget,
    // Control over bubblewrap's init process, whose death ends the sandbox.
    libc::SYS_process_vm_writev,
    libc::SYS_ptrace,
    // In a user namespace of its own, a bot could mount scratch space with no limit.
    libc::SYS_unshare,
    // A seccomp filter cannot inspect the requests of these two.
    libc::SYS_clone3,
    libc::SYS_io_uring_setup,
];

/// Installs the seccomp filter on this thread and its descendants. A refused call fails with
/// `ENOSYS`, so that libraries fall back on another.
pub fn restrict() -> Result<(), Box<dyn Error>> {
    let mut rules = BTreeMap::from(REFUSED.map(|call| (call, Vec::new())));
    let new_user = libc::CLONE_NEWUSER as u64;
    rules.insert(libc::SYS_clone, vec![argument(0, SeccompCmpOp::MaskedEq(new_user), new_user)?]);
    // A vsock, which connects a virtual machine to its host, bypasses network namespaces.
    rules.insert(libc::SYS_socket, vec![argument(0, SeccompCmpOp::Eq, libc::AF_VSOCK as u64)?]);
    // These ioctls inject input into a terminal.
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
