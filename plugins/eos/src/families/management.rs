//! SSH, gNMI and the SSL profiles that services show. No family can turn eAPI off.

use linecard_sdk::prelude::*;

use super::section;
use crate::kinds::{DEFAULT_VRF, clause, name};
use crate::lockout;

pub(crate) const MANAGEMENT_SSH: Family = section("management_ssh", || {
    within(
        "management ssh!",
        [
            leaf("idle_timeout", "idle-timeout = {}", int(0, 86400)).default_to(0).about("In minutes. 0 is no limit."),
            group("connection", "", [leaf("limit", "connection limit = {}", int(1, 100)).default_to(50)]),
            leaf("enable", "shutdown", boolean()).default_to(true).inverted().disruptive(),
        ],
    )
});

pub(crate) const MANAGEMENT_API_GNMI: Family = section("management_api_gnmi", || {
    let settings = [
        leaf("ssl_profile", "ssl profile = {}", name()),
        leaf("port", "port = {}", int(1, 65535)).default_to(6030),
        leaf("vrf", "vrf = {}", name()).default_to(DEFAULT_VRF),
    ];
    let servers = list("grpc", "transport grpc {name}", [key("name", name()), all(settings).disruptive()]);
    group("transport", "management api gnmi!", [servers.disruptive()])
})
.needs(&["vrf", "management_security"]);

pub(crate) const MANAGEMENT_SECURITY: Family = section("management_security", || {
    let files = ["file", "key"].map(|member| clause(member, name()).disruptive());
    list(
        "ssl_profiles",
        "management security!/ssl profile {name}",
        [key("name", name()), group("certificate", "certificate = {file} key {key}", files)],
    )
    .disruptive()
    .assess(lockout::ssl_profile)
})
.needs(&["certificate"]);
