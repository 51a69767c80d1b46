//! Each level's strength. `benches/hockey_ais.rs` plays the same ladder at full length.

use std::collections::VecDeque;

use bitstep_core::{Fixed, Game, Vec2};
use bitstep_games::hockey::{Event, FRAME_RATE, Input, State};
use serde_json::json;

use crate::ladder::tally;
use crate::{LEVELS, Table, ai, floats, vec2};

#[track_caller]
fn assert_beats(stronger: &str, weaker: &str, matches: u32, percent: u32) {
    let tally = tally([stronger, weaker], 0..matches.into());
    assert!(tally.wins[0] * 100 >= matches * percent, "{tally:?}");
    assert_eq!((tally.ended_on_the_clock, tally.fouls), (0, [0, 0]), "{tally:?}");
    let [own_goals, conceded] = [tally.own_goals[1], tally.conceded[1]];
    assert!(weaker == "easy" || own_goals * 10 < conceded, "{tally:?}");
}

#[test]
fn classic_beats_easy() {
    assert_beats("classic", "easy", 4, 75);
}

#[test]
fn hard_beats_classic() {
    assert_beats("hard", "classic", 8, 75);
}

#[test]
fn expert_beats_hard() {
    assert_beats("expert", "hard", 4, 75);
}

#[test]
fn expert_beats_classic() {
    assert_beats("expert", "classic", 4, 95);
}

#[test]
fn classic_against_itself_seldom_scores_an_own_goal() {
    let tally = tally(["classic"; 2], 0..10);
    let [own_goals, conceded] = [tally.own_goals, tally.conceded].map(|[a, b]| a + b);
    assert!(own_goals * 10 < conceded, "{tally:?}");
}

#[test]
fn every_level_beats_an_idle_player() {
    for (level, seeds) in LEVELS.into_iter().zip([2, 10, 2, 2]) {
        for seed in 0..seeds {
            let (mut table, mut ai) = (Table::new(json!({}), seed), ai(level, 0, seed));
            while !table.is_over() {
                table.let_play(&mut *ai);
            }
            let score = table.state.score;
            assert!(score[0] == 7 && score[1] <= 3, "{level}, seed {seed}: {score:?}");
        }
    }
}

/// Sees the puck a quarter of a second late, runs at it without aiming, and otherwise goes home.
#[derive(Default)]
struct Novice(VecDeque<Vec2>);

impl Novice {
    fn input(&mut self, state: &State) -> Input {
        self.0.push_front(state.puck.position + state.puck.velocity / 4);
        self.0.truncate(15);
        let (puck, mallet) = (self.0[self.0.len() - 1], state.mallets[0].position);
        let is_playable = floats(puck)[1] < 0.0 && puck.y > mallet.y;
        let target = if is_playable { puck } else { vec2([0.0, -0.88]) };
        Input::toward(mallet + (target - mallet).limited_to(Fixed::int(2) / FRAME_RATE))
    }
}

#[test]
fn easy_gives_a_novice_a_close_game() {
    let (mut wins, mut goals, mut hits) = (0, [0; 2], 0);
    for seed in 0..6 {
        let mut table = Table::new(json!({}), seed);
        let (mut novice, mut easy) = (Novice::default(), ai("easy", 1, seed));
        while !table.is_over() {
            table.step([novice.input(&table.state), easy.input(&table.game, &table.state)]);
        }
        wins += u32::from(table.game.standing(&table.state).winner() == Some(0));
        goals = [0, 1].map(|seat| goals[seat] + usize::from(table.state.score[seat]));
        hits += table.events.iter().filter(|it| matches!(it, Event::Hit { seat: 1, .. })).count();
        assert!(!table.events.contains(&Event::Foul { seat: 1 }));
    }
    let summary = format!("the novice won {wins}, goals {goals:?}, {hits} hits by easy");
    assert!(wins >= 2 && goals[1] * 3 >= goals[0] && hits > 2 * (goals[0] + goals[1]), "{summary}");
}

#[test]
fn a_novice_who_follows_the_help_wins_most_first_matches() {
    let is_won = |&seed: &u64| {
        let mut table = Table::new(json!({}), seed);
        let (mut novice, mut easy) = (Novice::default(), ai("easy", 1, seed));
        while !table.is_over() {
            table.step([novice.input(&table.state), easy.input(&table.game, &table.state)]);
        }
        table.game.standing(&table.state).winner() == Some(0)
    };
    let wins = (0..30).filter(is_won).count();
    println!("the novice wins {wins} of 30");
    assert!(wins >= 21);
}
