"""A gNMI server on Google's gRPC and protobuf libraries and the official message definitions.

It keeps what Set gives it and returns that, split into a prefix and a path. It prints every request.
A path that starts with `slow`, `huge`, `typed`, `cut` or the name of a gRPC status behaves as named.
Like some devices, it closes a connection that has been idle for a moment.

Usage: gnmi_server.py CERTIFICATE_FOLDER PORT USERNAME PASSWORD
"""

import queue
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.protobuf import text_format
from google.protobuf.message import Message
from pygnmi.spec.v080 import gnmi_pb2 as gnmi
from pygnmi.spec.v080 import gnmi_pb2_grpc

TYPED = [
    "int_val: -1",
    "uint_val: 18446744073709551615",
    "bool_val: true",
    "float_val: 1.5",
    "double_val: 0.25",
    "decimal_val { digits: 1234 precision: 2 }",
    'bytes_val: "a"',
    'ascii_val: "b"',
    'json_val: "[1]"',
    'json_ietf_val: "not JSON"',
    'leaflist_val { element { string_val: "c" } }',
]


def one_line(message: Message) -> str:
    return str(text_format.MessageToString(message, as_one_line=True))


def notification(path: gnmi.Path, value: gnmi.TypedValue) -> gnmi.Notification:
    prefix = gnmi.Path(origin=path.origin, elem=path.elem[:1])
    update = gnmi.Update(path=gnmi.Path(elem=path.elem[1:]), val=value)
    return gnmi.Notification(prefix=prefix, update=[update])


class Device:
    def __init__(self, account: dict[str, str]) -> None:
        self.account = account
        self.values: dict[str, gnmi.TypedValue] = {}
        self.listeners: list[queue.Queue[gnmi.Notification | None]] = []

    def admit(self, name: str, request: Message, context: grpc.ServicerContext) -> None:
        sys.stdout.write(f"call {name} {one_line(request)}\n")
        sys.stdout.flush()
        if not self.account.items() <= dict(context.invocation_metadata()).items():
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "wrong password")

    def misbehave(self, path: gnmi.Path, context: grpc.ServicerContext) -> None:
        name = path.elem[0].name
        if name in grpc.StatusCode.__members__:
            context.abort(grpc.StatusCode[name], "as asked")
        if name == "slow":
            ended = threading.Event()
            context.add_callback(ended.set)
            ended.wait()

    def read(self, path: gnmi.Path, context: grpc.ServicerContext) -> list[gnmi.Notification]:
        self.misbehave(path, context)
        if path.elem[0].name == "huge":
            return [notification(path, gnmi.TypedValue(bytes_val=bytes(65 << 20)))]
        if path.elem[0].name == "typed":
            return [notification(path, text_format.Parse(text, gnmi.TypedValue())) for text in TYPED]
        value = self.values.get(one_line(path))
        return [] if value is None else [notification(path, value)]

    def capabilities(self, request: gnmi.CapabilityRequest, context: grpc.ServicerContext) -> gnmi.CapabilityResponse:
        self.admit("Capabilities", request, context)
        return gnmi.CapabilityResponse(
            supported_models=[gnmi.ModelData(name="shelf", organization="example", version="1")],
            supported_encodings=["JSON_IETF", "BYTES", "ASCII"],
            gNMI_version="0.8.0",
        )

    def get(self, request: gnmi.GetRequest, context: grpc.ServicerContext) -> gnmi.GetResponse:
        self.admit("Get", request, context)
        found = [self.read(path, context) for path in request.path]
        if not all(found):
            context.abort(grpc.StatusCode.NOT_FOUND, "no such path")
        return gnmi.GetResponse(notification=[each for some in found for each in some])

    def set(self, request: gnmi.SetRequest, context: grpc.ServicerContext) -> gnmi.SetResponse:
        self.admit("Set", request, context)
        for path in request.delete:
            self.misbehave(path, context)
            self.values.pop(one_line(path), None)
            self.announce(gnmi.Notification(delete=[path]))
        for update in [*request.replace, *request.update]:
            self.values[one_line(update.path)] = update.val
            self.announce(notification(update.path, update.val))
        return gnmi.SetResponse()

    def announce(self, change: gnmi.Notification) -> None:
        for listener in self.listeners:
            listener.put(change)

    def subscribe(
        self, requests: Iterator[gnmi.SubscribeRequest], context: grpc.ServicerContext
    ) -> Iterator[gnmi.SubscribeResponse]:
        wanted = next(requests).subscribe
        self.admit("Subscribe", wanted, context)
        changes: queue.Queue[gnmi.Notification | None] = queue.Queue()
        self.listeners.append(changes)
        context.add_callback(lambda: changes.put(None))
        for subscription in wanted.subscription:
            if subscription.path.elem[0].name == "cut":
                return
            for found in [] if wanted.updates_only else self.read(subscription.path, context):
                yield gnmi.SubscribeResponse(update=found)
        yield gnmi.SubscribeResponse(sync_response=True)
        while wanted.mode == gnmi.SubscriptionList.STREAM and (change := changes.get()) is not None:
            yield gnmi.SubscribeResponse(update=change)


def main(folder: str, port: str, username: str, password: str) -> None:
    files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    clients = files.get("clients.crt")
    device = Device({} if clients else {"username": username, "password": password})
    servicer = gnmi_pb2_grpc.gNMIServicer()
    servicer.Capabilities, servicer.Get = device.capabilities, device.get
    servicer.Set, servicer.Subscribe = device.set, device.subscribe

    server = grpc.server(ThreadPoolExecutor(8), options=[("grpc.max_connection_idle_ms", 500)])
    gnmi_pb2_grpc.add_gNMIServicer_to_server(servicer, server)
    if "server.crt" in files:
        pair = (files["server.key"], files["server.crt"])
        server.add_secure_port(f"127.0.0.1:{port}", grpc.ssl_server_credentials([pair], clients, bool(clients)))
    else:
        server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    main(*sys.argv[1:])
