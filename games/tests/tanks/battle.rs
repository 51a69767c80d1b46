//! One expert against basic AIs. The benchmark uses this too.

use bitstep_core::{Controller, Game};
use bitstep_games::tanks::{Basic, Config, Expert, Format, Tanks};

pub struct Outcome {
    pub has_won: bool,
    pub score: u32,
    pub best_other: u32,
}

/// Plays one battle. The expert's seat rotates with the seed.
pub fn expert_against_basics(format: Format, seed: u64) -> Outcome {
    let mut config = Config::default();
    config.format = format;
    let game = Tanks::new(&config).expect("a legal config");
    let own = (seed % u64::from(game.seats())) as u8;
    let ai = |seat| -> Box<dyn Controller<Tanks>> {
        if seat == own { Box::new(Expert::new(seat)) } else { Box::new(Basic::new(seat)) }
    };
    let mut ais: Vec<_> = (0..game.seats()).map(ai).collect();
    let picks: Vec<_> = ais.iter().map(|ai| ai.pick(&game).unwrap_or_default()).collect();
    let mut state = game.start(seed, &picks).expect("legal picks");
    while !game.standing(&state).finished {
        let inputs: Vec<_> = ais.iter_mut().map(|ai| Some(ai.input(&game, &state))).collect();
        game.step(&mut state, &inputs, &mut Vec::new());
    }
    let has_won = game.standing(&state).winner() == Some(own);
    let score = state.scores.remove(own.into());
    Outcome { has_won, score, best_other: state.scores.into_iter().max().unwrap_or(0) }
}
