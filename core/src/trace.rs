//! Records the operations that a game's code asks of the framework, each with its line.
//!
//! A build with debug assertions is *traced*. There the operations of `Fixed`, `Vec2`, `Angle`, `Rng`
//! and the physics have `#[track_caller]`, and call [`operation`]. In any other build, all of that
//! compiles to nothing. Only operands are recorded: equal operands give equal results.

use std::cell::RefCell;
use std::fmt;
use std::panic::Location;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::json::to_text;
use crate::{Checksum, SourceLine, codec};

/// Whether this build records operations, notes and overflows.
pub const IS_TRACED: bool = cfg!(debug_assertions);

/// The most operations that one trace keeps, in about 64 MB.
pub const OPERATION_LIMIT: usize = 1 << 20;

/// The most characters that are shown of an operation's operands.
const OPERANDS_SHOWN: usize = 200;

/// How many threads are recording. Reading this is cheaper than reading a thread-local.
static RECORDERS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static TRACE: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

/// What the game's own code did during one call of [`record`].
#[derive(Default)]
pub struct Trace {
    calls: Vec<Call>,
    /// The canonical bytes of all the calls' operands.
    operands: Vec<u8>,
    /// The first operation whose result wrapped.
    pub overflow: Option<Overflow>,
    /// Whether each source file that has been met is the game's. A file is known by its name's address.
    files: Vec<(usize, bool)>,
}

struct Call {
    name: &'static str,
    location: &'static Location<'static>,
    operands_end: usize,
    describe: fn(&[u8]) -> String,
}

/// One recorded operation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operation {
    /// Such as `*` or `Vec2::length`.
    pub name: String,
    /// As JSON.
    pub operands: String,
    /// The game's line that asked for it.
    pub source: SourceLine,
}

/// A [`Fixed`](crate::Fixed) result that wrapped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overflow {
    /// The operation itself.
    pub operation: Operation,
    /// If the operation is in a library: the game's last line before it, which is usually the caller.
    pub caller: Option<SourceLine>,
}

impl Overflow {
    /// The game's own line, where it is known.
    pub fn source(&self) -> &SourceLine {
        self.caller.as_ref().unwrap_or(&self.operation.source)
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operands: String = self.operands.chars().take(OPERANDS_SHOWN).collect();
        let more = if operands.len() < self.operands.len() { "..." } else { "" };
        write!(f, "`{}` of {operands}{more}", self.name)
    }
}

impl fmt::Display for Overflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { operation, caller } = self;
        match caller {
            Some(caller) => write!(f, "a `Fixed` overflows in a call at or after {caller}")?,
            None => write!(f, "a `Fixed` overflows at {}", operation.source)?,
        }
        write!(f, ": {operation}")?;
        if caller.is_some() {
            write!(f, ", at {},", operation.source)?;
        }
        write!(f, " is beyond ±2.1e9")
    }
}

/// Runs `work`, and returns its trace, which is empty unless the build is traced.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Trace) {
    /// Ends the recording even if `work` panics.
    struct Recording(Option<Trace>);
    impl Drop for Recording {
        fn drop(&mut self) {
            TRACE.set(self.0.take());
            RECORDERS.fetch_sub(1, Ordering::Relaxed);
        }
    }

    RECORDERS.fetch_add(1, Ordering::Relaxed);
    let _recording = Recording(TRACE.replace(Some(Trace::default())));
    (work(), TRACE.take().unwrap_or_default())
}

/// Records an operation, if the game's own code asked for it.
#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub fn operation<T: Serialize + DeserializeOwned>(
    name: &'static str,
    operands: impl FnOnce() -> T,
) {
    if is_recording() {
        push_call(name, Location::caller(), operands);
    }
}

/// Like [`operation`], for one whose result may wrap. `fits` says whether it doesn't.
#[inline(always)]
#[cfg_attr(debug_assertions, track_caller)]
pub(crate) fn arithmetic<T: Serialize + DeserializeOwned>(
    name: &'static str,
    operands: T,
    fits: impl FnOnce() -> bool,
) {
    if is_recording() {
        if !fits() {
            note_overflow(name, Location::caller(), to_text(&operands));
        }
        push_call(name, Location::caller(), || operands);
    }
}

