//! The changes that would cut Linecard off.

use linecard_sdk::prelude::*;

type Verdict = Option<(Impact, String)>;

fn verdict(cuts: bool, what: &str) -> Verdict {
    cuts.then(|| (Impact::Lockout, format!("Linecard reaches the device through this {what}")))
}

pub(crate) fn service(review: &Review<'_>) -> Verdict {
    let name = &review.change.path.first()?.name;
    let shapes_access = ["https_port", "vrf", "client_cert_auth", "ssl_protocols", "sudi"].contains(&name.as_str());
    verdict(shapes_access || name.starts_with("certificate_"), "service")
}

pub(crate) fn login(review: &Review<'_>) -> Verdict {
    let is_removal = review.change.after.is_none();
    match &review.change.path[..] {
        [users, account, rest @ ..]
            if users.name == "users" && account.key_object()["username"] == *review.device.username =>
        {
            let cuts = match rest {
                [] => is_removal,
                [first, ..] if first.name == "roles" => is_removal,
                [first, ..] => first.name.starts_with("password") || first.name.starts_with("expir"),
            };
            verdict(cuts, "account")
        }
        [group, leaf] => {
            verdict(group.name == "authentication" && leaf.name.starts_with("login_default"), "login method")
        }
        _ => None,
    }
}

/// The address in use may be leased or translated, so the management port counts whatever its address.
pub(crate) fn management_port(review: &Review<'_>) -> Verdict {
    let cuts = review.below == "ip.address" || review.below == "shutdown" && review.change.after == Some(true.into());
    verdict(cuts, "port").or_else(|| interface(review))
}

pub(crate) fn interface(review: &Review<'_>) -> Verdict {
    let (mut held, mut below) = (review.entry, review.below);
    if let Some(step) = review.change.path.get(1).filter(|step| step.name == "subinterfaces") {
        held = held[&step.name].as_array()?.iter().find(|it| it["id"] == step.key_object()["id"])?;
        below = below.split_once('.').map_or("", |(_, rest)| rest);
    }
    let lists = [&held["ip"]["secondary_addresses"], &held["ipv6"]["addresses"]];
    let others = lists.into_iter().filter_map(Value::as_array).flatten().map(|entry| &entry["address"]);
    others.chain([&held["ip"]["address"]]).find(|address| review.device.is_reached_at(address))?;
    let (before, after) = (review.change.before.as_ref(), review.change.after.as_ref());
    let cuts = match below {
        "" => after.is_none(),
        "shutdown" => after.is_none_or(|shut| *shut == true),
        "ip.address" | "vrf" | "switchport.enabled" | "channel_group" | "encapsulation" => true,
        _ => after.is_none() && before.is_some_and(|entry| review.device.is_reached_at(&entry["address"])),
    };
    verdict(cuts, "interface")
}
