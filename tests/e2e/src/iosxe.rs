//! The IOS-XE device that tests of the engine and the operator run against.

use linecard_lab::iosxe::{self, Options};

use crate::Simulated;

const MODULE: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE";

pub type Switch = Simulated<iosxe::Switch>;

/// Wraps a payload in `native`. Within it, `xmlns=":vlan"` is short for the namespace of that module.
pub fn native(inner: &str) -> String {
    let inner = inner.replace(r#"xmlns=":"#, &format!(r#"xmlns="{MODULE}-"#));
    format!(r#"<native xmlns="{MODULE}-native" xmlns:nc="urn:ietf:params:xml:ns:netconf:base:1.0">{inner}</native>"#)
}

impl Switch {
    /// A Catalyst 9000 with a candidate datastore and a rollback timer.
    pub fn start(name: &str) -> Self {
        Self::start_with(name, Options::default())
    }

    pub fn start_with(name: &str, options: Options) -> Self {
        let model = options.model.name();
        Self::new(iosxe::Switch::start(name, options).expect("the switch starts"), &["--platform", model])
    }

    /// Each VLAN as `10 DATA`, or as `10` if it has no name, in order.
    pub fn vlans(&self) -> Vec<String> {
        let mut vlans: Vec<(u16, Option<String>)> = Vec::new();
        for (leaf, text) in self.leaves("vlan/vlan-list/*") {
            match (leaf.as_str(), vlans.last_mut()) {
                ("id", _) => vlans.push((text.parse().expect("a VLAN's id is a number"), None)),
                ("name", Some((_, name))) => *name = Some(text),
                _ => {}
            }
        }
        vlans.sort();
        vlans.into_iter().map(|(id, name)| name.map_or(id.to_string(), |name| format!("{id} {name}"))).collect()
    }

    /// The message of the day.
    pub fn motd(&self) -> Option<String> {
        self.values("banner/motd/banner").pop()
    }

    #[track_caller]
    pub fn set_motd(&self, text: &str) {
        self.by_hand(&native(&format!("<banner><motd><banner>{text}</banner></motd></banner>")));
    }

    /// Creates or renames a VLAN by hand.
    #[track_caller]
    pub fn name_vlan(&self, id: u16, name: &str) {
        let entry = format!(r#"<vlan-list xmlns=":vlan"><id>{id}</id><name>{name}</name></vlan-list>"#);
        self.by_hand(&native(&format!("<vlan>{entry}</vlan>")));
    }

    /// Sets leaves of a GigabitEthernet port by hand.
    #[track_caller]
    pub fn edit_port(&self, port: &str, leaves: &str) {
        let entry = format!("<GigabitEthernet><name>{port}</name>{leaves}</GigabitEthernet>");
        self.by_hand(&native(&format!("<interface>{entry}</interface>")));
    }
}
