"""Drives a lab switch with pyeapi. The login comes as JSON in the first argument; any surprise is an exception."""

import json
import sys

import pyeapi
from pyeapi.eapilib import CommandError
from pyeapi.eapilib import ConnectionError as EapiConnectionError


def connect(port: int, username: str, password: str, enable: str) -> pyeapi.client.Node:
    connection = pyeapi.connect(transport="https", host="127.0.0.1", port=port, username=username, password=password)
    return pyeapi.client.Node(connection, enablepwd=enable)


def error_code(node: pyeapi.client.Node, commands: list[str]) -> int | None:
    try:
        node.run_commands(commands)
    except CommandError as error:
        return int(error.error_code)
    return None


def main() -> None:
    login = json.loads(sys.argv[1])
    node = connect(**login)
    assert node.version_number == "4.36.1"

    vlans = node.api("vlans")
    assert vlans.create(10) and vlans.set_name(10, "DIRECT")
    assert "name DIRECT" in vlans.get_block("vlan 10")

    node.configure_session()
    node.config(["vlan 20", "name DISCARDED"])
    assert "+vlan 20" in node.diff()
    node.abort()

    node.configure_session()
    assert node.api("system").set_banner("motd", "Staff only\nKeep out")
    node.commit()
    node.refresh()
    assert "banner motd\nStaff only\nKeep out\nEOF" in node.running_config
    assert "DISCARDED" not in node.running_config

    assert "Staff only" not in node.startup_config
    node.run_commands(["write memory"])

    assert error_code(node, ["show version", "bad command"]) == 1002
    assert error_code(node, ["show running-config"]) == 1003
    assert error_code(connect(**login | {"enable": "wrong"}), ["show version"]) == 1000
    try:
        connect(**login | {"password": "wrong"}).run_commands(["show version"])
    except EapiConnectionError:
        return
    raise AssertionError("a wrong password was accepted")


if __name__ == "__main__":
    main()
