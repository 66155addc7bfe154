//! The generated side of `linecard:provider@1.0.0`. These types never leave the crate.

wasmtime::component::bindgen!({
    path: "../../wit/1.0.0",
    world: "full-provider",
    imports: {
        "linecard:provider/log": trappable,
        default: async | trappable,
    },
    exports: { default: async },
});

pub(crate) use self::exports::linecard::provider::{
    bootstrap, config, describe, lower as lowering, probe, query, save, state, transaction, watch,
};
pub(crate) use self::linecard::provider::{gnmi, http, log, netconf, types};
