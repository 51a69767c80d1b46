//! Mixes the sounds that are playing.

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use crate::view::{Sound, Sounds, Voice};

/// The fraction of a gain change that is applied per sample. A change takes about 5 ms, and so does not
/// click.
const GLIDE: f32 = 0.005;
const SILENCE: f32 = 0.001;

#[derive(Default)]
pub struct Mixer {
    channels: Vec<Channel>,
}

struct Channel {
    sound: Sound,
    role: Role,
    /// The left and right gains.
    gains: [f32; 2],
    wanted_gains: [f32; 2],
    /// The playback position, in samples.
    played: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Once,
    /// `copy` distinguishes loops of the same sound.
    Loop {
        copy: usize,
    },
    FadingOut,
}

impl Mixer {
    pub fn follow(&mut self, sounds: Sounds, volume: f32) {
        let mut new_loops = sounds.loops;
        for channel in &mut self.channels {
            let is_own = |sound: &Sound| sound.id() == channel.sound.id();
            let goes_on = match channel.role {
                Role::Once => !sounds.stopped.iter().any(is_own),
                Role::Loop { copy } => {
                    let mut own =
                        new_loops.extract_if(.., |it| is_own(&it.0.sound) && it.1 == copy);
                    let gains = own.next().map(|(voice, _)| gains_of(&voice, volume));
                    channel.wanted_gains = gains.unwrap_or_default();
                    gains.is_some()
                }
                Role::FadingOut => false,
            };
            if !goes_on {
                channel.role = Role::FadingOut;
                channel.wanted_gains = [0.0; 2];
            }
        }
        for voice in sounds.started {
            self.start(voice, Role::Once, volume);
        }
        for (voice, copy) in new_loops {
            self.start(voice, Role::Loop { copy }, volume);
        }
    }

    fn start(&mut self, voice: Voice, role: Role, volume: f32) {
        let gains = gains_of(&voice, volume);
        self.channels.push(Channel {
            sound: voice.sound,
            role,
            gains,
            wanted_gains: gains,
            played: 0,
        });
    }

    /// Fills a buffer with interleaved left and right samples.
    #[cfg_attr(not(has_sound), allow(dead_code, reason = "only a device calls it"))]
    pub fn fill(&mut self, buffer: &mut [f32]) {
        buffer.fill(0.0);
        self.channels.retain_mut(|channel| channel.add_to(buffer));
        for sample in buffer {
            *sample = sample.clamp(-1.0, 1.0);
        }
    }
}

impl Channel {
    /// Returns whether the channel has more to play.
    fn add_to(&mut self, buffer: &mut [f32]) -> bool {
        let samples = self.sound.samples();
        for pair in buffer.chunks_mut(2) {
            if self.played == samples.len() && matches!(self.role, Role::Loop { .. }) {
                self.played = 0;
            }
            let Some(sample) = samples.get(self.played) else { return false };
            self.played += 1;
            for (side, sum) in pair.iter_mut().enumerate() {
                self.gains[side] += (self.wanted_gains[side] - self.gains[side]) * GLIDE;
                *sum += sample * self.gains[side];
            }
        }
        self.role != Role::FadingOut || self.gains.iter().any(|gain| *gain > SILENCE)
    }
}

/// Constant-power panning, as in a browser's panner, scaled so that each side has full gain in the middle.
fn gains_of(voice: &Voice, volume: f32) -> [f32; 2] {
    let (right, left) = ((voice.pan + 1.0) * FRAC_PI_4).sin_cos();
    [left, right].map(|side| side * SQRT_2 * voice.loudness * volume)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steady(samples: f32) -> Sound {
        Sound::new((samples + 0.5) / Sound::RATE as f32, |_| 0.5)
    }

    /// Calls `ask`, mixes this many samples, and returns the last left and right values, in hundredths.
    fn heard(mixer: &mut Mixer, samples: usize, ask: impl FnOnce(&mut Sounds)) -> [i32; 2] {
        let mut sounds = Sounds::default();
        ask(&mut sounds);
        mixer.follow(sounds, 1.0);
        let mut buffer = vec![9.0; 2 * samples];
        mixer.fill(&mut buffer);
        buffer.last_chunk().unwrap().map(|sample| (sample * 100.0).round() as i32)
    }

    #[test]
    fn sounds_add_up_in_both_channels_and_then_stop() {
        let mut mixer = Mixer::default();
        let both = heard(&mut mixer, 1, |sounds| {
            sounds.play(&steady(1.0), 1.0);
            sounds.play(&steady(2.0), 0.5);
        });
        let later = [heard(&mut mixer, 1, |_| {}), heard(&mut mixer, 1, |_| {})];
        assert_eq!((both, later, mixer.channels.len()), ([75; 2], [[25; 2], [0; 2]], 0));
    }

    #[test]
    fn a_loop_follows_its_pan_and_lasts_only_while_it_is_asked_for() {
        let (mut mixer, hum) = (Mixer::default(), steady(100.0));
        assert_eq!(heard(&mut mixer, 3000, |sounds| sounds.repeat(&hum, 1.0, -1.0)), [71, 0]);
        assert_eq!(heard(&mut mixer, 3000, |sounds| sounds.repeat(&hum, 1.0, 1.0)), [0, 71]);
        let twice = |sounds: &mut Sounds| (0..2).for_each(|_| sounds.repeat(&hum, 0.5, 0.0));
        assert_eq!((heard(&mut mixer, 3000, twice), mixer.channels.len()), ([50; 2], 2));
        assert_eq!((heard(&mut mixer, 3000, |_| {}), mixer.channels.len()), ([0; 2], 0));
    }

    #[test]
    fn a_stop_fades_out_that_sound_alone() {
        let (mut mixer, [first, second]) = (Mixer::default(), [9000.0; 2].map(steady));
        heard(&mut mixer, 1, |sounds| {
            sounds.play(&first, 1.0);
            sounds.play(&second, 0.5);
            sounds.play_panned(&second, f32::NAN, f32::NAN);
        });
        assert_eq!(heard(&mut mixer, 1, |sounds| sounds.stop(&first)), [75; 2], "it clicked");
        assert_eq!(heard(&mut mixer, 3000, |_| {}), [25; 2]);
    }
}
