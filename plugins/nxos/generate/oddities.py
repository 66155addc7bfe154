"""What the map does not say, or says only as hints. Patterns match the end of a key."""

import re
from dataclasses import dataclass, field

# The section of the device model that is a family's whole document. The other families hold lists.
SECTIONS = {
    **{name: f"system.{name}" for name in ("clock", "hypershield", "nxapi", "ssh")},
    "bgp": "routing.bgp",
    "pim": "routing.pim",
    "interface_nve": "interfaces.nve",
}

# Their entries are compared whole, so they are read without the defaults that a device adds.
WHOLE = ("ip_access_list", "ipv6_access_list", "ip_prefix_list", "ipv6_prefix_list", "route_map", "community_list")


@dataclass(frozen=True)
class Interfaces:
    family: str
    dn: str
    prefix: str
    kind: str


INTERFACES = {
    "ethernets": Interfaces("interface_ethernet", "sys/intf/phys-[{id}]", "eth", "slot_and_port"),
    "port_channels": Interfaces("interface_port_channel", "sys/intf/aggr-[{id}]", "po", "int(1,4096)"),
    "loopbacks": Interfaces("interface_loopback", "sys/intf/lb-[{id}]", "lo", "int(0,1023)"),
    "vlans": Interfaces("interface_vlan", "sys/intf/svi-[{id}]", "vlan", "int(1,4094)"),
    "management": Interfaces("interface_management", "sys/mgmt-[{id}]", "mgmt", "management_port"),
    "subinterfaces": Interfaces("interface_subinterface", "sys/intf/encrtd-[{id}]", "", "int(1,4094)"),
}

# Classes with several naming properties: the member that gives each, and what an omitted one stands for.
NEXT_HOP = {"nhIf": "interface or=unspecified", "nhVrf": "vrf default=default"}
KEYS = {
    "bgpInterLeakP": {"proto": "protocol", "inst": "protocol_instance default=none"},
    "bgpPeer": {"addr": "ip optional"},
    "bgpPeerIf": {"id": "interface optional"},
    "dhcpRelayAddr": {"vrf": "vrf default=none", "address": "address"},
    "esgMatchConnectedEpV4": {"vrf": "vrf", "addr": "address"},
    "esgMatchConnectedEpV6": {"vrf": "vrf", "addr": "address"},
    "hsrpGroup": {"id": "id", "af": "address_family default=ipv4"},
    "ipv4Addr": {"addr": "address"},
    "ipv4Nexthop": {"nhAddr": "address default=0.0.0.0", **NEXT_HOP},
    "ipv6Nexthop": {"nhAddr": "address default=::", **NEXT_HOP},
    "ospfInterLeakP": {"proto": "protocol", "inst": "protocol_instance default=none", "asn": "asn default=none"},
    "pimAcastRPPeer": {"addr": "address", "rpSetAddr": "set_address"},
    "pimRPGrpList": {"grpListName": "group_list"},
    "sflowReceiver": {"rcvrAddress": "address", "rcvrVrfName": "vrf default=default"},
    "snmpHost": {"hostName": "host", "udpPortID": "udp_port default=162"},
    "spanSourceIntf": {"id": "interface"},
    "telemetryDest": {"addr": "ip_address", "port": "port"},
}

# Names of the objects on the way to a key, where no list gives them.
NAMES = {
    "aaaUserDomain": "all",
    "analyticsFwdInstTarget": "0",
    "analyticsInst": "analytics",
    "arpVpcDom": "{domain_id}",
    "dnsProf": "default",
    "ndVpcDom": "{domain_id}",
    "nvoEp": "1",
    "ospfInst": "{ospf.process}",
    "platformNVE": "1",
    "sasSvcInstance": "hypershield",
}

