//! Certificates, SSH and gRPC.

use linecard_sdk::json;
use linecard_sdk::lower::{Given, Lowering};

use crate::certificates::files;

const TRANSPORT: &str = "default";

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("certificates").items().for_each(|given| certificate(it, &given));
    let (ssh, timeout) = (it.section("managementAccess.ssh"), it.section("managementAccess.ssh.timeout"));
    it.family("management_ssh")
        .copy("enable", &ssh.get("enabled"))
        .set("idle_timeout", timeout.minutes(), &timeout)
        .copy("connection.limit", &ssh.get("sessionLimit"));
    it.section("managementAccess.grpc").present().inspect(|given| grpc(it, given));
}

/// A service names an SSL profile, so that is what gets the certificate's name.
fn certificate(it: &Lowering<'_>, given: &Given<'_>) {
    let id = given.get("id").text().unwrap_or_default();
    it.family("certificate")
        .entry("certificates", json!({"id": id}), given)
        .copy("certificate", &given.get("keyPair.certificate"))
        .copy("private_key", &given.get("keyPair.privateKey"));
    let ([file, key], profiles) = (files(id), it.family("management_security"));
    let profile = profiles.entry("ssl_profiles", json!({"name": id}), given);
    profile.set("certificate.file", file, given).set("certificate.key", key, given);
}

fn grpc(it: &Lowering<'_>, given: &Given<'_>) {
    if !given.is_enabled() {
        return given.get("enabled").unimplemented("the value false");
    }
    given.get("gnmi").unimplemented("Arista's structured configuration has no such setting");
    it.family("management_api_gnmi")
        .entry("transport.grpc", json!({"name": TRANSPORT}), given)
        .copy("port", &given.get("port"))
        .copy("vrf", &given.get("vrfName"))
        .copy("ssl_profile", &given.get("certificateId"));
}
