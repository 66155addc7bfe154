//! How to log in to a Device, over the transport that its provider speaks.

use std::net::IpAddr;

use linecard_api::{Authorities, Device, Interval, Reference, Ssh};
use linecard_intent::{Field, Problem};
use linecard_transport::tls::{self, Account, ClientCertificate, Tls, Trust};
use linecard_transport::{Credential, Deadlines, HostKey, Login, Transport, netconf};

use crate::device::value;
use crate::{Catalog, SecretData, object_name, refuse_foreign};

const NETCONF_PORT: u16 = 830;
const HTTPS_PORT: u16 = 443;
const HTTP_PORT: u16 = 80;
const GNMI_PORT: u16 = 9339;

pub fn login(device: &Device, transport: Transport, catalog: &dyn Catalog) -> Result<Login, Problem> {
    let reader = Reader { device, transport, catalog };
    if !is_address(&device.spec.address) {
        return Err(reader.invalid("spec.address", "expected a host name or an IP address, without a port"));
    }
    match transport {
        Transport::Netconf => reader.over_ssh().map(Login::Netconf),
        Transport::Http if device.spec.tls.disabled => reader.over_tls(HTTP_PORT).map(Login::Http),
        Transport::Http => reader.over_tls(HTTPS_PORT).map(Login::Http),
        Transport::Gnmi => reader.over_tls(GNMI_PORT).map(Login::Gnmi),
    }
}

struct Reader<'a> {
    device: &'a Device,
    transport: Transport,
    catalog: &'a dyn Catalog,
}

