//! Local users, and what keeps Linecard's own login working.

use linecard_sdk::prelude::*;

use crate::common::encoded_secret;
use crate::management::lockout;

/// NETCONF takes no lower level.
const FULL_PRIVILEGE: i64 = 15;

pub(super) fn usernames() -> Node {
    list(
        "usernames",
        "username[name]",
        [
            key("name", word(64)),
            leaf("privilege", "privilege", int(0, FULL_PRIVILEGE)).default_to(1),
            leaf("description", "description", text(128)),
            // Not a choice: a device refuses a secret for a user who has a password, and that refusal must show.
            encoded_secret(
                ["secret", "secret/secret"],
                ["secret_encryption", "secret/encryption"],
                &["0", "5", "8", "9"],
            ),
            encoded_secret(
                ["password", "password/password"],
                ["password_encryption", "password/encryption"],
                &["0", "6", "7"],
            ),
        ],
    )
    .check(|user| match user.get("secret").and(user.get("password")) {
        Some(_) => Err("a user has a secret or a password, not both".into()),
        None => Ok(()),
    })
    .assess(protect_account)
}

fn protect_account(review: &Review<'_>) -> Option<(Impact, String)> {
    let is_harmless = match review.below {
        "description" => true,
        "privilege" => review.change.after == Some(FULL_PRIVILEGE.into()),
        _ => false,
    };
    lockout("account").filter(|_| review.entry["name"] == review.device.username && !is_harmless)
}

/// Whether the login is a local user, rather than one that a server knows.
fn logs_in_locally(review: &Review<'_>) -> bool {
    review.observed["usernames"].as_array().into_iter().flatten().any(|user| user["name"] == review.device.username)
}

pub(super) fn protect_new_model(review: &Review<'_>) -> Option<(Impact, String)> {
    lockout("AAA configuration").filter(|_| review.change.before == Some(true.into()) && !logs_in_locally(review))
}

/// NETCONF logins go through the method lists named `default`.
pub(super) fn protect_default_list(review: &Review<'_>) -> Option<(Impact, String)> {
    let is_default = review.change.path.iter().any(|step| step.key_object()["name"] == "default");
    let cuts = match review.change.after.as_ref().and_then(Value::as_array) {
        Some(methods) if logs_in_locally(review) => {
            !methods.iter().any(|it| matches!(it.as_str(), Some("local" | "local_case" | "if_authenticated" | "none")))
        }
        _ => !logs_in_locally(review) && review.change.before.is_some(),
    };
    lockout("method list").filter(|_| is_default && cuts)
}
