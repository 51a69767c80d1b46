//! Sessions on a simulated network with a virtual clock.

mod bad_packets;
mod departures;
mod drop_ins;
mod forfeits;
mod in_step;
mod large_states;
mod misbehaving;
mod network;
mod open_seats;
mod pacing;
mod recordings;
mod refereed;
mod refereed_storms;
mod rejoining;
mod rogue;
mod storms;
mod sync_test;
mod wasted_work;
