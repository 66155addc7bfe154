//! IKEv2 and IPsec.

use linecard_sdk::prelude::*;

use crate::common::{encoded_secret, name};

pub(super) const CRYPTO_IKEV2_PROFILE: Family =
    Family::new("crypto_ikev2_profile", || within("crypto/crypto:ikev2", [keyrings(), profiles()])).needs(&["vrf"]);

fn keyrings() -> Node {
    let shared_key = |member: &str, container: &str| {
        let (encoding, encoding_path) = (format!("{member}_encryption"), format!("{container}/encryption"));
        encoded_secret([member, &format!("{container}/key")], [&encoding, &encoding_path], &["0", "6"])
    };
    list(
        "keyrings",
        "keyring[name]",
        [
            key("name", name()),
            list(
                "peers",
                "peer[name]",
                [
                    key("name", name()),
                    leaf("description", "description", text(200)),
                    leaf("hostname", "hostname", word(253)),
                    choice([
                        together([
                            leaf("ipv4_address", "address/ipv4/ipv4-address", ipv4()),
                            leaf("ipv4_mask", "address/ipv4/ipv4-mask", netmask()).requires("ipv4_address"),
                        ]),
                        leaf("ipv6_prefix", "address/ipv6-prefix", ipv6_prefix()),
                    ])
                    .disruptive(),
                    choice([
                        leaf("identity_address", "identity/address-type", ip()),
                        leaf("identity_key_id", "identity/key-id-number", name()),
                        leaf("identity_email_name", "identity/email-option/name", name()),
                        leaf("identity_email_domain", "identity/email-option/domain", name()),
                        leaf("identity_fqdn_name", "identity/fqdn-option/name", name()),
                        leaf("identity_fqdn_domain", "identity/fqdn-option/domain", name()),
                    ])
                    .disruptive(),
                    choice([
                        shared_key("pre_shared_key", "pre-shared-key"),
                        all([
                            shared_key("pre_shared_key_local", "pre-shared-key/local-option"),
                            shared_key("pre_shared_key_remote", "pre-shared-key/remote-option"),
                        ]),
                    ])
                    .disruptive(),
                ],
            )
            .disruptive(),
        ],
    )
    .model("crypto.ikev2.keyrings")
    .disruptive()
}

fn profiles() -> Node {
    list(
        "profiles",
        "profile[name]",
        [
            key("name", name()),
            leaf("description", "description", text(200)),
            leaf("config_exchange_request", "config-exchange/request-1", boolean()).default_to(true),
            leaf("lifetime", "lifetime/seconds", int(120, 86400)).default_to(86400),
            together([
                leaf("dpd_interval", "dpd/interval", int(10, 3600)),
                leaf("dpd_retry", "dpd/retry", int(2, 60)),
                leaf("dpd_query", "dpd/query", one_of(&["on-demand", "periodic"])),
            ]),
            all([
                flag("authentication_local_pre_share", "authentication/local/pre-share"),
                flag("authentication_remote_pre_share", "authentication/remote/pre-share"),
                leaf("keyring_local", "keyring/local/name", name()),
                leaf("ivrf", "ivrf", name()),
                choice([
                    leaf("identity_local_address", "identity/local/address", ip()),
                    leaf("identity_local_key_id", "identity/local/key-id", name()),
                ]),
                matches(),
            ])
            .disruptive(),
        ],
    )
    .model("crypto.ikev2.profiles")
    .disruptive()
}

fn matches() -> Node {
    within(
        "match",
        [
            flag("match_inbound_only", "inbound-only"),
            leaf("match_address_local_ip", "address/local/ip-address", ip()).formerly("17.18", "address/local/ip"),
            leaf(
                "match_address_local_interface_loopback_legacy",
                "address/local/interface-options/Loopback",
                int(0, i32::MAX.into()),
            )
            .before("17.18"),
            choice([leaf("match_fvrf", "fvrf/name", name()), flag("match_fvrf_any", "fvrf/any")]),
            within(
                "identity/remote",
                [
                    list(
                        "match_identity_remote_ipv4_addresses",
                        "address/ipv4[ipv4-address={address}]",
                        [key("address", ipv4()), leaf("mask", "ipv4-mask", netmask()).disruptive()],
                    ),
                    leaf("match_identity_remote_ipv6_prefixes", "address/ipv6-prefix", set_of(ipv6_prefix())),
                    leaf("match_identity_remote_keys", "key-ids", set_of(name())),
                ],
            ),
        ],
    )
}

pub(super) const CRYPTO_IPSEC_TRANSFORM_SET: Family = Family::new("crypto_ipsec_transform_set", || {
    let ciphers = &[
        "esp-aes",
        "esp-192-aes",
        "esp-256-aes",
        "esp-gcm",
        "esp-gmac",
        "esp-3des",
        "esp-des",
        "esp-null",
        "esp-seal",
    ];
    let hashes = &["esp-sha256-hmac", "esp-sha384-hmac", "esp-sha512-hmac", "esp-sha-hmac", "esp-md5-hmac"];
    list(
        "ipsec_transform_sets",
        "crypto/crypto:ipsec/transform-set[tag={name}]",
        [
            key("name", name()),
            all([
                leaf("esp", "esp", one_of(ciphers)),
                leaf("key_bit", "key-bit", one_of(&["128", "192", "256"])).requires("esp"),
                leaf("esp_hmac", "esp-hmac", one_of(hashes)),
                choice([flag("mode_tunnel", "mode/tunnel-choice"), flag("mode_transport", "mode/transport-choice")]),
            ])
            .disruptive(),
        ],
    )
    .alias("transform_sets")
    .model("crypto.ipsec_transform_sets")
    .disruptive()
});

pub(super) const CRYPTO_IPSEC_PROFILE: Family = Family::new("crypto_ipsec_profile", || {
    let groups =
        &["group1", "group2", "group5", "group14", "group15", "group16", "group19", "group20", "group21", "group24"];
    list(
        "ipsec_profiles",
        "crypto/crypto:ipsec/profile[name]",
        [
            key("name", name()),
            leaf("description", "description", text(200)),
            within(
                "set",
                [
                    // The order is one of preference, but the model does not keep it.
                    leaf("set_transform_set", "transform-set", set_of(name())),
                    choice([
                        leaf("set_ikev2_profile", "ikev2-profile", name()),
                        leaf("set_isakmp_profile", "isakmp-profile", name()),
                    ]),
                    // Without the container there is no PFS. With it and no group, there is the default group.
                    leaf("set_pfs_group", "pfs!/group", one_of(groups)).case("group14", "pfs!"),
                ],
            )
            .disruptive(),
            within(
                "set/security-association/lifetime",
                [leaf("set_security_association_lifetime_seconds", "seconds-case", int(120, 2_592_000))
                    .formerly("17.15", "seconds")
                    .alias("set_security_association_lifetime_seconds_legacy")
                    .default_to(3600)],
            ),
        ],
    )
    .alias("profiles")
    .model("crypto.ipsec_profiles")
    .disruptive()
})
.needs(&["crypto_ipsec_transform_set", "crypto_ikev2_profile"]);
