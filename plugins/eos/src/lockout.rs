//! The changes that would cut Linecard off.

use linecard_sdk::prelude::*;

type Verdict = Option<(Impact, String)>;

fn verdict(cuts: bool, what: &str) -> Verdict {
    cuts.then(|| (Impact::Lockout, format!("Linecard reaches the device through this {what}")))
}

pub(crate) fn account(review: &Review<'_>) -> Verdict {
    let cuts = !review.below.ends_with("ssh_key") && (!review.below.is_empty() || review.change.after.is_none());
    verdict(cuts && review.entry["name"] == *review.device.username, "account")
}

pub(crate) fn method(_: &Review<'_>) -> Verdict {
    verdict(true, "login method")
}

pub(crate) fn interface(review: &Review<'_>) -> Verdict {
    let held = review.entry;
    let others =
        ["ip_address_secondaries", "ipv6_addresses"].into_iter().filter_map(|it| held[it].as_array()).flatten();
    // The address in use may be leased or translated, so a management port counts whatever its address.
    let is_in_use = held["name"].as_str().is_some_and(|name| name.starts_with("Management"))
        || others.chain([&held["ip_address"]]).any(|address| review.device.is_reached_at(address));
    let (before, after) = (review.change.before.as_ref(), review.change.after.as_ref());
    let has_it = |list: Option<&Value>| {
        list.and_then(Value::as_array).is_some_and(|it| it.iter().any(|address| review.device.is_reached_at(address)))
    };
    let cuts = match review.below {
        "" => after.is_none(),
        "shutdown" => after.is_some_and(|shut| *shut == true),
        "ip_address" | "vrf" | "switchport.enabled" | "channel_group.id" | "encapsulation_dot1q.vlan" => true,
        _ => has_it(before) && !has_it(after),
    };
    verdict(is_in_use && cuts, "interface")
}
