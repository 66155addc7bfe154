//! 802.1X, device-wide. Ports take part through their `network_access_control`.

use linecard_sdk::prelude::*;

use crate::common::{encoded_secret, name};

pub(super) const DOT1X: Family = Family::new("dot1x", || {
    within(
        "dot1x*",
        [
            flag("system_auth_control", "dot1x:system-auth-control").disruptive(),
            flag("auth_fail_eapol", "dot1x:auth-fail/eapol"),
            flag("critical_eapol", "dot1x:critical/eapol-config").implied_by(&["critical_eapol_block"]),
            flag("critical_eapol_block", "dot1x:critical/eapol-config/block").alias("critical_eapol_config_block"),
            leaf("critical_recovery_delay", "dot1x:critical/recovery/delay", int(1, 10000)),
            flag("guest_vlan_supplicant", "dot1x:guest-vlan/supplicant"),
            flag("logging_verbose", "dot1x:logging/verbose"),
            flag("supplicant_controlled_transient", "dot1x:supplicant/controlled/transient"),
            flag("supplicant_force_multicast", "dot1x:supplicant/force-multicast"),
            leaf("test_timeout", "dot1x:test/timeout", int(1, 65535)),
            list(
                "credentials",
                "dot1x:credentials[profile-name={profile_name}]",
                [
                    key("profile_name", name()),
                    leaf("description", "description", text(200)),
                    leaf("username", "username", name()),
                    encoded_secret(["password", "password/secret"], ["password_type", "password/type"], &["0", "7"]),
                    leaf("pki_trustpoint", "pki-trustpoint", name()),
                    leaf("anonymous_id", "anonymous-id", name()),
                ],
            )
            .disruptive(),
        ],
    )
})
.needs(&["aaa"])
.model("dot1x");