# Booleans that are one word in a property's comma list, by property and key. `!` marks the inverse.
FLAGS = {
    "bfdIf.ctrl": {"optimize_subinterface": "opt-subif", "per_link": "pc-per-link"},
    "bgpAddlPath.capability": {
        "additional_paths_send": "send",
        "additional_paths_receive": "receive",
        "additional_paths_install_backup": "install-bkup",
    },
    "bgpPeer(Cont|If)?.ctrl": {
        "bfd": "bfd",
        "dont_capability_negotiate": "cap-neg-off",
        "disable_connected_check": "dis-conn-check",
        "dynamic_capability": "!no-dyn-cap",
    },
    "bgpPeerAf.ctrl": {
        "advertisement_interval": "advertisement-interval",
        "allowas_in": "allow-self-as",
        "default_originate": "default-originate",
        "disable_peer_as_check": "dis-peer-as-check",
        "next_hop_self": "nh-self",
        "next_hop_self_all": "nh-self-all",
        "route_reflector_client": "rr-client",
        "suppress_inactive": "suppress-inactive",
    },
    "flowRecord.collectParams": {
        "collect_counter_bytes": "count-bytes",
        "collect_counter_packets": "count-pkts",
        "collect_timestamp_sys_uptime_first": "ts-first",
        "collect_timestamp_sys_uptime_last": "ts-recent",
    },
    "flowRecord.matchParams": {
        "match_datalink_ethertype": "ethertype",
        "match_datalink_mac_destination_address": "dst-mac",
        "match_datalink_mac_source_address": "src-mac",
        "match_datalink_vlan": "vlan",
        "match_ip_protocol": "protocol",
        "match_ip_tos": "tos",
        "match_ipv4_destination_address": "dst-ipv4",
        "match_ipv4_source_address": "src-ipv4",
        "match_ipv6_destination_address": "dst-ipv6",
        "match_ipv6_source_address": "src-ipv6",
        "match_transport_destination_port": "dst-port",
        "match_transport_source_port": "src-port",
    },
    "hsrpGroup.ctrl": {"preempt": "preempt"},
    "hsrpIf.ctrl": {"use_bia": "bia"},
    "icmpv4If.ctrl": {"port_unreachable": "port-unreachable", "redirects": "redirect", "unreachables": "unreachable"},
    "icmpv6If.ctrl": {"redirects": "redirect", "unreachables": "unreachables"},
    "ipv4Route.ctrl": {"bfd": "bfd", "pervasive": "pervasive"},
    "ipv6Addr.ctrl": {"eui64": "eui64"},
    "isisDom.ctrl": {"log_adjacency_changes": "log-adj-changes"},
    "isisDomAf.ctrl": {"adjacency_check": "adj-check"},
    "l2BD.ctrl": {"policy_enforce_vlan": "policy-enforced", "untagged": "untagged"},
    "ndIf.ctrl": {
        "managed_config_flag": "managed-cfg",
        "other_config_flag": "other-cfg",
        "redirects": "redirects",
        "suppress_ra": "suppress-ra",
        "suppress_ra_mtu": "suppress-ra-mtu",
    },
    "ospfArea.ctrl": {
        "no_summary": "!summary",
        "nssa_no_redistribution": "!redistribute",
        "nssa_translate_type7_suppress_fa": "suppress-fa",
    },
    "ospfDom.ctrl": {"bfd": "bfd", "name_lookup": "name-lookup", "passive_interface_default": "default-passive"},
    "ospfDom.discardRoute": {"discard_route_external": "ext", "discard_route_internal": "int"},
    "ospfIf.ctrl": {"advertise_subnet": "advert-subnet", "mtu_ignore": "mtu-ignore"},
    "ospfMaxMetricLsaP.ctrl": {
        "external_lsa": "external-lsa",
        "include_stub": "stub",
        "on_startup": "startup",
        "summary_lsa": "summary-lsa",
    },
    "stpInst.ctrl": {
        "port_type_edge_bpdufilter_default": "extchp-bpdu-filter",
        "port_type_edge_bpduguard_default": "extchp-bpdu-guard",
        "port_type_edge_default": "extchp-edge",
    },
    "(l1PhysIf|pcAggrIf).userCfgdFlags": {
        "enabled": "admin_layer",
        "mac_address": "admin_router_mac",
        "mtu": "admin_mtu",
        "shutdown": "admin_state",
    },
}

