//! Plans an EVPN fabric: from wiring and VPCs to the common intent of each switch. Nothing here does I/O.
//!
//! ```text
//! objects + record -> admit: resolve, allocate, refuse -> model -> render -> one document for each switch
//!                       \-> the next record, which is stored before any document is used
//! ```
//!
//! The [`Record`] holds the specs that are in force and their numbers. An object that is new or edited takes effect
//! only if it fits beside those, so a mistake fails that object and changes no switch.

mod admit;
pub mod cabling;
pub mod diagram;
mod id;
pub mod model;
mod numbers;
mod part;
mod plan;
mod record;
mod render;
pub mod sample;
mod settle;

pub use id::Id;
pub use plan::{Absent, Plan, Planner};
pub use record::{Record, RecordError};
pub use render::SwitchIntent;
