//! The rules for a source that was exported from Network as Code.
//!
//! That model takes a port which says nothing else for an enabled Layer 2 port. Linecard sends the same values, but only
//! to a port that already is one.

use std::collections::BTreeSet;

use linecard_sdk::prelude::*;
use linecard_sdk::{Change, Error, Goal, Path, State, Step, invalid};

use crate::table::List;

/// The member that marks a port of such a source. It is always at its default, so it is never a change.
pub(crate) const MARK: &str = "strict";
const PORTS: &str = "ethernets";

pub(crate) fn contract() -> Value {
    json!({
        "format": "netascode-nxos",
        "modelVersion": "0.3.0",
        "schemaDigest": "sha256:5d5482679fb28e751d34cdc49342f8434914a7714966ba8244923b95d678698d",
    })
}

pub(crate) fn member_of(list: &List) -> Option<Node> {
    let about = "Set by a strict import: the port must be enabled and switched, unless it says otherwise.";
    let only_true = |value: &Value| if *value == true { Ok(()) } else { Err("can only be true".into()) };
    (list.name == PORTS && !list.marks.holder)
        .then(|| member(MARK, boolean()).default_to(true).check(only_true).about(about))
}

pub(crate) fn prepare(family: &str, intent: &mut Value) -> Result<(), Error> {
    if intent["$strict"] != true {
        return Ok(());
    }
    if matches!(family, "feature" | "feature_set")
        && let Some((name, _)) = intent.as_object().into_iter().flatten().find(|(_, value)| value.is_string())
    {
        return Err(invalid(vec![Step::member(name)], "with modelSource this must be true or false"));
    }
    let ports = intent.get_mut(PORTS).and_then(Value::as_array_mut).filter(|_| family == "interface_ethernet");
    for port in ports.into_iter().flatten().filter_map(Value::as_object_mut) {
        port.insert(MARK.into(), true.into());
    }
    Ok(())
}

fn marked_ports(goal: &Goal) -> impl Iterator<Item = &Value> {
    goal.desired[PORTS].as_array().into_iter().flatten().filter(|port| port[MARK] == true)
}

pub(crate) fn vet(goal: &Goal, observed: &Value) -> Result<(), Error> {
    for port in marked_ports(goal) {
        let held = [observed, &observed[State::DEFAULTS]]
            .map(|it| it[PORTS].as_array().into_iter().flatten().find(|held| held["id"] == port["id"]));
        let is_implicitly = |pointer: &str, value: bool| {
            let now = held.iter().find_map(|held| (*held)?.pointer(pointer));
            port.pointer(pointer).is_none() && now.is_some_and(|now| *now == value)
        };
        let message = if is_implicitly("/shutdown", true) {
            "is shut down, and a strict import enables it only with shutdown: false"
        } else if is_implicitly("/switchport/enabled", false) && port.get("channel_group").is_none() {
            "is Layer 3, and a strict import makes it Layer 2 only with switchport.enabled: true"
        } else {
            continue;
        };
        return Err(invalid(vec![Step::entry(PORTS, ["id"], port)], format!("port {} {message}", port["id"])));
    }
    Ok(())
}

/// The mark of each port that these changes write to.
pub(crate) fn marks_among(goal: &Goal, changes: &[Change]) -> Vec<Path> {
    let written: BTreeSet<&Step> = changes.iter().filter_map(|change| change.path.first()).collect();
    let ports = marked_ports(goal).map(|port| Step::entry(PORTS, ["id"], port));
    ports.filter(|port| written.contains(port)).map(|port| vec![port, Step::member(MARK)]).collect()
}
