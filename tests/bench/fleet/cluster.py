"""Just enough of a Kubernetes client, on the lab's kubeconfig."""

import base64
import json
import re
import ssl
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPSConnection
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import yaml
from workload import GROUP, Json

T = TypeVar("T")

AT_ONCE = 4
PATIENCE_SECONDS = 120
WRITE = re.compile(r'^apiserver_request_total\{(.*verb="(?:POST|PUT|PATCH|APPLY|DELETE)".*)\} (\S+)$', re.MULTILINE)


def collection(kind: str) -> str:
    return f"{'/api/v1' if kind == 'Secret' else f'/apis/{GROUP}'}/namespaces/default/{kind.lower()}s"


def for_each(items: Iterable[T], action: Callable[[T], object]) -> None:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for _ in pool.map(action, items):
            pass


class Cluster:
    def __init__(self, kubeconfig: Path) -> None:
        settings = yaml.safe_load(kubeconfig.read_text())
        server = settings["clusters"][0]["cluster"]
        self.kubeconfig = kubeconfig
        self.host = urlsplit(server["server"]).netloc
        self.trust = ssl.create_default_context(cadata=base64.b64decode(server["certificate-authority-data"]).decode())
        self.headers = {"Authorization": f"Bearer {settings['users'][0]['user']['token']}"}
        self.kept = threading.local()

    def connect(self) -> HTTPSConnection:
        return HTTPSConnection(self.host, context=self.trust, timeout=PATIENCE_SECONDS)

    def request(self, method: str, path: str, body: object = None) -> bytes:
        if not hasattr(self.kept, "connection"):
            self.kept.connection = self.connect()
        connection: HTTPSConnection = self.kept.connection
        media = "application/json-patch+json" if method == "PATCH" else "application/json"
        payload = None if body is None else json.dumps(body, separators=(",", ":")).encode()
        connection.request(method, path, payload, self.headers | {"Content-Type": media})
        response = connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer[:500].decode()}")
        return answer

    def hang_up(self) -> None:
        """The server closes a connection that has been idle for long."""
        vars(self.kept).clear()

    def create(self, manifest: Json) -> None:
        self.request("POST", collection(manifest["kind"]), manifest)

    def patch(self, kind: str, name: str, steps: list[Json]) -> Json:
        patched: Json = json.loads(self.request("PATCH", f"{collection(kind)}/{name}", steps))
        return patched

    def patch_all(self, kind: str, names: list[str], steps: list[Json]) -> None:
        for_each(names, lambda name: self.request("PATCH", f"{collection(kind)}/{name}", steps))

    @contextmanager
    def watching(self, kind: str, name: str) -> Iterator[Iterator[Json]]:
        """The object's later versions."""
        with closing(self.connect()) as connection:
            path = f"{collection(kind)}?watch=1&resourceVersion=0&fieldSelector=metadata.name%3D{name}"
            connection.request("GET", path, headers=self.headers)
            versions = (json.loads(line)["object"] for line in connection.getresponse())
            next(versions)
            yield versions

    def writes_but_leases(self) -> int:
        """By anyone, since the server started."""
        self.hang_up()
        counted = WRITE.findall(self.request("GET", "/metrics").decode())
        return sum(int(float(count)) for labels, count in counted if 'resource="leases"' not in labels)
