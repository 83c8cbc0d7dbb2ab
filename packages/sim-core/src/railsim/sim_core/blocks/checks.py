"""What a diagram lacks or contradicts."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Final

from railsim.sim_core.blocks.diagram import Diagram
from railsim.sim_core.vehicle.brake import VALVE_PRESETS, Valve
from railsim.sim_core.vehicle.spec import VehicleSpec

DRIVE_KINDS: Final = (
    *("traction-curve", "tap-changer", "traction-converter", "diesel-engine", "steam-cylinders"),
)
BRAKE_CHAIN: Final = ("control-valve", "brake-cylinder", "brake-rigging", "brake-pipe")
_MOTORS = ("traction-motor", "series-motor", "async-motor")
_STARTERS = ("rheostat", "chopper", "series-parallel-switch")
_DRIVE_PATHS = ("hydro-transmission", "mechanical-gearbox", "hydrostatic-drive")
_CHAINS = (
    "pantograph main-switch transformer",
    "traction-converter traction-motor",
    "traction-converter async-motor",
    "diesel-engine hydro-transmission wheelset",
    "diesel-engine generator rectifier",
    "series-parallel-switch series-motor",
    "tender firebox boiler steam-cylinders wheelset",
    "injector boiler",
    "compressor main-reservoir driver-brake-valve brake-pipe control-valve",
    "aux-reservoir control-valve relay-valve brake-cylinder brake-rigging wheelset",
    "main-reservoir relay-valve",
    "angle-cock air-hose",
    *(f"{kind} brake-cylinder" for kind in ("ep-brake", "limiting-valve", "retainer-valve")),
    *(f"{kind} wheelset" for kind in _MOTORS),
)
# A finding's key, the kinds that need something, and the kinds of which one would do.
_NEEDS = (
    ("no-pantograph", ("tap-changer", "traction-converter"), ("pantograph", "voltage-source")),
    ("brake-needs-drive", ("dynamic-brake",), DRIVE_KINDS),
    ("starter-needs-motor", _STARTERS, ("series-motor",)),
    ("series-motor-unused", ("series-motor",), ("tap-changer", "generator")),
    ("no-motor", ("generator",), ("series-motor", "async-motor")),
    ("no-load-regulator", ("generator",), ("load-regulator",)),
    ("no-tender", ("steam-cylinders",), ("tender",)),
    ("no-injector", ("steam-cylinders",), ("injector",)),
)


def expected_wires(has: Callable[[str], object]) -> Iterator[tuple[str, str]]:
    """The pairs of kinds, both present, that should have a wire from the first to the second."""
    after_starter = "series-parallel-switch" if has("series-parallel-switch") else "series-motor"
    pairs = [pair for chain in _CHAINS for pair in pairwise(chain.split())]
    pairs += [("rheostat", after_starter), ("chopper", after_starter)]
    if not (has("rheostat") or has("chopper")):
        pairs.append(("tap-changer", "series-motor"))
    if not has("relay-valve"):
        pairs.append(("control-valve", "brake-cylinder"))
    return ((source, sink) for source, sink in pairs if has(source) and has(sink))


def check_diagram(diagram: Diagram, baked: VehicleSpec) -> None:
    """Add to the findings of a diagram that has been baked."""
    _essentials(diagram)
    _wires(diagram, baked)
    for key, needy, needed in _NEEDS:
        if (block := diagram.first(*needy)) and not diagram.first(*needed):
            either = " or ".join(f"`{kind}`" for kind in needed)
            diagram.warn(key, f"`{block.kind.id}` needs a {either}", block)
    _diesel(diagram)
    _brake(diagram, baked)
    _running_gear(diagram, baked)
    if (gnt := diagram.first("gnt")) and baked.tilt_angle_deg <= 0:
        diagram.warn("gnt-without-tilt", "GNT is dropped, since `tilt_angle_deg` is 0", gnt)


def _essentials(diagram: Diagram) -> None:
    drives = [block for kind in DRIVE_KINDS for block in diagram.all(kind)]
    if len(drives) > 1:
        message = f"a diagram has one drive, and `{drives[0].kind.id}` wins"
        diagram.error("multiple-drives", message, drives[1])
    for kind in ("boiler", "firebox"):
        if (cylinders := diagram.first("steam-cylinders")) and not diagram.first(kind):
            diagram.error(f"no-{kind}", f"without a `{kind}` there is no steam", cylinders)
    if missing := [kind for kind in BRAKE_CHAIN if not diagram.first(kind)]:
        diagram.error(f"no-{missing[0]}", f"without a `{missing[0]}` the file's `brake` is kept")
    if not diagram.first("wheelset", "axle"):
        message = "without a `wheelset` or `axle` the file's running gear and equipment are kept"
        diagram.error("no-wheelset", message)


def _wires(diagram: Diagram, baked: VehicleSpec) -> None:
    wired = {block for link in diagram.links for block in (link.source, link.sink)}
    if not baked.drives:
        # A wagon has no block that its battery could feed.
        wired.update(diagram.all("battery"))
    for block in diagram.components:
        if (block.kind.inputs or block.kind.outputs) and block not in wired:
            diagram.warn("unconnected", f"`{block.kind.id}` has no wire", block)
    joined = {(link.source.kind.id, link.sink.kind.id) for link in diagram.links}
    for source, sink in expected_wires(diagram.first):
        if (source, sink) not in joined:
            message = f"no wire leads from `{source}` to `{sink}`"
            diagram.warn("missing-wire", message, diagram.all(sink)[0])


def _diesel(diagram: Diagram) -> None:
    engine, generator = diagram.first("diesel-engine"), diagram.first("generator")
    if engine and not generator and (brake := diagram.first("dynamic-brake")):
        message = "an electric brake on a diesel needs a `generator`"
        diagram.warn("brake-needs-generator", message, brake)
    paths = [block for kind in _DRIVE_PATHS for block in diagram.all(kind)]
    if len(paths) > 1:
        diagram.warn("two-drive-paths", f"`{paths[0].kind.id}` drives, and this does not", paths[1])
    if generator and diagram.first("hydro-transmission"):
        diagram.warn("hydro-and-generator", "the transmission drives, and this does not", generator)
    for kind, word in (("mechanical-gearbox", "gearbox"), ("hydro-transmission", "transmission")):
        if engine and not engine["engine_map"] and (block := diagram.first(kind)):
            diagram.warn(f"{word}-needs-map", "it does nothing without `engine_map`", block)


def _brake(diagram: Diagram, baked: VehicleSpec) -> None:
    pipe, valve = diagram.first("brake-pipe"), diagram.first("control-valve")
    vacuum = pipe is not None and pipe.choice("medium") == "vacuum"
    if valve and not vacuum and not diagram.first("aux-reservoir"):
        diagram.warn("no-aux-reservoir", "`control-valve` needs an `aux-reservoir`", valve)
    stated = (baked.brake.valve_params or Valve()).rapid_position
    has_r = VALVE_PRESETS[baked.brake.valve].rapid_position if stated is None else stated
    if (mg := diagram.first("mg-brake")) and not has_r:
        diagram.warn("mg-needs-r", "it works in position R, which the control valve lacks", mg)
    springs = [block for block in diagram.all("parking-brake") if block["spring"]]
    user = diagram.first("relay-valve", "direct-brake", "compressor", "ep-brake")
    if (user := user or next(iter(springs), None)) and not diagram.first("main-reservoir"):
        diagram.warn("needs-main-reservoir", f"`{user.kind.id}` needs a `main-reservoir`", user)
    if vacuum and (relay := diagram.first("relay-valve")):
        diagram.warn("vacuum-no-relay", "a vacuum brake has no relay valve", relay)
    if vacuum and (pump := diagram.first("compressor")) and pump.choice("kind") != "exhauster":
        diagram.warn("vacuum-needs-exhauster", "a vacuum brake needs the kind `exhauster`", pump)


def _running_gear(diagram: Diagram, baked: VehicleSpec) -> None:
    axles, bogies = diagram.all("axle"), diagram.all("bogie")
    wheelset = diagram.first("wheelset")
    if wheelset and axles and len(axles) != baked.axles:
        message = f"it has {baked.axles} axles, but there are {len(axles)} `axle` blocks"
        diagram.warn("axle-count-mismatch", message, wheelset)
    if bogies and len(axles) % len(bogies):
        message = f"{len(axles)} axles cannot be shared among {len(bogies)} bogies"
        diagram.warn("axles-per-bogie", message, bogies[0])
    driven = any(axle["driven"] for axle in axles) if axles else baked.adhesive_mass_fraction > 0
    if baked.drives and not driven and (gear := diagram.first("axle", "wheelset")):
        diagram.warn("no-driven-axle", "the vehicle has a drive, but no axle is driven", gear)
