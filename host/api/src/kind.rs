//! The table of kinds. A compatible kind is a native one under another name, tied to one platform.

use linecard_intent::common::Section;

use crate::fabric::{self, FabricKind};

pub const GROUP: &str = "linecard.dev";
const COMPATIBLE_GROUP: &str = "config.cisco.vk";
pub const VERSION: &str = "v1alpha1";

/// What a kind is for. Kinds with one role share their Rust types and their controller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Device,
    Config,
    Defaults,
    DeviceGroup,
    InterfaceGroup,
    Template,
    Bundle,
    Revision,
    ApplyLog,
    Ledger,
    LedgerChunk,
    Provider,
    Operation,
    Rollout,
    Fabric,
    FabricRecord,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind {
    pub name: &'static str,
    pub group: &'static str,
    pub plural: &'static str,
    pub short_names: &'static [&'static str],
    pub role: Role,
    /// The only platform that objects of a compatible kind reach.
    pub platform: Option<&'static str>,
}

type Names = &'static [&'static str];

const fn native(role: Role, name: &'static str, plural: &'static str, short_names: Names) -> Kind {
    Kind { name, group: GROUP, plural, short_names, role, platform: None }
}

const fn tied(platform: &'static str, role: Role, name: &'static str, plural: &'static str, short: Names) -> Kind {
    Kind { name, group: COMPATIBLE_GROUP, plural, short_names: short, role, platform: Some(platform) }
}

/// Each is a config whose spec is one section of `wit/common.yaml`, or one entry of it.
const TYPED: &[Kind] = &[
    native(Role::Config, "AccessControlList", "accesscontrollists", &["acl"]),
    native(Role::Config, "Banner", "banners", &[]),
    native(Role::Config, "BGP", "bgps", &[]),
    native(Role::Config, "BGPPeer", "bgppeers", &["peer"]),
    native(Role::Config, "Certificate", "certificates", &[]),
    native(Role::Config, "DNS", "dnses", &[]),
    native(Role::Config, "EVPNInstance", "evpninstances", &["evi"]),
    native(Role::Config, "Interface", "interfaces", &["int"]),
    native(Role::Config, "ISIS", "isises", &[]),
    native(Role::Config, "ManagementAccess", "managementaccesses", &[]),
    native(Role::Config, "NTP", "ntps", &[]),
    native(Role::Config, "OSPF", "ospfs", &[]),
    native(Role::Config, "PIM", "pims", &[]),
    native(Role::Config, "PrefixSet", "prefixsets", &[]),
    native(Role::Config, "RoutingPolicy", "routingpolicies", &[]),
    native(Role::Config, "SNMP", "snmps", &[]),
    native(Role::Config, "StaticRoute", "staticroutes", &[]),
    native(Role::Config, "Syslog", "syslogs", &[]),
    native(Role::Config, "User", "users", &[]),
    native(Role::Config, "VLAN", "vlans", &[]),
    native(Role::Config, "VRF", "vrfs", &[]),
    native(Role::Config, "VTEP", "vteps", &[]),
];

const COMPATIBLE: &[Kind] = &[
    tied("iosxe", Role::Config, "IOSXEConfig", "iosxeconfigs", &[]),
    tied("iosxe", Role::Defaults, "IOSXEConfigDefaults", "iosxeconfigdefaults", &[]),
    tied("iosxe", Role::DeviceGroup, "IOSXEDeviceGroupConfig", "iosxedevicegroupconfigs", &[]),
    tied("iosxe", Role::InterfaceGroup, "IOSXEInterfaceGroupConfig", "iosxeinterfacegroupconfigs", &[]),
    tied("iosxe", Role::Template, "IOSXETemplate", "iosxetemplates", &[]),
    tied("iosxe", Role::Bundle, "IOSXEConfigBundle", "iosxeconfigbundles", &[]),
    tied("iosxe", Role::Revision, "IOSXEConfigRevision", "iosxeconfigrevisions", &[]),
    tied("iosxe", Role::ApplyLog, "IOSXEConfigApplyLog", "iosxeconfigapplylogs", &["iosxelog"]),
    tied("nxos", Role::Config, "NXOSConfig", "nxosconfigs", &[]),
];

impl Role {
    const ALL: &[Self] = &[
        Self::Device,
        Self::Config,
        Self::Defaults,
        Self::DeviceGroup,
        Self::InterfaceGroup,
        Self::Template,
        Self::Bundle,
        Self::Revision,
        Self::ApplyLog,
        Self::Ledger,
        Self::LedgerChunk,
        Self::Provider,
        Self::Operation,
        Self::Rollout,
        Self::FabricRecord,
    ];

