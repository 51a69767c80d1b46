//! A reference implementation of the rules in floats, with explicit angles and no broad phase. It
//! reads the game only through JSON, and shares no code with it.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Point, Race, ai, saucer};

#[derive(Clone, Debug, Deserialize)]
struct Craft {
    team: usize,
    position: Point,
    velocity: Point,
    fuel: f64,
    status: String,
}

fn plus(a: Point, b: Point, times: f64) -> Point {
    [a[0] + b[0] * times, a[1] + b[1] * times]
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}

impl Craft {
    fn flies(&self) -> bool {
        self.status == "flying"
    }

    fn retire(&mut self, status: &str) {
        (self.status, self.velocity) = (status.to_owned(), [0.0, 0.0]);
    }

    fn retire_if_slow(&mut self) {
        if self.flies() && length(self.velocity) < 1.0 {
            self.retire(if self.fuel > 1e-7 { "crashed" } else { "finished" });
        }
    }

    fn wake_on(&self, other: &Self, reach: f64) -> f64 {
        let way = plus(other.position, self.position, -1.0);
        let cosine = -dot(way, self.velocity) / length(way) / length(self.velocity);
        match cosine.clamp(-1.0, 1.0).acos().to_degrees() {
            _ if !self.flies() || length(way) > reach => 0.0,
            ..=20.0 => -1.0,
            ..=40.0 => 1.0,
            _ => 0.0,
        }
    }

    fn time_to_touch(&self, other: &Self) -> Option<f64> {
        let way = plus(self.position, other.position, -1.0);
        let velocity = plus(self.velocity, other.velocity, -1.0);
        let (a, b, c) = (dot(velocity, velocity), dot(way, velocity), dot(way, way) - 4.0);
        let meets = self.flies() && other.flies() && b < -1e-9 && b * b > a * c;
        meets.then(|| ((-b - (b * b - a * c).sqrt()) / a).max(0.0))
    }
}

fn step(config: &Value, crafts: &mut [Craft], inputs: &Value) {
    let number = |key: &str| config[key].as_f64().unwrap();
    let step = number("step_ms") / 1000.0;
    crafts.iter_mut().for_each(Craft::retire_if_slow);
    let (before, mut counts) = (crafts.to_vec(), [0, 0]);
    for craft in crafts.iter_mut() {
        let control = &inputs[craft.team]["saucers"][counts[craft.team]];
        counts[craft.team] += 1;
        if !craft.flies() {
            continue;
        }
        let wakes: f64 =
            before.iter().map(|other| other.wake_on(craft, number("wake_reach"))).sum();
        let speed = length(craft.velocity);
        let drag = (1.0 - wakes / 2.0).max(0.0) * (number("c1") + number("c2") * speed * speed);
        let flow = control["flow"].as_f64().unwrap().min(craft.fuel / step);
        let speed = (speed + (number("c4") * flow - drag) / number("mass") * step).max(0.0);
        let turn = control["turn"].as_f64().unwrap().to_radians();
        let heading = craft.velocity[1].atan2(craft.velocity[0]) + turn;
        craft.fuel -= flow * step;
        craft.velocity = [speed * heading.cos(), speed * heading.sin()];
        craft.retire_if_slow();
    }
    fly(crafts, step);
    for craft in crafts.iter_mut().filter(|craft| craft.flies()) {
        if craft.position[0] < 0.0 || craft.position[1].abs() > number("track_width") / 2.0 {
            craft.retire("crashed");
        }
    }
}

fn fly(crafts: &mut [Craft], left: f64) {
    let pairs = (0..crafts.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let impacts = pairs.filter_map(|(a, b)| Some((crafts[a].time_to_touch(&crafts[b])?, a, b)));
    let first = impacts.filter(|(time, ..)| *time <= left).min_by(|a, b| a.0.total_cmp(&b.0));
    let time = first.map_or(left, |(time, ..)| time);
    crafts.iter_mut().for_each(|craft| craft.position = plus(craft.position, craft.velocity, time));
    let Some((_, a, b)) = first else { return };

    let way = plus(crafts[b].position, crafts[a].position, -1.0);
    let closing = dot(plus(crafts[a].velocity, crafts[b].velocity, -1.0), way) / length(way);
    for (index, sign) in [(a, -1.0), (b, 1.0)] {
        crafts[index].velocity = plus(crafts[index].velocity, way, sign * closing / length(way));
        if closing > 1.0 {
            crafts[index].retire("crashed");
        }
    }
    fly(crafts, left - time);
}

fn crafts(saucers: &impl serde::Serialize) -> Vec<Craft> {
    serde_json::from_value(json!(saucers)).unwrap()
}

#[test]
fn every_single_step_of_whole_races_agrees_to_a_millimetre() {
    let odd = json!({"step_ms": 80, "mass": 1.7, "c1": 0.9, "c2": 0.04, "c4": 5, "wake_reach": 9});
    let (mut steps, mut worst) = (0, 0.0_f64);
    for (seed, (config, first, second)) in (0..).zip([
        (json!({}), "expert", "formation"),
        (json!({}), "cruise", "expert"),
        (json!({"team_size": 24}), "weaver", "another weaver"),
        (json!({"team_size": 12, "track_width": 16}), "weaver", "another weaver"),
        (odd, "expert", "weaver"),
    ]) {
        let race = Race::new(config, seed);
        let config = json!(race.game.config());
        race.run([ai(first, 0), ai(second, 1)], |before, inputs, after| {
            let mut modelled = crafts(&before.saucers);
            step(&config, &mut modelled, &json!(inputs));
            for (model, game) in modelled.iter().zip(crafts(&after.saucers)) {
                let error = length(plus(model.position, game.position, -1.0))
                    .max(length(plus(model.velocity, game.velocity, -1.0)))
                    .max((model.fuel - game.fuel).abs());
                let agrees = error < 0.001 && model.status == game.status;
                assert!(agrees, "race {seed}, frame {}: {model:?}, {game:?}", after.frame);
                worst = worst.max(error);
            }
            steps += 1;
        });
    }
    println!("{steps} steps, worst error {worst:e}");
}

#[test]
fn a_saucer_alone_flies_as_far_as_worked_out() {
    let solo = |speed| Race::of(&[saucer(0, [0.0, 0.0], [speed, 0.0])]);
    let (config, input) =
        (json!(solo(5.0).game.config()), json!([{"saucers": [{"flow": 0.4, "turn": 0}]}]));
    for (speed, distance, tolerance) in [(5.0, 137.9, 0.05), (4.0, 134.0, 0.5)] {
        let mut model = crafts(&solo(speed).state.saucers);
        (0..1000).for_each(|_| step(&config, &mut model, &input));
        let score = solo(speed).hold(0.4, 0.0, 1000).scores()[0];
        assert!((score - model[0].position[0]).abs() < 0.001, "{score}, {model:?}");
        assert!((score - distance).abs() < tolerance, "{score} from {speed} m/s");
    }
    assert!((solo(5.0).hold(0.4, 0.0, 500)[0].position.x.to_f64() - 125.0).abs() < 0.001);
}
