//! Numbers, vectors and angles. Every rounding is symmetric about zero, so a mirrored computation
//! gives the exact mirrored result.

mod angle;
mod decimal;
mod number;
mod quantised;
mod root;
mod vector;

pub use angle::Angle;
pub use number::Fixed;
pub use quantised::Quantised;
pub use vector::Vec2;
