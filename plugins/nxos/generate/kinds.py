"""Infers a key's kind from its property, since the Network as Code schema is not at hand."""

import ipaddress
import re

from model import Mapping, Model, Spec

LARGEST = 2**32 - 1
LONGEST = 256

LEVELS = {"l1": "level-1", "l2": "level-2", "l12": "level-1-2"}
LEVELS |= {"noL1": "no-level-1", "noL2": "no-level-2", "noL12": "no-level-1-2"}

# By `class.property`: the words of a device that intent spells otherwise.
RESPELLED: dict[str, dict[str, str]] = {
    r"bfdAuthP\.type": {"sha1": "keyed-sha1", "met-sha1": "meticulous-keyed-sha1"},
    r"hsrpIf\.version": {"v1": "1", "v2": "2"},
    r"ipv4Inst\.hardwareEcmpHashPolynomial": {"CRC16": "crc16", "CRC32HI": "crc32hi"},
    r"isisDom\.authTypeLvl.": {"clear": "cleartext"},
    r"isisDom\.(isType|passiveDflt)|isisInternalIf\.(cktT|passive)": LEVELS,
    r"isisDomAf\.type": {"v4": "ipv4-unicast", "v6": "ipv6-unicast"},
    r"isisDomAf\.mtType": {"st": "standard", "mt": "multi-topology", "mtt": "multi-topology-transition"},
    r"isisOverload\.adminSt": {
        "always-on": "always",
        "bootup": "on-startup",
        "bgp-converge": "on-startup-wait-for-bgp",
        "bgp-converge-max-wait": "on-startup-wait-for-bgp-max-wait",
    },
    r"ospfArea\.authType": {"md5": "message-digest"},
    r"ospfIf\.nwT": {"p2p": "point-to-point", "bcast": "broadcast"},
    r"ptpPtpIf\.transport": {"eth": "ethernet"},
    r"rtmapSetPathSelection\.psAdvertise": {
        "ps-all": "all",
        "ps-bestplus": "backup",
        "ps-best2": "best2",
        "ps-mpath": "multipaths",
    },
    r"stpIf\.linkType": {"p2p": "point-to-point"},
    r"sviIf\.medium": {"bcast": "broadcast"},
    r"aaaUser\.shelltype": {"shellbash": "bash", "shellvsh": "vsh"},
}

