//! What comes from the Device itself: its login, its holds and the Secrets of its namespace.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use linecard_api::{Device, Interval};
use linecard_intent::{Claim, Field, Hold, Layer, Path, Problem, Secrets, Stage, did_you_mean};
use linecard_transport::{Credential, Deadlines, HostKey, Target};

use crate::{Catalog, Schemas, SecretData, object_name, refuse_foreign};

const NETCONF_PORT: u16 = 830;

pub(crate) fn target(device: &Device, catalog: &impl Catalog) -> Result<Target, Problem> {
    let spec = &device.spec;
    let invalid = |field, message: String| Problem::invalid(&object_name(device), Field::dotted(field), message);
    if !is_address(&spec.address) {
        return Err(invalid("spec.address", "expected a host name or an IP address, without a port".to_owned()));
    }
    if let Some(Err(error)) = spec.ssh.host_key.as_deref().map(str::parse::<HostKey>) {
        return Err(invalid("spec.ssh.hostKey", error.to_string()));
    }

    let reference = Field::dotted("spec.credentialsRef");
    refuse_foreign(device, &reference, spec.credentials_ref.namespace.as_deref())?;
    let name = &spec.credentials_ref.name;
    let (username, credential) =
        (catalog.secret(device.namespace(), name))
            .and_then(|data| credentials(name, &data))
            .map_err(|message| Problem::unresolved(&object_name(device), reference.member("name"), message))?;

    let usual = Deadlines::default();
    let or = |interval: &Option<Interval>, usual| interval.as_ref().map_or(usual, Interval::get);
    Ok(Target {
        address: spec.address.clone(),
        port: spec.port.map_or(NETCONF_PORT, Into::into),
        username,
        credential,
        host_key: spec.ssh.host_key.clone(),
        legacy_algorithms: spec.ssh.legacy_algorithms,
        deadlines: Deadlines {
            connect: or(&spec.timeouts.connect, usual.connect),
            idle: or(&spec.timeouts.idle, usual.idle),
            operation: or(&spec.timeouts.operation, usual.operation),
            ..usual
        },
    })
}

fn is_address(text: &str) -> bool {
    let is_host_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    is_host_name || text.parse::<IpAddr>().is_ok()
}

fn credentials(secret: &str, data: &SecretData) -> Result<(String, Credential), String> {
    // `echo word | base64` adds a newline, and a login that fails for it can lock the account.
    let line = |key| value(secret, data, key).map(|text| text.trim_end_matches(['\r', '\n']).to_owned());
    let username = line("username")?;
    let credential = match (data.contains_key("password"), data.contains_key("ssh-privatekey")) {
        (true, false) => Credential::Password(line("password")?),
        (false, true) => Credential::Key {
            pem: value(secret, data, "ssh-privatekey")?,
            passphrase: data.contains_key("passphrase").then(|| line("passphrase")).transpose()?,
        },
        _ => return Err(format!("Secret {secret:?} must have one of the keys password and ssh-privatekey")),
    };
    Ok((username, credential))
}

fn value(secret: &str, data: &SecretData, key: &str) -> Result<String, String> {
    let bytes = data.get(key).ok_or_else(|| format!("Secret {secret:?} has no key {key:?}"))?;
    match str::from_utf8(bytes) {
        Ok("") => Err(format!("key {key:?} of Secret {secret:?} is empty")),
        Ok(text) => Ok(text.to_owned()),
        Err(_) => Err(format!("key {key:?} of Secret {secret:?} is not UTF-8 text")),
    }
}

pub(crate) fn secrets(device: &Device, claims: &[Claim], catalog: &impl Catalog) -> Secrets {
    let pinned = claims.iter().filter_map(|claim| match &claim.stage {
        Stage::Pinned(revision) => Some(&**revision),
        Stage::Active | Stage::Removing => None,
    });
    let layers = claims.iter().flat_map(|claim| &claim.layers).chain(pinned);
    let references: BTreeSet<_> = layers.flat_map(Layer::secret_refs).collect();
    let mut values = BTreeMap::new();
    for reference in references {
        let data = catalog.secret(device.namespace(), &reference.name);
        let found = data.and_then(|data| value(&reference.name, &data, &reference.key));
        values.insert(reference, found);
    }
    Secrets { namespace: device.namespace().to_owned(), values }
}

/// A hold that cannot be read is a problem, since going on without it would undo the fix that it guards.
pub(crate) fn holds(device: &Device, schemas: &Schemas<'_>) -> (Vec<Hold>, Vec<Problem>) {
    let (mut holds, mut problems) = (Vec::new(), Vec::new());
    for (index, hold) in device.spec.holds.iter().enumerate() {
        match hold.path.as_deref().map_or(Ok(Path::default()), |path| held_path(path, schemas)) {
            Ok(path) => holds.push(Hold { path, reason: hold.reason.clone(), expires: hold.expires }),
            Err(message) => {
                let field = Field::dotted("spec.holds").index(index).member("path");
                problems.push(Problem::invalid(&object_name(device), field, message));
            }
        }
    }
    (holds, problems)
}

fn held_path(text: &str, schemas: &Schemas<'_>) -> Result<Path, String> {
    let path = text.parse::<Path>().map_err(|error| error.to_string())?;
    match path.0.first().map(|step| step.name.as_str()) {
        Some(family) if !schemas.contains_key(family) => {
            Err(format!("unknown family {family:?}{}", did_you_mean(family, schemas.keys().copied())))
        }
        _ => Ok(path),
    }
}
