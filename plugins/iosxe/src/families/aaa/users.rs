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
            leaf(
                "ssh_key_hashes",
                "../ip/ssh/pubkey-chain/username[name]!/key-hash[key-type=ssh-rsa][key-hash-value={}]",
                set_of(matching(r"[0-9A-F]{32}( \S+)*", "0123456789ABCDEF0123456789ABCDEF")),
            )
            .about("The MD5 digest of each RSA public key that may log in."),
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
    .accounts()
    .check(|user| match user.get("secret").and(user.get("password")) {
        Some(_) => Err("a user has a secret or a password, not both".into()),
        None => Ok(()),
    })
    .assess(protect_account)
}

fn protect_account(review: &Review<'_>) -> Option<(Impact, String)> {
    let is_harmless = match review.below {
        "description" | "ssh_key_hashes" => true,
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

/// A login that is not local needs a server of this protocol to stay as it is.
pub(super) fn protect_last_server(review: &Review<'_>) -> Option<(Impact, String)> {
    let protocol = &review.change.path.first()?.name;
    let count = |config: &Value| config[protocol]["servers"].as_array().map_or(0, Vec::len);
    let is_last = count(review.observed) == 1 || review.change.after.is_none() && count(review.desired) == 0;
    lockout("server").filter(|_| is_last && disturbs_a_remote_login(review))
}

pub(super) fn protect_group(review: &Review<'_>) -> Option<(Impact, String)> {
    let [before, after] = [&review.change.before, &review.change.after].map(|it| it.as_ref()?.as_array());
    let keeps_a_server = before.zip(after).is_some_and(|(before, after)| before.iter().any(|it| after.contains(it)));
    lockout("server group").filter(|_| !keeps_a_server && disturbs_a_remote_login(review))
}

fn disturbs_a_remote_login(review: &Review<'_>) -> bool {
    review.change.impact == Impact::Disruptive && !review.entry.is_null() && !logs_in_locally(review)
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
