//! A Network as Code repository as objects: a config for each device, and a Device where none is given.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;
use std::num::NonZeroU16;
use std::sync::Arc;

use linecard_api::{ConfigSpec, Device, DeviceConfig, DeviceSpec, Reference, Source, Tls};
use linecard_intent::{Field, Problem};
use linecard_resolver::envelope::{Envelope, Expansion, Listed};
use linecard_resolver::{Schemas, SecretData, Spot, object_name};
use linecard_sandbox::Transport;
use serde_json::Value;

use super::inventory::{Inventory, key};
use super::places::Maker;
use crate::diagnostics::Diagnostics;
use crate::providers::Providers;

/// The documents of each platform, in the order read.
#[derive(Default)]
pub(crate) struct Repositories(BTreeMap<String, Vec<(Spot, Value)>>);

impl Repositories {
    pub(super) fn add(&mut self, platform: String, spot: Spot, document: Value) {
        self.0.entry(platform).or_default().push((spot, document));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) async fn add_to(
        self,
        inventory: &mut Inventory,
        namespace: &str,
        providers: &mut Providers,
        diagnostics: &mut Diagnostics,
    ) -> anyhow::Result<()> {
        for (platform, documents) in &self.0 {
            let Some((first, _)) = documents.first() else { continue };
            let root = inventory.places.of("", Spot::new(first.object.clone(), Field::default().member(platform)));
            let Some(lineup) = providers.lineup(platform).await? else {
                diagnostics.error(root, providers.unknown(platform));
                continue;
            };
            let (schemas, transport) = (lineup.schemas().collect(), lineup.transport());
            let mut import = Import { inventory, namespace, platform, schemas, transport, diagnostics };
            match Envelope::read(platform, documents.iter().map(|(spot, value)| (spot.clone(), value))) {
                Ok(envelope) if envelope.devices().next().is_none() => {
                    diagnostics.error(root, "no managed device is listed")
                }
                Ok(envelope) => envelope.devices().for_each(|listed| import.add(&envelope, &listed)),
                Err(problems) => import.fail(problems),
            }
        }
        Ok(())
    }
}

struct Import<'a> {
    inventory: &'a mut Inventory,
    namespace: &'a str,
    platform: &'a str,
    schemas: Schemas<'a>,
    transport: Transport,
    diagnostics: &'a mut Diagnostics,
}

impl Import<'_> {
    fn add(&mut self, envelope: &Envelope, listed: &Listed) {
        let added = self.device(listed).map_err(|problem| vec![problem]).and_then(|device| {
            let expansion = envelope.expand(&listed.name, &self.schemas, &self.inventory.places)?;
            self.add_config(&device, listed, expansion).map_err(|problem| vec![problem])
        });
        added.unwrap_or_else(|problems| self.fail(problems));
    }

    fn fail(&mut self, problems: Vec<Problem>) {
        for Problem { object, field, message, .. } in problems {
            self.diagnostics.error(self.inventory.places.of("", Spot::new(object, field)), message);
        }
    }

    fn add_config(&mut self, device: &Device, listed: &Listed, expansion: Expansion) -> Result<(), Problem> {
        let spec = ConfigSpec {
            device_ref: Reference::to(device.name()),
            source: Source { inline: Some(expansion.families().into()), ..Source::default() },
            prune_on_relinquish: Some(expansion.skipped.is_empty()),
            ..ConfigSpec::default()
        };
        let config = DeviceConfig::new(self.namespace, &format!("nac-{}", device.name()), spec);
        let name = object_name(&config);
        if self.inventory.configs.insert((self.namespace.to_owned(), name.clone()), Arc::new(config)).is_some() {
            return Err(listed.spot.invalid(format!("this device's config is {name}, which is already defined")));
        }
        let places = &mut self.inventory.places;
        for Problem { object, field, message, .. } in expansion.skipped.iter().cloned() {
            self.diagnostics.warning(places.of("", Spot::new(object, field)), message);
        }
        places.repository_trail.add_expansion(Spot::new(name.clone(), Field::dotted("spec.source.inline")), expansion);
        places.add_made(self.namespace, name, Maker::Entry(listed.spot.clone()));
        Ok(())
    }

    /// The Device of that name, whose letters Kubernetes would have in lower case, or else a new one.
    fn device(&mut self, listed: &Listed) -> Result<Arc<Device>, Problem> {
        let name = listed.name.to_lowercase();
        let given = [&listed.name, &name].map(|name| self.inventory.devices.get(&key(self.namespace, "Device", name)));
        match given.into_iter().flatten().next() {
            Some(device) if device.spec.platform == self.platform => return Ok(Arc::clone(device)),
            Some(device) => return Err(listed.spot.invalid(format!("{} is of another platform", object_name(device)))),
            None => {}
        }
        let Some((host, spot)) = &listed.host else {
            return Err(listed.spot.unresolved(format!("it has no host, and Device {name:?} is not in the input")));
        };
        let (address, port) = endpoint(host).ok_or_else(|| spot.invalid("expected a host, with or without a port"))?;
        let secret = format!("{}_USERNAME and {0}_PASSWORD", self.platform.to_uppercase());
        let credentials = credentials(self.platform).map(Arc::new);
        self.inventory.environment_logins.insert(secret.clone(), credentials);

        let spec = DeviceSpec {
            platform: self.platform.to_owned(),
            address,
            port,
            credentials_ref: Reference::to(secret),
            tls: Tls { insecure: self.transport != Transport::Netconf && is_insecure(self.platform), ..Tls::default() },
            ..DeviceSpec::default()
        };
        let device = Arc::new(Device::new(self.namespace, &name, spec));
        self.inventory.places.add_made(self.namespace, object_name(&device), Maker::Entry(spot.clone()));
        self.inventory.devices.insert(key(self.namespace, "Device", &name), Arc::clone(&device));
        Ok(device)
    }
}

/// From the variables that the platform's Terraform provider reads.
fn credentials(platform: &str) -> Result<SecretData, String> {
    let entry = |key: &str| {
        let variable = format!("{platform}_{key}").to_uppercase();
        match std::env::var(&variable) {
            Ok(value) if !value.is_empty() => Ok((key.to_owned(), value.into_bytes())),
            _ => Err(format!("set {variable} to log in, or give a Device of this name")),
        }
    };
    ["username", "password"].into_iter().map(entry).collect()
}

/// That provider checks no certificate unless told to. Here it is the other way round.
fn is_insecure(platform: &str) -> bool {
    std::env::var(format!("{platform}_insecure").to_uppercase()).is_ok_and(|value| value == "true" || value == "1")
}

/// Reads `host`, `host:port` or a URL.
fn endpoint(text: &str) -> Option<(String, Option<NonZeroU16>)> {
    let authority = text.split_once("://").map_or(text, |(_, rest)| rest).trim_end_matches('/');
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') && authority.parse::<Ipv6Addr>().is_err() => {
            (host, Some(port.parse().ok()?))
        }
        _ => (authority, None),
    };
    Some((host.trim_matches(['[', ']']).to_owned(), port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_and_urls_give_an_address_and_a_port() {
        for (text, address, port) in [
            ("192.0.2.1", "192.0.2.1", 0),
            ("sw.example:8300", "sw.example", 8300),
            ("https://192.0.2.1/", "192.0.2.1", 0),
            ("2001:db8::1", "2001:db8::1", 0),
            ("https://[2001:db8::1]:8443", "2001:db8::1", 8443),
        ] {
            assert_eq!(endpoint(text), Some((address.to_owned(), NonZeroU16::new(port))), "{text}");
        }
        assert_eq!(endpoint("sw:ssh"), None);
    }
}
