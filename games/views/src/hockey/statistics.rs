//! The statistics of a match, from its settled frames.

use bitstep_games::hockey::{Call, Event, State};

/// A puck that crosses the centre line slower than this, in m/s, has only drifted over.
const SLOWEST_SHOT: f32 = 1.0;

pub struct Statistics<const N: usize> {
    /// By seat.
    shots: [u32; N],
    /// By seat, in m/s.
    top_speeds: [f32; N],
    /// By side.
    frames_in_half: [u32; 2],
    /// Who last hit the puck, until it leaves their half.
    striker: Option<u8>,
}

impl<const N: usize> Default for Statistics<N> {
    fn default() -> Self {
        Self { shots: [0; N], top_speeds: [0.0; N], frames_in_half: [0; 2], striker: None }
    }
}

impl<const N: usize> Statistics<N> {
    pub fn add(&mut self, state: &State<N>, events: &[Event]) {
        let speed = state.puck.velocity.length().to_f32();
        for event in events {
            if let Event::Hit { seat, .. } = *event {
                self.striker = Some(seat);
                self.top_speeds[usize::from(seat)] = self.top_speeds[usize::from(seat)].max(speed);
            }
        }
        if let Some(seat) = self.striker
            && (seat % 2 != state.side || state.pause > 0)
        {
            self.striker = None;
            if state.call == Call::Play && speed >= SLOWEST_SHOT {
                self.shots[usize::from(seat)] += 1;
            }
        }
        if state.pause == 0 {
            self.frames_in_half[usize::from(state.side)] += 1;
        }
    }

    pub fn rows(&self) -> Vec<(&'static str, Vec<String>)> {
        let frames = self.frames_in_half.iter().sum::<u32>().max(1) as f32;
        let percent = |own: u32| format!("{:.0}%", 100.0 * own as f32 / frames);
        vec![
            ("Shots", self.shots.map(|count| count.to_string()).into()),
            ("Top speed", self.top_speeds.map(|speed| format!("{speed:.1} m/s")).into()),
            ("Possession", (0..N).map(|seat| percent(self.frames_in_half[seat % 2])).collect()),
        ]
    }
}

#[test]
fn a_puck_that_bounces_off_a_mallet_and_over_the_line_is_one_shot() {
    use bitstep_games::hockey::{self, Hockey};
    let rules = hockey::rules();
    let drill = serde_json::json!({"puck": {"position": [0, -0.3], "velocity": [0, -5]}});
    let mut live = rules.start(&rules.setup(&drill, 1).unwrap()).unwrap();
    let mut statistics = Statistics::default();
    for _ in 0..26 {
        live.step(&[0, 1].map(|seat| Some(live.neutral_input(seat)))).unwrap();
        statistics.add(live.typed::<Hockey>().unwrap().1, live.events::<Hockey>());
    }
    assert_eq!((statistics.shots, statistics.top_speeds[1]), ([1, 0], 0.0));
    // A still mallet returns four fifths of the speed.
    assert!((3.7..4.0).contains(&statistics.top_speeds[0]), "{:?}", statistics.top_speeds);
    assert!(statistics.frames_in_half[0] > statistics.frames_in_half[1]);
}
