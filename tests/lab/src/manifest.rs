//! The Device and Secret objects that lead Linecard to a simulated device.

use serde_json::{Value, json};

use crate::{Device, Identity};

/// YAML documents in the namespace `default`. A second address becomes a second Device, `NAME-twin`.
pub fn manifest(device: &dyn Device) -> String {
    let (name, platform, login) = (device.name(), device.platform(), device.login());
    let quoted = |text: &str| Value::from(text);
    let (secret, username) = (quoted(&format!("{name}-login")), quoted(&login.username));
    let (key, credential) = match &login.private_key {
        Some(key) if login.prefers_key => ("ssh-privatekey", quoted(key)),
        _ => ("password", quoted(&login.password)),
    };
    let credentials = match &login.client_certificate {
        Some(client) => format!("tls.crt: {}\n  tls.key: {}", quoted(&client.pem), quoted(&client.key_pem)),
        None => format!("username: {username}\n  {key}: {credential}"),
    };
    let mut documents = format!(
        "---
apiVersion: v1
kind: Secret
metadata:
  name: {secret}
  namespace: default
  labels:
    linecard.dev/readable: \"true\"
stringData:
  {credentials}
"
    );
    if let Some(password) = &login.enable_password {
        documents += &format!("  enable-password: {}\n", quoted(password));
    }
    let mut trust = match &login.identity {
        Identity::HostKey(_) => String::new(),
        Identity::Certificate { pin, .. } => format!("  tls:\n    pin: {}\n", quoted(pin)),
    };
    if login.client_certificate.is_some() {
        trust += &format!("    clientCertificateRef:\n      name: {secret}\n");
    }
    let twin = login.second_address.map(|address| (format!("{name}-twin"), address));
    for (name, address) in [(name.to_owned(), login.address)].into_iter().chain(twin) {
        let (name, host, port) = (quoted(&name), address.ip(), address.port());
        documents += &format!(
            "---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: {name}
  namespace: default
spec:
  platform: {platform}
  address: {host}
  port: {port}
{trust}  credentialsRef:
    name: {secret}
"
        );
    }
    documents
}

/// Like [`manifest`], for a device that boots blank. Its day-0 config gives it a name and its address.
pub fn blank_manifest(device: &dyn Device) -> String {
    let day0 = match device.platform() {
        "iosxe" => "hostname NAME\ninterface GigabitEthernet0/0\n ip address ADDRESS 255.0.0.0\n no shutdown",
        "nxos" => "hostname NAME\ninterface mgmt0\n  ip address ADDRESS/8",
        "eos" => "hostname NAME\ninterface Management1\n   ip address ADDRESS/8",
        _ => {
            "DEVICE_METADATA: {localhost: {hostname: NAME}}\nMGMT_PORT: {eth0: {alias: eth0}}\nMGMT_INTERFACE: {eth0|ADDRESS/8: {gwaddr: 127.0.0.254}}"
        }
    };
    let day0 = day0.replace("NAME", "{{ device.name }}").replace("ADDRESS", "{{ device.address }}");
    let provisioning = json!({"serial": device.stats().serial, "day0": {"inline": day0}});
    manifest(device).replacen("\nspec:\n", &format!("\nspec:\n  provisioning: {provisioning}\n"), 1)
}
