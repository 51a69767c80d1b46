//! Contains a panic in a game's rules or AIs, so that the program outlives it.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::{self, AssertUnwindSafe, Location};
use std::sync::{Once, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{InputError, PackedInput, Row};

/// The most characters that are kept of a panic's message, which may quote a whole state.
const MESSAGE_LIMIT: usize = 500;

/// A panic in a game's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crash {
    /// The frame that the rules were computing. The one before it is the last good frame.
    pub frame: u32,
    /// The inputs of that frame.
    pub inputs: Row,
    /// The panic's message.
    pub message: String,
    /// Where the rules panicked; `None` if the program has since replaced the panic hook.
    pub source: Option<SourceLine>,
}

/// A line of source code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file's path, as the compiler was given it.
    pub file: String,
    /// The line's number, from 1.
    pub line: u32,
}

impl From<&Location<'_>> for SourceLine {
    fn from(location: &Location<'_>) -> Self {
        Self { file: location.file().to_owned(), line: location.line() }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the rules panicked in frame {}", self.frame)?;
        if let Some(source) = &self.source {
            write!(f, ", at {source}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Crash {}

/// Calls a function, and returns even if it traps. Where a panic aborts, only the host can do that.
pub type TrapCatcher = fn(&mut dyn FnMut());

static TRAP_CATCHER: OnceLock<TrapCatcher> = OnceLock::new();

thread_local! {
    static IS_IN_RULES: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

/// Has panics contained in WebAssembly too, where they abort.
pub fn catch_traps_with(catcher: TrapCatcher) {
    TRAP_CATCHER.get_or_init(|| catcher);
}

/// A panic that was caught.
pub struct Panic {
    message: String,
    source: Option<SourceLine>,
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some(source) => write!(f, "panicked at {source}: {}", self.message),
            None => write!(f, "panicked: {}", self.message),
        }
    }
}

/// Runs the rules that compute `frame` from `inputs`, and turns their panic into an error.
#[inline]
pub fn contained<T>(
    frame: u32,
    inputs: &[Option<PackedInput>],
    rules: impl FnMut() -> Result<T, InputError>,
) -> Result<T, InputError> {
    caught(rules).unwrap_or_else(|Panic { message, source }| {
        let crash = Crash { frame, inputs: inputs.to_vec(), message, source };
        Err(InputError::Crashed(Box::new(crash)))
    })
}

/// Runs a game's code, and returns its panic as an error.
#[inline]
pub fn caught<T>(mut code: impl FnMut() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);

    let catcher = if cfg!(panic = "abort") { TRAP_CATCHER.get() } else { None };
    let was_in_rules = IS_IN_RULES.replace(cfg!(panic = "unwind") || catcher.is_some());
    let mut result = None;
    let mut run = || result = Some(code());
    match catcher {
        Some(catcher) => catcher(&mut run),
        None => drop(panic::catch_unwind(AssertUnwindSafe(run))),
    }
    IS_IN_RULES.set(was_in_rules);
    result.ok_or_else(last_panic)
}

#[cold]
fn last_panic() -> Panic {
    LAST_PANIC.take().unwrap_or(Panic { message: "no message was left".to_owned(), source: None })
}

/// Only a hook is told where a panic happened. Panics outside the rules go to the previous hook.
fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let is_contained = IS_IN_RULES.get();
        if is_contained {
            let message = panic.payload_as_str().unwrap_or("its message is not text");
            let message = message.chars().take(MESSAGE_LIMIT).collect();
            let source = panic.location().map(SourceLine::from);
            LAST_PANIC.set(Some(Panic { message, source }));
        }
        if !is_contained || std::env::var_os("RUST_BACKTRACE").is_some_and(|it| it != "0") {
            previous(panic);
        }
    }));
}
