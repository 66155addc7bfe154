//! The resolver, on a made-up platform.

#![cfg(test)]

mod envelope;
mod layers;
mod strict;
mod tls;
mod world;
