"""Plays real four-seat games over real sockets. docs/performance.md explains each scenario.

.venv/bin/python -m benchmarks.live [relay] [tables] [history] [soak] [shared] [experts]
    [--seconds N] [--checkout FOLDER]
"""

import argparse
import asyncio
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import psutil
from tqdm import tqdm

from benchmarks import site  # isort: skip

from accounts.models import User
from benchmarks.players import Result, Table, play
from games.play.services import lobby
from games.rules import STANDARD, HouseRules
from sevenup.serving import startup
from tests.server import ROOT, Server
from tests.system import stores

Dealt = tuple[str, list[str]]  # A game's code, and its players' cookies.

# Runs in the checkout that is measured, with its own test helpers.
_DEAL = """
import json, secrets
from django.test import Client
from accounts.models import User
from tests.helpers import start_game

def cookie_of(user):
    client = Client()
    client.force_login(user)
    return "sessionid=" + client.cookies["sessionid"].value

people = [[User.objects.create(username=secrets.token_hex(8)) for _ in range(4)] for _ in range({tables})]
print(json.dumps([(start_game(*users), list(map(cookie_of, users))) for users in people]))
"""


def deal(tables: int, *, experts: int = 0, house: HouseRules = STANDARD) -> list[Dealt]:
    """Every seat has an account and a sign-in of its own."""
    dealt = []
    for _ in tqdm(range(tables), desc="dealing", leave=False):
        host, *others = users = [
            User.objects.create(username=secrets.token_hex(8)) for _ in range(4 - experts)
        ]
        code = lobby.create_game(host=host, house=house).code
        for user in others:
            lobby.join(code=code, user=user)
        for _ in range(experts):
            lobby.add_bot(code=code, by=host.pk, level="expert")
        lobby.start(code=code, by=host.pk)
        dealt.append((code, [site.cookie_of(user) for user in users]))
    return dealt


def deal_on(server: Server, tables: int) -> list[Dealt]:
    """Deals standard games of four people with the server's own code, whichever checkout that is."""
    script = _DEAL.format(tables=tables)
    command = [sys.executable, "manage.py", "shell", "--verbosity", "0", "--command", script]
    dealt: list[Dealt] = json.loads(subprocess.check_output(command, cwd=server.root, env=server.env))
    return dealt


@asynccontextmanager
async def seated(dealt: Sequence[Dealt], urls: Sequence[str]) -> AsyncIterator[list[Table]]:
    """Spreads each table's seats over the given servers."""
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        tables = [Table() for _ in dealt]
        for table, (code, cookies) in zip(tables, dealt, strict=True):
            for seat, cookie in enumerate(cookies):
                await table.sit(http, urls[seat % len(urls)], code, cookie)
        yield tables
        await asyncio.gather(*(table.leave() for table in tables))


def measure(
    dealt: Sequence[Dealt],
    urls: Sequence[str],
    *,
    think: float,
    seconds: float,
    pids: Mapping[str, int] | None = None,
) -> Result:
    async def run() -> Result:
        async with seated(dealt, urls) as tables:
            return await play(tables, think=think, seconds=seconds, pids=pids)

    return asyncio.run(run())


def new_server(**settings: str) -> Server:
    shared = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL")}
    return Server(site.DATA_DIR, SEVENUP_RATE_LIMITS="off", **shared, **settings)


def server_of(checkout: Path, folder: str, **settings: str) -> Server:
    # No STUN server, in a way that old releases know too.
    server = Server(folder, SEVENUP_RATE_LIMITS="off", SEVENUP_STUN_URLS="", **settings)
    server.root, server.starts_from_nothing = checkout, True
    return server


def megabytes(server: Server) -> float:
    return psutil.Process(server.pid).memory_info().rss / 1e6


def relay(seconds: float = 15, checkout: Path = ROOT) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        listener.setblocking(False)
        command = [sys.executable, "-m", "daphne", "-v", "0", "--fd", str(fd), "benchmarks.relay:application"]
        with subprocess.Popen(command, pass_fds=[fd], stderr=subprocess.DEVNULL) as process:
            try:
                dealt = [(f"t{n}", [""] * 4) for n in range(50)]
                bare = measure(dealt, [url], think=0, seconds=seconds, pids={"relay": process.pid})
            finally:
                process.kill()
    with tempfile.TemporaryDirectory() as folder, server_of(checkout, folder) as server:
        ours = measure(
            deal_on(server, 50), [server.url], think=0, seconds=seconds, pids={"server": server.pid}
        )
    print(f"bare relay, 50 tables flat out: {bare}")
    print(f"7-Up, 50 tables flat out: {ours}")
    print(f"That is {ours.rate / bare.rate:.2f} of the relay.")


