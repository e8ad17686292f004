"""A local run contacts nothing but the user's model endpoints, and listens on loopback only."""

import ipaddress
import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.commands import ARENA, model_keys, write_tournament
from tests.model_server import ModelServer, call

ISOLATED = ["unshare", "--map-root-user", "--net"]


def can_isolate():
    tools = shutil.which("unshare") and shutil.which("ip")
    return tools and subprocess.run([*ISOLATED, "true"], capture_output=True).returncode == 0


@pytest.mark.skipif(not can_isolate(), reason="needs Linux network namespaces, unshare and ip")
def test_a_run_on_ray_with_both_clients_stays_on_loopback(tmp_path):
    command = [*ISOLATED, sys.executable, "-m", "tests.runtime.test_network", tmp_path]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True)
    seen = json.loads(result.stdout)
    assert seen["control"] == 1
    assert (seen["status"], seen["unrouted"]) == (0, 0)
    assert seen["listening"]
    for address in map(ipaddress.ip_address, seen["listening"]):
        assert (getattr(address, "ipv4_mapped", None) or address).is_loopback


def unrouted():
    """The kernel's count of attempts to reach an address with no route: here, any but loopback."""
    names, values = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    six = Path("/proc/net/snmp6")
    counts = dict(map(str.split, six.read_text().splitlines())) if six.exists() else {}
    return int(values[names.index("OutNoRoutes")]) + int(counts.get("Ip6OutNoRoutes", 0))


def watch_a_run(folder):
    # While loopback is still down, one attempt on it proves that the count moves.
    with socket.socket() as probe:
        probe.connect_ex(("127.0.0.1", 9))
    control = unrouted()
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    listening = set()
    with ModelServer(lambda seen: call("advance")) as server:
        claude = f'model = "anthropic/claude-sonnet-4-5"\nbase_url = "{server.origin}"'
        file = write_tournament(folder, {"openai": model_keys(server), "litellm": claude})
        run = psutil.Popen([ARENA, "run", file, "--out", folder / "run"], stdout=sys.stderr)
        while run.poll() is None:
            listening |= {c.laddr.ip for c in psutil.net_connections("tcp") if c.status == psutil.CONN_LISTEN}
            time.sleep(0.5)
    return {
        "control": control,
        "status": run.returncode,
        "unrouted": unrouted() - control,
        "listening": sorted(listening),
    }


if __name__ == "__main__":
    print(json.dumps(watch_a_run(Path(sys.argv[1]))))
