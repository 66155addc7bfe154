//! From wiring and VPCs to configured switches.

mod command_line;
mod frr;
mod operator;

use linecard_e2e::{Arista, Device, Manifest, Nexus, Sonic};

const WIRING: &str = include_str!("../../../../examples/fabric/wiring.yaml");
const VPCS: &str = include_str!("../../../../examples/fabric/vpcs.yaml");
const EXTERNAL: &str = include_str!("../../../../examples/fabric/external.yaml");

/// The switches of `examples/fabric`.
struct Switches {
    spine_1: Nexus,
    spine_2: Sonic,
    leaf_1: Nexus,
    leaf_2: Arista,
    leaf_3: Arista,
    leaf_4: Sonic,
}

impl Switches {
    fn start() -> Self {
        Self {
            spine_1: Nexus::start("spine-1"),
            spine_2: Sonic::start("spine-2"),
            leaf_1: Nexus::start("leaf-1"),
            leaf_2: Arista::start("leaf-2"),
            leaf_3: Arista::start("leaf-3"),
            leaf_4: Sonic::start("leaf-4"),
        }
    }

    fn manifests(&self) -> Vec<Manifest> {
        let Self { spine_1, spine_2, leaf_1, leaf_2, leaf_3, leaf_4 } = self;
        let spines = [spine_1.manifests(), spine_2.manifests()].concat();
        [spines, leaf_1.manifests(), leaf_2.manifests(), leaf_3.manifests(), leaf_4.manifests()].concat()
    }

    fn all(&self) -> [&dyn Device; 6] {
        [&*self.spine_1, &*self.spine_2, &*self.leaf_1, &*self.leaf_2, &*self.leaf_3, &*self.leaf_4]
    }

    fn writes(&self) -> [u64; 6] {
        self.all().map(|it| it.stats().writes)
    }

    /// Those that were written since [`Self::writes`] gave `before`.
    fn written_since(&self, before: [u64; 6]) -> Vec<&str> {
        let all = self.all().into_iter().zip(before);
        all.filter(|(it, before)| it.stats().writes != *before).map(|(it, _)| it.name()).collect()
    }
}
