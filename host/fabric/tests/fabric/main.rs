//! The planner on its own: no provider, cluster or device.

#![cfg(test)]

mod checker;
mod faults;
mod ids;
mod pictures;
mod reachability;
mod site;
mod stability;
