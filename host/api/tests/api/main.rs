#![cfg(test)]

mod crds;
mod objects;
