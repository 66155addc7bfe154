"""Drives a lab switch of SONiC 202505 with pygnmi. Arguments: the port, and the client's settings as JSON."""

import json
import sys
from collections.abc import Callable
from typing import Any

from pygnmi.client import gNMIclient, gNMIException

DB = "sonic-db:/CONFIG_DB/localhost"
Json = Any


def read(client: gNMIclient, path: str, **options: str) -> Json:
    return client.get(path=[path], encoding="json_ietf", **options)["notification"][0]["update"][0]["val"]


def update(client: gNMIclient, path: str, value: object) -> None:
    client.set(update=[(f"{DB}/{path}", value)], encoding="json_ietf")


def refused(call: Callable[[], object], expected: str) -> None:
    try:
        call()
    except gNMIException as error:
        assert expected in f"{error} {error.orig_exc}", error
    else:
        raise AssertionError(f"expected {expected}")


def check_get(client: gNMIclient) -> None:
    offer = client.capabilities()
    assert (offer["gnmi_version"], offer["supported_models"][0]["name"]) == ("0.7.0", "sonic-db")
    assert read(client, f"{DB}/PORT")["Ethernet4"]["lanes"] == "4,5,6,7"
    assert read(client, "osversion/build", target="OTHERS")["build_version"].startswith("SONiC.202505.")
    refused(lambda: read(client, f"{DB}/PORT/Ethernet5"), "NOT_FOUND")
    refused(lambda: read(client, f"{DB}/VLAN"), "NOT_FOUND")
    refused(lambda: read(client, f"{DB}/PORT", datatype="config"), "UNIMPLEMENTED")


def check_set(client: gNMIclient) -> None:
    refused(lambda: update(client, "VLAN/Vlan10", {"vlanid": "10"}), "does not apply")
    update(client, "VLAN", {"Vlan10": {"vlanid": "10", "description": "users"}})
    update(client, "VLAN/Vlan10", {"vlanid": "10"})
    assert read(client, f"{DB}/VLAN") == {"Vlan10": {"vlanid": "10"}}, "an update overwrites"
    refused(lambda: client.set(replace=[(f"{DB}/VLAN/Vlan20", {"vlanid": "20"})], encoding="json_ietf"), "not apply")
    refused(lambda: client.set(delete=[f"{DB}/VLAN/Vlan10"]), "empty")
    client.set(delete=[f"{DB}/VLAN/Vlan20"])
    refused(lambda: update(client, "VLAN/Vlan10", {"vlanid": 10}), "Data Loading Failed")
    refused(lambda: update(client, "SAG", {"GLOBAL": {"gateway_mac": "00:00:5e:00:53:02"}}), "no YANG model")
    refused(lambda: client.set(update=[("openconfig:/system", {"a": 1})], encoding="json_ietf"), "Translib write")

    update(client, "INTERFACE", {"Ethernet0": {}, "Ethernet0|192.0.2.0/31": {}})
    refused(lambda: read(client, f"{DB}/INTERFACE/Ethernet0"), "NOT_FOUND")
    client.set(delete=[f"{DB}/INTERFACE/Ethernet0|192.0.2.0~131"])
    assert read(client, f"{DB}/INTERFACE") == {"Ethernet0": {}}


def check_subscribe(client: gNMIclient) -> None:
    wanted = {"subscription": [{"path": "VRF", "mode": "on_change"}], "mode": "stream", "encoding": "json_ietf"}
    stream = client.subscribe2(subscribe=wanted, target="CONFIG_DB")
    assert stream.get_update(timeout=60)["sync_response"]
    update(client, "VRF", {"VrfBlue": {"vni": "5000"}})
    assert stream.get_update(timeout=60)["update"]["update"][0]["val"] == {"VrfBlue": {"vni": "5000"}}
    stream.close()


def main() -> None:
    with gNMIclient(target=("127.0.0.1", int(sys.argv[1])), override="sw1", **json.loads(sys.argv[2])) as client:
        check_get(client)
        check_set(client)
        check_subscribe(client)


if __name__ == "__main__":
    main()
