"""What `fuzz.py` and the quick tests feed with rubbish. A target may refuse, and nothing else.

Bytes that are changed at random rarely get past a checksum or a tokenizer. So some targets read
their input as a list of edits, each of which puts an awkward value somewhere in a sound file.
"""

import copy
import io
import json
import re
import struct
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from railsim.app.game.keymap import Keymap
from railsim.app.game.settings import OPTIONS, Settings
from railsim.app.net import channel, messages
from railsim.app.zusi import framing
from railsim.app.zusi.desk import Desk
from railsim.content import (
    BUILTIN_FOLDER,
    LineSpec,
    check_line,
    compile_line,
    dumps,
    loads,
    parse_ron,
)
from railsim.content.gltf import load_model
from railsim.content.terrain.noise import Noise
from railsim.mod_runtime import Mods, load_mods
from railsim.mod_runtime.free_build import load_world, save_world
from railsim.mod_runtime.installing import install_mod
from railsim.mod_runtime.saves.container import read_container, write_container
from railsim.schema import InputError
from railsim.sim_core import Input, Simulation, VehicleSpec
from railsim.track_model import TrackPosition
from railsim.world_render import Quality

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE, STORED = ROOT / "mods" / "example", ROOT / "tests" / "saves"
NUMBERS = (0, 1, -1, 2, 7, 255, 70_000, 2**31, 2**63 - 1, 0.5, -0.5, 1e-300, 1e9, -1e9, 1e300)
VALUES = (*NUMBERS, float("nan"), None, True, "", "x", "../x", "\0", b"", b"x", [], [0], [[]], {})
_EDIT = struct.Struct("<HB")
_SCRATCH = tempfile.TemporaryDirectory()


class Target(NamedTuple):
    feed: Callable[[bytes], object]
    samples: Callable[[], list[bytes]]

    def try_on(self, data: bytes) -> bool:
        """Whether it was accepted."""
        with suppress(InputError, framing.FramingError, channel.ChannelClosedError):
            self.feed(data)
            return True
        return False


