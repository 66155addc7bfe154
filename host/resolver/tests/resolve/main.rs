//! The resolver, on a made-up platform.

#![cfg(test)]

mod envelope;
mod layers;
mod tls;
mod world;
