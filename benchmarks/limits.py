"""Goes just beyond each limit on input, in a process that may have 2 GB, and times the refusal.

    hatch run python benchmarks/limits.py

For Linux. Exits 1 if a refusal does not name the limit, or takes more than 2 s.
"""

import base64
import json
import os
import resource
import struct
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

# Their threads' stacks would count against the cap on a machine with many cores.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from railsim.content import LineSpec, load_spec
from railsim.content.gltf import load_model
from railsim.html_display import Page, PageError
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.installing import install_mod
from railsim.schema import InputError

MEGABYTE, CAP, TARGET_S = 2**20, 2**31, 2.0


def sparse(path: Path, size: int) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.truncate(size)
    return path


def written(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def model_with_an_image(path: Path, side: int) -> Path:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    png = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"") + chunk(b"IEND", b"")
    corners = base64.b64encode(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{corners}"}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": f"data:image/png;base64,{base64.b64encode(png).decode()}"}],
    }
    return written(path, json.dumps(document))


def bomb(path: Path) -> Path:
    zeros = bytes(64 * MEGABYTE)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("mod.ron", '(id: "bomb", name: "Bomb")')
        for number in range(65):
            packed.writestr(f"assets/{number}.bin", zeros)
    return path


def cases(folder: Path) -> dict[str, tuple[str, Callable[[], object]]]:
    """Each with the words that its refusal must have."""
    large = sparse(folder / "large.ron", 256 * MEGABYTE + 1)
    deep = written(folder / "deep.ron", "[" * 100_000 + "]" * 100_000)
    model = sparse(folder / "large.glb", 512 * MEGABYTE + 1)
    image, archive = model_with_an_image(folder / "image.gltf", 16_385), bomb(folder / "bomb.zip")
    written(folder / "mods" / "m" / "mod.ron", '(id: "m", name: "M")')
    written(folder / "mods" / "m" / "scripts" / "long.lua", "-" * (MEGABYTE + 1))
    consist = '(at: At(edge: EdgeId(0), s: 900.0), vehicles: [(vehicle: "builtin:coach")]),'
    crowd = written(folder / "crowd.ron", f'(name: "Crowd", consists: [{consist * 2001}])')
    mods = load_mods([])

    return {
        "RON, 256 MB": ("256 MB", lambda: load_spec(large, LineSpec)),
        "RON, 128 deep": ("128", lambda: load_spec(deep, LineSpec)),
        "script, 1 MB": ("1 MB", lambda: load_mods([folder / "mods"]).scripts.require("m:long")),
        "page, 1 MB": ("1 MB", lambda: Page(" " * (MEGABYTE + 1), 256, 160)),
        "model, 512 MB": ("512 MB", lambda: load_model(model)),
        "image, 16,384 px": ("384", lambda: load_model(image)),
        "mod archive, 4 GB": ("4 GB", lambda: install_mod(archive, folder / "installed")),
        "256 vehicles": ("256", lambda: mods.start(consist=["builtin:coach"] * 257)),
        "2,000 trains": ("2000", lambda: mods.start(str(crowd))),
    }


def main() -> int:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    is_missed = False
    print("| Limit | Refused after, s | Message |\n|---|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (words, attempt) in cases(Path(folder)).items():
            began, message = time.perf_counter(), ""
            try:
                attempt()
            except (InputError, PageError) as error:
                message = str(error).replace(folder, "")
            seconds = time.perf_counter() - began
            print(f"| {name} | {seconds:.2f} | {message} |", flush=True)
            is_missed |= seconds > TARGET_S or words not in message.replace(",", "")
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
