"""SONiC's ZTP service runs this as root, and again after a restart that the script did not outlive."""

import json
import os
from typing import Any, Dict

from linecard_boot import DayZero, Failure, Image, Switch, run, save

CONFIG_DB = "/etc/sonic/config_db.json"
# The gnmi container sees /etc/sonic, and the model demands these endings.
CERTIFICATE, KEY = "/etc/sonic/linecard-gnmi.cer", "/etc/sonic/linecard-gnmi.key"


class Sonic(Switch):
    platform = "sonic"
    image_folder = "/host"
    starts_over = False

    def __init__(self) -> None:
        self.config: Dict[str, Any] = {}

    def serial(self) -> str:
        try:
            return run("decode-syseeprom", "-s").strip()
        except Failure:
            # A virtual switch has no EEPROM.
            return hardware("mac")

    def show_version(self) -> str:
        return run("show", "version")

    def install(self, image: Image) -> bool:
        path = os.path.join(self.image_folder, image.name)
        name = run("sonic-installer", "binary-version", path).strip()
        if f"Current: {name}" in run("sonic-installer", "list").splitlines():
            os.remove(path)
            return False
        # Passwords do not move to a new image, so the config waits for the next boot.
        run("sonic-installer", "install", "-y", path)
        run("reboot")
        return True

    def stage(self, day0: DayZero) -> None:
        if not isinstance(day0.config, dict):
            raise Failure("the day-0 config must be a map of CONFIG_DB tables")
        given = as_strings(day0.config)
        hwsku = given.get("DEVICE_METADATA", {}).get("localhost", {}).get("hwsku") or default_hwsku()
        needed = {
            "DEVICE_METADATA": {
                "localhost": {"docker_routing_config_mode": "unified", "frr_mgmt_framework_config": "true"}
            },
            "GNMI": {
                "certs": {"server_crt": CERTIFICATE, "server_key": KEY},
                "gnmi": {"port": str(day0.port), "client_auth": "false", "user_auth": "password"},
            },
        }
        if given.get("MGMT_VRF_CONFIG", {}).get("vrf_global", {}).get("mgmtVrfEnabled") == "true":
            needed = merged(needed, {"GNMI": {"gnmi": {"vrf": "mgmt"}}})
        # The ports alone. A preset would add addresses and BGP neighbours that nobody asked for.
        ports = json.loads(run("sonic-cfggen", "-H", "-k", hwsku, "--print-data"))
        self.config = merged(merged(ports, needed), given)

        if not day0.account:
            raise Failure("first boot needs a username and a password in the Device's Secret")
        try:
            run("id", day0.account.username)
        except Failure:
            raise Failure("the image has no account with the username in the Device's Secret; use admin") from None
        run("chpasswd", "-e", typed=f"{day0.account.username}:{day0.account.password_hash}\n")
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", KEY]
        run("openssl", "req", "-x509", *key, "-subj", "/CN=sonic", "-days", "3650", "-out", CERTIFICATE)

    def activate(self) -> None:
        save(CONFIG_DB, json.dumps(self.config, indent=4))
        try:
            run("config", "reload", CONFIG_DB, "-y", "-f")
        except Failure:
            # While that file exists, the switch does not count as blank.
            os.remove(CONFIG_DB)
            raise Failure("config reload refuses the day-0 config; see the switch's console") from None


def hardware(field: str) -> str:
    return run("sonic-cfggen", "-H", "-v", f"DEVICE_METADATA.localhost.{field}").strip()


def default_hwsku() -> str:
    with open(f"/usr/share/sonic/device/{hardware('platform')}/default_sku") as file:
        return file.read().split()[0]


def as_strings(value: Any) -> Any:  # noqa: ANN401
    """CONFIG_DB has no numbers or booleans, and YAML does."""
    if isinstance(value, dict):
        return {key: as_strings(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [as_strings(inner) for inner in value]
    if value is None:
        return {}
    return value if isinstance(value, str) else json.dumps(value)


def merged(base: Dict[str, Any], over: Dict[str, Any]) -> Dict[str, Any]:
    result = dict(base)
    for key, value in over.items():
        below = base.get(key)
        result[key] = merged(below, value) if isinstance(below, dict) and isinstance(value, dict) else value
    return result
