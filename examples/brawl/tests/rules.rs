//! The rules, each on a small level of its own.

use bitstep_core::{Fixed, Game, PackedInput, Quantised, Reply, Vec2};
use brawl::{Brawl, Config, Event, EventKind, FULL_CHARGE, Fighter, Input, Life, State};
use serde_json::json;

const IDLE: Input =
    Input { run: Quantised(0), jump: false, drop: false, fire: false, aim: [Quantised(0); 2] };
const RIGHT: Input = Input { run: Quantised(100), ..IDLE };
const JUMP: Input = Input { jump: true, ..IDLE };
const FIRE: Input = Input { fire: true, ..IDLE };

/// Two fighters, of which the second stands still. The first gets the lowest start, or the leftmost of those.
struct Bout {
    game: Brawl,
    state: State,
    events: Vec<Event>,
}

impl Bout {
    /// Starts a bout, and plays until everything is at rest and the shields are down.
    fn on(rows: &[&str]) -> Self {
        let config = Config { players: 2, map: Some(rows.join("\n")), ..Config::default() };
        let game = <Brawl>::new(&config).unwrap();
        let mut bout = Self { state: game.start(1, &[(), ()]).unwrap(), game, events: Vec::new() };
        bout.play(130, IDLE);
        bout
    }

    fn play(&mut self, frames: u32, input: Input) {
        for _ in 0..frames {
            self.game.step(&mut self.state, &[Some(input), Some(IDLE)], &mut self.events);
        }
    }

    fn shoot(&mut self, frames: u8, input: Input) {
        self.play(frames.into(), input);
        self.play(1, IDLE);
    }

    fn feet(&self, seat: usize) -> [f32; 2] {
        let Vec2 { x, y } = self.state.fighters[seat].position();
        [x, y - Fighter::SIZE.y / 2].map(|metres| (metres.to_f32() * 10.0).round() / 10.0)
    }

    fn has_seen(&self, kind: EventKind) -> bool {
        self.events.iter().any(|event| event.kind == kind)
    }
}

#[test]
fn the_rules_are_deterministic() {
    bitstep_arena::check_game_quickly::<Brawl>(&brawl::games(), &json!({}), brawl::GOLDENS)
        .unwrap();
}

#[test]
fn a_fighter_runs_up_a_slope_and_stops_at_a_wall() {
    let mut bout = Bout::on(&["........X..", ".s../XXXX.s", "XXXXXXXXXXX"]);
    bout.play(90, RIGHT);
    assert_eq!(bout.feet(0), [7.6, 2.0]);
}

#[test]
fn a_jump_passes_through_a_ledge_and_a_drop_comes_back() {
    let mut bout = Bout::on(&["---....", ".......", ".s....s", "XXXXXXX"]);
    bout.play(60, JUMP);
    assert_eq!(bout.feet(0), [1.5, 4.0]);
    bout.play(40, Input { drop: true, ..IDLE });
    assert_eq!(bout.feet(0), [1.5, 1.0]);
}

#[test]
fn there_is_one_more_jump_in_the_air_and_no_third() {
    let mut bout = Bout::on(&[".s....s", "XXXXXXX"]);
    for _ in 0..3 {
        bout.shoot(12, JUMP);
    }
    assert_eq!(bout.events.iter().filter(|it| it.kind == EventKind::Jumped { seat: 0 }).count(), 2);
}

#[test]
fn a_platform_carries_its_fighter_and_a_bridge_holds_one() {
    let mut bout =
        Bout::on(&[".s.................s....", ".==========..X~~~~~~~~~X", ".", ".", "."]);
    bout.play(80, IDLE);
    let [[x, on_platform], [_, on_bridge]] = [0, 1].map(|seat| bout.feet(seat));
    assert!(x > 10.0 && on_platform == 4.0, "{x} {on_platform}");
    assert!((3.0..3.7).contains(&on_bridge), "{on_bridge}");
}

#[test]
fn damage_makes_a_zap_throw_farther_and_a_wall_stops_it() {
    let floor = "X".repeat(40);
    let thrown = |row: &str, damage| {
        let mut bout = Bout::on(&[row, &floor]);
        bout.state.fighters[1].damage = damage;
        bout.shoot(1, FIRE);
        bout.play(90, IDLE);
        bout.feet(1)[0] - 5.5
    };
    let [fresh, worn] = [0, 140].map(|damage| thrown(".s...s", damage));
    assert!(fresh > 0.3 && worn > 4.0 * fresh, "{fresh} {worn}");
    assert_eq!(thrown(".s.X.s", 140), 0.0);
}

