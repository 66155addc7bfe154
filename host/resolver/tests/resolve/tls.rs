use linecard_test_support::Authority;
use linecard_transport::tls::{Target, Trust};
use linecard_transport::{Login, Transport};
use serde_json::json;

use crate::world::World;

fn login(transport: Transport, spec: &str, others: &str) -> Result<Login, String> {
    let spec = format!("platform: acme, address: 192.0.2.1, credentialsRef: {{name: login}}, {spec}");
    let world = World::of(&format!("{others}kind: Device\nmetadata: {{name: sw1}}\nspec: {{{spec}}}"));
    world.resolve_over(transport).login.map_err(|problem| problem.to_string())
}

fn target(spec: &str, others: &str) -> Target {
    let Ok(Login::Http(target)) = login(Transport::Http, spec, others) else { panic!("{spec} gives no HTTP login") };
    target
}

fn holder(kind: &str, name: &str, data: &serde_json::Value) -> String {
    format!("kind: {kind}\nmetadata: {{name: {name}}}\ndata: {data}\n---\n")
}

#[test]
fn each_transport_has_its_own_port() {
    for (transport, spec, port) in [
        (Transport::Netconf, "", 830),
        (Transport::Http, "", 443),
        (Transport::Http, "tls: {disabled: true}", 80),
        (Transport::Gnmi, "", 9339),
        (Transport::Gnmi, "port: 8080", 8080),
    ] {
        assert_eq!(login(transport, spec, "").unwrap().port(), port);
    }
}

#[test]
fn certificates_are_checked_unless_the_device_says_otherwise() {
    let (pem, pin) = (Authority::generate().pem(), format!("sha256:{}", "ab".repeat(32)));
    let others = holder("ConfigMap", "roots", &json!({"ca.crt": pem})) + &holder("Secret", "roots", &json!({"a": pem}));
    for (tls, trust) in [
        ("", Some(Trust::System)),
        ("ca: {configMapRef: {name: roots}}", Some(Trust::Authorities(pem.clone()))),
        ("ca: {secretRef: {name: roots, key: a}}", Some(Trust::Authorities(pem.clone()))),
        (&format!("pin: '{pin}'"), Some(Trust::Pin(pin.parse().unwrap()))),
        ("insecure: true", Some(Trust::Anyone)),
        ("disabled: true", None),
    ] {
        assert_eq!(target(&format!("tls: {{{tls}}}"), &others).tls.map(|tls| tls.trust), trust);
    }
}

#[test]
fn credentials_are_passwords_a_certificate_or_both() {
    let passwords = holder("Secret", "login", &json!({"username": "a", "password": "b\n", "enable-password": "c\n"}));
    assert_eq!(login(Transport::Http, "", &passwords).unwrap().passwords(), ["b", "c"]);

    let client = Authority::generate().issue("linecard");
    let pair = json!({"tls.crt": client.pem, "tls.key": client.key_pem});
    let alone = target(
        "tls: {serverName: sw1.example, clientCertificateRef: {name: login}}",
        &holder("Secret", "login", &pair),
    );
    let tls = alone.tls.unwrap();
    assert_eq!(
        (alone.account, tls.server_name.unwrap().as_str(), tls.client.unwrap().chain),
        (None, "sw1.example", client.pem)
    );
    assert_eq!(target("tls: {clientCertificateRef: {name: me}}", &holder("Secret", "me", &pair)).username(), "admin");
}

#[test]
fn each_mistake_is_named() {
    let others = holder("ConfigMap", "roots", &json!({"ca.crt": "nonsense"}));
    for (spec, expected) in [
        ("ssh: {legacyAlgorithms: true}", "it would have no effect, since this platform is reached over gnmi"),
        ("tls: {insecure: true, pin: a}", "at most one of ca, pin, firstUse and insecure"),
        ("tls: {disabled: true, serverName: a}", "disabled goes with no other field"),
        ("tls: {pin: a}", "spec.tls.pin"),
        ("tls: {ca: {}}", "one of configMapRef and secretRef"),
        ("tls: {ca: {configMapRef: {name: gone}}}", "spec.tls.ca.configMapRef.name"),
        ("tls: {ca: {configMapRef: {name: roots, key: a}}}", r#"has no key "a""#),
        ("tls: {ca: {configMapRef: {name: roots}}}", "the CA is not one or more certificates"),
        ("tls: {clientCertificateRef: {name: login}}", r#"has no key "tls.crt""#),
        ("tls: {clientCertificateRef: {name: login, namespace: x}}", "cannot leave namespace"),
    ] {
        let problem = login(Transport::Gnmi, spec, &others).unwrap_err();
        assert!(problem.contains(expected), "{problem}");
    }
    assert!(login(Transport::Netconf, "tls: {insecure: true}", "").unwrap_err().contains("no effect"));
}
