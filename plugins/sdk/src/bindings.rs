//! The provider contract as Rust, generated from the WIT.
//!
//! Each optional export is a world of its own, so that a component has only those it asks for.

#![allow(missing_docs, reason = "generated")]

pub use bootstrap_world::exports::linecard::provider::bootstrap;
pub use core_world::exports::linecard::provider::{config, describe};
pub use core_world::linecard::provider::{gnmi, http, log, netconf, types};
pub use lower_world::exports::linecard::provider::lower;
pub use probe_world::exports::linecard::provider::probe;
pub use query_world::exports::linecard::provider::query;
pub use save_world::exports::linecard::provider::save;
pub use state_world::exports::linecard::provider::state;
pub use transaction_world::exports::linecard::provider::transaction;
pub use watch_world::exports::linecard::provider::watch;

#[doc(hidden)]
pub mod core_world {
    wit_bindgen::generate!({
        path: "wit",
        world: "provider",
        additional_derives: [PartialEq, Eq, PartialOrd, Ord],
        pub_export_macro: true,
        export_macro_name: "export_core",
    });
}

macro_rules! optional_world {
    ($module:ident, $export_macro:tt, $wit:tt $(, { $($more:tt)* })?) => {
        #[doc(hidden)]
        pub mod $module {
            wit_bindgen::generate!({
                path: "wit",
                inline: $wit,
                with: { "linecard:provider/types@1.0.0": crate::bindings::types, $($($more)*)? },
                pub_export_macro: true,
                export_macro_name: $export_macro,
            });
        }
    };
}

optional_world!(
    probe_world,
    "export_probe",
    "package linecard:probing; world probing { export linecard:provider/probe@1.0.0; }"
);
optional_world!(
    save_world,
    "export_save",
    "package linecard:saving; world saving { export linecard:provider/save@1.0.0; }"
);
optional_world!(
    transaction_world,
    "export_transaction",
    "package linecard:transacting; world transacting { export linecard:provider/transaction@1.0.0; }"
);
optional_world!(
    watch_world,
    "export_watch",
    "package linecard:watching; world watching { export linecard:provider/watch@1.0.0; }",
    { "linecard:provider/gnmi@1.0.0": crate::bindings::core_world::linecard::provider::gnmi }
);
optional_world!(
    lower_world,
    "export_lower",
    "package linecard:lowering; world lowering { export linecard:provider/lower@1.0.0; }"
);
optional_world!(
    state_world,
    "export_state",
    "package linecard:observing; world observing { export linecard:provider/state@1.0.0; }"
);
optional_world!(
    query_world,
    "export_query",
    "package linecard:asking; world asking { export linecard:provider/query@1.0.0; }"
);
optional_world!(
    bootstrap_world,
    "export_bootstrap",
    "package linecard:booting; world booting { export linecard:provider/bootstrap@1.0.0; }"
);