# Properties that only say that another one is in use, with the value that says so.
COMPANIONS = {
    "analyticsEvents.tosEnable": "true",
    "analyticsEvents.ttlMatchEnable": "true",
    "bgpPeer.asnType": "none",
    "bgpPeerCont.asnType": "none",
    "bgpPeerIf.asnType": "none",
    "hsrpGroup.ipObtainMode": "admin",
    "hsrpIf.macRefreshIntvlCfg": "enabled",
    "hsrpInst.extendedHoldIntvlCfg": "enabled",
    "nvoEvpnMultisiteBordergw.state": "enabled",
    "spanErspanOriginIp.isGlobal": "true",
    "spanErspanOriginIp.isGlobalv6": "true",
    "stpVlan.rootMode": "enabled",
    "syslogFile.adminState": "enabled",
    "syslogSourceInterface.adminState": "enabled",
}


@dataclass(frozen=True)
class Odd:
    """How one key differs from what its mappings suggest. `<if>` is the interface's name."""

    # The property to take, of several that the key feeds.
    prop: str = ""
    # `named` if the value is in a path, `each` for several, `exists` for a boolean that is an object.
    form: str = ""
    path: str = ""
    # What stands in brackets after these classes.
    names: dict[str, str] = field(default_factory=dict)
    target: str = ""
    kind: str = ""
    modifiers: str = ""
    skip: bool = False


ACCESS_GROUP = "/aclEntity/%saclAF/aclPolicy/acl%s/aclIf[name=<if>]!/aclInst!"
# Keys that Network as Code lacks, for classes that Cisco's Terraform provider writes, with the family of each.
OWN_KEYS = {
    f"interfaces.{entries}[].{key}_{way}": family
    for entries, family in [
        ("ethernets", "interface_ethernet"),
        ("port_channels", "interface_port_channel"),
        ("loopbacks", "interface_loopback"),
        ("vlans", "interface_vlan"),
        ("ethernets[].subinterfaces", "interface_subinterface"),
        ("port_channels[].subinterfaces", "interface_subinterface"),
    ]
    for key in ("ip.access_group", "ipv6.traffic_filter")
    for way in ("in", "out")
}
BUNDLE = "/interfaceEntity/pcAggrIf[id=po{%s}]"
MEMBER = BUNDLE + "/pcRsMbrIfs[tDn=sys/intf/phys-[<if>]]"
TARGET = "rtctrlRttP[type=%s]!/rtctrlRttEntry[rtt=%s]"
AUTO = "route-target:unknown:0:0"
UNICAST, EVPN = "rtctrlAfCtrl[type={address_family}]!/", "rtctrlAfCtrl[type=l2vpn-evpn]!/"
PRIMARY = "[addr={%s}](type=primary)"


def route_targets(key: str, suffix: str, start: str) -> dict[str, Odd]:
    both = "&".join(start + TARGET % (direction, AUTO) for direction in ("import", "export"))
    return {
        rf"{key}\.route_target_both_auto{suffix}": Odd(form="exists", path=both),
        **{
            rf"{key}\.route_target_{direction}s{suffix}\[\]": Odd(path=start + TARGET % (direction, "{}"))
            for direction in ("import", "export")
        },
    }


def reference(target: str) -> Odd:
    return Odd(names={"*": f"[tDn=sys/{target}-[{{}}]]"}, kind="name")


