//! Write a Linecard provider as tables.
//!
//! A [`Family`] is a table of leaves. From it the SDK derives the schema, and normalises, reads,
//! compares and writes configuration. Tables, values and the differ know no protocol. A
//! [`Driver`], such as [`netconf::Netconf`], gives the paths in a table their meaning.
//!
//! ```
//! use linecard_sdk::netconf::Netconf;
//! use linecard_sdk::prelude::*;
//!
//! const VLAN: Family = Family::new("vlan", || {
//!     list("vlans", "vlans/vlan[id]", [key("id", int(1, 4094)), leaf("name", "name", text(32))])
//! });
//!
//! static PROVIDER: Provider<Netconf> = Provider {
//!     name: "example",
//!     version: "1.0.0",
//!     platform: "example",
//!     role: Role::Platform,
//!     driver: Netconf::new("switch:config", "urn:example:{}"),
//!     families: &[VLAN],
//! };
//!
//! linecard_sdk::export!(PROVIDER);
//! ```

pub mod bindings;
pub mod boot;
mod device;
mod diff;
mod entries;
pub mod guest;
pub mod http;
pub mod kind;
pub mod lower;
pub mod netconf;
mod normalize;
pub mod packet_filter;
pub mod packet_names;
mod prerequisites;
mod provider;
pub mod samples;
mod schema;
mod shelf;
mod shortcut;
mod stages;
pub mod state;
pub mod table;
mod trail;

pub use bindings::describe::Role;
pub use bindings::types::{Error, Facts, Impact, Key, KeyValue, Path, Step, Unmodelled};
pub use bindings::watch::{Feed, Notifications};
pub use device::{Device, Release};
pub use diff::{Change, Goal, Review};
pub use provider::{Driver, Provider, State, Verdict};
pub use serde_json::{self, Value, json};
pub use stages::Stage;
pub use table::Family;
pub use trail::invalid;

/// All that a file of tables needs.
pub mod prelude {
    pub use crate::kind::{
        Kind, any_of, asn, banner, boolean, custom, int, interface_name, ip, ipv4, ipv4_prefix, ipv6, ipv6_prefix, mac,
        matching, named, netmask, numbered, one_of, sequence_of, set_of, text, vlan_list, vlan_set, word,
    };
    pub use crate::table::{
        Node, all, choice, computed, flag, group, inverted_flag, key, leaf, list, member, together, within,
    };
    pub use crate::{Device, Family, Impact, Provider, Review, Role, Value, json};
}
