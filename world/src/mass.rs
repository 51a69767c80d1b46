//! Mass, centre of mass and inertia. Lengths are Q22, and areas Q44.

use bitstep_core::{ConfigError, Fixed};

use crate::hull::Hull;
use crate::math::Point;

/// In Q32 kilograms: a milligram, and a million tonnes.
const LIGHTEST: i128 = (1 << 32) / 1_000_000;
const HEAVIEST: i128 = (1 << 32) * 1_000_000_000;
/// Q32.
const PI: i128 = Fixed::PI.to_bits() as i128;

#[derive(Clone, Copy, Debug, Default)]
pub struct Mass {
    pub kilograms: Fixed,
    pub centre: Point,
    /// The moment of inertia per kilogram. The moment itself would not fit any one format.
    pub gyration_squared: i64,
}

impl Mass {
    /// The combined mass of hulls, each given with its centre's position and its density.
    pub fn of<'a>(
        pieces: impl Iterator<Item = (&'a Hull, Point, Fixed)>,
    ) -> Result<Self, ConfigError> {
        let weigh = |(hull, place, density): (&Hull, Point, Fixed)| {
            let (area, gyration_squared) = area_and_gyration(hull);
            ((area * i128::from(density.to_bits())) >> 44, place, gyration_squared)
        };
        let pieces: Vec<_> = pieces.map(weigh).collect();
        let total: i128 = pieces.iter().map(|(mass, ..)| mass).sum();
        if !(LIGHTEST..=HEAVIEST).contains(&total) {
            let problem = "a dynamic body's solid shapes must weigh 0.000001 to 1,000,000,000 kg";
            return Err(ConfigError::new("mass", problem));
        }
        let mean = |value: &dyn Fn(Point, i128) -> i128| {
            let weighted =
                pieces.iter().map(|&(mass, place, own)| mass.saturating_mul(value(place, own)));
            (weighted.fold(0, i128::saturating_add) / total) as i64
        };
        let centre = Point::new(mean(&|place, _| place.x.into()), mean(&|place, _| place.y.into()));
        // The parallel axis theorem: each piece adds its squared distance to its own squared
        // gyration.
        let gyration_squared = mean(&|place, own| own + wide_dot(place - centre, place - centre));
        Ok(Self { kilograms: Fixed::from_bits(total as i64), centre, gyration_squared })
    }
}

/// The centroid of an anticlockwise polygon: the area-weighted mean of a triangle fan's centroids.
pub fn centroid(corners: &[Point]) -> Point {
    let (mut area, mut x, mut y) = (0, 0, 0);
    for &[from, to] in corners[1..].array_windows() {
        let (from, to) = (from - corners[0], to - corners[0]);
        let twice_area = i128::from(from.cross(to));
        area += twice_area;
        x += twice_area * i128::from(from.x + to.x);
        y += twice_area * i128::from(from.y + to.y);
    }
    corners[0] + Point::new((x / (3 * area)) as i64, (y / (3 * area)) as i64)
}

fn wide_dot(a: Point, b: Point) -> i128 {
    i128::from(a.x) * i128::from(b.x) + i128::from(a.y) * i128::from(b.y)
}

/// The area, and the squared radius of gyration about the hull's origin, which is its centre.
fn area_and_gyration(hull: &Hull) -> (i128, i128) {
    if hull.radius > 0 {
        // A box of 2r by 2h, and two half discs whose own centres are 4r/3π beyond its ends.
        let (r, h) = (i128::from(hull.radius), i128::from(hull.corner(0).length()));
        let (disc, middle) = ((PI * r * r) >> 32, 4 * r * h);
        let of_disc = r * r / 2 + h * h + ((8 * r * h) << 32) / (3 * PI);
        let of_middle = (r * r + h * h) / 3;
        return (disc + middle, (disc * of_disc + middle * of_middle) / (disc + middle));
    }
    // A triangle from the origin to a and b has the squared gyration (a² + a·b + b²) / 6.
    let (mut twice_area, mut moment) = (0, 0);
    for (index, a) in hull.corners().enumerate() {
        let b = hull.corner(hull.next(index));
        twice_area += i128::from(a.cross(b));
        moment += i128::from(a.cross(b)) * (wide_dot(a, a) + wide_dot(a, b) + wide_dot(b, b));
    }
    (twice_area / 2, moment / (6 * twice_area))
}
