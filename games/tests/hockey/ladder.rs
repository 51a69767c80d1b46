//! Matches between two AIs, with the sides swapped, and their results.

use std::time::Duration;

use bitstep_core::{Game, Simulation};
use bitstep_games::hockey::{self, Event, Hockey, Input, State};
use rayon::prelude::*;

/// Totals over the matches. Each pair is indexed by entrant, not by seat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub wins: [u32; 2],
    pub seat_0_wins: u32,
    pub ended_on_the_clock: u32,
    pub conceded: [u32; 2],
    /// Goals whose last hit was the conceder's, on a puck that would not have gone in without it.
    pub own_goals: [u32; 2],
    pub fouls: [u32; 2],
    pub frames: u32,
}

pub fn tally(entrants: [&str; 2], seeds: std::ops::Range<u64>) -> Tally {
    let both = |a: [u32; 2], b: [u32; 2]| [a[0] + b[0], a[1] + b[1]];
    seeds.into_par_iter().map(|seed| play(entrants, seed)).reduce(Tally::default, |a, b| Tally {
        wins: both(a.wins, b.wins),
        seat_0_wins: a.seat_0_wins + b.seat_0_wins,
        ended_on_the_clock: a.ended_on_the_clock + b.ended_on_the_clock,
        conceded: both(a.conceded, b.conceded),
        own_goals: both(a.own_goals, b.own_goals),
        fouls: both(a.fouls, b.fouls),
        frames: a.frames + b.frames,
    })
}

fn play(entrants: [&str; 2], seed: u64) -> Tally {
    let (rules, entrant) = (hockey::rules(), |seat: u8| (usize::from(seat) + seed as usize) % 2);
    let setup = rules.setup(&serde_json::json!({}), seed).expect("the default config");
    let mut live = rules.start(&setup).expect("the default config");
    let mut ais =
        [0, 1].map(|seat| rules.ai(Some(entrants[entrant(seat)]), seat, seed).expect("a known AI"));
    let (mut tally, mut last_hit) = (Tally::default(), None);
    while !live.standing().finished {
        let before = live.clone();
        live.step(&ais.each_mut().map(|ai| ai.input(&before, Duration::ZERO).into_input()))
            .expect("legal inputs");
        for event in live.events::<Hockey>() {
            match *event {
                // A puck that rattles on one mallet is judged from the first of those hits.
                Event::Hit { seat, .. } => match &last_hit {
                    Some((last, at))
                        if *last == seat && Simulation::frame(at) + 10 > before.frame() => {}
                    _ => last_hit = Some((seat, before.clone())),
                },
                Event::Goal { scorer, .. } => {
                    let is_own = last_hit
                        .take()
                        .is_some_and(|(seat, at)| seat != scorer && !was_going_in(&at, scorer));
                    tally.conceded[entrant(1 - scorer)] += 1;
                    tally.own_goals[entrant(1 - scorer)] += u32::from(is_own);
                }
                Event::Foul { seat } => tally.fouls[entrant(seat)] += 1,
                _ => {}
            }
        }
    }
    let winner = live.standing().winner();
    winner.inspect(|seat| tally.wins[entrant(*seat)] = 1);
    let (seat_0_wins, ended_on_the_clock) =
        (u32::from(winner == Some(0)), u32::from(!tally.conceded.contains(&7)));
    Tally { seat_0_wins, ended_on_the_clock, frames: live.frame(), ..tally }
}

fn was_going_in(before_hit: &Simulation, scorer: u8) -> bool {
    let (game, state) = before_hit.typed::<Hockey>().expect("hockey");
    let mut free = State { mallets: [state.mallets[usize::from(scorer)]; 2], ..state.clone() };
    (0..120).for_each(|_| game.step(&mut free, &[Some(Input::default()); 2], &mut Vec::new()));
    free.score[usize::from(scorer)] > state.score[usize::from(scorer)]
}