# By `class.property`: kinds that the model's types do not show.
KINDS = {
    r"ipv.aclACE\.(src|dst)Port[12]": "port",
    r"ipv4aclACE\.protocol(Mask)?": "protocol|enum(ethertype,udf)",
    r"ipv6aclACE\.protocol(Mask)?": "protocol6|enum(udf)",
    r"ipv4aclACE\.(src|dst)PrefixLength": "int(0,32)",
    r"ipv6aclACE\.(src|dst)PrefixLength": "int(0,128)",
    r"ipv.aclACE\.(src|dst)Prefix": "host",
    r"ipqosDscp\.val|ipqosPolice\.\w+DscpTransmit": "dscp",
    r"ospf(v3)?(Area\.id|If\.area)": "area",
    r"(rtctrlDom|rtctrlBDEvi)\.rd": "distinguisher",
    r"rtctrlRttEntry\.rtt": "route_target",
    r"\w+InterLeakP\.asn": "asn|enum(none)",
    r"bgp\w+\.(asn|localAsn)": "asn",
    r"bgpDom\.clusterId": "host",
    r"bgp(Peer|AdvPrefix|AggAddr)\.addr|ptpPtpPeer\.id|sflowReceiver\.rcvrAddress": "address",
    r"esgMatchConnectedEpV4\.addr": "ipv4_prefix",
    r"esgMatchConnectedEpV6\.addr": "ipv6_prefix",
    r"ipv4If\.unnumbered": "interface",
    r"rtregcomItem\.community": "community",
    r"(bgp|isis|ospf|ospfv3|pim)Dom\.name": "other_vrf",
    r"(datetimeNtpProvider|aaaTacacsPlusProvider|aaaProviderRef)\.name": "host",
    r"snmpHost\.hostName|syslogRemoteDest\.host|telemetryDest\.addr": "host",
    r"ipv4Addr\.addr|ipv4Route\.prefix|pimRPGrpList\.grpListName": "ipv4_prefix",
    r"ipv6Route\.prefix": "ipv6_prefix",
    r"ipv6Addr\.addr": "address",
    r"ipv4Nexthop\.nhAddr|pimStaticRP\.addr|pimAcastRPPeer\.\w+": "ipv4",
    r"ipv6Nexthop\.nhAddr": "ipv6",
    r"aaaP(re|ost)LoginBanner\.message": "lines(10240)",
    r"telemetrySensorPath\.path": "text(256)",
    r"l2BD\.fabEncap|l1PhysIf\.\w+Vlan|pcAggrIf\.\w+Vlan|ptpPtpIf\.vlan": "int(1,4094)",
    r"(l2BD\.accEncap|l3Inst\.encap|rtctrlBDEvi\.encap)": "int(1,16777215)",
    r"(stpVlan|platformInfraVlan)\.id|spanSourceVlan\.vlan|esgMatchVlan\.vlanId": "vlans",
    r"nvoNw\.mcastGroup": "ipv4",
    r"nvoEvpnMultisiteBordergw\.dfElectionTime": "decimal(0,1000)",
    r"l1PhysIfExtended\.stormCtrl\w+Level|pcAggrIfExtended\.stormCtrl\w+Level": "decimal(0,100)",
    r"vpcKeepalive\.precValue": "precedence",
    r"vpcKeepalive\.tosValue": "type_of_service",
    r"vpcPeerLink\.id": "int(1,4096)",
}

BOOLEAN_WORDS = [("enabled", "disabled"), ("enable", "disable"), ("on", "off")]


def kind_of(model: Model, mapping: Mapping, prop: str) -> str:
    spec, name = model.spec(mapping.cls, prop), f"{mapping.cls}.{prop}"
    for pattern, kind in KINDS.items():
        if re.fullmatch(pattern, name):
            return kind
    if words := boolean_words(mapping):
        return "bool({},{})".format(*words)
    if "vlan-set" in mapping.hints:
        return "vlans"
    if spec["type"] == "bool":
        return "bool"
    if spec["type"] == "enum":
        return enumeration(model, mapping, name, spec)
    if spec["type"] == "int":
        names = spec.get("named_values")
        return f"int({spec.get('min', 0)},{spec.get('max', LARGEST)})" + (f"|enum({','.join(names)})" if names else "")
    return "name" if mapping.naming or prop == "tDn" else textual(spec)


def boolean_words(mapping: Mapping) -> tuple[str, str] | None:
    for hint in mapping.hints:
        if found := re.fullmatch(r"true=>([\w-]+)\|false=>([\w-]+)", hint):
            return found[1], found[2]
    return next((words for words in BOOLEAN_WORDS if set(words) == set(mapping.hints)), None)


def enumeration(model: Model, mapping: Mapping, name: str, spec: Spec) -> str:
    intent = {device: word for table in mapping.value_maps for word, device in model.value_maps[table].items()}
    if "dscp_int_to_string_map" in mapping.value_maps:
        intent = {}
    for pattern, words in RESPELLED.items():
        if re.fullmatch(pattern, name):
            intent |= words
    spelled = [word if intent.get(word, word) == word else f"{intent[word]}={word}" for word in spec["enum"]]
    return f"enum({','.join(word for word in spelled if word and ' ' not in word)})"


def textual(spec: Spec) -> str:
    example = spec.get("example", "")
    if re.fullmatch(r"([0-9A-F]{2}:){5}[0-9A-F]{2}", example) or spec.get("default") == "00:00:00:00:00:00":
        return "mac"
    try:
        ipaddress.ip_interface(example)
    except ValueError:
        lengths = re.findall(r"\d+", spec.get("length", ""))
        return f"text({lengths[-1] if lengths else LONGEST})"
    return "address"
