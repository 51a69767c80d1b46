//! A double pendulum in floats, which prints a JSON Lines trace. Wasm's sine differs from the system's
//! in the last digit, and the pendulum's chaos turns that into a real difference.

const FRAMES: u32 = 3600;
const SUB_STEPS: u32 = 20;
/// In seconds.
const SUB_STEP: f64 = 1.0 / 60.0 / SUB_STEPS as f64;
/// In m/s². Each rod is 1 m long, and the two masses are equal.
const GRAVITY: f64 = 9.81;

fn main() {
    let (mut angles, mut spins) = ([2.0, 2.5], [0.0, 0.0]);
    for frame in 0..=FRAMES {
        print(
            &serde_json::json!({"frame": frame, "state": {"angles": angles, "spins": spins}})
                .to_string(),
        );
        for _ in 0..SUB_STEPS {
            let accelerations = accelerations(angles, spins);
            for rod in 0..2 {
                spins[rod] += accelerations[rod] * SUB_STEP;
                angles[rod] += spins[rod] * SUB_STEP;
            }
        }
    }
}

/// Solves Lagrange's two equations, `2 a + cos b = upper` and `cos a + b = lower`.
fn accelerations(angles: [f64; 2], spins: [f64; 2]) -> [f64; 2] {
    let (sin, cos) = (angles[0] - angles[1]).sin_cos();
    let upper = -spins[1] * spins[1] * sin - 2.0 * GRAVITY * angles[0].sin();
    let lower = spins[0] * spins[0] * sin - GRAVITY * angles[1].sin();
    [upper - cos * lower, 2.0 * lower - cos * upper].map(|it| it / (2.0 - cos * cos))
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = log)]
    fn print(line: &str);
}