def tables(seconds: float = 40, checkout: Path = ROOT) -> None:
    for count in 200, 500:
        with tempfile.TemporaryDirectory() as folder, server_of(checkout, folder) as server:
            dealt, pids = deal_on(server, count), {"server": server.pid}
            result = measure(dealt, [server.url], think=2, seconds=seconds, pids=pids)
            print(f"{count} tables, a move every 2 s, in {megabytes(server):.0f} MB: {result}")


def history(seconds: float = 15) -> None:
    startup.migrate()
    for games in 0, 10_000:
        if games:
            site.History().grow_to(games)
        with new_server() as server:
            print(
                f"{games:,} stored games, 50 tables flat out:",
                measure(deal(50), [server.url], think=0, seconds=seconds),
            )


def soak(seconds: float = 60, rounds: int = 10) -> None:
    async def run(server: Server, idle: list[Dealt], busy: list[Dealt]) -> None:
        async with seated(idle, [server.url]) as resting:
            for number in range(rounds):
                async with seated(busy[number::rounds], [server.url]) as playing:
                    result = await play(playing, think=0.4, seconds=seconds)
                print(
                    f"after {(number + 1) * seconds:.0f} s: {megabytes(server):.0f} MB; {result}", flush=True
                )
            for table in resting:
                await table.move()
            print(f"All {4 * len(resting):,} idle sockets then received a move.")

    startup.migrate()
    with new_server() as server:
        asyncio.run(run(server, deal(500), deal(10 * rounds)))


def shared(seconds: float = 15, checkout: Path = ROOT) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        stores.postgres(durable=True) as database,
        stores.redis() as redis,
        server_of(checkout, folder, DATABASE_URL=database, REDIS_URL=redis) as first,
        server_of(checkout, folder, DATABASE_URL=database, REDIS_URL=redis) as second,
    ):
        urls = [first.url, second.url]
        pids = {
            "first": first.pid,
            "second": second.pid,
            "PostgreSQL": database.find_pid(),
            "Redis": redis.find_pid(),
        }
        flat_out = measure(deal_on(first, 50), urls, think=0, seconds=seconds, pids=pids)
        print(f"two processes, 50 tables flat out: {flat_out}")
        paced = measure(deal_on(first, 200), urls, think=2, seconds=seconds, pids=pids)
        print(f"two processes, 200 tables, a move every 2 s: {paced}")


def experts(seconds: float = 30, sittings: int = 5) -> None:
    """The experts' games last little over 30 s, which is too few of the people's moves for a p99."""

    async def run(url: str, thinking: list[Dealt], people: list[Dealt]) -> tuple[Result, int]:
        async with seated(thinking, [url]) as busy, seated(people, [url]) as playing:
            before = sum(table.states[0]["step"] for table in busy)
            answering = [asyncio.create_task(table.answer_at_once()) for table in busy]
            result = await play(playing, think=0.5, seconds=seconds)
            for task in answering:
                task.cancel()
            return result, sum(table.states[0]["step"] for table in busy) - before

    startup.migrate()
    with new_server(SEVENUP_BOT_DELAY="0") as server:
        runs = [asyncio.run(run(server.url, deal(20, experts=3), deal(10))) for _ in range(sittings)]
    pooled = Result([wait for result, _ in runs for wait in result.waits], sum(r.seconds for r, _ in runs))
    rate = sum(moves for _, moves in runs) / pooled.seconds
    print(f"beside 20 tables of experts ({rate:.0f} moves/s), people: {pooled}")


SCENARIOS: dict[str, Callable[..., None]] = {
    scenario.__name__: scenario for scenario in (relay, tables, history, soak, shared, experts)
}
OF_ANY_CHECKOUT = ("relay", "tables", "shared")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("scenarios", nargs="*", default=[])
    parser.add_argument("--seconds", type=float, help="how long each spell of play lasts")
    parser.add_argument("--checkout", type=Path, help="another copy of the code to serve")
    options = vars(parser.parse_args())
    offered = OF_ANY_CHECKOUT if "checkout" in options else tuple(SCENARIOS)
    names = options.pop("scenarios") or offered
    if unknown := set(names) - set(offered):
        parser.error(f"Can't run {', '.join(sorted(unknown))}. Choose from {', '.join(offered)}.")
    for name in names:
        SCENARIOS[name](**options)


if __name__ == "__main__":
    main()
