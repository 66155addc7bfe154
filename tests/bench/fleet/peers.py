"""What one would write in place of Linecard, and the least that any client can do. Each keeps its sessions open."""

import socket
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from typing import Any, TypeVar

from lxml import etree
from ncclient import manager
from processes import Switch
from scrapli_netconf.driver import NetconfDriver
from ssh2.exceptions import SSH2Error
from ssh2.session import LIBSSH2_METHOD_CRYPT_CS, LIBSSH2_METHOD_CRYPT_SC, Session

T = TypeVar("T")
Element = Any

BASE = "urn:ietf:params:xml:ns:netconf:base:1.0"
HOST = "127.0.0.1"
ENTRIES = ("{*}vlan-list", "{*}GigabitEthernet", "{*}access-list-seq-rule")


def cpu_seconds_each(clients: Sequence[T], work: Callable[[T], None], threads: int = 1) -> float:
    started = time.process_time()
    if threads == 1:
        for client in clients:
            work(client)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, clients))
    return (time.process_time() - started) / len(clients)


class Floor:
    """Sends Linecard's request as it stands, with Linecard's cipher, and only looks for the end of the reply."""

    def __init__(self, switch: Switch, request: str) -> None:
        self.socket = socket.create_connection((HOST, switch.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.session = Session()
        for direction in (LIBSSH2_METHOD_CRYPT_CS, LIBSSH2_METHOD_CRYPT_SC):
            self.session.method_pref(direction, "aes256-gcm@openssh.com")
        self.session.handshake(self.socket)
        self.session.userauth_password(switch.username, switch.password)
        self.channel = self.session.open_session()
        self.channel.subsystem("netconf")
        offer = "<capabilities><capability>urn:ietf:params:netconf:base:1.1</capability></capabilities>"
        self.exchange(f'<hello xmlns="{BASE}">{offer}</hello>]]>]]>'.encode(), b"]]>]]>")
        self.request = f"\n#{len(request.encode())}\n{request}\n##\n".encode()
        self.reply_bytes = 0

    def exchange(self, message: bytes, end: bytes) -> int:
        self.channel.write(message)
        total, tail = 0, b""
        while not tail.endswith(end):
            size, data = self.channel.read(1 << 16)
            if size <= 0:
                raise RuntimeError("the switch hung up")
            total, tail = total + size, tail[-8:] + data[-8:]
        return total

    def check(self) -> None:
        self.reply_bytes = self.exchange(self.request, b"\n##\n")

    def close(self) -> None:
        self.session.disconnect()
        self.socket.close()


def entries(data: Element) -> dict[tuple[str, str], Element]:
    """Each list entry, by its list and key."""
    return {(entry.tag, entry[0].text): entry for entry in data.iter(*ENTRIES)}


def as_edit(entry: Element) -> str:
    """For an entry whose ancestors have no keys."""
    edit = deepcopy(entry)
    for ancestor in list(entry.iterancestors())[:-2]:
        edit, child = etree.Element(ancestor.tag), edit
        edit.append(child)
    return f'<config xmlns="{BASE}">{etree.tostring(edit).decode()}</config>'


class Script:
    """It compares serialised XML, which is cheaper than comparing parsed data. Its intent is what it first read."""

    THREADS = 1
    # It takes one switch in this many.
    STRIDE = 1

    def __init__(self, subtree: str) -> None:
        self.subtree = subtree
        data = self.fetch()
        self.expected = etree.tostring(data)
        self.wanted = {key: etree.tostring(entry) for key, entry in entries(data).items()}

    def fetch(self) -> Element:
        raise NotImplementedError

    def write(self, edit: str) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def check(self) -> None:
        if etree.tostring(self.fetch()) != self.expected:
            raise RuntimeError("the switch has drifted")

    def differing(self) -> list[Element]:
        return [it for key, it in entries(self.fetch()).items() if etree.tostring(it) != self.wanted[key]]

    def rename_a_vlan(self, name: str) -> None:
        """Changes the intent, which is no part of the work that is measured."""
        key = next(key for key in self.wanted if key[0].endswith("vlan-list"))
        entry = etree.fromstring(self.wanted[key])
        entry.find("{*}name").text = name
        self.wanted[key] = etree.tostring(entry)

    def converge(self) -> None:
        [found] = self.differing()
        wanted = etree.fromstring(self.wanted[found.tag, found[0].text])
        found.getparent().replace(found, wanted)
        self.write(as_edit(wanted))
        if self.differing():
            raise RuntimeError("the change did not take")


class Scrapli(Script):
    def __init__(self, switch: Switch, subtree: str) -> None:
        # Its timeouts cost a signal handler or a thread for each call.
        self.driver = NetconfDriver(
            host=HOST,
            port=switch.port,
            auth_username=switch.username,
            auth_password=switch.password,
            auth_strict_key=False,
            transport="ssh2",
            timeout_ops=0,
            timeout_transport=0,
        )
        self.driver.open()
        super().__init__(subtree)

    def fetch(self) -> Element:
        response = self.driver.get_config(filter_=self.subtree)
        response.raise_for_status()
        return response.xml_result[0]

    def write(self, edit: str) -> None:
        self.driver.lock("candidate").raise_for_status()
        self.driver.edit_config(edit, "candidate").raise_for_status()
        self.driver.commit().raise_for_status()
        self.driver.unlock("candidate").raise_for_status()

    def close(self) -> None:
        # The switch may hang up first.
        with suppress(SSH2Error):
            self.driver.close()


class Ncclient(Script):
    # Each session has a thread that polls, and a request waits for the next poll. With more sessions or fewer
    # threads, the polling is most of what would be measured.
    THREADS = 32
    STRIDE = 10

    def __init__(self, switch: Switch, subtree: str) -> None:
        self.session = manager.connect_ssh(
            host=HOST,
            port=switch.port,
            username=switch.username,
            password=switch.password,
            hostkey_verify=False,
            allow_agent=False,
            look_for_keys=False,
            timeout=300,
        )
        super().__init__(subtree)

    def fetch(self) -> Element:
        return self.session.get_config("running", ("subtree", self.subtree)).data_ele

    def write(self, edit: str) -> None:
        with self.session.locked("candidate"):
            self.session.edit_config(edit, target="candidate")
            self.session.commit()

    def close(self) -> None:
        self.session.close_session()
