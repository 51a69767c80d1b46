//! The `bitstep` program, as cargo builds it.

use bitstep_tasks::Binary;

pub const fn in_profile(profile: &str) -> Binary<'_> {
    Binary { package: "bitstep", name: "bitstep", profile }
}
