//! What a change would take along, unseen.

use linecard_sdk::{Error, Goal, Step, Unmodelled, Value, invalid};

use crate::object::Object;

/// The objects under `sys` that exist only while a feature is enabled.
const RESTING_ON: &[(&str, &[&str])] = &[
    ("analytics", &["analyticsEntity"]),
    ("bfd", &["bfdEntity"]),
    ("bgp", &["bgpEntity", "l3Inst/rtctrlDom"]),
    ("dhcp", &["dhcpEntity"]),
    ("evpn", &["rtctrlL2Evpn"]),
    ("fabric_forwarding", &["hmmEntity"]),
    ("hsrp", &["hsrpEntity"]),
    ("interface_vlan", &["interfaceEntity/sviIf"]),
    ("isis", &["isisEntity"]),
    ("lldp", &["lldpEntity"]),
    ("netflow", &["flowEntity"]),
    ("nv_overlay", &["nvoEps", "rtctrlL2Evpn"]),
    ("ospf", &["ospfEntity"]),
    ("ospfv3", &["ospfv3Entity"]),
    ("pim", &["pimEntity"]),
    ("private_vlan", &["pvlanPrivateVlan"]),
    ("ptp", &["ptpPtpEntity"]),
    ("security_group", &["esgEntity"]),
    ("sflow", &["analyticsHwTelemetry/sflowSflow"]),
    ("telemetry", &["telemetryEntity"]),
    ("udld", &["udldEntity"]),
    ("vpc", &["vpcEntity"]),
];

/// The configuration that each feature holds up. It keeps the feature from being turned off when intent lets go of it.
pub(crate) fn resting_on_features(system: &Object) -> Vec<Unmodelled> {
    let is_configured = |path: &str| {
        let found = path.split('/').fold(vec![system], |objects, class| {
            objects.into_iter().flat_map(|object| object.find(class, None)).collect()
        });
        found.iter().any(|object| !object.is_blank(path))
    };
    let paths = RESTING_ON.iter().flat_map(|(feature, paths)| paths.iter().map(move |path| (*feature, *path)));
    let unmodelled =
        |(feature, path): (&str, &str)| Unmodelled { within: vec![Step::member(feature)], name: path.into() };
    paths.filter(|(_, path)| is_configured(path)).map(unmodelled).collect()
}

/// An interface's OSPF settings are made anew in its next VRF, and a key cannot be read to be carried over.
pub(crate) fn spare_ospf_keys(goal: &Goal, observed: &Value) -> Result<(), Error> {
    let vrf = |interface: &Value| interface["vrf"].as_str().unwrap_or("default").to_owned();
    for (list, wanted) in
        goal.desired.as_object().into_iter().flatten().filter(|_| goal.family.starts_with("interface_"))
    {
        for wanted in wanted.as_array().into_iter().flatten().filter(|it| it.get("vrf").is_some()) {
            let held = observed[list].as_array().into_iter().flatten().find(|held| held["id"] == wanted["id"]);
            let Some(held) = held.filter(|held| vrf(held) != vrf(wanted)).map(|held| &held["ospf"]) else { continue };
            let key = match held["authentication"].as_str() {
                Some("md5") => "message_digest_key",
                Some("simple") => "authentication_key",
                _ => continue,
            };
            if wanted["ospf"].get(key).or(held.get("authentication_key_chain")).is_none() {
                let path = vec![Step::entry(list, ["id"], wanted), Step::member("vrf")];
                return Err(invalid(path, format!("a move to another VRF loses ospf.{key}, so intent must give it")));
            }
        }
    }
    Ok(())
}