impl Reader<'_> {
    fn over_ssh(&self) -> Result<netconf::Target, Problem> {
        let spec = &self.device.spec;
        if spec.tls != linecard_api::Tls::default() {
            return Err(self.out_of_place("spec.tls"));
        }
        if let Some(Err(error)) = spec.ssh.host_key.as_deref().map(str::parse::<HostKey>) {
            return Err(self.invalid("spec.ssh.hostKey", error));
        }
        let (username, credential) = self.secret("spec.credentialsRef", &spec.credentials_ref, ssh_credentials)?;
        Ok(netconf::Target {
            address: spec.address.clone(),
            port: spec.port.map_or(NETCONF_PORT, Into::into),
            username,
            credential,
            host_key: spec.ssh.host_key.clone(),
            legacy_algorithms: spec.ssh.legacy_algorithms,
            deadlines: self.deadlines(),
        })
    }

    fn over_tls(&self, usual_port: u16) -> Result<tls::Target, Problem> {
        let spec = &self.device.spec;
        if spec.ssh != Ssh::default() {
            return Err(self.out_of_place("spec.ssh"));
        }
        let tls = self.tls()?;
        let has_certificate = spec.tls.client_certificate_ref.is_some();
        let account = self.secret("spec.credentialsRef", &spec.credentials_ref, |name, data| {
            let is_certificate_alone =
                has_certificate && !data.contains_key("username") && !data.contains_key("password");
            (!is_certificate_alone).then(|| account(name, data)).transpose()
        })?;
        let port = spec.port.map_or(usual_port, Into::into);
        let target = tls::Target { address: spec.address.clone(), port, tls, account, deadlines: self.deadlines() };
        target.check().map(|()| target).map_err(|error| self.invalid("spec.tls", error))
    }

    fn tls(&self) -> Result<Option<Tls>, Problem> {
        let spec = &self.device.spec.tls;
        if spec.disabled {
            let is_alone = *spec == linecard_api::Tls { disabled: true, ..linecard_api::Tls::default() };
            return if is_alone {
                Ok(None)
            } else {
                Err(self.invalid("spec.tls", "disabled goes with no other field"))
            };
        }
        let trust = match (&spec.ca, &spec.pin, spec.first_use, spec.insecure) {
            (None, None, false, false) => Trust::System,
            (Some(ca), None, false, false) => Trust::Authorities(self.authorities(ca)?),
            (None, Some(pin), false, false) => {
                Trust::Pin(pin.parse().map_err(|error| self.invalid("spec.tls.pin", error))?)
            }
            (None, None, true, false) => Trust::FirstUse,
            (None, None, false, true) => Trust::Anyone,
            _ => return Err(self.invalid("spec.tls", "expected at most one of ca, pin, firstUse and insecure")),
        };
        let client = spec.client_certificate_ref.as_ref().map(|reference| {
            self.secret("spec.tls.clientCertificateRef", reference, |name, data| {
                Ok(ClientCertificate { chain: value(name, data, "tls.crt")?, key: value(name, data, "tls.key")? })
            })
        });
        Ok(Some(Tls { trust, server_name: spec.server_name.clone(), client: client.transpose()? }))
    }

    fn authorities(&self, ca: &Authorities) -> Result<String, Problem> {
        match (&ca.config_map_ref, &ca.secret_ref) {
            (Some(source), None) => {
                let (name, key) = (&source.name, source.key());
                let pem = self.catalog.config_map(self.device.namespace(), name).and_then(|data| {
                    data.get(key).cloned().ok_or_else(|| format!("ConfigMap {name:?} has no key {key:?}"))
                });
                pem.map_err(|message| self.unresolved("spec.tls.ca.configMapRef", message))
            }
            (None, Some(source)) => {
                let read = |name: &str, data: &SecretData| value(name, data, source.key());
                self.secret("spec.tls.ca.secretRef", &Reference::to(&source.name), read)
            }
            _ => Err(self.invalid("spec.tls.ca", "expected one of configMapRef and secretRef")),
        }
    }

    fn deadlines(&self) -> Deadlines {
        let (timeouts, usual) = (&self.device.spec.timeouts, Deadlines::default());
        let or = |interval: &Option<Interval>, usual| interval.as_ref().map_or(usual, Interval::get);
        Deadlines {
            connect: or(&timeouts.connect, usual.connect),
            idle: or(&timeouts.idle, usual.idle),
            operation: or(&timeouts.operation, usual.operation),
            ..usual
        }
    }

    fn secret<T>(
        &self,
        field: &str,
        reference: &Reference,
        read: impl FnOnce(&str, &SecretData) -> Result<T, String>,
    ) -> Result<T, Problem> {
        refuse_foreign(self.device, &Field::dotted(field), reference.namespace.as_deref())?;
        let data = self.catalog.secret(self.device.namespace(), &reference.name);
        data.and_then(|data| read(&reference.name, &data)).map_err(|message| self.unresolved(field, message))
    }

    fn out_of_place(&self, field: &str) -> Problem {
        self.invalid(field, format!("it would have no effect, since this platform is reached over {}", self.transport))
    }

    fn invalid(&self, field: &str, message: impl ToString) -> Problem {
        Problem::invalid(&object_name(self.device), Field::dotted(field), message.to_string())
    }

    fn unresolved(&self, reference: &str, message: String) -> Problem {
        Problem::unresolved(&object_name(self.device), Field::dotted(reference).member("name"), message)
    }
}

fn is_address(text: &str) -> bool {
    let is_host_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    is_host_name || text.parse::<IpAddr>().is_ok()
}

fn ssh_credentials(secret: &str, data: &SecretData) -> Result<(String, Credential), String> {
    let username = line(secret, data, "username")?;
    let credential = match (data.contains_key("password"), data.contains_key("ssh-privatekey")) {
        (true, false) => Credential::Password(line(secret, data, "password")?),
        (false, true) => Credential::Key {
            pem: value(secret, data, "ssh-privatekey")?,
            passphrase: optional_line(secret, data, "passphrase")?,
        },
        _ => return Err(format!("Secret {secret:?} must have one of the keys password and ssh-privatekey")),
    };
    Ok((username, credential))
}

fn account(secret: &str, data: &SecretData) -> Result<Account, String> {
    Ok(Account {
        username: line(secret, data, "username")?,
        password: line(secret, data, "password")?,
        enable_password: optional_line(secret, data, "enable-password")?,
    })
}

/// `echo word | base64` adds a newline, and a login that fails for it can lock the account.
fn line(secret: &str, data: &SecretData, key: &str) -> Result<String, String> {
    value(secret, data, key).map(|text| text.trim_end_matches(['\r', '\n']).to_owned())
}

fn optional_line(secret: &str, data: &SecretData, key: &str) -> Result<Option<String>, String> {
    data.contains_key(key).then(|| line(secret, data, key)).transpose()
}
