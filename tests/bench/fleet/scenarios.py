"""The measurements. Each starts a lab of its own, and prints its figures as rows of a table."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import workload
from cluster import for_each
from peers import Floor, Ncclient, Scrapli, cpu_seconds_each
from processes import Lab, Operator, lab, operator
from workload import A_TENTH, CHANGED_LEAF, LARGE, RARELY, SMALL, USUAL, Size, setting

ROUNDS = 3
SAMPLES = 21
SWEEP_SECONDS = 5
IN_SYNC = 'configs{phase="InSync"}'
WRITTEN = 'runs_total{outcome="written"}'
NO_STATE = {"state": {"disabled": True}}
HAND_EDIT = """<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"><vlan>
<vlan-list xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-vlan"><id>11</id><name>BY-HAND</name></vlan-list>
</vlan></native>"""


def show(what: str, figure: object) -> None:
    print(f"| {what} | {figure} |", flush=True)


def show_times(what: str, seconds: list[float]) -> None:
    middle, least, most = (1000 * pick for pick in (median(seconds), min(seconds), max(seconds)))
    digits = 2 if middle < 10 else 0
    show(what, f"{middle:.{digits}f} ms ({least:.{digits}f} to {most:.{digits}f})")


def cpu_to_write(linecard: Operator, count: int, ask: Callable[[], object]) -> float:
    """For each device, up to the last run that the writes bring about."""
    written, started = linecard.runs("written"), linecard.cpu_seconds()
    ask()
    linecard.reach(WRITTEN, written + count)
    linecard.settle()
    return (linecard.cpu_seconds() - started) / count


def configure(site: Lab, names: list[str], size: Size) -> None:
    for_each(names, lambda name: site.cluster.create(workload.config(name, size)))


def rename(site: Lab, names: list[str]) -> None:
    site.cluster.patch_all("DeviceConfig", names, setting(CHANGED_LEAF, "RENAMED"))


def cost_of_starting(site: Lab) -> tuple[float, int]:
    """The CPU seconds and KiB of an operator that sees no devices."""
    with operator(site, "--watch-namespace=kube-public") as idle:
        idle.settle()
        return idle.cpu_seconds(), idle.memory_kib()


@contextmanager
def converged(site: Lab) -> Iterator[Operator]:
    """A new operator finds every object in place and every switch blank."""
    count = len(site.switches)
    # The first start may compile the providers, which later ones do not.
    cost_of_starting(site)
    cpu, memory = cost_of_starting(site)
    configure(site, site.names, USUAL)
    started = time.monotonic()
    with operator(site) as linecard:
        linecard.reach(IN_SYNC, count)
        show(f"{count} devices: time to converge", f"{time.monotonic() - started:.0f} s")
        linecard.settle()
        show(f"{count} devices: CPU to converge", f"{linecard.cpu_seconds() - cpu:.1f} s")
        show(f"{count} devices: runs that failed", linecard.runs("read_failed") + linecard.runs("write_failed"))
        cpu = linecard.cpu_seconds()
        time.sleep(20)
        show(f"{count} devices: CPU between runs", f"{5 * (linecard.cpu_seconds() - cpu):.1f}% of a core")
        each = (linecard.memory_kib() - memory) / count
        show(f"{count} devices: memory at rest", f"{memory // 1024} MiB, and {each:.0f} KiB a device with its session")
        yield linecard


def scale(binaries: Path, count: int) -> None:
    with lab(binaries, count, {"state": {"interval": RARELY}}) as site, converged(site):
        pass


def compare(binaries: Path, count: int) -> None:
    with lab(binaries, count, {"state": {"interval": RARELY}}) as site:
        with converged(site) as linecard:
            # The peers read no port counters either.
            site.cluster.patch_all("Device", site.names, setting("/spec/state", NO_STATE["state"]))
            linecard.settle()
            cost = cpu_to_write(linecard, count, partial(rename, site, site.names))
            show("One leaf changed, Linecard", f"{1000 * cost:.1f} ms")
            latencies(site, USUAL)
            sweep(site, linecard)
        peers(site)


def latencies(site: Lab, size: Size) -> None:
    cluster, samples = site.cluster, min(SAMPLES, len(site.switches))
    cluster.hang_up()

    def time_until(name: str, phase: str, act: Callable[[], int]) -> float:
        with cluster.watching("DeviceConfig", name) as versions:
            # Until the last sample's runs have ended.
            time.sleep(0.5)
            started = time.monotonic()
            generation = act()
            statuses = (version["status"] for version in versions)
            next(it for it in statuses if it["phase"] == phase and it["observedGeneration"] >= generation)
            return time.monotonic() - started

    def edit(name: str, steps: list[workload.Json]) -> int:
        return int(cluster.patch("DeviceConfig", name, steps)["metadata"]["generation"])

    names = site.names[:samples]
    removal = [{"op": "remove", "path": f"/spec/source/inline/vlan/vlans/{size.vlans - 1}"}]
    for what, steps in [("a value changed", setting(CHANGED_LEAF, "TIMED")), ("a VLAN removed", removal)]:
        show_times(
            f"Edit to InSync, {size.vlans} VLANs, {what}",
            [time_until(it, "InSync", partial(edit, it, steps)) for it in names],
        )

    def edit_by_hand(index: int) -> int:
        site.switches[index].ask("edit", "-", text=HAND_EDIT)
        return 0

    for name in names:
        time_until(name, "InSync", partial(edit, name, setting("/spec/driftPolicy", "report")))
    drifts = [time_until(name, "Drifted", partial(edit_by_hand, index)) for index, name in enumerate(names)]
    show_times(f"Hand edit to Drifted, {size.vlans} VLANs", drifts)
    for name in names:
        time_until(name, "InSync", partial(edit, name, setting("/spec/driftPolicy", "revert")))


def sweep(site: Lab, linecard: Operator) -> None:
    count = len(site.switches)
    checks = linecard.runs("read")
    site.cluster.patch_all("DeviceConfig", site.names, setting("/spec/driftDetectInterval", f"{SWEEP_SECONDS}s"))
    linecard.reach('runs_total{outcome="read"}', checks + count)
    linecard.reach('runs_total{outcome="read"}', linecard.runs("read") + 2 * count)

    def device_writes() -> int:
        return sum(switch.count("writes") for switch in site.switches)

    written, api_writes, costs = device_writes(), site.cluster.writes_but_leases(), []
    for _ in range(ROUNDS):
        checks, started = linecard.runs("read"), linecard.cpu_seconds()
        time.sleep(2 * SWEEP_SECONDS)
        spent = linecard.cpu_seconds() - started
        costs.append(spent / (linecard.runs("read") - checks))
    show_times("Drift check, Linecard", costs)
    show("At rest: device writes", device_writes() - written)
    show("At rest: API writes but Leases", site.cluster.writes_but_leases() - api_writes)


def peers(site: Lab) -> None:
    request = site.switches[0].ask("last-read")
    floors = [Floor(switch, request) for switch in site.switches]
    show_times("Drift check, the floor", [cpu_seconds_each(floors, Floor.check) for _ in range(ROUNDS)])
    show("Request and reply", f"{len(request)} and {floors[-1].reply_bytes} bytes")
    for floor in floors:
        floor.close()

    subtree = request.split('<filter type="subtree">')[1].rsplit("</filter>", 1)[0]
    for kind in (Scrapli, Ncclient):
        name, threads = kind.__name__.lower(), kind.THREADS
        with ThreadPoolExecutor(threads) as pool:
            scripts = list(pool.map(partial(kind, subtree=subtree), site.switches[:: kind.STRIDE]))
        costs = [cpu_seconds_each(scripts, lambda it: it.check(), threads) for _ in range(ROUNDS)]
        show_times(f"Drift check, {name}", costs)
        for script in scripts:
            script.rename_a_vlan(name)
        cost = cpu_seconds_each(scripts, lambda it: it.converge(), threads)
        show(f"One leaf changed, {name}", f"{1000 * cost:.1f} ms")
        cpu_seconds_each(scripts, lambda it: it.close(), threads)


def session(binaries: Path, count: int) -> None:
    """Devices with no configs, first paused and then logged in. A tenth go first, to pay for what all share."""
    with lab(binaries, count, NO_STATE | {"paused": True}) as site, operator(site) as linecard:
        memory, first = [], count // 10
        for names, total in [(site.names[:first], first), (site.names[first:], count)]:
            site.cluster.patch_all("Device", names, setting("/spec/paused", False))
            linecard.reach('devices{phase="Ready"}', total)
            linecard.settle()
            memory.append(linecard.memory_kib())
        show("A held session", f"{(memory[1] - memory[0]) / (count - first):.0f} KiB")


def small(binaries: Path) -> None:
    with lab(binaries, SAMPLES, NO_STATE) as site, operator(site) as linecard:
        cpu_to_write(linecard, SAMPLES, partial(configure, site, site.names, SMALL))
        latencies(site, SMALL)


def large(binaries: Path) -> None:
    with lab(binaries, 1 + 2 * ROUNDS, NO_STATE) as site, operator(site) as linecard:
        warming, *names = ([name] for name in site.names)
        cpu_to_write(linecard, 1, partial(configure, site, warming, A_TENTH))
        for size, devices in [(A_TENTH, names[:ROUNDS]), (LARGE, names[ROUNDS:])]:
            what = f"{size.vlans} VLANs and {size.acl_lines} ACL lines"
            firsts = [cpu_to_write(linecard, 1, partial(configure, site, it, size)) for it in devices]
            show_times(f"{what}: first apply", firsts)
            changes = [cpu_to_write(linecard, 1, partial(rename, site, it)) for it in devices]
            show_times(f"{what}: one leaf changed", changes)
        linecard.reach(IN_SYNC, len(site.names))
