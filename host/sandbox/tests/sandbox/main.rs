//! The sandbox against a component that misbehaves, a real NETCONF server and a real registry.

#![cfg(test)]

mod budgets;
mod confinement;
mod errands;
mod gate;
mod gnmi;
mod harness;
mod http;
mod links;
mod loading;
mod registry;
mod scrubbing;
mod signatures;
