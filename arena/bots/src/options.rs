//! The user's options for running bots.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bitstep_core::Setup;
use serde::{Deserialize, Serialize};

use crate::json_lines;
use crate::protocol::{Adapter, Limits, Protocol};
use crate::sandbox::Sandbox;

/// How bots are run. Only the options that can affect a result are serialised.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Overrides [`Limits::frame`]. 0 disables this timeout, and the other default limits too.
    pub timeout_ms: Option<u32>,
    /// Overrides [`Limits::start`]; 0 disables the timeout.
    pub start_timeout_ms: Option<u32>,
    /// Overrides [`Limits::whole_match`], where 0 disables it. Any value disables
    /// [`Limits::processor`].
    pub match_timeout_ms: Option<u32>,
    /// A program and its arguments, to which the bot's command is appended. `{folder}` in an
    /// argument expands to the bot's folder.
    pub wrapper: Vec<String>,
    /// The command's working directory; by default, this program's.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// Whether the match repeats the last input instead of waiting for a late answer.
    #[serde(skip)]
    pub in_real_time: bool,
    /// The available kinds of bot besides `cmd`.
    #[serde(skip)]
    pub adapters: Vec<Adapter>,
    /// The sandbox for the bot of `folder`. The wrapper runs inside it.
    #[serde(skip)]
    pub sandbox: Option<Arc<Sandbox>>,
}

impl Options {
    /// Checks that there is a protocol for a kind of bot.
    ///
    /// # Errors
    ///
    /// If there is none. The message lists the known kinds.
    pub fn check_kind(&self, kind: &str) -> Result<(), String> {
        self.adapter(kind).map(drop)
    }

    pub fn protocol(
        &self,
        kind: &str,
        argument: &str,
        setup: &Setup,
        seat: u8,
    ) -> Result<Box<dyn Protocol>, String> {
        let open = self.adapter(kind)?.open;
        open(argument, setup, seat)
    }

    pub(super) fn limits(&self, usual: Limits) -> Limits {
        let usual = if self.timeout_ms == Some(0) { Limits::NONE } else { usual };
        let limit = |given_ms: Option<u32>, usual| match given_ms {
            None => usual,
            Some(0) => None,
            Some(ms) => Some(Duration::from_millis(ms.into())),
        };
        Limits {
            start: limit(self.start_timeout_ms, usual.start),
            frame: limit(self.timeout_ms, usual.frame),
            whole_match: limit(self.match_timeout_ms, usual.whole_match),
            processor: if self.match_timeout_ms.is_some() { None } else { usual.processor },
        }
    }

    fn adapter(&self, kind: &str) -> Result<&Adapter, String> {
        let all = [&json_lines::ADAPTER].into_iter().chain(&self.adapters);
        all.clone().find(|adapter| adapter.kind == kind).ok_or_else(|| {
            let known: Vec<_> = all.map(|adapter| adapter.kind).collect();
            format!("no seat starts with `{kind}:`; there are ai, {}", known.join(", "))
        })
    }
}
