//! The configuration that a device starts with.

use super::access::{ADDRESS, USERNAME};
use super::{CISCO_IA, Model, NATIVE, Options};
use crate::yang::escape;

const MODULE: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE";

/// The names of the built-in `GigabitEthernet` ports, the management port first.
pub(super) fn ports(model: Model) -> Vec<String> {
    match model {
        Model::Cat9k => ["0/0".to_owned()].into_iter().chain((1..=48).map(|port| format!("1/0/{port}"))).collect(),
        Model::C8000v => (1..=4).map(|port| port.to_string()).collect(),
    }
}

pub(super) fn config(hostname: &str, password: &str, options: &Options) -> String {
    let (hostname, release) = (escape(hostname), options.release.number());
    let (routed, vtp) = match options.model {
        Model::Cat9k => (
            "<switchport-conf><switchport>false</switchport></switchport-conf>",
            format!(r#"<vtp><mode xmlns="{MODULE}-vtp"><transparent/></mode></vtp>"#),
        ),
        Model::C8000v => ("", String::new()),
    };
    let mut management = Some(format!(
        "<description>Management</description>{routed}
         <ip><address><primary><address>{ADDRESS}</address><mask>255.255.255.0</mask></primary></address></ip>"
    ));
    let port = |name| {
        let settings = management.take().unwrap_or_default();
        format!("<GigabitEthernet><name>{name}</name>{settings}</GigabitEthernet>")
    };
    let ports: String = ports(options.model).into_iter().map(port).collect();
    // `netconf-yang` is a container that cannot stand empty, so it is given one setting.
    format!(
        r#"<config>
  <native xmlns="{NATIVE}">
    <version>{release}</version>
    <hostname>{hostname}</hostname>
    <username>
      <name>{USERNAME}</name><privilege>15</privilege>
      <secret><encryption>0</encryption><secret>{password}</secret></secret>
    </username>
    {vtp}
    <interface>{ports}</interface>
    <line><vty><first>0</first><last>15</last><login><local/></login></vty></line>
  </native>
  <netconf-yang xmlns="http://cisco.com/yang/cisco-self-mgmt">
    <cisco-ia xmlns="{CISCO_IA}"><snmp-community-string>traps</snmp-community-string></cisco-ia>
  </netconf-yang>
</config>"#
    )
}
