//! What a device says about itself: its hello, and the operational models.

use std::sync::Arc;

use super::notifications::EVENTS;
use super::state::State;
use super::{Datastore, Model, NATIVE, links};
use crate::netconf::{BASE, BASE_1_0, BASE_1_1, SessionId, Store};
use crate::yang::Node;

const LIBRARY: &str = "urn:ietf:params:xml:ns:yang:ietf-yang-library";
const HARDWARE: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE-device-hardware-oper";
const VLANS: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE-vlan-oper";

impl State {
    /// Only what the lab really does is offered. As on a device, the native modules are not listed here.
    pub(super) fn hello(&self, session: SessionId) -> Node {
        let library = format!("yang-library:1.0?revision=2016-06-21&module-set-id={}", self.module_set());
        let always = [
            "rollback-on-error:1.0",
            "validate:1.0",
            "validate:1.1",
            "notification:1.0",
            "interleave:1.0",
            "with-defaults:1.0?basic-mode=explicit",
        ];
        let stores: &[&str] = match self.options.datastore {
            Datastore::Candidate => &["candidate:1.0", "confirmed-commit:1.0", "confirmed-commit:1.1"],
            Datastore::CandidateWithoutTimer => &["candidate:1.0"],
            Datastore::Running => &["writable-running:1.0"],
        };
        let mut list = Node::new(BASE, "capabilities").with_leaf("capability", BASE_1_0);
        if !self.options.old_framing {
            list = list.with_leaf("capability", BASE_1_1);
        }
        for name in stores.iter().copied().chain(always).chain([library.as_str()]) {
            list = list.with_leaf("capability", format!("urn:ietf:params:netconf:capability:{name}"));
        }
        list = list.with_leaf("capability", format!("{EVENTS}?module=ietf-netconf-notifications&revision=2012-02-06"));
        Node::new(BASE, "hello").with(list).with_leaf("session-id", session)
    }

    /// A datastore as NETCONF shows it.
    pub(super) fn view(&self, store: Store) -> Node {
        let mut config = Node::clone(self.stores.get(store));
        if config.has("native/vtp/mode/server") || config.has("native/vtp/mode/client") {
            // Such a switch keeps its VLANs in a database of their own.
            config.update("native/vlan", &mut |vlan| vlan.children.retain(|child| child.name != "vlan-list"));
        }
        if !config.has("native") {
            config = config.with(Node::new(NATIVE, "native"));
        }
        config.update("native", &mut |native| native.set_leaf("version", self.options.release.number()));
        config
    }

    /// The operational trees whose roots are `wanted`.
    pub(super) fn operational(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Arc<Node>> {
        let trees = [
            wanted("modules-state").then(|| self.library()),
            wanted("device-hardware-data").then(|| self.hardware()),
            (wanted("vlans") && self.options.model == Model::Cat9k).then(|| self.vlans()),
            wanted("interfaces").then(|| links::interfaces(&self.stores.running, &self.wiring)),
            wanted("lldp-entries").then(|| links::neighbors(&self.wiring)),
            wanted("bgp-state-data").then(|| links::peers(&self.stores.running, &self.wiring)),
        ];
        trees.into_iter().flatten().map(Arc::new)
    }

    fn module_set(&self) -> String {
        format!("{}-{}", self.options.model.name(), self.options.release.number())
    }

    fn library(&self) -> Node {
        let library = Node::new(LIBRARY, "modules-state").with_leaf("module-set-id", self.module_set());
        self.modules.iter().fold(library, |library, module| {
            let entry = Node::new(LIBRARY, "module")
                .with_leaf("name", &module.name)
                .with_leaf("revision", &module.revision)
                .with_leaf("namespace", &module.namespace);
            let entry = module.features.iter().fold(entry, |entry, feature| entry.with_leaf("feature", feature));
            library.with(entry.with_leaf("conformance-type", "implement"))
        })
    }

    fn hardware(&self) -> Node {
        let (part, image) = match self.options.model {
            Model::Cat9k => ("C9300-48P", "Catalyst L3 Switch Software (CAT9K_IOSXE)"),
            Model::C8000v => ("C8000V", "Virtual XE Software (X86_64_LINUX_IOSD-UNIVERSALK9-M)"),
        };
        let release = self.options.release.number();
        let chassis = Node::new(HARDWARE, "device-inventory")
            .with_leaf("hw-type", "hw-type-chassis")
            .with_leaf("hw-dev-index", 1)
            .with_leaf("part-number", part)
            .with_leaf("serial-number", &self.serial)
            .with_leaf("dev-name", "Chassis");
        let system = Node::new(HARDWARE, "device-system-data")
            .with_leaf("boot-time", self.wiring.boot.strftime("%Y-%m-%dT%H:%M:%S+00:00"))
            .with_leaf(
                "software-version",
                format!("Cisco IOS Software [IOSXE], {image}, Version {release}.1, RELEASE SOFTWARE"),
            )
            .with_leaf("unsaved-config", self.is_unsaved());
        Node::new(HARDWARE, "device-hardware-data")
            .with(Node::new(HARDWARE, "device-hardware").with(chassis).with(system))
    }

    fn vlans(&self) -> Node {
        let entry = |id: &str, name: &str, status: &str| {
            Node::new(VLANS, "vlan").with_leaf("id", id).with_leaf("name", name).with_leaf("status", status)
        };
        let configured = self.stores.running.select("native/vlan/vlan-list").into_iter().filter_map(|vlan| {
            let id = vlan.text_at("id").filter(|id| *id != "1")?;
            let unnamed = format!("VLAN{id:0>4}");
            Some(entry(id, vlan.text_at("name").unwrap_or(&unnamed), vlan.text_at("state").unwrap_or("active")))
        });
        configured.fold(Node::new(VLANS, "vlans").with(entry("1", "default", "active")), Node::with)
    }
}
