//! Identifies a device: its release, its chassis, its YANG library and where its addresses are.

use linecard_sdk::netconf::{Element, Reply, Session};
use linecard_sdk::{Error, Facts, Release, Value, json};

use crate::common::INTERFACE_TYPES;

const MODULE_PREFIX: &str = "Cisco-IOS-XE-";
const OLDEST_RELEASE: &str = "17.12";

/// Reads the facts in one request.
pub fn probe(session: &impl Session) -> Result<Facts, Error> {
    let text = session.get(&filter())?;
    let reply = Reply::parse(&text)?;
    let data = reply.root();
    let release = data.text_at("native/version").ok_or_else(|| {
        Error::Unsupported("the device has no Cisco-IOS-XE-native version, so it does not run IOS-XE".into())
    })?;
    if Release::parse(&release) < Release::parse(OLDEST_RELEASE) {
        return Err(Error::Unsupported(format!(
            "the device runs {release}; the oldest release served is {OLDEST_RELEASE}"
        )));
    }
    let inventory = data.all("device-hardware-data/device-hardware/device-inventory");
    let chassis = inventory.iter().find(|part| part.text_at("hw-type").as_deref() == Some("hw-type-chassis"));
    let identity = |udi: &str, part: &str| data.text_at(udi).or_else(|| chassis?.text_at(part));
    Ok(Facts {
        release: Some(release),
        model: identity("native/license/udi/pid", "part-number"),
        serial: identity("native/license/udi/sn", "serial-number"),
        details: json!({"features": features(data), "addresses": addresses(data)}).to_string(),
    })
}

fn filter() -> String {
    let addressed = "<name/><vrf/><ip><access-group/><address/><vrf/></ip><ipv6><address/><traffic-filter/></ipv6>";
    let interfaces: String = INTERFACE_TYPES.iter().map(|kind| format!("<{kind}>{addressed}</{kind}>")).collect();
    format!(
        "<native xmlns=\"http://cisco.com/ns/yang/Cisco-IOS-XE-native\">\
           <version/><license><udi/></license><interface>{interfaces}</interface>\
         </native>\
         <device-hardware-data xmlns=\"http://cisco.com/ns/yang/Cisco-IOS-XE-device-hardware-oper\">\
           <device-hardware><device-inventory/></device-hardware>\
         </device-hardware-data>\
         <modules-state xmlns=\"urn:ietf:params:xml:ns:yang:ietf-yang-library\">\
           <module><name/><feature/></module>\
         </modules-state>"
    )
}

/// The configuration modules, as `nat`, and their features, as `features:vlan`. None if the library is not served.
pub fn features(data: Element<'_>) -> Option<Vec<String>> {
    let mut features = Vec::new();
    for module in data.all("modules-state/module") {
        let name = module.text_at("name").unwrap_or_default();
        let configures =
            |name: &&str| !name.ends_with("-oper") && !name.ends_with("-rpc") && !name.starts_with("wireless");
        if let Some(name) = name.strip_prefix(MODULE_PREFIX).filter(configures) {
            features.push(name.to_owned());
            features.extend(module.all("feature").iter().map(|feature| format!("{name}:{}", feature.text().trim())));
        }
    }
    Some(features).filter(|features| !features.is_empty())
}

/// Each configured address, with its interface, its VRF and its access lists.
fn addresses(data: Element<'_>) -> Value {
    let mut addresses = Vec::new();
    for kind in INTERFACE_TYPES {
        for interface in data.all(&format!("native/interface/{kind}")) {
            let name = format!("{kind}{}", interface.text_at("name").unwrap_or_default());
            let paths =
                ["ip/address/primary/address", "ip/address/secondary/address", "ipv6/address/prefix-list/prefix"];
            let vrf = interface.text_at("vrf/forwarding").or_else(|| interface.text_at("ip/vrf/forwarding/word"));
            let found = paths.iter().flat_map(|path| interface.all(path));
            let lists = [
                "ip/access-group/in/acl/acl-name",
                "ip/access-group/out/acl/acl-name",
                "ipv6/traffic-filter/access-list",
            ];
            let filters: Vec<_> =
                lists.iter().flat_map(|path| interface.all(path)).map(|it| it.text().trim().to_owned()).collect();
            addresses.extend(found.map(|address| json!([address.text().trim(), name, vrf, filters])));
        }
    }
    addresses.into()
}
