//! Several seats in each team: the rules, the AIs as a crew, and the help for a person.

use bitstep_core::{Controller, Fixed, Game, Rng, Vec2};
use bitstep_games::saucers::{
    self, Control, Helmsman, Input, Pilot, Saucers, State, Status, Stick, Tuning,
};
use serde_json::{Value, json};

use crate::{Ai, ai};

fn start(config: Value, seed: u64) -> (Saucers, State) {
    let game = Saucers::new(&serde_json::from_value(config).unwrap()).unwrap();
    let state = game.start(seed, &vec![(); game.seats().into()]).unwrap();
    (game, state)
}

/// A person whose thumb follows a script.
struct Person<F>(u8, F);

impl<F: FnMut(&Helmsman, &State) -> Stick + Send + 'static> Controller<Saucers> for Person<F> {
    fn input(&mut self, game: &Saucers, state: &State) -> Input {
        let help = Helmsman::new(game, state, self.0);
        let stick = self.1(&help, state);
        help.input(stick)
    }
}

/// Does what the screen says: steers for the ring, and lets go near it.
fn learner(seat: u8) -> Ai {
    Box::new(Person(seat, |help: &Helmsman, state: &State| {
        let way = help
            .place()
            .zip(help.steered())
            .map(|(place, own)| place - state.saucers[own].position);
        let far = way.filter(|way| !way.is_within(Fixed::int(3)));
        far.and_then(Vec2::unit).map_or(Stick::Released, Stick::Steering)
    }))
}

/// Pushes the stick anywhere for a second or so at a time.
fn fidget(seat: u8, seed: u64) -> Ai {
    let (mut rng, mut stick) = (Rng::new(seed), Stick::Released);
    Box::new(Person(seat, move |_: &Helmsman, _: &State| {
        if rng.below(20) == 0 {
            stick =
                Stick::Steering(Vec2::from([(); 2].map(|()| rng.between(-Fixed::ONE, Fixed::ONE))));
        }
        stick
    }))
}

fn race(pilots: u8, seed: u64, who: impl Fn(u8) -> Ai) -> State {
    let (game, mut state) = start(json!({"pilots": pilots, "team_size": pilots}), seed);
    let mut seats: Vec<Ai> = (0..game.seats()).map(who).collect();
    while !game.standing(&state).finished {
        let inputs: Vec<_> = seats.iter_mut().map(|seat| Some(seat.input(&game, &state))).collect();
        game.step(&mut state, &inputs, &mut Vec::new());
    }
    state
}

fn crashes(state: &State) -> usize {
    state.saucers.iter().filter(|saucer| saucer.status == Status::Crashed).count()
}

#[test]
fn a_teams_saucers_are_dealt_to_its_seats_in_turn() {
    let (game, mut state) = start(json!({"pilots": 3}), 1);
    let own = |seat| game.saucers_of(&state, seat).map(|(index, _)| index).collect::<Vec<_>>();
    assert_eq!([0, 1, 4, 5].map(own), [vec![0, 3, 6], vec![8, 11, 14], vec![2, 5], vec![10, 13]]);
    assert_eq!(game.teams()[1].seats, [1, 3, 5]);
    let mut inputs: Vec<_> = (0..6).map(|seat| Some(game.neutral(seat))).collect();
    inputs[3].as_mut().unwrap().saucers[2] = Control::new(Fixed::ONE, Fixed::ZERO);
    game.step(&mut state, &inputs, &mut Vec::new());
    let burning = (0..16).filter(|index| state.saucers[*index].flow > Fixed::ZERO);
    assert_eq!(burning.collect::<Vec<_>>(), [15]);
}

#[test]
fn a_crew_forfeits_only_when_all_its_seats_have_left() {
    let (game, mut state) = start(json!({"pilots": 2}), 1);
    let here = || Some(Input::default());
    game.step(&mut state, &[None, here(), here(), here()], &mut Vec::new());
    assert_eq!(state.gone, [false; 2]);
    game.step(&mut state, &[None, here(), None, here()], &mut Vec::new());
    assert_eq!(game.standing(&state).places, [2, 0, 2, 0]);
}

