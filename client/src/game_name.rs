//! A game's name, as someone typed it.

use anyhow::{Context, Result};
use bitstep_core::{Registry, Rules};

/// `NAME` is the newest rules of a game, and `NAME@VERSION` one version. With no name, it is the
/// newest of the first game.
pub fn find_rules<'a>(games: &'a Registry, typed: Option<&str>) -> Result<&'a Rules> {
    let first = games.iter().next().map(Rules::name);
    let name = typed.or(first).context("this program has no games")?.trim().to_lowercase();
    let Some((name, version)) = name.split_once('@') else {
        return Ok(games.latest(&name)?);
    };
    let version = version.trim().parse().ok().context("write a rules version as in `GAME@1`")?;
    Ok(games.find(name.trim(), version)?)
}