def _edits(data: bytes) -> Iterator[tuple[int, int]]:
    return _EDIT.iter_unpack(data[: min(len(data) // _EDIT.size, 4) * _EDIT.size])


def _some_edits() -> list[bytes]:
    return [b"", *(_EDIT.pack(977 * number, number) for number in range(24))]


def _places(tree: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(tree, dict | list):
        for key in tree if isinstance(tree, dict) else range(len(tree)):
            yield tree, key
            yield from _places(tree[key])


def _edited(tree: Any, data: bytes) -> Any:
    tree = copy.deepcopy(tree)
    places = [*_places(tree)]
    for place, choice in _edits(data):
        holder, key = places[place % len(places)]
        old = holder[key]
        if isinstance(old, bytes) and old and choice >= len(VALUES):
            at = choice * 7919 % len(old)
            holder[key] = old[:at] + bytes([choice]) + old[at + 1 :]
        else:
            holder[key] = copy.deepcopy(VALUES[choice % len(VALUES)])
    return tree


def _with_other_numbers(files: list[Path], data: bytes) -> str:
    text = files[sum(data[:1]) % len(files)].read_text("utf-8")
    parts = re.split(r"(?<![\w.])(-?\d[\d.]*)", re.sub("//.*", "", text))
    for place, choice in _edits(data):
        parts[2 * (place % (len(parts) // 2)) + 1] = str(NUMBERS[choice % len(NUMBERS)])
    return "".join(parts)


def _file(name: str, data: bytes = b"") -> Path:
    (path := Path(_SCRATCH.name, name)).write_bytes(data)
    return path


@cache
def _mods() -> Mods:
    return load_mods([STORED / "mods"])


def ron(data: bytes) -> None:
    text = data.decode(errors="replace")
    parse_ron(text)
    for spec_type in (LineSpec, VehicleSpec):
        with suppress(InputError):
            spec = loads(text, spec_type)
            assert loads(dumps(spec), spec_type) == spec


def line(data: bytes) -> None:
    files = sorted([*EXAMPLE.glob("lines/*.ron"), *BUILTIN_FOLDER.glob("lines/*.ron")])
    spec = loads(_with_other_numbers(files, data), LineSpec)
    check_line(spec)
    Simulation(compile_line(spec).railway).advance(0.2)


def vehicle(data: bytes) -> None:
    files = sorted([*EXAMPLE.glob("vehicles/*.ron"), *BUILTIN_FOLDER.glob("vehicles/*.ron")])
    spec = _mods().vehicle(str(_file("vehicle.ron", _with_other_numbers(files, data).encode())))
    simulation = Simulation(_run().line.railway)
    train = simulation.add_train([spec, spec], TrackPosition(0, 500.0), speed=10.0)
    train.set_control(Input.Throttle, 1.0)
    simulation.advance(2)


def gltf_bytes(data: bytes) -> None:
    load_model(_file("model.glb", data))


def gltf(data: bytes) -> None:
    files = EXAMPLE / "assets" / "semaphore.glb", min((ROOT / "mods" / "people").glob("*/*.glb"))
    whole = files[sum(data[:1]) % 2].read_bytes()
    end = 20 + int.from_bytes(whole[12:16], "little")
    text = msgspec.json.encode(_edited(json.loads(whole[20:end]), data))
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + whole[end:]
    gltf_bytes(whole[:8] + struct.pack("<I", 12 + len(chunks)) + chunks)


def noise(data: bytes) -> None:
    Noise(data.decode(errors="replace")).evaluate(np.array([[0.0, 0.0], [1e5, -3.5]]), seed=1)


def save(data: bytes) -> None:
    write_container(path := _file("save"), _edited(read_container(STORED / "format-1.save"), data))
    run = _mods().load(path)
    run.advance(30)
    run.report()
    run.save(path)


def replay(data: bytes) -> None:
    stored = read_container(STORED / "format-1.replay")
    stored["recording"] = _edited(stored["recording"], data)
    write_container(path := _file("replay"), stored)
    _mods().replay(path).advance(30)


def world(data: bytes) -> None:
    stored = _edited(read_container(STORED / "format-1.world"), data)
    write_container(path := _file("world"), stored)
    built = load_world(_mods(), path)
    built.advance(30)
    assert built.clock
    assert built.ledger.goals
    for train in built.trains:
        built.course_of(train)
        built.middle_of(train)
        built.logistics.aboard(train)
    built.traffic.replan()
    save_world(built, path)


def settings(data: bytes) -> None:
    """Whatever the file holds, a change that is stored must be there at the next start."""
    path = _file("settings.toml", data)
    first = Settings(path, Keymap(), Quality())
    problems = first.problems
    for key in ("hud", "vsync", "master"):
        first.set(key, OPTIONS[key].stepped(first[key], -1))
    first.store_bindings()
    second = Settings(path, Keymap(), Quality())
    assert [second[key] for key in OPTIONS] == [first[key] for key in OPTIONS]
    second.reset()
    if problems:
        raise InputError(problems[0])


def network(data: bytes) -> None:
    for kinds in (messages.ClientMessage, messages.ServerMessage, messages.Frame | messages.Ping):
        with suppress(channel.ChannelClosedError):
            channel.framed(channel._decoded(channel._decoder(kinds), data))
            return
    raise InputError("no message")


@cache
def _run() -> Any:
    return _mods().start(autopilot=False)


def zusi(data: bytes) -> None:
    desk = Desk(_run())
    for message in framing.Reader().feed(data):
        for node in message.below(0x10A):
            desk.take(node)
    desk.let_go()


def archive(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            install_mod(_file("mod.zip", data), Path(folder, "mods"))
        finally:
            assert {path.name for path in Path(folder).iterdir()} <= {"mods"}


def _small_files(pattern: str) -> list[bytes]:
    return [file.read_bytes() for file in EXAMPLE.glob(pattern) if file.stat().st_size < 12_000]


def _expressions() -> list[bytes]:
    return [b"perlin_noise(x / 500, 4, 0.5) * 30", b"-(1.5 + 2) * 3 / 4"]


def _settings() -> list[bytes]:
    return [
        b'[gameplay]\nhud = "Off" # mine\nlook_speed = 1.5\n\n[graphics]\nvsync = false\n',
        b'audio = { master = 0.5 }\ngraphics.max_fps = 60\ngraphics."mist" = true\n',
        b"version = 1\n[controls]\nbinds = [\n  'sifa KeyQ South',\n]\n",
        b"[graphics.mine]\nx = 2026-01-01\n[[audio]]\n[graphics]\nwindow = '''Windowed'''\n",
    ]


def _messages() -> list[bytes]:
    return [
        msgspec.msgpack.encode(fields)
        for fields in ([1, 0, 2, 300], [2, 0], [4, 0, True], [11, 3], [12], [21, 20, []], [31, 1])
    ]


def _desk_input() -> list[bytes]:
    nodes = [{1: dict(enumerate(map(framing.u16, (1, 0, 7, 5)), 1))}, {2: {2: {1: b"U", 8: b"1"}}}]
    return [framing.encoded({2: {0x10A: node}}) for node in nodes]


def _archives() -> list[bytes]:
    archives = []
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2):
        with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as packed:
            packed.writestr(zipfile.ZipInfo("m/mod.ron"), '(id: "m", name: "M")', method)
            packed.writestr(zipfile.ZipInfo("m/lines/ä.ron"), "()", method)
        archives.append(stream.getvalue())
    return archives


TARGETS = {
    "ron": Target(ron, lambda: _small_files("**/*.ron")),
    "line": Target(line, _some_edits),
    "vehicle": Target(vehicle, _some_edits),
    "gltf": Target(gltf, _some_edits),
    "gltf-bytes": Target(gltf_bytes, lambda: _small_files("assets/*.glb")),
    "noise": Target(noise, _expressions),
    "save": Target(save, _some_edits),
    "replay": Target(replay, _some_edits),
    "world": Target(world, _some_edits),
    "settings": Target(settings, _settings),
    "network": Target(network, _messages),
    "zusi": Target(zusi, _desk_input),
    "archive": Target(archive, _archives),
}