/// Calls [`stop_here`] before the frame that the variable `BITSTEP_BREAK` names.
#[inline(always)]
pub(crate) fn before_frame(frame: u32) {
    static WANTED: LazyLock<Option<u32>> =
        LazyLock::new(|| std::env::var("BITSTEP_BREAK").ok()?.trim().parse().ok());
    if IS_TRACED && *WANTED == Some(frame) {
        stop_here();
    }
}

/// A place for a debugger's breakpoint.
#[inline(never)]
pub fn stop_here() {
    std::hint::black_box(());
}

pub(crate) fn operations_so_far() -> usize {
    TRACE.with_borrow(|trace| trace.as_ref().map_or(0, |trace| trace.calls.len()))
}

#[inline(always)]
fn is_recording() -> bool {
    IS_TRACED && RECORDERS.load(Ordering::Relaxed) > 0
}

#[cold]
fn push_call<T: Serialize + DeserializeOwned>(
    name: &'static str,
    location: &'static Location<'static>,
    operands: impl FnOnce() -> T,
) {
    let is_wanted = |trace: &mut Trace| {
        trace.calls.len() < OPERATION_LIMIT && trace.is_in_game(location.file())
    };
    if !TRACE.with_borrow_mut(|trace| trace.as_mut().is_some_and(is_wanted)) {
        return;
    }
    // The trace is not borrowed meanwhile, because working the operands out may be traced too.
    let operands = operands();
    TRACE.with_borrow_mut(|trace| {
        let Some(trace) = trace else { return };
        codec::append_canonical(&operands, &mut trace.operands);
        let describe = |bytes: &[u8]| {
            codec::from_canonical::<T>(bytes).map(|it| to_text(&it)).unwrap_or_default()
        };
        trace.calls.push(Call { name, location, operands_end: trace.operands.len(), describe });
    });
}

#[cold]
fn note_overflow(name: &str, location: &'static Location<'static>, operands: String) {
    TRACE.with_borrow_mut(|trace| {
        let Some(trace) = trace.as_mut().filter(|trace| trace.overflow.is_none()) else { return };
        let is_in_game = trace.is_in_game(location.file());
        let caller = trace.calls.last().filter(|_| !is_in_game).map(|call| call.location.into());
        let operation = Operation { name: name.to_owned(), operands, source: location.into() };
        trace.overflow = Some(Overflow { operation, caller });
    });
}

impl Trace {
    /// The operations, in order.
    pub fn operations(&self) -> impl Iterator<Item = Operation> {
        let mut start = 0;
        self.calls.iter().map(move |call| {
            let operands = (call.describe)(&self.operands[start..call.operands_end]);
            start = call.operands_end;
            Operation { name: call.name.to_owned(), operands, source: call.location.into() }
        })
    }

    /// A hash of all the operands.
    pub fn digest(&self) -> Checksum {
        Checksum::of(&self.operands)
    }

    fn is_in_game(&mut self, file: &'static str) -> bool {
        let address = file.as_ptr().addr();
        if let Some(&(_, is_in_game)) = self.files.iter().find(|(known, _)| *known == address) {
            return is_in_game;
        }
        let is_in_game = !is_in_a_library(Path::new(file));
        self.files.push((address, is_in_game));
        is_in_game
    }
}

/// Whether a file is part of this crate, of `bitstep-world` beside it, or of Rust's own `core`.
fn is_in_a_library(file: &Path) -> bool {
    let own = file!().trim_end_matches("trace.rs");
    let world = own.rsplit_once("core").map(|(before, after)| format!("{before}world{after}"));
    file.starts_with(own)
        || world.is_some_and(|world| file.starts_with(world))
        || file.ancestors().any(|folder| folder.ends_with("library/core/src"))
}
