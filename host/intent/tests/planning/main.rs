//! The rules of merging and ownership, on a device that is only a map of leaves.

#![cfg(test)]

mod layers;
mod ownership;
mod properties;
mod restraint;
mod toy;
