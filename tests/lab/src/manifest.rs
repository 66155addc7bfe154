//! The Device and Secret objects that lead Linecard to a simulated device.

use serde_json::Value;

use crate::Device;

/// YAML documents in the namespace `default`. A second address becomes a second Device, `NAME-twin`.
pub fn manifest(device: &dyn Device) -> String {
    let (name, platform, login) = (device.name(), device.platform(), device.login());
    let quoted = |text: &str| Value::from(text);
    let (secret, username) = (quoted(&format!("{name}-login")), quoted(&login.username));
    let (key, credential) = match login.prefers_key {
        true => ("ssh-privatekey", quoted(&login.private_key)),
        false => ("password", quoted(&login.password)),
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
  username: {username}
  {key}: {credential}
"
    );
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
  credentialsRef:
    name: {secret}
"
        );
    }
    documents
}