#[test]
fn each_pilot_gets_a_saucer_and_one_pilot_changes_no_config() {
    let setup = |config| saucers::rules().setup(&config, 1);
    assert_eq!(setup(json!({"pilots": 1})), setup(json!({})));
    assert!(setup(json!({})).unwrap().config.get("pilots").is_none());
    let most = setup(json!({"pilots": 32})).unwrap();
    assert_eq!((most.picks.len(), &most.config["team_size"]), (64, &json!(32)));
    for bad in [json!({"pilots": 0}), json!({"pilots": 33}), json!({"pilots": 5, "team_size": 4})] {
        assert!(setup(bad).unwrap_err().to_string().contains("pilots"));
    }
}

/// `CREW_RACES` sets how many races are flown of each size.
#[test]
fn a_crew_that_cooperates_beats_strong_solo_fliers() {
    let asked = std::env::var("CREW_RACES").ok().map(|count| count.parse().unwrap());
    for (pilots, races) in [(2, 6), (4, 6), (8, 6), (32, 3)] {
        let races = asked.unwrap_or(races);
        let (mut wins, mut sums, mut crashed) = (0, [0.0; 2], 0);
        for seed in 0..races {
            let crew = (seed % 2) as u8;
            let end = race(pilots, seed, |seat| match seat % 2 == crew {
                true => ai("formation", seat),
                false => Box::new(Pilot::new(seat, Tuning::SOLO)),
            });
            let scores = [crew, 1 - crew].map(|team| end.score(team).to_f64());
            wins += u64::from(scores[0] > scores[1]);
            sums = [sums[0] + scores[0], sums[1] + scores[1]];
            crashed += crashes(&end);
        }
        let [ours, theirs] = sums.map(|sum| sum / races as f64);
        println!(
            "{pilots} a side: {wins} of {races} won, {ours:.0} m against {theirs:.0} m, {crashed} crashes"
        );
        assert!(pilots < 4 || (wins * 10 >= races * 9 && ours > 1.2 * theirs));
    }
}

#[test]
fn people_who_follow_the_ring_fly_nearly_as_far_as_the_ais() {
    for people in [1, 4, 8] {
        let mut sums = [0.0; 2];
        for seed in 0..10 {
            let end = race(8, seed, |seat| match seat % 2 == 0 && seat / 2 < people {
                true => learner(seat),
                false => ai("formation", seat),
            });
            assert_eq!(crashes(&end), 0, "{people} people, seed {seed}");
            sums = [0, 1].map(|team| sums[usize::from(team)] + end.score(team).to_f64() / 10.0);
        }
        println!("{people} people: {sums:.0?}");
        assert!(sums[0] > 0.9 * sums[1]);
    }
}

#[test]
fn a_newcomer_who_barges_through_the_line_crashes_nobody() {
    let (mut crashed, mut sums) = (0, [0.0; 2]);
    for seed in 0..20 {
        let end =
            race(8, seed, |seat| if seat == 0 { fidget(0, seed) } else { ai("formation", seat) });
        crashed += crashes(&end);
        sums = [0, 1].map(|team| sums[usize::from(team)] + end.score(team).to_f64() / 20.0);
    }
    println!("{crashed} crashes, {sums:.0?}");
    // The crew still flies twice as far as any saucer alone.
    assert!(crashed == 0 && sums[0] > 2.0 * 160.0);
}

#[test]
fn the_help_holds_a_rivals_wake_and_lets_only_a_ram_hit() {
    let saucer = |team, x, y| json!({"team": team, "position": [x, y], "velocity": [5, 0]});
    let starts = [saucer(0, 10, 3), saucer(1, 14, 0), saucer(0, 200, 15), saucer(1, 100, -15)];
    let fly = |stick: fn(Vec2) -> Stick| {
        let (game, mut state) = start(json!({"pilots": 2, "saucers": starts}), 1);
        for _ in 0..120 {
            let to_rival = (state.saucers[1].position - state.saucers[0].position).unit().unwrap();
            let own = Helmsman::new(&game, &state, 0).input(stick(to_rival));
            let steady = Input { saucers: vec![Control::new(Fixed::ratio(2, 5), Fixed::ZERO)] };
            game.step(
                &mut state,
                &[own, steady.clone(), steady.clone(), steady].map(Some),
                &mut Vec::new(),
            );
        }
        (crashes(&state), game.drag_shares(&state)[0].to_f64())
    };
    assert_eq!(fly(|_| Stick::Released), (0, 0.5));
    assert_eq!((fly(Stick::Steering).0, fly(Stick::Ramming).0), (0, 2));
}
