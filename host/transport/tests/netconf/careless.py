"""Stages an edit without taking the lock, then prints the candidate or the refusal."""

import sys

from ncclient import manager
from ncclient.operations import RPCError

port, username, password, config = sys.argv[1:]
with manager.connect(
    host="127.0.0.1",
    port=int(port),
    username=username,
    password=password,
    hostkey_verify=False,
    allow_agent=False,
    look_for_keys=False,
) as session:
    try:
        session.edit_config(
            target="candidate", config=f'<config xmlns="urn:ietf:params:xml:ns:netconf:base:1.0">{config}</config>'
        )
    except RPCError as error:
        print("refused:", error.tag)
    else:
        print(session.get_config(source="candidate").data_xml)
