"""Drives a lab Nexus. The login comes as JSON in the first argument; any surprise is an exception.

Cisco's PyACI speaks the object model's REST protocol, which NX-OS shares with ACI. nxapi-plumbing speaks to /ins.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import nxapi_plumbing
import pyaci
import requests
from pyaci import options
from pyaci.errors import RestError


def described(rn: str, properties: list[str], children: dict[str, str]) -> dict[str, object]:
    naming = [name for name in properties if f"{{{name}}}" in rn]
    known = {name: {"isConfigurable": True} for name in [*properties, "status"]}
    contains = {name: "" for name in children.values()}
    return {"rnFormat": rn, "identifiedBy": naming, "properties": known, "rnMap": children, "contains": contains}


CLASSES = {
    "topRoot": described("", [], {"sys": "topSystem"}),
    "topSystem": described("sys", ["name"], {"bd": "bdEntity", "intf": "interfaceEntity"}),
    "bdEntity": described("bd", [], {"bd-": "l2BD"}),
    "l2BD": described("bd-[{fabEncap}]", ["fabEncap", "name"], {}),
    "interfaceEntity": described("intf", [], {"phys-": "l1PhysIf"}),
    "l1PhysIf": described("phys-[{id}]", ["id", "descr", "mtu"], {}),
}


def refusal(request: Callable[[], object]) -> str:
    try:
        request()
    except (RestError, nxapi_plumbing.NXAPICommandError) as error:
        return str(error)
    raise AssertionError("the request was taken")


def configure(node: pyaci.Node, username: str, password: str) -> None:
    assert '"401"' in refusal(node.methods.Login(username, "wrong").POST)
    node.methods.Login(username, password).POST()
    node.methods.LoginRefresh().GET()

    vlans = node.mit.topSystem().bdEntity()
    vlans.l2BD("vlan-10", name="KEPT")
    vlans.l2BD("vlan-20", name="GONE")
    vlans.POST()
    node.mit.FromDn("sys/bd/bd-[vlan-20]").DELETE()
    (found,) = node.mit.FromDn("sys/bd").GET(**options.rspSubtreeClass("l2BD"))
    assert sorted(vlan.name for vlan in found.Children) == ["KEPT", "default"]

    node.mit.topSystem().interfaceEntity().l1PhysIf("eth1/7", descr="to a/b").POST()
    (port,) = node.methods.ResolveClass("l1PhysIf").GET(**options.filter('eq(l1PhysIf.descr,"to a/b")'))
    assert (port.Dn, port.mtu) == ("sys/intf/phys-[eth1/7]", "1500")
    assert "mtu" in refusal(node.mit.topSystem().interfaceEntity().l1PhysIf("eth1/7", mtu="1").POST)

    node.methods.Logout(username).POST()
    assert '"403"' in refusal(node.mit.topSystem().GET)


def main() -> None:
    login = json.loads(sys.argv[1])
    port, username, password = login["port"], login["username"], login["password"]
    pyaci.core.payloadFormat = "json"
    with tempfile.TemporaryDirectory() as folder:
        meta, certificate = Path(folder, "meta.json"), Path(folder, "ca.crt")
        meta.write_text(json.dumps({"classes": CLASSES}))
        certificate.write_text(login["certificate"])
        session = requests.Session()
        session.trust_env = False
        url = f"https://127.0.0.1:{port}"
        configure(pyaci.Node(url, session, verify=str(certificate), aciMetaFilePath=meta), username, password)

        console = nxapi_plumbing.Device("127.0.0.1", username, password, "https", port=port, verify=str(certificate))
        assert console.save()
        assert "Invalid" in refusal(lambda: console.show("no such command"))


if __name__ == "__main__":
    main()
