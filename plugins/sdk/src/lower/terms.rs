//! The parts of the common model that every platform reads alike.

use std::net::{IpAddr, Ipv4Addr};

use serde_json::Value;

use super::Given;

pub(super) const DEFAULT_VRF: &str = "default";
const ADDRESS_FAMILIES: [&str; 3] = ["ipv4Unicast", "ipv6Unicast", "l2vpnEvpn"];
const SEVERITIES: [&str; 8] = ["Emergency", "Alert", "Critical", "Error", "Warning", "Notice", "Info", "Debug"];

/// How long IS-IS asks not to carry transit after a start, on a platform that must be told.
pub const OVERLOAD_SECONDS: u64 = 600;

/// An address and a prefix length.
#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    /// With its host bits, if it was written so.
    pub address: IpAddr,
    /// In bits.
    pub length: u8,
}

impl Prefix {
    fn parse(text: &str) -> Option<Self> {
        let (address, length) = text.split_once('/')?;
        Some(Self { address: address.parse().ok()?, length: length.parse().ok()? }).filter(|it| it.length <= it.bits())
    }

    /// The length of an address of its family.
    pub fn bits(&self) -> u8 {
        if self.address.is_ipv4() { 32 } else { 128 }
    }

    /// Its length as an IPv4 mask.
    pub fn mask(&self) -> Ipv4Addr {
        Ipv4Addr::from_bits(!u32::MAX.checked_shr(self.length.into()).unwrap_or(0))
    }
}

impl std::fmt::Display for Prefix {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.address, self.length)
    }
}

/// An entry of an access list, read in full but for its description.
pub struct Rule<'a> {
    /// The entry itself.
    pub given: Given<'a>,
    /// Its place.
    pub sequence: u64,
    /// `permit` or `deny`.
    pub action: &'static str,
    /// In lower case. None for any.
    pub protocol: Option<String>,
    /// The source and then the destination, each with its first and last port.
    pub ends: [(Prefix, Option<[u64; 2]>); 2],
}

/// An AS number, plain or dotted, as one number.
pub fn as_number(value: &Value) -> Value {
    crate::kind::asn().canonical(value).unwrap_or_else(|| value.clone())
}

