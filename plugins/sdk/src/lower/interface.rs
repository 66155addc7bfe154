//! The entries of `interfaces`, and the fields that name one.

use serde_json::Value;

use super::Given;
use super::terms::DEFAULT_VRF;

const SUBINTERFACE: &str = "Subinterface";

/// What an interface is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<'a> {
    /// A port, known by its name.
    Physical,
    /// A loopback with this number.
    Loopback(u64),
    /// A port-channel with this number.
    Aggregate(u64),
    /// The interface of this VLAN.
    RoutedVlan(u64),
    /// The part of another interface that has this number.
    Subinterface(Parent<'a>, u64),
}

/// The routed port or port-channel that a subinterface is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent<'a> {
    name: &'a str,
    channel: Option<u64>,
    entry: &'a Value,
}

impl<'a> Parent<'a> {
    fn of(entry: &'a Value) -> Option<Self> {
        let interface = Interface::of(entry).filter(|it| it.can_switch() && it.is_routed())?;
        let channel = if let Form::Aggregate(number) = interface.form { Some(number) } else { None };
        Some(Self { name: interface.name, channel, entry })
    }

    /// As an interface in its own right.
    pub fn interface(self) -> Interface<'a> {
        Interface { name: self.name, form: self.channel.map_or(Form::Physical, Form::Aggregate), entry: self.entry }
    }
}

/// An entry of `interfaces`.
#[derive(Clone, Copy, Debug)]
pub struct Interface<'a> {
    /// As it was written.
    pub name: &'a str,
    /// What it is.
    pub form: Form<'a>,
    /// All that is said of it, to look things up in.
    pub entry: &'a Value,
}

impl<'a> Interface<'a> {
    /// Reads an entry of `interfaces` by itself. None if it has a fault or is a subinterface.
    pub fn of(entry: &'a Value) -> Option<Self> {
        Self::below(None, entry)
    }

    fn below(parent: Option<Parent<'a>>, entry: &'a Value) -> Option<Self> {
        let name = entry["name"].as_str()?;
        let number = name.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        let form = match (entry["type"].as_str()?, entry["vlan"].as_u64()) {
            ("Physical", None) => Form::Physical,
            ("Loopback", None) => Form::Loopback(number?),
            ("Aggregate", None) => Form::Aggregate(number?),
            ("RoutedVLAN", vlan) => Form::RoutedVlan(vlan.or(number).filter(|id| number.is_none_or(|it| it == *id))?),
            (SUBINTERFACE, None) => Form::Subinterface(parent?, number?),
            _ => return None,
        };
        Some(Self { name, form, entry })
    }

    /// Whether it is a port or a port-channel, which may be of either layer.
    pub fn can_switch(&self) -> bool {
        matches!(self.form, Form::Physical | Form::Aggregate(_))
    }

    /// Whether it asks for Layer 3.
    pub fn is_routed(&self) -> bool {
        ["ipv4", "ipv6", "vrf"].iter().any(|name| self.entry.get(name).is_some())
    }

    /// Its primary IPv4 address.
    pub fn address(&self) -> Option<&'a str> {
        self.entry["ipv4"]["addresses"][0].as_str()?.split('/').next()
    }
}

impl<'a> Given<'a> {
    /// Reads the name, type, VLAN and parent of an entry of `interfaces`.
    pub fn as_interface(&self) -> Option<Interface<'a>> {
        for member in ["name", "type", "vlan"] {
            self.get(member).value();
        }
        let is_subinterface = self.get("type").is(&[SUBINTERFACE]);
        for field in ["parentInterface", "encapsulation"].map(|name| self.get(name)) {
            if field.peek().is_some() != is_subinterface {
                field.refuse("a Subinterface must have it, and nothing else may");
            }
        }
        let parent = if is_subinterface { Some(self.get("parentInterface").parent()?) } else { None };
        let message = "must end in the interface's number. Only a RoutedVLAN has a VLAN, and it is that number";
        let interface = self.get("name").needs(Interface::below(parent, self.peek()?), message)?;
        if (interface.is_routed() || is_subinterface) && interface.entry.get("switchport").is_some() {
            self.get("switchport").refuse("cannot be set together with ipv4, ipv6, a VRF or a parent");
        }
        Some(interface)
    }

    /// A subinterface does not make its parent routed, as that would take a port out of its VLANs unasked.
    fn parent(&self) -> Option<Parent<'a>> {
        let message = "must name a Layer 3 interface of the type Physical or Aggregate; `ipv4: {}` makes it one";
        self.needs(Parent::of(self.target("interfaces", "name")?), message)
    }

    /// The interface that this field names.
    pub fn interface(&self) -> Option<Interface<'a>> {
        let entry = self.target("interfaces", "name")?;
        let parent = entry.get("parentInterface").and_then(|name| self.lowering.find("interfaces", "name", name));
        self.needs(Interface::below(parent.and_then(Parent::of), entry), "the interface that it names has a fault")
    }

    /// The ports of an Aggregate, each with the field that names it.
    pub fn members(&self) -> Vec<(Interface<'a>, Self)> {
        let port = |member: Self| {
            let port = Some(member.interface()?).filter(|it| it.form == Form::Physical);
            Some((member.needs(port, "a member must be of the type Physical")?, member))
        };
        self.get("aggregation.memberInterfaces").items().filter_map(port).collect()
    }

    /// Reads the VRF of an interface's DHCP servers, with its field. None if it is the interface's own.
    pub fn relay_vrf(&self) -> Option<(&'a str, Self)> {
        let (own, theirs) = (self.get("vrf").peek().and_then(Value::as_str), self.get("ipv4.dhcpRelay.vrfName"));
        theirs.text().filter(|name| *name != own.unwrap_or(DEFAULT_VRF)).map(|name| (name, theirs))
    }
}
