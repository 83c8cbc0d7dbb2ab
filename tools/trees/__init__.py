"""Writes `mods/trees`. The seasons of a plant share its buffer and differ in their texture."""

import json
import zlib
from pathlib import Path

import numpy as np

from trees.foliage import texture
from trees.growth import Plant
from trees.species import AGES, SPECIES

_MANIFEST = """(
    id: "trees",
    name: "Trees and shrubs",
    version: "1.0",
    author: "railsim",
    description: "Central European species in three ages, with autumn and winter models.",
)
"""
# The built-in plants, for where no mod has any.
_STAND_INS = {"broadleaf": "rotbuche", "conifer": "fichte", "shrub": "hasel"}
_COMPONENTS = {"float32": 5126, "uint16": 5123, "uint8": 5121}


def _geometry(plant):
    """A glTF document that lacks only its files, and its buffer."""
    data, views, accessors, meshes = bytearray(), [], [], []

    def add(values, target=34962, **more):
        views.append(
            {"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes, "target": target}
        )
        data.extend(values.tobytes() + bytes(-values.nbytes % 4))
        kind = f"VEC{values.shape[1]}" if values.ndim > 1 else "SCALAR"
        component = _COMPONENTS[values.dtype.name]
        entry = {"bufferView": len(views) - 1, "componentType": component, "type": kind}
        accessors.append(entry | {"count": len(values)} | more)
        return len(accessors) - 1

    for is_fine in (True, False):
        part = plant.level(is_fine)
        positions = part.positions.round(3).astype(np.float32)
        colours = np.column_stack([*[part.shade] * 3, np.ones(len(positions))])
        bounds = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
        attributes = {
            "POSITION": add(positions, **bounds),
            "NORMAL": add(part.normals.round(4).astype(np.float32)),
            "TEXCOORD_0": add(part.uvs.round(4).astype(np.float32)),
            "COLOR_0": add((255 * colours).round().astype(np.uint8), normalized=True),
        }
        indices = add(part.triangles.ravel().astype(np.uint16), 34963)
        meshes.append(
            {"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}
        )
    finish = {"baseColorTexture": {"index": 0}, "metallicFactor": 0}
    return {
        "asset": {"version": "2.0", "generator": "railsim tools"},
        "scene": 0,
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": f"plant_LOD{level}", "mesh": level} for level in (0, 1)],
        "meshes": meshes,
        "materials": [{"pbrMetallicRoughness": finish, "alphaMode": "MASK", "doubleSided": True}],
        "samplers": [{"wrapS": 33071}],
        "textures": [{"source": 0, "sampler": 0}],
        "accessors": accessors,
        "bufferViews": views,
    }, bytes(data)


def _object(stem, species, age, plant, seasons):
    kind = "nadelbaum" if species.leaf in ("frond", "needles") else "laubbaum"
    tags = ["strauch" if species.is_shrub else kind, age]
    tags += ["sommergruen"] * bool(species.autumn)
    tags += [f"stand-{stand}" for stand in species.stands.split()]
    reaches = [round(20 + 1.6 * plant.height), 900 if species.is_shrub else 12_000]
    lines = [
        f'name: "{species.name} ({species.english}), {age}"',
        f'model: "{stem}.gltf"',
        *(f'{season}_model: Some("{stem}_{season}.gltf")' for season in seasons[1:]),
        f"lod_distances: {[float(reach) for reach in reaches]}",
        f"footprint: Some((length: {plant.width:.1f}, width: {plant.width:.1f}))",
        f"tags: {json.dumps(tags)}",
    ]
    return "(\n" + "".join(f"    {line},\n" for line in lines) + ")\n"


def _write_species(folder, mod, key, species, ages):
    """`ages` gives the name of each object to make."""
    assets, texts = folder / "assets", {}
    for each in (assets, folder / "objects"):
        each.mkdir(parents=True, exist_ok=True)
    seasons = ("summer", "autumn", "winter") if species.autumn else ("summer",)
    for season in seasons:
        picture = texture(species, season, zlib.crc32(key.encode()))
        picture.save(assets / f"{key}_{season}.png", optimize=True)
    for age, name in ages.items():
        tall, wide = AGES[age]
        seed = zlib.crc32(name.encode())
        plant = Plant(species, species.height * tall, species.width * wide, seed)
        document, data = _geometry(plant)
        (assets / f"{name}.bin").write_bytes(data)
        document["buffers"] = [{"uri": f"{name}.bin", "byteLength": len(data)}]
        for season in seasons:
            document["images"] = [{"uri": f"{key}_{season}.png"}]
            # Twigs are so thin that they cover little of any texel.
            document["materials"][0]["alphaMode"] = "BLEND" if season == "winter" else "MASK"
            file = assets / f"{name}_{season}.gltf".replace("_summer", "")
            texts[file] = json.dumps(document, separators=(",", ":"))
        texts[folder / "objects" / f"{name}.ron"] = _object(
            f"{mod}/assets/{name}", species, age, plant, seasons
        )
    for file, text in texts.items():
        file.write_text(text, encoding="utf-8", newline="\n")


def write(root: Path):
    mod, builtin = root / "mods" / "trees", root / "packages/content/src/railsim/content/builtin"
    for key, species in SPECIES.items():
        _write_species(mod, "trees", key, species, {age: f"{key}_{age}" for age in AGES})
    (mod / "mod.ron").write_text(_MANIFEST, encoding="utf-8", newline="\n")
    for key, like in _STAND_INS.items():
        _write_species(builtin, "builtin", key, SPECIES[like]._replace(stands=""), {"mittel": key})