    /// The first kind with this role, which is one of Linecard's own.
    pub const fn native(self) -> &'static Kind {
        match self {
            Self::Device => &const { native(Self::Device, "Device", "devices", &["dev"]) },
            Self::Config => &const { native(Self::Config, "DeviceConfig", "deviceconfigs", &["devcfg"]) },
            Self::Defaults => &const { native(Self::Defaults, "ConfigDefaults", "configdefaults", &["cfgdef"]) },
            Self::DeviceGroup => {
                &const { native(Self::DeviceGroup, "DeviceGroupConfig", "devicegroupconfigs", &["devgroup"]) }
            }
            Self::InterfaceGroup => {
                &const { native(Self::InterfaceGroup, "InterfaceGroupConfig", "interfacegroupconfigs", &["ifgroup"]) }
            }
            Self::Template => &const { native(Self::Template, "ConfigTemplate", "configtemplates", &["cfgtpl"]) },
            Self::Bundle => &const { native(Self::Bundle, "ConfigBundle", "configbundles", &["cfgbundle"]) },
            Self::Revision => &const { native(Self::Revision, "ConfigRevision", "configrevisions", &["cfgrev"]) },
            Self::ApplyLog => &const { native(Self::ApplyLog, "ApplyLog", "applylogs", &["cfglog"]) },
            Self::Ledger => &const { native(Self::Ledger, "DeviceLedger", "deviceledgers", &[]) },
            Self::LedgerChunk => &const { native(Self::LedgerChunk, "DeviceLedgerChunk", "deviceledgerchunks", &[]) },
            Self::Provider => &const { native(Self::Provider, "Provider", "providers", &[]) },
            Self::Operation => &const { native(Self::Operation, "DeviceOperation", "deviceoperations", &["devop"]) },
            Self::Rollout => &const { native(Self::Rollout, "RolloutPolicy", "rolloutpolicies", &["rollpol"]) },
            Self::Fabric => FabricKind::Fabric.kind(),
            Self::FabricRecord => &fabric::RECORD,
        }
    }

    /// Every kind with this role, the native one first.
    pub fn kinds(self) -> impl Iterator<Item = &'static Kind> {
        Kind::all().filter(move |kind| kind.role == self)
    }
}

impl Kind {
    /// The native kinds, then the compatible ones, the typed ones and the fabric's.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let fabric = FabricKind::ALL.map(FabricKind::kind);
        Role::ALL.iter().map(|role| role.native()).chain(COMPATIBLE).chain(TYPED).chain(fabric)
    }

    pub fn find(api_version: &str, name: &str) -> Option<&'static Self> {
        let group = api_version.strip_suffix(VERSION)?.strip_suffix('/')?;
        Self::all().find(|kind| kind.group == group && kind.name == name)
    }

    /// Whether kubectl would take `typed` for this kind.
    pub fn is_called(&self, typed: &str) -> bool {
        let typed = typed.strip_suffix(self.group).and_then(|rest| rest.strip_suffix('.')).unwrap_or(typed);
        [self.name, self.plural].iter().chain(self.short_names).any(|name| name.eq_ignore_ascii_case(typed))
    }

    pub fn api_version(&self) -> String {
        format!("{}/{VERSION}", self.group)
    }

    /// The name of its CustomResourceDefinition.
    pub fn crd_name(&self) -> String {
        format!("{}.{}", self.plural, self.group)
    }

    pub fn is_compatible(&self) -> bool {
        self.platform.is_some()
    }

    pub fn is_typed(&self) -> bool {
        self.role == Role::Config && !self.is_compatible() && self != Role::Config.native()
    }

    /// Whether the operator does without its CRD.
    pub fn is_optional(&self) -> bool {
        self.is_compatible() || self.is_typed() || self.role == Role::Operation || self.group == fabric::GROUP
    }

    /// The part of the common model that a typed kind fills.
    pub fn section(&self) -> Option<Section> {
        self.is_typed().then(|| Section::of(self.name)).flatten()
    }

    pub fn is_namespaced(&self) -> bool {
        !matches!(self.role, Role::Defaults | Role::Provider)
    }

    /// Whether objects of this kind may apply to a device of `platform`.
    pub fn reaches(&self, platform: &str) -> bool {
        self.platform.is_none_or(|own| own == platform)
    }

    /// The one platform that a compatible kind configures.
    pub fn only_platform(&self) -> Option<&'static str> {
        self.platform
    }

    /// The kind that goes with this one in another role, such as a config's revisions. Native if there is none.
    pub fn related(&self, role: Role) -> &'static Self {
        role.kinds().find(|kind| kind.platform == self.platform).unwrap_or(role.native())
    }

    /// The label that names the config behind a revision or apply log.
    pub fn config_label(&self) -> String {
        format!("{}/config", self.group)
    }

    /// The label that names the bundle behind a config.
    pub fn bundle_label(&self) -> String {
        format!("{}/bundle", self.group)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_is_found_by_its_own_names() {
        for kind in Kind::all() {
            assert_eq!(Kind::find(&kind.api_version(), kind.name), Some(kind));
            assert_eq!(Kind::find(&format!("{}/v2", kind.group), kind.name), None);
        }
    }

    #[test]
    fn a_related_kind_never_belongs_to_another_platform() {
        for kind in Kind::all() {
            let related = kind.related(Role::Revision);
            assert_eq!(related.role, Role::Revision);
            assert!(related.platform.is_none() || related.platform == kind.platform);
        }
    }
}
