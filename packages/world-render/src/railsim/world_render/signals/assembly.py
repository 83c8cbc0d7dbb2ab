"""Puts a signal together, from generated heads or from the glTF parts of a mod."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from msgspec.structs import replace as replace_fields

from railsim.content import SignalModel
from railsim.content.catalogue import SignalMotion
from railsim.content.gltf import Model, Node
from railsim.schema import InputError
from railsim.sim_core.signalling import (
    Addons,
    Construction,
    Lamps,
    Railway,
    RouteKind,
    SignalKind,
    SignalSystem,
    SpeedIndicator,
    Zs1Kind,
)
from railsim.world_render.modelling import Shape, box, translation
from railsim.world_render.scene.rig import Binding, Rig
from railsim.world_render.signals import heads, subsidiary
from railsim.world_render.signals.heads import Head

ANY_OF = "\n"
"""Joins the names in a source that any of several lamps lights."""

ANY_SPEED = SpeedIndicator(tuple(range(1, 17)), Construction.Light)
_GAP = 0.06
# Below this, the mast carries the plate and the mast signs.
_LOWEST_FITTING = 2.6


class Design(NamedTuple):
    """All that decides the looks of a generated signal."""

    system: SignalSystem
    kind: SignalKind
    announces: bool = False
    shunts: bool = False
    addons: Addons = Addons()


@dataclass(frozen=True, eq=False)
class Assembly:
    """A source of the rig is a lamp's name, or `motion:<index into motions>`."""

    rig: Rig
    motions: tuple[SignalMotion, ...]
    height: float
    is_generated: bool


def lit_and_flashing(lamps: Lamps, sources: Sequence[str]) -> tuple[set[str], set[str]]:
    """The names that light up on a rig with these sources, and those that flash if they do."""
    lit, flashing = set(lamps.lit), {*lamps.flashing, "zs8"}
    if "red" in lit and "sh1" not in lit:
        lit.add(heads.SECOND_RED)
    # A display with one value also answers to its bare name.
    for name in lit & {"zs2", "zs2v", "zs3", "zs3v"}:
        values = [source for source in sources if source.startswith(f"{name}_")]
        lit.update(values if len(values) == 1 else ())
    return lit, flashing


def designs(railway: Railway) -> list[Design]:
    """Each signal gets the lamps and displays that its routes can call for."""
    shunting = {route.entry for route in railway.routes if route.kind == RouteKind.Shunt}
    diverging = {route.entry for route in railway.routes if route.diverging}

    def speed_display(system: SignalSystem, index: int | None) -> SpeedIndicator | None:
        if index is None or system == SignalSystem.Hl:
            return None
        speed = railway.signals[index].diverging_speed
        is_said_by_hp2 = system == SignalSystem.HV and speed in (None, 40)
        return ANY_SPEED if (speed or index in diverging) and not is_said_by_hp2 else None

    result = []
    for index, signal in enumerate(railway.signals):
        system, kind, addons = railway.system_of(index), signal.kind, signal.addons
        announces = kind.is_distant or (kind.is_main and signal.next is not None)
        if kind.is_main:
            addons = replace_fields(addons, zs3=addons.zs3 or speed_display(system, index))
        if announces:
            addons = replace_fields(addons, zs3v=addons.zs3v or speed_display(system, signal.next))
        if kind.is_main and system == SignalSystem.HV and addons.zs1 is None and not addons.zs7:
            addons = replace_fields(addons, zs1=Zs1Kind.ThreeLights)
        result.append(Design(system, kind, announces, kind.is_main and index in shunting, addons))
    return result


