//! Times a frame of the example `brawl` with 300 bodies, if every frame rolls back by eight.

use bitstep_core::{Reply, Row};
use brawl::Brawl;
use web_time::Instant;

const DEPTH: usize = 8;
const FRAMES: usize = 3600;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let map = include_str!("../../../../examples/brawl/levels/crowd.toml").split("'''").nth(1);
    let games = brawl::games();
    let rules = games.latest("brawl")?;
    let mut play =
        rules.start(&rules.setup(&serde_json::json!({"map": map, "points_to_win": 99}), 1)?)?;
    let mut ais = Vec::new();
    for seat in 0..play.seats() {
        ais.push(rules.ai(Some("hard"), seat, 1)?);
    }

    let mut settled = play.clone();
    let mut rows: Vec<Row> = Vec::new();
    let mut millis = Vec::new();
    let mut bodies = 0;
    for _ in 0..FRAMES {
        let answers = ais.iter_mut().map(|ai| ai.input(&play, Default::default()));
        rows.push(
            answers
                .map(|it| if let Reply::Input(input) = it { Some(input) } else { None })
                .collect(),
        );

        // As in a session: one frame becomes final and is hashed, and each predicted frame is kept.
        let began = Instant::now();
        if rows.len() > DEPTH {
            settled.step(&rows.remove(0))?;
            std::hint::black_box(settled.checksum());
        }
        play = settled.clone();
        let mut guesses = Vec::new();
        for row in &rows {
            play.step(row)?;
            guesses.push(play.clone());
        }
        drop(guesses);
        millis.push(began.elapsed().as_secs_f64() * 1000.0);
        bodies += play.typed::<Brawl>().map_or(0, |(_, state)| state.world.bodies().count());
    }

    millis.sort_by(f64::total_cmp);
    let [median, high, worst] =
        [FRAMES / 2, FRAMES * 99 / 100, FRAMES - 1].map(|rank| millis[rank]);
    let bodies = bodies / FRAMES;
    let line = format!(
        "{bodies} bodies: median {median:.2} ms, 99th percentile {high:.2} ms, worst {worst:.2} ms"
    );
    #[cfg(not(target_family = "wasm"))]
    println!("{line}");
    #[cfg(target_family = "wasm")]
    log(&line);
    Ok(())
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn log(line: &str);
}