ODDITIES: dict[str, Odd] = {
    # `normalize` turns these into entries of `group_lists`.
    r"rps\[\]\.(group_list|bidir|override|group_lists\[\]\.address)": Odd(skip=True),
    # It does not read back, so a route map that has it could never be seen to match.
    r"\.set_policy_tag": Odd(skip=True),
    r"^vpc\.domain_id": Odd(prop="id", modifiers="anchor"),
    r"^routing\.bgp\.asn": Odd(modifiers="anchor"),
    r"^feature\.(nxapi|ssh|scp_server|sftp_server|tacacs)": Odd(kind="stays_enabled", modifiers="permanent"),
    r"^feature\.\w+": Odd(kind="feature", modifiers="supports"),
    **{
        rf"^feature_set\.{name}": Odd(names={"*": f"[name={name}]!"}, prop="adminSt", kind="feature")
        for name in ("fex", "mpls", "virtualization")
    },
    r"^interfaces\.\w+\[\](\.subinterfaces\[\])?\.vrf": Odd(prop="tDn", modifiers="disruptive"),
    r"^interfaces\.\w+\[\](\.subinterfaces\[\])?\.shutdown": Odd(kind="bool(down,up)", modifiers="disruptive"),
    r"\.switchport\.enabled": Odd(kind="bool(Layer2,Layer3)", modifiers="disruptive"),
    r"\.switchport\.(mode|access_vlan|trunk_native_vlan)|^interfaces\..*\.(mtu|speed)": Odd(modifiers="disruptive"),
    r"\.channel_group": Odd(form="named", path=MEMBER % "", kind="int(1,4096)", modifiers="disruptive"),
    r"\.channel_group_mode": Odd(path=BUNDLE % "channel_group", modifiers="permanent disruptive"),
    r"\.channel_group_force": Odd(path=MEMBER % "channel_group"),
    r"\.vpc_id": Odd(
        form="named", path="/vpcEntity/vpcInst/vpcDom/vpcIf[id={}]!/vpcRsVpcConf(tDn=sys/intf/aggr-[<if>])"
    ),
    r"\.ip\.access_group_in": Odd(path=ACCESS_GROUP % ("ipv4", "Ingress"), target="name", kind="name"),
    r"\.ip\.access_group_out": Odd(path=ACCESS_GROUP % ("ipv4", "Egress"), target="name", kind="name"),
    r"\.ipv6\.traffic_filter_in": Odd(path=ACCESS_GROUP % ("ipv6", "Ingress"), target="name", kind="name"),
    r"\.ipv6\.traffic_filter_out": Odd(path=ACCESS_GROUP % ("ipv6", "Egress"), target="name", kind="name"),
    r"\.ip\.address": Odd(names={"*": PRIMARY % ""}, modifiers="disruptive"),
    r"\.ip\.tag": Odd(names={"*": PRIMARY % "ip.address"}),
    r"\.ip\.dhcp_relay_information_option": Odd(kind="bool(relay-info,none)"),
    r"\.ospf\.process": Odd(
        form="named", path="/ospfEntity/ospfInst[name={}]/ospfDom[name={vrf|default}]/ospfIf[id=<if>]", kind="name"
    ),
    r"\.evpn_multisite_dci_tracking": Odd(form="exists", path="nvoMultisiteIfTracking(tracking=dci)"),
    r"\.evpn_multisite_fabric_tracking": Odd(form="exists", path="nvoMultisiteIfTracking(tracking=fabric)"),
    r"\.switchport\.block|\.flow_records\[\]\.(collect|match)|^lldp\.tlv_select": Odd(modifiers="many"),
    r"\.pause_pfc_cos": Odd(kind="int(0,7)", modifiers="bits"),
    **{
        rf"\.flow_filters\[\]\.{name}_acl": Odd(prop="aclName", names={"*": f"[name={name}](fltType={name})!"})
        for name in ("ipv4", "ipv6", "ce")
    },
    **{
        rf"\.{key}_{direction}": Odd(prop=prop, names={"*": f"[direction={direction}]!"})
        for key, prop in (("route_map", "rtMap"), ("prefix_list", "list"))
        for direction in ("in", "out")
    },
    **route_targets(r"^evpn\.vnis\[\]", "", ""),
    **route_targets(r"\.address_families\[\]", "", UNICAST),
    **route_targets(r"\.address_families\[\]", "_evpn", EVPN),
    **{
        rf"^vrfs\[\].*\.{direction}_map": Odd(path=f"{UNICAST}rtctrlRttP[type={direction}]!/rtctrlMapP!")
        for direction in ("import", "export")
    },
    r"\.entries\[\]\.ge": Odd(prop="fromPfxLen"),
    r"\.entries\[\]\.le": Odd(prop="toPfxLen"),
    r"\.match_ip_address_prefix_list|\.match_ip_next_hop_prefix_list": reference("rpm/pfxlistv4"),
    r"\.match_ipv6_address_prefix_list": reference("rpm/pfxlistv6"),
    r"\.match_ip_address_access_list": reference("acl/ipv4/name"),
    r"\.match_ip_address": reference("rpm/accesslist"),
    r"\.match_community_exact_match": Odd(kind="bool(exact,sub-group)"),
    r"\.set_community": Odd(prop="community", form="each"),
    r"\.match_vlans": Odd(form="each"),
    r"^logging\.(monitor|console)_severity": Odd(prop="severity"),
    r"^snmp\.hosts\[\]\.community|\.rmon_events\[\]\.trap|\.authentication_md5_key_string": Odd(modifiers="secret"),
    r"\.keepalive\.precedence": Odd(prop="precValue", modifiers="with=tosCfgType=precedence-value"),
    r"\.keepalive\.tos": Odd(prop="tosValue", modifiers="with=tosCfgType=tos-value"),
    r"\.keepalive\.tos_byte": Odd(modifiers="with=tosCfgType=tos-byte"),
}