class _Mast:
    """Collects nodes and bindings, and knows where the next fitting has room."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.bindings: list[Binding] = []

    def add(self, shape: Shape, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> int:
        self.nodes.append(Node("", None, translation(x, y, z), shape.merged().primitives))
        return len(self.nodes) - 1

    def hang(self, head: Head, x: float, y: float, z: float = 0.0) -> None:
        self.add(head.body, x, y, z)
        for name, shape in head.lamps.items():
            self.bindings.append(Binding(self.add(shape, x, y, z), name, is_lamp=True))

    def fit(
        self, upper: list[Head], lower: list[Head], top: float, bottom: float, z: float
    ) -> None:
        """Stack fittings above `top` and below `bottom`; what finds no room goes on a bracket."""
        for head in upper:
            self.add(box((0.06, 0.5, 0.05), heads.MAST_GREY), 0, top, z - 0.05)
            self.hang(head, 0, top + _GAP, z)
            top += head.height + _GAP
        x, y = 0.0, bottom
        for head in lower:
            if y - head.height < _LOWEST_FITTING and y < bottom:
                x, y = (0.85 - x if x <= 0 else -x), bottom
            y -= head.height + _GAP
            bracket = box((abs(x) + 0.1, 0.06, 0.2), heads.MAST_GREY)
            self.add(bracket, x / 2, y + head.height / 2, z - 0.13)
            self.hang(head, x, y, z)


def generated(design: Design) -> Assembly:
    system, kind, announces, shunts, addons = design
    mast, lower = _Mast(), list(subsidiary.below_the_screen(addons))
    if not kind.is_main and not kind.is_distant:
        head = heads.shunting()
    elif system == SignalSystem.Ks:
        head = heads.ks(is_main=kind.is_main, announces=announces, shunts=shunts)
    elif system == SignalSystem.Hl:
        head = heads.hl(is_main=kind.is_main, shunts=shunts)
        lower = [heads.hl_bars()] * kind.is_main + lower
    elif kind.is_main:
        head = heads.hv_main(shunts=shunts)
        # The distant signal hangs below the Zs 1, and above its own Zs 3v.
        lower[1:1] = [heads.hv_distant()] * announces
    else:
        head = heads.hv_distant()
    if addons.zs1 is not None:
        head.lamps.pop("zs1", None)
    foot = 0.75
    if kind.is_main or kind.is_distant:
        stack = sum(fitting.height + _GAP for fitting in lower)
        foot = min(max(4.3 if kind.is_main else 3.8, _LOWEST_FITTING + stack + 0.01), 5.4)
    top = foot + head.height
    mast.add(heads.mast(top - 0.15))
    mast.hang(head, 0, foot)
    mast.fit(list(subsidiary.above_the_screen(addons)), lower, top, foot, 0.0)
    if kind.is_main:
        mast.add(heads.main_mast_sign(), 0, 1.65, -0.14)
        if announces and system != SignalSystem.HV:
            mast.add(heads.distant_mast_sign(), 0, 0.92, -0.14)
    elif kind.is_distant:
        mast.add(heads.distant_board(), 0, 1.5, -0.14)
    return Assembly(Rig(Model(tuple(mast.nodes)), mast.bindings), (), top, is_generated=True)


def from_parts(
    spec: SignalModel, addons: Addons, load: Callable[[str], Model], warn: Callable[[str], None]
) -> Assembly:
    """Raises `InputError` if the parts cannot be joined. A binding without a node only warns."""
    if not spec.parts:
        raise InputError("it has no parts")
    mast, models = _Mast(), [load(part.file) for part in spec.parts]
    firsts: dict[int, int] = {}

    def find(part: int, name: str) -> int | None:
        index = models[part].find(name) if part in firsts else None
        return None if index is None else firsts[part] + index

    while len(firsts) < len(models):
        waiting = [(number, part) for number, part in enumerate(spec.parts) if number not in firsts]
        ready = [(n, part) for n, part in waiting if not part.mount or part.mount[0] in firsts]
        if not ready:
            raise InputError(f"parts[{waiting[0][0]}] is mounted on no part that stands")
        for number, part in ready:
            mount = find(*part.mount) if part.mount else None
            if part.mount and mount is None:
                raise InputError(f"parts[{number}]: its carrier has no node {part.mount[1]!r}")
            first = firsts[number] = len(mast.nodes)
            mast.nodes += [
                replace(node, parent=mount if node.parent is None else first + node.parent)
                for node in models[number].nodes
            ]

    moving = {find(motion.part, motion.node) for motion in spec.motions}

    def bind(part: int, name: str, binding: Binding) -> None:
        if (node := find(part, name)) is None:
            warn(f"part {part} has no node {name!r}")
            return
        if node in moving and not binding.source.startswith("motion:"):
            node = _split(mast, node)
        mast.bindings.append(binding._replace(node=node))

    for index, motion in enumerate(spec.motions):
        bind(motion.part, motion.node, Binding(0, f"motion:{index}", motion.motion, is_lamp=True))
    # A node may be listed for several lamps, and then shows for any of them.
    lamps_of: dict[tuple[int, str], list[str]] = {}
    for lamp in spec.lamps:
        lamps_of.setdefault((lamp.part, lamp.node), []).append(lamp.lamp)
    for (number, name), names in lamps_of.items():
        bind(number, name, Binding(0, ANY_OF.join(names), is_lamp=True))
    top = _height(Model(tuple(mast.nodes)))
    upper, lower = subsidiary.above_the_screen(addons), subsidiary.below_the_screen(addons)
    mast.fit(list(upper), list(lower), top, max(min(top - 1.6, 4.2), 0.8), 0.2)
    rig = Rig(Model(tuple(mast.nodes)), mast.bindings, spec.lods)
    return Assembly(rig, spec.motions, top, is_generated=False)


def _split(mast: _Mast, index: int) -> int:
    """Move a node's shape to a new child, so that one binding can move it and another light it."""
    node = mast.nodes[index]
    mast.nodes[index] = replace(node, primitives=())
    mast.nodes.append(Node("", index, translation(), node.primitives))
    return len(mast.nodes) - 1


def _height(model: Model) -> float:
    tops = [
        (primitive.positions @ matrix[1, :3] + matrix[1, 3]).max(initial=0.0)
        for index, node in enumerate(model.nodes)
        for matrix in [model.rest_matrix(index)]
        for primitive in node.primitives
    ]
    return float(max(tops, default=0.0))
