//! `Device.spec.tls`: how a device is recognised over HTTPS and gNMI.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Reference, is_default};

/// At most one of ca, pin, firstUse, insecure and disabled. With none, the system's authorities are trusted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Tls {
    /// The authorities that may have issued the device's certificate, in PEM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca: Option<Authorities>,
    /// The one certificate to accept, whatever its names and dates, as sha256: and the hash of its DER in hex.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 64, max = 128))]
    pub pin: Option<String>,
    /// Trust the first certificate seen, and remember it in status.hostKey. This suits a switch that makes its own at
    /// first boot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_use: bool,
    /// Accept any certificate. Whoever is on the path can then read the password.
    #[serde(default, skip_serializing_if = "is_default")]
    pub insecure: bool,
    /// Use no TLS at all. Everything goes in the clear, the password included.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// The name that the certificate must bear, in place of spec.address.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 253))]
    pub server_name: Option<String>,
    /// A Secret labelled linecard.dev/readable: "true", with the keys tls.crt and tls.key to show to the device.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_certificate_ref: Option<Reference>,
}

/// Exactly one of configMapRef and secretRef.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Authorities {
    /// A ConfigMap that holds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_map_ref: Option<AuthoritiesRef>,
    /// A Secret labelled linecard.dev/readable: "true" that holds them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_ref: Option<AuthoritiesRef>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AuthoritiesRef {
    /// Its name, in the Device's namespace or, for a Provider, the operator's.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// The key to read. Defaults to ca.crt.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 253))]
    pub key: Option<String>,
}

impl AuthoritiesRef {
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or("ca.crt")
    }
}
