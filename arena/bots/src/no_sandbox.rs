//! Stubs for systems without a sandbox. The types have no values.

use std::io;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};

const ADVICE: &str = "the bots' sandbox needs 64-bit Linux. Use that, in WSL or a virtual machine";

#[derive(Debug)]
pub enum Sandbox {}
pub enum Watch {}
pub enum Doorway {}

/// A program that plays tournaments must call this first. On this system it does nothing.
pub fn enter_sandbox_if_asked() {}

impl Sandbox {
    pub fn new(_bots: &[&Path], _private: &[&Path], _memory_mib: u32) -> io::Result<Self> {
        Err(io::Error::other(ADVICE))
    }

    pub fn check(_wrapper: &[String], _memory_mib: u32) -> Result<(), String> {
        Err(ADVICE.to_owned())
    }

    pub fn command(&self, _folder: &Path, _port: Option<u16>) -> Command {
        match *self {}
    }

    pub fn watch(&self, _child: &Child) -> io::Result<Watch> {
        match *self {}
    }
}

impl Watch {
    pub fn excess(&self) -> Option<&str> {
        match *self {}
    }
}

impl Doorway {
    pub fn attach(_command: &mut Command) -> io::Result<Self> {
        Err(io::Error::other(ADVICE))
    }

    pub fn listener(self) -> io::Result<TcpListener> {
        match self {}
    }
}