#[test]
fn a_knock_out_scores_for_the_shooter_and_a_fall_of_ones_own_costs_a_point() {
    let mut bout = Bout::on(&[".s...s", "XXXXXX"]);
    bout.shoot(FULL_CHARGE, FIRE);
    bout.play(60, IDLE);
    assert!(bout.has_seen(EventKind::Fell { seat: 1, by: Some(0) }));
    assert_eq!(bout.state.fighters[0].score, 1);
    bout.play(120, IDLE);
    assert_eq!((bout.state.fighters[1].life, bout.state.fighters[1].damage), (Life::Fighting, 0));
    bout.play(90, RIGHT);
    assert_eq!(bout.state.fighters[0].score, 0);
}

#[test]
fn a_blast_breaks_earth_and_not_stone_and_the_earth_grows_back() {
    let mut bout = Bout::on(&["....#.....", ".s..#X...s", "XXXXXXXXXX"]);
    let solid = |bout: &Bout| {
        [[4, 1], [4, 2], [4, 0]].map(|place| bout.state.terrain.is_solid(&bout.state.world, place))
    };
    bout.shoot(1, FIRE);
    assert_eq!(solid(&bout), [true; 3]);
    bout.shoot(FULL_CHARGE, FIRE);
    assert_eq!(solid(&bout), [false, false, true]);
    bout.play(15 * 60, IDLE);
    assert_eq!(solid(&bout), [true; 3]);
}

#[test]
fn a_barrel_explodes_topples_crates_and_is_blamed_on_the_shooter() {
    let mut bout = Bout::on(&["........c", ".s.....bcs", "XXXXXXXXXX"]);
    bout.shoot(1, FIRE);
    bout.play(120, IDLE);
    assert!(bout.has_seen(EventKind::Exploded));
    assert!(bout.has_seen(EventKind::Fell { seat: 1, by: Some(0) }));
    assert_eq!(
        bout.state.props.iter().filter(|it| bout.state.world.body(it.body).is_some()).count(),
        0
    );
}

#[test]
fn a_gift_goes_to_whoever_reaches_it() {
    let mut bout = Bout::on(&[".s..?X..s", "XXXXXXXXX"]);
    bout.state.fighters[0].damage = 50;
    bout.play(24 * 60, IDLE);
    assert!(bout.state.pickups[0].gift().is_some());
    bout.play(40, RIGHT);
    let Fighter { damage, shield_frames, gun, .. } = &bout.state.fighters[0];
    assert!(*damage == 0 || *shield_frames > 0 || gun.super_shots > 0);
    assert_eq!(bout.state.pickups[0].gift(), None);
}

#[test]
fn a_level_works_as_an_editor_saves_it_or_says_where_it_is_wrong() {
    let new = |map: &str| <Brawl>::new(&Config { map: Some(map.to_owned()), ..Config::default() });
    assert_eq!(new("\u{feff}.S  c \r\n##x#\r\n\r\n").unwrap().level.height, 2);
    for (map, cause) in [
        ("s\n#q", "line 2, column 2: no tile is 'q'"),
        ("###", "no `s`"),
        ("s\n#~#", "line 2: a bridge"),
        (&"s".repeat(101), "at most 100"),
    ] {
        let error = new(map).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_hard_ai_finds_and_beats_the_easy_one_on_each_level() {
    let games = brawl::games();
    let rules = games.latest("brawl").unwrap();
    for level in ["islands", "quarry"] {
        let config = json!({"level": level, "players": 2, "points_to_win": 3});
        let mut play = rules.start(&rules.setup(&config, 1).unwrap()).unwrap();
        let mut ais =
            [("easy", 0), ("hard", 1)].map(|(name, seat)| rules.ai(Some(name), seat, 1).unwrap());
        while !play.standing().finished {
            let inputs: [Option<PackedInput>; 2] =
                ais.each_mut().map(|ai| match ai.input(&play, Default::default()) {
                    Reply::Input(input) => Some(input),
                    _ => None,
                });
            play.step(&inputs).unwrap();
        }
        assert_eq!(play.standing().scores[1], Fixed::int(3), "{level}");
    }
}
