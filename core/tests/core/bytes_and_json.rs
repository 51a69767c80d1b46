use bitstep_core::{Angle, Checksum, Fixed, Quantised, Vec2, codec, diff_fields};
use proptest::prelude::*;
use serde_json::json;

use crate::vec2;

proptest! {
    #[test]
    fn json_keeps_every_bit(bits in -(1_i64 << 53)..1 << 53, shift in 0..53) {
        let number = Fixed::from_bits(bits >> shift);
        let text = serde_json::to_string(&number).unwrap();
        prop_assert_eq!(serde_json::from_str::<Fixed>(&text).unwrap(), number);

        let angle = Angle::from_degrees(number);
        let text = serde_json::to_string(&angle).unwrap();
        prop_assert_eq!(serde_json::from_str::<Angle>(&text).unwrap(), angle);
    }
}

#[test]
fn a_decimal_comes_back_as_it_was_typed() {
    let vector: Vec2 = serde_json::from_str("[0.03165, -7.0]").unwrap();
    assert_eq!(vector, Vec2::new(Fixed::ratio(3165, 100_000), Fixed::int(-7)));
    assert_eq!(serde_json::to_string(&vector).unwrap(), "[0.03165,-7]");
}

#[test]
fn a_number_out_of_range_is_an_error_in_a_config_and_clamped_in_an_input() {
    assert!(serde_json::from_str::<Fixed>("1e20").unwrap_err().to_string().contains("range"));
    assert_eq!(serde_json::from_str::<Quantised<i16, 2000>>("-1e20").unwrap().0, i16::MIN);
}

#[test]
fn canonical_bytes_are_little_endian_and_fixed_width() {
    let value = (0x0102_u16, Some(true), vec![9_u8], vec2(1.0, -0.5));
    let bytes = [
        &[2, 1, 1, 1][..],
        &[1, 0, 0, 0, 0, 0, 0, 0, 9],
        &[0, 0, 0, 0, 1, 0, 0, 0],
        &[0, 0, 0, 0x80, 0xff, 0xff, 0xff, 0xff],
    ];
    assert_eq!(codec::canonical(&value), bytes.concat());
    assert_eq!(codec::from_canonical(&bytes.concat()), Ok(value));
}

#[test]
fn left_over_bytes_and_huge_lengths_are_refused() {
    assert!(codec::from_canonical::<u8>(&[1, 2]).is_err());
    assert!(codec::from_canonical::<String>(&[0xff; 8]).is_err());
    assert!(codec::from_canonical::<Vec<u64>>(&[0x7f; 8]).is_err());
}

#[test]
fn the_checksum_is_xxh3() {
    assert_eq!(Checksum::of(b"").to_string(), "2d06800538d394c2");
}

#[test]
fn a_diff_names_each_innermost_field() {
    let a = json!({"puck": {"position": [1, 2]}, "score": [0, 0], "old": 1});
    let b = json!({"puck": {"position": [1, 3]}, "score": [0, 0, 4], "new": 2});
    let expected = json!([
        {"path": "puck.position[1]", "a": 2, "b": 3},
        {"path": "score[2]", "a": null, "b": 4},
        {"path": "old", "a": 1, "b": null},
        {"path": "new", "a": null, "b": 2},
    ]);
    assert_eq!(json!(diff_fields("", &a, &b)), expected);
    assert_eq!(diff_fields("", &a, &a), []);
}
