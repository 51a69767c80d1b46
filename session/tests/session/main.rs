//! Sessions on a simulated network with a virtual clock.

mod bad_packets;
mod departures;
mod guests;
mod in_step;
mod network;
mod open_seats;
mod pacing;
mod rejoining;
mod storms;
mod sync_test;
