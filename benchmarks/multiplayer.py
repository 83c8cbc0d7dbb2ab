"""Loads a dedicated server with 32 clients and 100 trains, in real time on loopback.

    hatch run python benchmarks/multiplayer.py [--seconds S]

Ten parallel tracks carry ten trains each, of a BR 101 and five coaches, 2 km apart. Each client
drives one, and moves a lever or a key about four times a second; the AI drives the others. The
clients live in a second process and run no simulation. Exits 1 if a target is missed.
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
import time
from contextlib import closing
from multiprocessing.synchronize import Event
from pathlib import Path

from railsim.ai_driver import compile_drivers
from railsim.app.client import Connection
from railsim.app.net.addresses import Address
from railsim.app.net.messages import Lever, TakeOver
from railsim.app.net.trust import Identity, KnownServers
from railsim.app.server import Server
from railsim.mod_runtime import Run, load_mods
from railsim.mod_runtime.saves.files import moment_of
from railsim.sim_core import TICK, Input, compile_core

CLIENTS, TRACKS, TRAINS_ON_A_TRACK, SPACING_M = 32, 10, 10, 2000
TARGET_BYTES_PER_SECOND = 10_000
IP_AND_UDP_HEADERS = 28


def crowded_run(folder: Path) -> Run:
    edges = "".join(
        f"(from: {2 * n}, to: {2 * n + 1}, segments: [(len: 60000.0, k0: 0.0, dk: 0.0)],"
        f" start: Geo(point: (lat: {52 + n / 2e4}, lon: 10.0, height: 100.0), heading_deg: 90.0)),"
        for n in range(TRACKS)
    )
    consists = "".join(
        f'(number: "{edge}-{n}", at: At(edge: EdgeId({edge}), s: {200 + n * SPACING_M}.0),'
        ' vehicles: [(vehicle: "builtin:br101"), (vehicle: "builtin:coach", count: 5)]),'
        for edge in range(TRACKS)
        for n in range(TRAINS_ON_A_TRACK)
    )
    track = f"nodes: [{'Buffer,' * 2 * TRACKS}], edges: [{edges}]"
    for name, text in {
        "mod.ron": '(id: "load", name: "Load")',
        "lines/l.ron": f'(name: "L", electrification: "ac-15kv", {track})',
        "scenarios/s.ron": f'(name: "Load", line: Some("load:l"), consists: [{consists}])',
    }.items():
        (file := folder / "load" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return load_mods([folder]).start("load:s")


def be_the_clients(address: Address, folder: Path, over: Event) -> None:
    known, chance = KnownServers(folder / "known.json"), random.Random(1)
    lines = {3 * n: Connection(address, name=f"Tf {n}", known=known) for n in range(CLIENTS)}
    for train, line in lines.items():
        line.send(TakeOver(train))
    ticks = 0
    while not over.wait(TICK):
        ticks += 1
        for train, line in lines.items():
            line.mail()
            if (ticks + train) % 10 == 0:
                line.send(Lever.at(train, Input.Sifa, (ticks + train) // 10 % 2))
            if chance.random() < 0.3:
                line.send(Lever.at(train, Input.Throttle, chance.uniform(0.55, 0.7)))
    for line in lines.values():
        line.close()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=30.0, metavar="S")
    seconds = parser.parse_args().seconds
    compile_core()
    compile_drivers()
    with tempfile.TemporaryDirectory() as name:
        run = crowded_run(Path(name))
        anywhere, processes = Address("127.0.0.1", 0), multiprocessing.get_context("spawn")
        with closing(Server(run, anywhere, Identity.new(), log=str)) as server:
            for train in run.simulation.trains:
                run.staff.put_driver_on(train)
            over = processes.Event()
            arguments = (server.address, Path(name), over)
            clients = processes.Process(target=be_the_clients, args=arguments, daemon=True)
            clients.start()
            while len(run.staff.taken) < CLIENTS and clients.is_alive():
                server.work()
            missed = measure(server, seconds)
            over.set()
            clients.join()
    return int(missed)


def measure(server: Server, seconds: float) -> bool:
    """Whether a target is missed."""
    simulation = server.run.simulation
    channels = [peer.channel for peer in server.crew.players]

    def traffic() -> list[int]:
        return [each.bytes_sent + IP_AND_UDP_HEADERS * each.packets_sent for each in channels]

    before, start = traffic(), simulation.time
    wall, processor = time.perf_counter(), time.process_time()
    while simulation.time < start + seconds:
        server.work()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    rates = [(now - then) / seconds for now, then in zip(traffic(), before, strict=True)]
    packing = time.process_time()
    size = len(moment_of(server.run))
    packing = time.process_time() - packing
    moving = sum(abs(train.speed) > 1 for train in simulation.trains)
    players = len(server.run.staff.taken)
    print(f"{players} clients, {moving} of {len(simulation.trains)} trains moving")
    print(f"{seconds:g} s took {wall:.1f} s, at {100 * processor / seconds:.0f} % of one core")
    print(f"to a client: {sum(rates) / len(rates):.0f} B/s on average, {max(rates):.0f} at most")
    print(f"a joiner's snapshot: {size / 1000:.0f} kB, packed in {1000 * packing:.0f} ms")
    is_slow = processor >= seconds or wall > 1.02 * seconds
    return players < CLIENTS or is_slow or max(rates) >= TARGET_BYTES_PER_SECOND


if __name__ == "__main__":
    sys.exit(main())
