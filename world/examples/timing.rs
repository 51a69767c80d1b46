//! tmp
use bitstep_world::scenes::Scene;
fn main() {
    let only: Vec<String> = std::env::args().skip(1).collect();
    for (name, scene) in [
        ("p20", Scene::pyramid(20)),
        ("p100", Scene::pyramid(100)),
        ("churn", Scene::churn(1, 25)),
        ("tumbler", Scene::tumbler(2000)),
        ("grid", Scene::joint_grid(50)),
        ("game", Scene::game(100)),
    ] {
        if !only.is_empty() && !only.iter().any(|it| it == name) {
            continue;
        }
        let (mut world, ids) = scene.build();
        let mut events = Vec::new();
        for step in 0..300 {
            scene.step(&mut world, &ids, step, &mut events);
        }
        let mut best = f64::MAX;
        for _ in 0..std::env::var("N").map_or(3, |n| n.parse().unwrap()) {
            let mut w = world.clone();
            let t = std::time::Instant::now();
            for step in 300..600 {
                events.clear();
                scene.step(&mut w, &ids, step, &mut events);
            }
            best = best.min(t.elapsed().as_secs_f64() / 300e-6);
        }
        for step in 300..600 {
            scene.step(&mut world, &ids, step, &mut events);
        }
        let top = world.body(*ids.last().unwrap()).unwrap().centre()
            - scene.bodies.last().unwrap().position;
        let stretch = world.joints().map(|j| j.length().to_f64()).fold(0.0, f64::max);
        let j = serde_json::to_value(&world).unwrap();
        println!(
            "{name}: {best:.1} us, last moved {:.4} {:.4}, stretch {stretch:.4}, asleep {}, contacts {}",
            top.x.to_f64(),
            top.y.to_f64(),
            world.bodies().filter(|b| b.is_asleep()).count(),
            j["contacts"].as_array().unwrap().len()
        );
    }
}
