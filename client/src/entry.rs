//! A program's entry point: the command line, or the page's URL.

use std::process::ExitCode;

use crate::program::Program;

impl Program {
    /// Runs the command on the command line or, in a browser, the page. Call this from the main
    /// thread.
    pub fn run(self) -> ExitCode {
        #[cfg(not(target_family = "wasm"))]
        return self.run_with(std::env::args_os().skip(1));
        #[cfg(target_family = "wasm")]
        return match crate::look::wear(&self.theme) {
            Ok(()) => crate::shell::page::run(self),
            Err(error) => error.report(),
        };
    }

    /// Like `run`, with these arguments in place of the command line's.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_with(
        self,
        words: impl IntoIterator<Item = impl Into<std::ffi::OsString>>,
    ) -> ExitCode {
        if let Err(error) = crate::look::wear(&self.theme) {
            return error.report();
        }
        crate::commands::run(&self, words.into_iter().map(Into::into).collect())
    }
}
