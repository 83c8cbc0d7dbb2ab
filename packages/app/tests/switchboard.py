"""Servers, clients and a bad line between them, all on loopback."""

import heapq
import os
import random
import re
import select
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from railsim.app.client import Connection, join
from railsim.app.net.addresses import Address
from railsim.app.net.trust import Identity, KnownServers
from railsim.app.server import Server
from railsim.content import dumps
from railsim.mod_runtime import load_mods
from railsim.sim_core import TICK

ANY_PORT = Address("127.0.0.1", 0)
# A locomotive with two wagons just ahead of it, and a train of the AI's further on.
YARD = {
    "scenarios/yard.ron": """(
        name: "Yard",
        line: Some("builtin:musterbahn"),
        consists: [
            (number: "Lz 1", vehicles: [(vehicle: "m:loco")], at: At(edge: EdgeId(0), s: 200.0)),
            (vehicles: [(vehicle: "builtin:eaos", count: 2)], at: At(edge: EdgeId(0), s: 230.0)),
            (
                number: "RB 2",
                vehicles: [(vehicle: "builtin:br101"), (vehicle: "builtin:coach", count: 3)],
                at: At(edge: EdgeId(0), s: 700.0),
                timetable: Some("m:rb"),
            ),
        ],
    )""",
    "timetable/rb.ron": """(number: "RB 2", stops: [
        (name: "Musterstadt", edge: EdgeId(2), s: 2500.0, arrival: 400.0, departure: 430.0),
    ])""",
}


def yard_files():
    loco = dumps(load_mods([]).vehicle("builtin:br110"))
    return YARD | {"vehicles/loco.ron": loco.replace("BR 110", "BR 110.3")}


def be_patient(monkeypatch):
    """A server in the test's own process is silent whenever the test loads or compiles."""
    for limit in (
        "client.connection.PATIENCE",
        "client.connection.SILENCE",
        "net.channel.SILENCE",
        "server.listener.SILENCE",
    ):
        monkeypatch.setattr(f"railsim.app.{limit}", 240.0)
    monkeypatch.setattr("railsim.app.server.server._MOMENT_INTERVAL", 0.01)


def eventually(holds, step=lambda: time.sleep(0.01), patience=180.0):
    """The patience is only there so that a failure ends."""
    deadline = time.monotonic() + patience
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never happened"
        step()
    return result


def udp_socket():
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind(ANY_PORT)
    return opened


class Relay:
    """Stands before a server, delays each packet by half the round trip, and loses some."""

    def __init__(self, server, round_trip=0.0, loss=0.0):
        self.server, self._delay, self.loss = tuple(server), round_trip / 2, loss
        self._front, self._backs = udp_socket(), {}
        self.address = Address(*self._front.getsockname())
        self.passed = self.lost = 0
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._work)
        self._thread.start()

    def close(self):
        self._stop.set()
        self._thread.join()
        for opened in (self._front, *self._backs.values()):
            opened.close()

    def _work(self):
        waiting, chance = [], random.Random(1)
        while not self._stop.is_set():
            wait = max(waiting[0][0] - time.monotonic(), 0) if waiting else 0.05
            clients = {back: client for client, back in self._backs.items()}
            for ready in select.select([self._front, *clients], [], [], wait)[0]:
                packet, sender = ready.recvfrom(4096)
                if ready is self._front and sender not in self._backs:
                    self._backs[sender] = udp_socket()
                is_inward = ready is self._front
                way = (
                    (self._backs[sender], self.server)
                    if is_inward
                    else (self._front, clients[ready])
                )
                if chance.random() < self.loss:
                    self.lost += 1
                else:
                    self.passed += 1
                    due = time.monotonic() + self._delay
                    heapq.heappush(waiting, (due, self.passed, packet, *way))
            while waiting and waiting[0][0] <= time.monotonic():
                *_, packet, through, receiver = heapq.heappop(waiting)
                through.sendto(packet, receiver)


class Session:
    """A server and its clients in this process, which tick when the test says so."""

    def __init__(self, run, home, address=ANY_PORT, identity=None, **options):
        self.lines, self.clients, self._home = [], [], home
        self.identity = identity or Identity.new()
        self.server = Server(run, address, self.identity, log=self.lines.append, **options)
        self.run, self.address, self._connections = run, self.server.address, []

    def close(self):
        for connection in self._connections:
            connection.close()
        if self.server:
            self.stop()

    def stop(self):
        self.server.close()
        self.server = None

    def meanwhile(self, work):
        """Serve, with the run's clock standing nearly still, until `work` returns."""
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(work)
            while not result.done():
                self.tick()
                self.server.listener.listen(0.02)
            return result.result()

    def connect(self, name="", *, via=None, **options):
        known = KnownServers(self._home / "known.json")
        connection = self.meanwhile(
            lambda: Connection(via or self.address, name=name, known=known, **options)
        )
        self._connections.append(connection)
        return connection

    def join(self, name="", *, mods=None, **options):
        self.clients.append(join(self.connect(name, **options), mods or self.run.mods))
        return self.clients[-1]

    def drive(self, name="", train=None, **options):
        client = self.join(name, **options)
        client.ask_for(None if train is None else client.simulation.trains[train])
        self.until(lambda: client.is_driving)
        return client

    def tick(self):
        self.server.listener.listen(0.001)
        self.server.tick()
        for client in self.clients:
            client.advance(TICK)

    def until(self, holds):
        return eventually(holds, self.tick)

    def run_for(self, seconds):
        end = self.run.simulation.time + seconds
        self.until(lambda: self.run.simulation.time >= end)

    def meet(self, client):
        """Bring a client to the very step at which the server stands."""

        def step():
            self.server.listener.listen(0.005)
            self.server.listener.flush()
            client.advance(TICK)

        eventually(lambda: client.simulation.step_count == self.run.simulation.step_count, step)


class Program:
    """A process with no display, whose output is gathered line by line."""

    def __init__(self, *arguments, home, script=None):
        environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k}
        environment |= {"XDG_DATA_HOME": str(home), "TRAINSIM_LANG": "en"}
        start = [str(script)] if script else ["-m", "railsim.app.game"]
        self.process = subprocess.Popen(
            [sys.executable, *start, *map(str, arguments)],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.lines = []
        self._reader = threading.Thread(target=lambda: [*map(self._note, self.process.stdout)])
        self._reader.start()

    def _note(self, line):
        self.lines.append(line)

    @property
    def output(self):
        return "".join(self.lines)

    def says(self, pattern, patience=240.0):
        def found():
            is_alive = self._reader.is_alive()
            match = re.search(pattern, self.output)
            assert match or is_alive, self.output
            return match

        return eventually(found, lambda: time.sleep(0.05), patience)

    @property
    def address(self):
        return Address("127.0.0.1", int(self.says(r"127\.0\.0\.1:(\d+) \((UDP|TCP)")[1]))

    def status(self, patience=120.0):
        self.process.wait(patience)
        self._reader.join()
        assert "Traceback" not in self.output, self.output
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()


def signalling(run):
    """How all switches lie, and what all signals show."""
    interlocking, signals = run.simulation.interlocking, range(len(run.line.railway.signals))
    return {
        "switches": [int(position) for position in interlocking.passable.values()],
        "aspects": [repr(interlocking.aspect(signal)) for signal in signals],
        "lamps": [sorted(interlocking.lamps(signal).lit) for signal in signals],
    }