impl<'a> Given<'a> {
    /// Reads the name of a VRF. None for the default one.
    pub fn vrf(&self) -> Option<&'a str> {
        self.text().filter(|name| *name != DEFAULT_VRF)
    }

    /// The BGP of a VRF, or of any VRF if none is named, which this field needs.
    pub fn bgp(&self, vrf: Option<&Value>) -> Option<&'a Value> {
        match vrf {
            Some(vrf) => self.awaits(self.lowering.find("bgp", "vrf", vrf), format!("a BGP in the VRF {vrf}")),
            None => self.awaits(self.lowering.whole()["bgp"].get(0), "a BGP, under which this platform keeps it"),
        }
    }

    /// The number of the device's multichassis domain, which this field needs.
    pub fn domain_id(&self) -> Option<&'a Value> {
        self.awaits(self.lowering.whole()["multichassis"].get("domainId"), "the device's multichassis section")
    }

    /// Reads `enabled` in a group that is on unless it says otherwise. One that is off counts as read in full.
    pub fn is_enabled(&self) -> bool {
        let is_enabled = self.peek().is_some() && self.get("enabled").flag().unwrap_or(true);
        if !is_enabled || self.peek().and_then(Value::as_object).is_some_and(serde_json::Map::is_empty) {
            self.value();
        }
        is_enabled
    }

    /// The address families of a BGP peer, each with whether it is enabled: those that it lists, or else that of its own
    /// address. One that is not enabled has no settings.
    pub fn peer_families(&self) -> Vec<(&'static str, bool, Self)> {
        let families = self.get("addressFamilies");
        if families.peek().is_none() {
            let is_ipv6 = self.get("address").text().is_some_and(|address| address.contains(':'));
            return vec![(if is_ipv6 { "ipv6Unicast" } else { "ipv4Unicast" }, true, families)];
        }
        let family = |name| {
            let family = families.get(name).present()?;
            Some(if family.is_enabled() { (name, true, family) } else { (name, false, family.get("enabled")) })
        };
        ADDRESS_FAMILIES.into_iter().filter_map(family).collect()
    }

    /// The address families that an entry of `bgp` enables.
    pub fn address_families(&self) -> Vec<(&'static str, Self)> {
        let families = ADDRESS_FAMILIES.map(|name| (name, self.get("addressFamilies").get(name)));
        families.into_iter().filter(|(_, family)| family.is_enabled()).collect()
    }

    /// The field that turns IPv4 routes off in an entry of `bgp`, for a platform that exchanges them unless it is told.
    pub fn ipv4_turned_off(&self) -> Option<Self> {
        Some(self.get("addressFamilies.ipv4Unicast.enabled")).filter(|enabled| enabled.flag() == Some(false))
    }

    /// Whether this entry of `facilities` stands for the device's own log.
    pub fn is_default_facility(&self) -> bool {
        self.get("name").is(&["default"])
    }

    /// The most external and internal paths of a `multipath`, each with its field.
    pub fn maximum_paths(&self) -> [(Option<u64>, Self); 2] {
        let is_off = self.peek().is_some() && !self.is_enabled();
        ["ebgp.maximumPaths", "ibgp.maximumPaths"].map(|name| {
            let paths = self.get(name).number();
            if is_off { (Some(1), self.get("enabled")) } else { (paths, self.get(name)) }
        })
    }

    /// Reads the action of a route target, as `import`, `export` or both.
    pub fn directions(&self) -> impl Iterator<Item = &'static str> + use<> {
        let action = self.get("action");
        let ways = [("import", action.is(&["Import", "Both"])), ("export", action.is(&["Export", "Both"]))];
        ways.into_iter().filter_map(|(way, applies)| applies.then_some(way))
    }

    /// Reads the address families of a route target, each with its field. That of a Routed instance is for IPv4 over EVPN.
    pub fn target_families(&self) -> Vec<(&'a str, Self)> {
        match self.get("addressFamilies").present() {
            Some(listed) => listed.items().filter_map(|family| Some((family.text()?, family))).collect(),
            None => vec![("IPv4EVPN", self.clone())],
        }
    }

    /// Reads a prefix.
    pub fn prefix(&self) -> Option<Prefix> {
        self.needs(Prefix::parse(self.text()?), "expected an address and a prefix length")
    }

    /// Reads a severity, as its number in syslog.
    pub fn severity(&self) -> Option<usize> {
        self.text().and_then(|text| SEVERITIES.iter().position(|name| *name == text))
    }

    /// Reads the name of a notification, such as `link linkDown`, as a key: `link_link_down`.
    pub fn trap_key(&self) -> String {
        let mut key = String::new();
        for c in self.text().unwrap_or_default().chars() {
            let starts_a_word = c.is_ascii_uppercase() && key.ends_with(|last: char| last.is_ascii_lowercase());
            key.extend(starts_a_word.then_some('_'));
            key.push(if c.is_ascii_alphanumeric() { c } else { '_' });
        }
        key.to_lowercase()
    }

    /// Reads a duration such as `1h30m`.
    pub fn seconds(&self) -> Option<u64> {
        let part = |part: &str| {
            let (count, unit) = part.split_at_checked(part.len().checked_sub(1)?)?;
            count.parse::<u64>().ok()?.checked_mul(60_u64.pow("smh".find(unit)?.try_into().ok()?))
        };
        let total = self.text()?.split_inclusive(['h', 'm', 's']).try_fold(0, |sum, it| part(it)?.checked_add(sum));
        self.needs(total, "is too long")
    }

    /// Reads a duration that the platform counts in minutes.
    pub fn minutes(&self) -> Option<u64> {
        let seconds = self.seconds()?;
        self.needs(seconds.is_multiple_of(60).then_some(seconds / 60), "must be whole minutes")
    }

    /// Whether the access list or prefix set in this entry is for IPv6. One with both families is refused.
    pub fn is_ipv6_list(&self) -> bool {
        let fields = self.get("entries").items();
        let fields = fields.flat_map(|entry| ["sourceAddress", "destinationAddress", "prefix"].map(|it| entry.get(it)));
        let is_ipv6 = self.peek().is_some_and(holds_ipv6);
        for stray in fields.filter(|it| it.peek().and_then(Value::as_str).is_some_and(|it| it.contains(':') != is_ipv6))
        {
            stray.refuse("the addresses of one list are all IPv4 or all IPv6");
        }
        is_ipv6
    }

    /// Whether the entry of `accessControlLists` or `prefixSets` that this field names is for IPv6.
    pub fn names_ipv6_list(&self, section: &str) -> Option<bool> {
        self.target(section, "name").map(holds_ipv6)
    }

    /// The entries of an access list.
    pub fn rules(&self) -> Vec<Rule<'a>> {
        let rule = |given: Self| {
            let protocol = given.get("protocol").text().filter(|it| *it != "IP").map(str::to_lowercase);
            let end = |side: &str| {
                let ports = given.get(&format!("{side}Port"));
                let range = ports.get("from").number().map(|from| [from, ports.get("to").number().unwrap_or(from)]);
                if range.is_some_and(|[from, to]| to < from || !matches!(protocol.as_deref(), Some("tcp" | "udp"))) {
                    ports.refuse("needs the protocol TCP or UDP, and may not end before it begins");
                }
                Some((given.get(&format!("{side}Address")).prefix()?, range))
            };
            let (ends, sequence) = ([end("source")?, end("destination")?], given.get("sequence").number()?);
            let action = if given.get("action").is(&["Permit"]) { "permit" } else { "deny" };
            Some(Rule { given, sequence, action, protocol, ends })
        };
        self.get("entries").items().filter_map(rule).collect()
    }

    /// The shortest and longest length that an entry of a prefix set matches, each if it must be said.
    pub fn length_bounds(&self) -> [Option<u64>; 2] {
        let (range, Some(prefix)) = (self.get("maskLengthRange"), self.get("prefix").prefix()) else {
            return [None; 2];
        };
        let Some((min, max)) = range.get("min").number().zip(range.get("max").number()) else { return [None; 2] };
        let (length, bits) = (prefix.length.into(), prefix.bits().into());
        if !(length <= min && min <= max && max <= bits) {
            range.refuse(format!("must run upwards, within {length} to {bits}"));
        }
        [Some(min).filter(|_| min > length), Some(max).filter(|_| max > length && (max < bits || min == length))]
    }
}

impl<'a> Rule<'a> {
    /// The number and text of a remark for its description, on a platform where that takes a number of its own.
    pub fn remark(&self, rules: &[Self]) -> Option<(u64, &'a str)> {
        let description = self.given.get("description");
        let text = description.text()?;
        let number = Some(self.sequence - 1).filter(|it| *it > 0 && rules.iter().all(|rule| rule.sequence != *it));
        Some((description.needs(number, "becomes a remark, so the number before this entry's must be free")?, text))
    }
}

fn holds_ipv6(list: &Value) -> bool {
    let first = &list["entries"][0];
    first["sourceAddress"].as_str().or(first["prefix"].as_str()).is_some_and(|prefix| prefix.contains(':'))
}
