"""Packs a built `linecard` as a tarball and as an OCI image. It needs no container engine and no root."""

import argparse
import gzip
import hashlib
import io
import json
import platform
import re
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ["LICENSE", "README.md", "SECURITY.md", "crds", "deploy", "docs", "examples", "wit"]
AUTHORITIES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"]
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
OCI = "application/vnd.oci.image"

# A file's bytes, the target of a symbolic link, or None for an empty folder.
Entries = dict[str, bytes | str | None]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def tar(entries: Entries) -> bytes:
    """The same entries always give the same bytes."""
    folders: Entries = {str(parent): None for name in entries for parent in Path(name).parents[:-1]}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in sorted((folders | entries).items(), key=lambda entry: entry[0]):
            header = tarfile.TarInfo(name)
            header.mode = 0o755
            if isinstance(content, bytes):
                header.size = len(content)
                header.mode = 0o755 if content.startswith(b"\x7fELF") else 0o644
                archive.addfile(header, io.BytesIO(content))
            else:
                header.type, header.linkname = (tarfile.SYMTYPE, content) if content else (tarfile.DIRTYPE, "")
                archive.addfile(header)
    return packed.getvalue()


def providers_in(binary: Path) -> Entries:
    """The build leaves its components in a folder of its own, and only those that the binary holds are wanted."""
    program = binary.read_bytes()
    built = {file: file.read_bytes() for file in binary.parent.glob("build/linecard-bundled-*/out/*.wasm")}
    found: Entries = {f"providers/{file.name}": content for file, content in built.items() if content in program}
    if not found:
        sys.exit(f"dist: no provider that {binary} holds is beside it; run `make setup`, and build it again")
    return found


def committed_files() -> Entries:
    """Not those of the working tree, where trying an example may have left a password or a key."""
    command: list[str | Path] = ["git", "-C", ROOT, "archive", "HEAD", *SHIPPED]
    with tarfile.open(fileobj=io.BytesIO(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)) as packed:
        return {member.name: file.read() for member in packed if (file := packed.extractfile(member))}


def tarball(binary: Path, version: str) -> bytes:
    entries = committed_files()
    entries |= {"bin/linecard": binary.read_bytes(), "bin/kubectl-linecard": "linecard"}
    entries |= {"bin/linecard-lab": binary.with_name("linecard-lab").read_bytes()}
    entries |= providers_in(binary)
    return tar({f"linecard-{version}/{name}": content for name, content in entries.items()})


def root_filesystem(binary: Path) -> bytes:
    authorities = next((Path(file) for file in AUTHORITIES if Path(file).is_file()), None)
    if authorities is None:
        sys.exit(f"dist: the image needs the system's authorities, and none of {AUTHORITIES} exists")
    libraries = re.findall(r"(/\S+) \(0x", output_of("ldd", binary))
    entries: Entries = {file.lstrip("/"): Path(file).read_bytes() for file in libraries}
    entries |= {"linecard": binary.read_bytes(), AUTHORITIES[0].lstrip("/"): authorities.read_bytes()}
    return tar(entries | {"cache": None, "proc": None})


def image(binary: Path, version: str, compression: int) -> bytes:
    entries: Entries = {"oci-layout": b'{"imageLayoutVersion":"1.0.0"}'}

    def store(kind: str, content: object) -> dict[str, object]:
        blob = content if isinstance(content, bytes) else json.dumps(content).encode()
        digest = hashlib.sha256(blob).hexdigest()
        entries[f"blobs/sha256/{digest}"] = blob
        return {"mediaType": f"{OCI}.{kind}", "digest": f"sha256:{digest}", "size": len(blob)}

    layer = root_filesystem(binary)
    process = {
        "User": "65532:65532",
        "Entrypoint": ["/linecard"],
        "Cmd": ["operator"],
        "Env": ["LINECARD_CACHE=/cache"],
    }
    config = {
        "architecture": ARCHITECTURES.get(platform.machine(), platform.machine()),
        "os": "linux",
        "config": process,
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]},
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": f"{OCI}.manifest.v1+json",
        "config": store("config.v1+json", config),
        "layers": [store("layer.v1.tar+gzip", gzip.compress(layer, compression, mtime=0))],
    }
    tagged = store("manifest.v1+json", manifest) | {"annotations": {"org.opencontainers.image.ref.name": version}}
    entries["index.json"] = json.dumps({"schemaVersion": 2, "manifests": [tagged]}).encode()
    return tar(entries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["tarball", "image"])
    parser.add_argument("--compression", type=int, choices=range(10), default=9)
    options = parser.parse_args()
    version = output_of(options.binary, "--version").split()[-1]
    name = f"linecard-{version}-linux-{platform.machine()}"
    packages = {}
    if options.only != "image":
        packages[f"{name}.tar.gz"] = gzip.compress(tarball(options.binary, version), options.compression, mtime=0)
    if options.only != "tarball":
        packages[f"{name}.oci.tar"] = image(options.binary, version, options.compression)
    options.folder.mkdir(parents=True, exist_ok=True)
    for file, content in packages.items():
        (options.folder / file).write_bytes(content)
        print(options.folder / file)


if __name__ == "__main__":
    main()
