use anyhow::Result;
use bitstep_arena::LocalMatch;
use bitstep_core::{Player, Rules};

use crate::Program;
use crate::app::film::Film;
use crate::program::random_seed;
use crate::ui::Ui;
use crate::view::{Sounds, Stage};

/// A silent match between AIs.
pub struct Backdrop {
    name: &'static str,
    game: LocalMatch,
    players: Vec<Box<dyn Player>>,
    film: Film,
}

impl Backdrop {
    pub fn new(program: &Program, rules: &Rules) -> Result<Self> {
        let setup = rules.setup(&serde_json::json!({}), random_seed()?)?;
        let start = rules.start(&setup)?;
        let players = (0..start.seats()).map(|seat| rules.ai(None, seat, setup.seed));
        let film = Film::new(&program.view(rules.name(), rules.version())?, &start);
        Ok(Self {
            name: rules.name(),
            players: players.collect::<Result<_, _>>()?,
            film,
            game: LocalMatch::new(start, None),
        })
    }

    pub fn is_playing(&self, rules: &Rules) -> bool {
        self.name == rules.name() && !self.game.is_over()
    }

    pub fn show(&mut self, ui: &Ui) {
        let Self { game, players, film, .. } = self;
        // A game of turns is always due, and would be over at once.
        while game.current().pace().period().is_some()
            && game.step_if_due(ui.now, |seat, state, due| {
                players[usize::from(seat)].input(state, due)
            }) == Ok(true)
        {
            film.advance(game.current(), &mut Sounds::default());
        }
        let names = vec![String::new(); players.len()];
        let stage = Stage::unmanned(ui.window, &names, ui.now);
        let (view, scene) =
            film.scene(film.blend(ui.now.saturating_sub(game.current_due())), stage);
        view.draw(&scene, ui.painter);
    }
}
