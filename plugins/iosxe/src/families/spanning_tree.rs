//! Spanning tree, device-wide.

use linecard_sdk::kind::Vlans;
use linecard_sdk::prelude::*;

pub(super) const SPANNING_TREE: Family = Family::new("spanning_tree", || {
    within(
        "spanning-tree*",
        [
            leaf("mode", "spanning-tree:mode", one_of(&["mst", "pvst", "rapid-pvst"]))
                .default_to("rapid-pvst")
                .disruptive(),
            flag("extend_system_id", "spanning-tree:extend/system-id").alias("extend.system-id").permanent(),
            flag("logging", "spanning-tree:logging"),
            flag("loopguard_default", "spanning-tree:loopguard/default").disruptive(),
            flag("portfast_default", "spanning-tree:portfast/default").disruptive(),
            flag("portfast_bpduguard_default", "spanning-tree:portfast/bpduguard/default").disruptive(),
            within(
                "spanning-tree:mst/configuration",
                [
                    leaf("mst_name", "name", text(32)),
                    leaf("mst_revision", "revision", int(0, 65535)).default_to(0),
                    list(
                        "mst_instances",
                        "instance[id]",
                        [
                            key("id", int(0, 4094)).example(1),
                            leaf("vlans", "vlan-ids", vlan_list()).formerly("17.15", "vlan").disruptive(),
                        ],
                    ),
                ],
            )
            .disruptive(),
            list(
                "vlans",
                "spanning-tree:vlan-v2/vlan-v2[id]",
                [
                    key("id", int(1, 4094)),
                    leaf("priority", "priority", int(0, 61440)).default_to(32768).disruptive().check(|priority| {
                        let fits = priority.as_i64().is_some_and(|priority| priority % 4096 == 0);
                        if fits { Ok(()) } else { Err("expected a multiple of 4096".into()) }
                    }),
                ],
            )
            .formerly("17.18", "spanning-tree:vlan[id]")
            .tidy(one_entry_for_each_vlan)
            .about("An entry may give `vlans`, a set of VLANs, in place of `id`.")
            .disruptive(),
        ],
    )
})
.needs(&["vlan"])
.model("spanning_tree");

fn one_entry_for_each_vlan(list: &mut Value) {
    let expand = |entry: &Value| {
        let mut shared = entry.as_object().filter(|entry| !entry.contains_key("id"))?.clone();
        let vlans = Vlans::from_value(&shared.remove("vlans")?)?;
        let with_id = |id: u16| shared.clone().into_iter().chain([("id".into(), id.into())]).collect::<Value>();
        Some(vlans.ids().map(with_id).collect())
    };
    if let Value::Array(entries) = list {
        *entries = entries.iter().flat_map(|entry| expand(entry).unwrap_or_else(|| vec![entry.clone()])).collect();
    }
}
