//! What the features' own processes refuse, beyond what the classes say.

use super::object::Object;
use super::refusal::Refusal;

/// A member of a port channel takes these from the channel.
const INHERITED: [&str; 4] = ["layer", "accessVlan", "nativeVlan", "trunkVlans"];

/// Only what the request changed is judged, so a loaded configuration that is already wrong blocks nothing.
pub(super) fn admit(before: &Object, after: &Object) -> Result<(), Refusal> {
    const DEFAULT_VLAN: [&str; 2] = ["bd", "bd-[vlan-1]"];
    if before.at(&DEFAULT_VLAN).is_some() && after.at(&DEFAULT_VLAN).is_none() {
        return Err(Refusal::back_end("Default VLAN cannot be deleted", "sys/bd/bd-[vlan-1]"));
    }
    if let (Some(before), Some(after)) = (before.at(&["intf"]), after.at(&["intf"])) {
        admit_ports(before, after)?;
    }
    let links = after.at(&["vpc", "inst", "dom"]).into_iter().flat_map(|domain| &domain.children);
    for (rn, link) in links.filter(|(_, link)| link.class() == "vpcIf") {
        if link.children_of("vpcRsVpcConf").next().is_none() && before.at(&["vpc", "inst", "dom", rn]).is_none() {
            return Err(Refusal::back_end("vPC configuration does not exist", &format!("sys/vpc/inst/dom/{rn}")));
        }
    }
    Ok(())
}

fn admit_ports(before: &Object, after: &Object) -> Result<(), Refusal> {
    for (rn, port) in after.children.iter().filter(|(_, port)| port.class() == "l1PhysIf") {
        let dn = format!("sys/intf/{rn}");
        let old = before.at(&[rn]).ok_or_else(|| Refusal::back_end("Invalid interface", &dn))?;
        let is_changed = INHERITED.iter().any(|property| old.get(property) != port.get(property));
        if is_changed && is_member(before, &dn) && is_member(after, &dn) {
            return Err(Refusal::back_end("Cannot configure a port-channel member", &dn));
        }
    }
    Ok(())
}

fn is_member(interfaces: &Object, port: &str) -> bool {
    let mut members = interfaces.children_of("pcAggrIf").flat_map(|channel| channel.children_of("pcRsMbrIfs"));
    members.any(|member| member.get("tDn") == Some(port))
}
