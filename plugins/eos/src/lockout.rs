//! The changes that would cut Linecard off.

use linecard_sdk::State;
use linecard_sdk::prelude::*;

use crate::certificates;

const SERVED: &str = "served_by_eapi";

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

/// Keeps what eAPI shows in the part of a state that only this provider reads.
pub(crate) fn note_served(state: &mut State, served: Option<Value>) {
    if let Some(served) = served {
        state.config[State::DEFAULTS][SERVED] = served;
    }
}

pub(crate) fn ssl_profile(review: &Review<'_>) -> Verdict {
    let served = &review.observed[State::DEFAULTS][SERVED];
    verdict(!served.is_null() && served["profile"] == review.entry["name"], "SSL profile")
}

pub(crate) fn certificate(review: &Review<'_>) -> Verdict {
    let [file, _] = certificates::files(review.entry["id"].as_str()?);
    verdict(review.observed[State::DEFAULTS][SERVED]["file"] == file, "certificate")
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
