//! The changes that would cut Linecard off. No family has the management port or the gNMI server's own tables.

use linecard_sdk::prelude::*;

type Verdict = Option<(Impact, String)>;

fn verdict(cuts: bool, what: &str) -> Verdict {
    cuts.then(|| (Impact::Lockout, format!("Linecard reaches the device through this {what}")))
}

pub(crate) fn method(_: &Review<'_>) -> Verdict {
    verdict(true, "login method")
}

pub(crate) fn interface(review: &Review<'_>) -> Verdict {
    let has_it = |list: &Value| list.as_array().is_some_and(|it| it.iter().any(|it| review.device.is_reached_at(it)));
    let after = review.change.after.as_ref();
    let cuts = match review.below {
        "" => after.is_none(),
        "admin_status" => after.is_none_or(|status| status != "up"),
        "addresses" => !after.is_some_and(has_it),
        other => other == "vrf_name",
    };
    verdict(cuts && has_it(&review.entry["addresses"]), "interface")
}