# A secret and the key that says how it is encoded.
ENCODINGS = {
    "password_type": "password",
    "password_encryption_type": "password",
    "encryption_type": "key_string",
    "key_encryption": "key",
    "test_password_type": "test_password",
}

ROUTED = "if=switchport.enabled=false unless=channel_group"
ADDRESSED = [f"/ipv{v}Entity/ipv{v}Inst/ipv{v}Dom[name={{vrf|default}}]/ipv{v}If[id=<if>]!" for v in (4, 6)]
IN_DEFAULT_VRF = ("nwRtVrfMbr!", "implies tDn=sys/inst-default")
STARTS_UP = (".", "starts adminSt=up")
ISIS = ("/isisEntity/isisInternalIf[id=<if>]!", "implies dom={vrf|default} v4enable=true if=isis.instance_name")
PORT = [
    (".", "starts adminSt=up layer=Layer2 userCfgdFlags~admin_layer"),
    (".", f"implies accessVlan=unknown nativeVlan=unknown trunkVlans=1-4094 userCfgdFlags~admin_state {ROUTED}"),
    (IN_DEFAULT_VRF[0], f"{IN_DEFAULT_VRF[1]} {ROUTED}"),
    *((path, f"implies {ROUTED}") for path in ADDRESSED),
    ISIS,
]
LOGICAL = [STARTS_UP, IN_DEFAULT_VRF, *((path, "implies") for path in ADDRESSED), ISIS]
CRITERIA = [(".", f"implies criteria={it}") for it in ("exact", "inexact if=ge", "inexact if=le")]

# By list or family: the paths and rows of what is written although no key names it.
IMPLIED = {
    "interfaces.ethernets[]": PORT,
    "interfaces.port_channels[]": PORT,
    "interfaces.loopbacks[]": LOGICAL,
    "interfaces.vlans[]": LOGICAL,
    "interfaces.ethernets[].subinterfaces[]": [STARTS_UP, ISIS],
    "interfaces.port_channels[].subinterfaces[]": [STARTS_UP, ISIS],
    "interface_nve": [("nvoEps/nvoEp[epId=1]!", "implies adminSt=enabled")],
    "ip_prefix_lists[].entries[]": CRITERIA,
    "ipv6_prefix_lists[].entries[]": CRITERIA,
}


def oddity(key: str) -> Odd:
    return next((odd for pattern, odd in ODDITIES.items() if re.search(f"(?:{pattern})$", key)), Odd())


def flag_word(cls: str, prop: str, key: str) -> str | None:
    tables = (words for pattern, words in FLAGS.items() if re.fullmatch(pattern, f"{cls}.{prop}"))
    return next(tables, {}).get(key.rpartition(".")[2])
