//! Finds a game's rules by the name that a user typed.

use anyhow::{Context, Result};
use bitstep_core::{Registry, Rules};

/// `NAME` is the newest rules of a game, and `NAME@VERSION` one version. With no name, it is the
/// newest of the first game.
pub fn find_rules<'a>(games: &'a Registry, typed: Option<&str>) -> Result<&'a Rules> {
    let first = games.iter().next().map(Rules::name);
    let typed = typed.or(first).context("this program has no games")?;
    let (name, version) = typed.split_once('@').unzip();
    let name = name.unwrap_or(typed).trim();
    let mut names = games.iter().map(Rules::name);
    let name = names.find(|known| known.to_lowercase() == name.to_lowercase()).unwrap_or(name);
    let Some(version) = version else { return Ok(games.latest(name)?) };
    let version = version.trim().parse().ok().context("write a rules version as in `GAME@1`")?;
    Ok(games.find(name, version)?)
}

#[test]
fn a_game_and_an_ai_with_capitals_are_found_however_they_are_typed() {
    use bitstep_core::{ConfigError, Controller, Game, Pace, Standing};

    struct TugOfWar;
    impl Game for TugOfWar {
        const NAME: &'static str = "TugOfWar";
        const RULES: u32 = 1;
        type Config = ();
        type Pick = ();
        type State = ();
        type Input = ();
        type Event = ();

        fn new((): &()) -> Result<Self, ConfigError> {
            Ok(Self)
        }
        fn seats(&self) -> u8 {
            1
        }
        fn pace(&self) -> Pace {
            Pace::Turns
        }
        fn start(&self, _: u64, _: &[()]) -> Result<(), ConfigError> {
            Ok(())
        }
        fn step(&self, (): &mut (), _: &[Option<()>], _: &mut Vec<()>) {}
        fn standing(&self, (): &()) -> Standing {
            Standing::by_score(vec![bitstep_core::Fixed::ZERO], &[false], false)
        }
    }
    impl Controller<TugOfWar> for TugOfWar {
        fn input(&mut self, _: &TugOfWar, (): &()) {}
    }

    let games = Registry::default()
        .with(Rules::of::<TugOfWar>().with_ai::<TugOfWar, _>("StrongArm", |_, _| TugOfWar));
    for typed in [None, Some("TugOfWar"), Some(" tugofwar @ 1")] {
        let seat: bitstep_arena::Seat = "ai:StrongArm".parse().unwrap();
        assert!(seat.player(find_rules(&games, typed).unwrap(), 0, 1).is_ok());
    }
}
