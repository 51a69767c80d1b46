//! What scenery is made from: numbers that look random, and a clock.

/// From 0 to 1, and always the same for the same three numbers.
pub fn scatter(x: i32, y: i32, salt: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1)
        ^ (y as u32).wrapping_mul(0x85eb_ca6b)
        ^ salt.wrapping_mul(0xc2b2_ae35);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 12).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The time for decoration that moves by itself, in seconds. It stands still for a player who wants less motion.
pub fn ambient_time(stage: &bitstep_view::Stage) -> f32 {
    if stage.hints.wants_less_motion { 0.0 } else { stage.now.as_secs_f32() % 3600.0 }
}
