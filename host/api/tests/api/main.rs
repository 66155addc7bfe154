#![cfg(test)]

mod crds;
mod objects;
mod values;
