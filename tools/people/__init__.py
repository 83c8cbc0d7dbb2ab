"""mods/people: twelve travellers, each with four levels of detail and five clips."""

from dataclasses import replace

import numpy as np
from glb import write_glb

from people import skeleton
from people.body import Body, Look, rigid, skinned
from people.head import head
from railsim.content import Character, Manifest, save_spec
from railsim.content.catalogue import Gender
from railsim.content.gltf import Model, Node, Skin
from railsim.world_render.modelling import translation

FAIR, LIGHT, OLIVE, BROWN, DARK = "#dcae94", "#cf9c7d", "#b5825e", "#8a5a3c", "#5c3a28"
BLACK, BRUNETTE, BLOND, AUBURN, GREY = "#1b1715", "#3f2a1c", "#a8854f", "#74361c", "#a5a29c"
DENIM, WHITE = "#35496a", "#dcdad4"
CAST = {
    "f01_lena": Look(
        True, 1.7, FAIR, BLOND, "tail", "#c99a2b", DENIM, WHITE, shirt=WHITE, backpack="#31473f",
    ),
    "f02_aylin": Look(
        True, 1.64, OLIVE, BLACK, "long", "#a48a68", "#222327", hem=0.62, scarf="#7d2630",
        handbag="#3c2519",
    ),
    "f03_renate": Look(
        True, 1.62, FAIR, GREY, "bob", "#5d3f5f", "#9a8574", girth=1.14, skirt=(0.46, "#393a42"),
        glasses=True, handbag="#1f1d1c",
    ),
    "f04_amara": Look(True, 1.73, DARK, BLACK, "bun", "#2f7270", "#26282e", shirt=WHITE, hem=0.84),
    "f05_sophie": Look(
        True, 1.68, FAIR, AUBURN, "long", "#d5d0c4", FAIR, "#7a5236", girth=0.96, hem=0.97,
        short_sleeves=True, skirt=(0.53, "#2c3f66"), handbag="#7a5236",
    ),
    "f06_mia": Look(
        True, 1.58, LIGHT, BRUNETTE, "bob", "#a93430", "#5f7896", WHITE, girth=0.94,
        backpack="#22252b",
    ),
    "m01_jonas": Look(
        False, 1.83, FAIR, BRUNETTE, "full", "#4b5a3c", DENIM, "#5a3d28", shirt="#9a9c9e",
        beard=True, backpack="#8a4a24",
    ),
    "m02_thomas": Look(
        False, 1.8, LIGHT, "#57493d", "short", "#232b3f", "#232b3f", hem=0.82, shirt="#cfd9e6",
        glasses=True, briefcase="#35231a",
    ),
    "m03_werner": Look(
        False, 1.73, FAIR, GREY, "short", "#998d74", "#4a4a4c", girth=1.18, hem=0.84,
        shirt="#5d7590", cap="#54504a", glasses=True,
    ),
    "m04_emre": Look(
        False, 1.77, OLIVE, BLACK, "short", "#1f2023", "#56657a", WHITE, shirt="#b9b7b2",
        beard=True,
    ),
    "m05_david": Look(
        False, 1.86, BROWN, BLACK, "short", "#55585e", "#24262b", hem=0.66, scarf="#2d5582",
    ),
    "m06_finn": Look(
        False, 1.75, FAIR, BLOND, "full", "#3877ad", "#8f7f62", WHITE, girth=0.93,
        short_sleeves=True, backpack="#3a3d42",
    ),
}  # fmt: skip


def _one_for_each_material(parts):
    groups = {}
    for part in parts:
        groups.setdefault(part.material, []).append(part)
    for group in groups.values():
        starts = np.cumsum([0] + [len(part.positions) for part in group[:-1]]).tolist()
        joined = {
            name: np.concatenate([getattr(part, name) for part in group])
            for name in ("positions", "normals", "joints", "weights")
        }
        triangles = [part.triangles + start for part, start in zip(group, starts, strict=True)]
        yield replace(group[0], triangles=np.concatenate(triangles), **joined)


def character(look):
    table, scale = skeleton.joints(look.shoulders), look.height / skeleton.HEIGHT
    names = list(table)
    places = {name: np.multiply(place, scale) for name, (_, place) in table.items()}
    nodes = [
        Node(
            name, parent and names.index(parent), translation(*places[name] - places.get(parent, 0))
        )
        for name, (parent, _) in table.items()
    ]
    for level in range(4):
        shapes = [*Body(look, level).parts(), (head(look, level), rigid("head"))]
        parts = (part for shape, weigh in shapes for part in skinned(shape, weigh, names))
        scaled = [
            replace(one, positions=one.positions * scale) for one in _one_for_each_material(parts)
        ]
        nodes.append(Node(f"char_LOD{level}", None, np.eye(4), tuple(scaled), skin=0))
    unbind = np.array([translation(*-place) for place in places.values()], np.float32)
    skin = Skin(tuple(range(len(names))), unbind)
    return Model(tuple(nodes), (skin,), tuple(skeleton.animations(table, scale)))


def write(root):
    folder = root / "mods" / "people"
    (folder / "characters").mkdir(parents=True, exist_ok=True)
    description = "Travellers for platforms, paths and seats. Made by tools/people."
    save_spec(
        folder / "mod.ron",
        Manifest(
            id="people", name="People", version="1.0", author="railsim", description=description
        ),
    )
    for key, look in CAST.items():
        write_glb(character(look), folder / "assets" / f"{key}.glb")
        spec = Character(
            name=key.partition("_")[2].title(),
            model=f"people/assets/{key}.glb",
            gender=Gender.Female if look.female else Gender.Male,
            height=look.height,
        )
        save_spec(folder / "characters" / f"{key}.ron", spec)
