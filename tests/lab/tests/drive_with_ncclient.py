"""Drives a lab switch with ncclient. Arguments: the port, the host key's fingerprint, and the login as JSON."""

import base64
import hashlib
import json
import sys

from ncclient import manager
from ncclient.operations import RPCError
from ncclient.xml_ import to_ele

NATIVE = "http://cisco.com/ns/yang/Cisco-IOS-XE-native"
VLAN = "http://cisco.com/ns/yang/Cisco-IOS-XE-vlan"


def vlans(ids: range) -> str:
    entries = "".join(f'<vlan-list xmlns="{VLAN}"><id>{id}</id><name>café-{id}</name></vlan-list>' for id in ids)
    return f'<config><native xmlns="{NATIVE}"><vlan>{entries}</vlan></native></config>'


def fingerprint(session: manager.Manager) -> str:
    key = session._session.transport.get_remote_server_key().asbytes()
    return "SHA256:" + base64.b64encode(hashlib.sha256(key).digest()).decode().rstrip("=")


def drive(session: manager.Manager) -> None:
    has_candidate = ":candidate" in session.server_capabilities
    target = "candidate" if has_candidate else "running"
    session.create_subscription(stream_name="NETCONF")
    with session.locked(target):
        try:
            session.edit_config(vlans(range(4095, 4096)), target=target)
        except RPCError as error:
            assert error.tag == "invalid-value", error
        else:
            raise AssertionError("VLAN 4095 was accepted")
        session.edit_config(vlans(range(2, 1002)), target=target, error_option="rollback-on-error")
        if has_candidate:
            session.validate(source="candidate")
            session.commit(confirmed=True, timeout="600")
            session.commit()
    assert "netconf-config-change" in session.take_notification(timeout=120).notification_xml
    data = session.get_config("running", ("subtree", f'<native xmlns="{NATIVE}"><vlan/></native>')).data_ele
    assert [name.text for name in data.iter(f"{{{VLAN}}}name")] == [f"café-{id}" for id in range(2, 1002)]
    assert "successful" in session.dispatch(to_ele('<save-config xmlns="http://cisco.com/yang/cisco-ia"/>')).xml


def main() -> None:
    port, host_key, login = sys.argv[1:]
    settings = {"hostkey_verify": False, "allow_agent": False, "look_for_keys": False, "timeout": 120}
    with manager.connect(host="127.0.0.1", port=int(port), **settings, **json.loads(login)) as session:
        assert fingerprint(session) == host_key
        drive(session)


if __name__ == "__main__":
    main()
