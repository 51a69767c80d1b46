//! Sessions on a simulated network with a virtual clock, and rooms on a real server on loopback.

mod bad_packets;
mod departures;
mod in_step;
mod invites;
mod network;
mod pacing;
mod pages;
mod rejoining;
mod rooms;
mod server;
mod storms;
mod sync_test;
