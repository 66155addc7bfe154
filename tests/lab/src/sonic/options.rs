//! What kind of switch to play.

use clap::{Parser, ValueEnum};

/// On the command line these are `--with NAME:KEY=VALUE`.
#[derive(Clone, Debug, Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
pub struct Options {
    #[arg(long, default_value = "master")]
    pub release: Release,
    #[arg(long, default_value = "frrcfgd")]
    pub routing: Routing,
    /// A build without the MLAG daemon, as stock builds are
    #[arg(long)]
    pub no_iccpd: bool,
    /// Demand a client certificate in place of the password
    #[arg(long)]
    pub certificate_login: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self::parse_from::<_, &str>([])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Release {
    #[value(name = "202411")]
    V202411,
    #[value(name = "202505")]
    V202505,
    #[value(name = "202511")]
    V202511,
    #[value(name = "202605")]
    V202605,
    Master,
}

impl Release {
    pub(super) fn build_version(self) -> String {
        let branch = self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        format!("SONiC.{branch}.1000-0a1b2c3d4")
    }

    /// Whether its models have a table or, given as `TABLE/field`, a field.
    pub(super) fn models(self, name: &str) -> bool {
        self >= match name {
            "BGP_GLOBALS_AF/advertise-all-vni" => Self::V202505,
            "DHCPV4_RELAY" => Self::V202511,
            "SAG" | "VLAN_INTERFACE/static_anycast_gateway" => Self::Master,
            "EVPN_ETHERNET_SEGMENT" | "EVPN_MH_GLOBAL" | "PORTCHANNEL/system_mac" => Self::Master,
            _ => Self::V202411,
        }
    }
}

/// Where FRR gets its configuration from. In every mode a Set of routing tables is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Routing {
    /// From all routing tables
    Frrcfgd,
    /// From fixed templates, as a switch is delivered
    Bgpcfgd,
    /// From its own files
    Split,
}
