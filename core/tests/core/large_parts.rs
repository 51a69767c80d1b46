use bitstep_core::{Checksum, Shared, Vec2, bulk, codec};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{any_vec2, vec2};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Level {
    frame: u8,
    map: Shared<Vec<u16>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Swarm(#[serde(with = "bulk")] Vec<Vec2>);

fn hash_bytes(bytes: &[u8]) -> [u8; 8] {
    Checksum::of(bytes).0.to_le_bytes()
}

#[test]
fn a_shared_part_is_saved_whole_and_checksummed_as_its_hash() {
    let level = Level { frame: 9, map: Shared::new(vec![1, 2]) };
    let contents = [2, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0];
    assert_eq!(codec::checksummed(&level), [&[9], &hash_bytes(&contents)[..]].concat());
    assert_eq!(codec::canonical(&level), [&[9], &contents[..]].concat());
    assert_eq!(codec::from_canonical(&codec::canonical(&level)), Ok(level.clone()));
    assert_eq!(json!(level), json!({"frame": 9, "map": [1, 2]}));
}

#[test]
fn a_change_renews_the_hash_and_leaves_snapshots_alone() {
    let fresh = |map| codec::checksummed(&Level { frame: 0, map: Shared::new(map) });
    let mut level = Level { frame: 0, map: Shared::new(vec![1]) };
    assert_eq!(codec::checksummed(&level), fresh(vec![1]));
    Shared::make_mut(&mut level.map).push(2);
    assert_eq!(codec::checksummed(&level), fresh(vec![1, 2]));

    let snapshot = level.clone();
    Shared::make_mut(&mut level.map).push(3);
    assert_eq!(codec::checksummed(&level), fresh(vec![1, 2, 3]));
    assert_eq!(codec::checksummed(&snapshot), fresh(vec![1, 2]));
}

#[test]
fn a_shared_part_within_another_is_hashed_first() {
    let nested = Shared::new((7_u8, Shared::new(8_u8)));
    let outer = [&[7], &hash_bytes(&[8])[..]].concat();
    assert_eq!(codec::checksummed(&nested), hash_bytes(&outer));
    assert_eq!(codec::canonical(&nested), [7, 8]);
}

proptest! {
    #[test]
    fn a_list_in_bulk_is_its_length_in_bytes_and_its_items(places in prop::collection::vec(any_vec2(1e6), 0..20)) {
        let items: Vec<u8> = places.iter().flat_map(codec::canonical).collect();
        let bytes = [&(items.len() as u64).to_le_bytes(), &items[..]].concat();
        let swarm = Swarm(places);
        prop_assert_eq!(&codec::canonical(&swarm), &bytes);
        prop_assert_eq!(json!(swarm), json!(swarm.0));
        prop_assert_eq!(codec::from_canonical(&bytes), Ok(swarm));
    }
}

#[test]
fn a_list_in_bulk_that_ends_within_an_item_is_refused() {
    let mut bytes = codec::canonical(&Swarm(vec![vec2(1.0, 2.0); 2]));
    bytes.pop();
    bytes[0] -= 1;
    assert!(codec::from_canonical::<Swarm>(&bytes).is_err());
}

#[test]
fn the_physics_types_can_be_part_of_a_state() {
    use bitstep_core::physics::{Arc, Segment, Wall};

    let walls = [
        Wall::Segment(Segment::new(Vec2::X, Vec2::Y * 3)),
        Wall::Arc(Arc::new(Vec2::X, bitstep_core::Fixed::ONE, Vec2::X, Vec2::Y)),
    ];
    assert_eq!(codec::from_canonical(&codec::canonical(&walls)), Ok(walls));
}
