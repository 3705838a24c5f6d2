"""Times moves on a shared site, alone and then beside seven callers who all use its built-in relay.

.venv/bin/python -m benchmarks.relayed_call [--seconds 30]

The callers are programs in another process, which send what a browser sends at most. They and the players
connect on loopback, behind the stand-in for Tailscale, so its TLS isn't counted.
"""

import argparse
import json
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import trustme

from benchmarks import site  # isort: skip

from accounts.models import User
from benchmarks import live
from benchmarks.callers import hold_call
from games.call.servers import RELAY_FILE
from sevenup.helpers.processes import Worker
from sevenup.serving import startup
from tests.helpers import gather
from tests.system.tailscale import NAME, Tailscale

CALLERS = 7
TABLES = 40
THINK = 1.0
MARGIN = 5  # Seconds by which the call outlasts the moves at each end.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30)
    seconds = parser.parse_args().seconds
    startup.migrate()
    users = [User.objects.create(username=f"caller{n}") for n in range(CALLERS)]
    place, cookies = f"game/{gather(*users)}", [site.cookie_of(user) for user in users]
    tailscale = Tailscale(site.DATA_DIR / "tailscale")
    trustme.CA().issue_cert(NAME).private_key_and_cert_chain_pem.write_to_path(tailscale.folder / "site.pem")
    server = live.new_server(PATH=str(tailscale.folder)).start("--share")
    with server, Worker() as callers, ThreadPoolExecutor() as threads:
        server.wait_for("Calls have a relay")
        port = json.loads((site.DATA_DIR / RELAY_FILE).read_text())["local_port"]
        print("alone:", live.measure(live.deal(TABLES), [server.url], think=THINK, seconds=seconds))

        dealt, lasting = live.deal(TABLES), seconds + 2 * MARGIN
        (relay,) = [
            child
            for child in psutil.Process(server.pid).children()
            if any(each.laddr.port == port for each in child.net_connections())
        ]
        call = threads.submit(callers.call, 2 * lasting, hold_call, server.url, port, place, cookies, lasting)
        time.sleep(MARGIN)
        relay.cpu_percent()
        result = live.measure(dealt, [server.url], think=THINK, seconds=seconds)
        load = f"{relay.cpu_percent():.0f}% of a core, {relay.memory_info().rss / 1e6:.0f} MB"
        print(f"beside {CALLERS} relayed callers: {result}")
        print(f"the call: {call.result()}; the relay: {load}")


if __name__ == "__main__":
    main()
