"""A block diagram to the ordinary keys of a vehicle. Presence decides; most wires do not."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from railsim.sim_core.blocks.checks import BRAKE_CHAIN, DRIVE_KINDS, check_diagram
from railsim.sim_core.blocks.diagram import BakeFinding, Component, Diagram, SpecType
from railsim.sim_core.blocks.kinds import BlockPreset, block_kinds
from railsim.sim_core.blocks.program import compile_logic
from railsim.sim_core.protection.spec import NO_SAFETY, GermanSafety, Safety
from railsim.sim_core.vehicle import diesel, drive, electric
from railsim.sim_core.vehicle.brake import Brake, EpBrake, Valve
from railsim.sim_core.vehicle.spec import Axle, DoorControl, SlipProtection, VehicleSpec
from railsim.track_model import Supply

_MOST_AXLES = 255
_NOT_FITTED = {
    "slip_protection": SlipProtection.None_,
    "doors": DoorControl.None_,
    "passenger_doors": False,
    "afb": False,
    "script": None,
    "sand_rate": 0.0,
}


class Baked(NamedTuple):
    """A vehicle with its diagram applied, and what was noticed on the way."""

    spec: VehicleSpec
    findings: tuple[BakeFinding, ...]


def bake(spec: VehicleSpec, *, presets: Mapping[str, BlockPreset] | None = None) -> Baked:
    """Replace the keys that a vehicle's `graph` covers. One without a graph stays as it is.

    `presets` are by `mod:id`. Raises `InputError` for a parameter with an impossible value.
    """
    if spec.graph is None:
        return Baked(spec, ())
    diagram = Diagram(spec.graph, presets or {})
    traction = _traction(diagram)
    keys: dict[str, Any] = {
        "drives": (drive.drive_of(traction),) if traction else (),
        "traction": None,
        "signal": compile_logic(diagram),
    }
    if all(diagram.first(kind) for kind in BRAKE_CHAIN):
        keys["brake"] = _brake(diagram)
    if diagram.first("wheelset", "axle"):
        keys |= _NOT_FITTED | _running_gear(diagram) | diagram.keys_of(VehicleSpec)
        keys |= {"safety": _safety(diagram, spec), "supply": _supply(diagram)}
    baked = replace(spec, **keys)
    check_diagram(diagram, baked)
    return Baked(baked, tuple(diagram.findings))


def _optional(diagram: Diagram, kind: str, target: type[SpecType]) -> SpecType | None:
    """The spec of a block, with the cooling that its heat is wired to."""
    component = diagram.first(kind)
    if component is None:
        return None
    if "heat" in component.kind.outputs:
        return component.build(target, thermal=_thermal(diagram, component))
    return component.build(target)


def _thermal(diagram: Diagram, heated: Component | None) -> electric.Thermal | None:
    for source, output, sink, _ in diagram.links:
        if source is heated and output == "heat" and sink.kind.id == "cooling":
            return sink.build(electric.Thermal)
    return None


def _traction(diagram: Diagram) -> drive.Traction | None:
    head = diagram.first(*DRIVE_KINDS)
    if head is None:
        return None
    match head.kind.id:
        case "traction-curve":
            return head.build(drive.CurveDrive)
        case "tap-changer":
            return head.build(
                drive.TapChanger,
                motor=_optional(diagram, "series-motor", electric.SeriesMotor),
                starter=_starter(diagram),
                dynamic_brake=_optional(diagram, "dynamic-brake", electric.DynamicBrake),
            )
        case "traction-converter":
            return _converter(diagram, head)
        case "diesel-engine":
            return _diesel(diagram, head)
    if not (diagram.first("boiler") and diagram.first("firebox")):
        return None
    absent = {"injector_rate": 0.0, "tender_water": 0.0, "tender_coal": 0.0}
    loco = head.build(drive.SteamLoco, **(absent | diagram.keys_of(drive.SteamLoco)))
    return head.build(drive.Steam, loco=loco)


def _starter(diagram: Diagram) -> electric.Starter | None:
    first = diagram.first("rheostat", "chopper", "series-parallel-switch")
    if first is None:
        return None
    unsaid = {"resistor_steps": (), "groups": (electric.Grouping.Parallel,), "step_time": 1.0}
    keys: dict[str, Any] = unsaid | diagram.keys_of(electric.Starter)
    if keys["resistor_steps"][-1:] != (0.0,):
        keys["resistor_steps"] += (0.0,)
    keys["thermal"] = _thermal(diagram, diagram.first("rheostat"))
    return first.build(electric.Starter, **keys)


def _converter(diagram: Diagram, head: Component) -> drive.Converter:
    brake = diagram.keys_of(electric.DynamicBrake)
    if (block := diagram.first("dynamic-brake")) and math.isinf(brake["max_force"]):
        raise block.refusal("max_force", "finite")
    return head.build(
        drive.Converter,
        motor=_optional(diagram, "async-motor", electric.AsyncMotor),
        brake_force=brake.get("max_force", 0.0),
        brake_power=brake.get("max_power", 0.0),
        brake_fade_kmh=brake.get("fade_out_kmh", 0.0),
        regenerative=brake.get("regenerative", False),
    )


def _diesel(diagram: Diagram, head: Component) -> drive.Diesel:
    paths = {
        "transmission": _optional(diagram, "hydro-transmission", diesel.Transmission),
        "gearbox": _optional(diagram, "mechanical-gearbox", diesel.Gearbox),
        "hydrostatic": _optional(diagram, "hydrostatic-drive", diesel.Hydrostatic),
    }
    return head.build(
        drive.Diesel,
        engine=head.build(diesel.Engine) if head["engine_map"] else None,
        electric=None if any(paths.values()) else _diesel_electric(diagram),
        hydrodynamic_brake=_optional(diagram, "retarder", diesel.Retarder),
        dynamic_brake=_optional(diagram, "dynamic-brake", electric.DynamicBrake),
        **paths,
    )


def _diesel_electric(diagram: Diagram) -> diesel.DieselElectric | None:
    generator = diagram.first("generator")
    motors: diesel.AcMotors | diesel.DcMotors
    if generator is None:
        return None
    if induction := _optional(diagram, "async-motor", electric.AsyncMotor):
        motors = diesel.AcMotors(induction)
    elif series := _optional(diagram, "series-motor", electric.SeriesMotor):
        motors = diesel.DcMotors(series)
    else:
        return None
    usual_regulator = Component(0, block_kinds()["load-regulator"], {})
    keys = usual_regulator.keys_of(diesel.DieselElectric) | diagram.keys_of(diesel.DieselElectric)
    if rectifier := diagram.first("rectifier"):
        if not 0 < rectifier["efficiency"] <= 1:
            raise rectifier.refusal("efficiency", "above 0 and at most 1")
        keys["generator_efficiency"] *= rectifier["efficiency"]
    return generator.build(diesel.DieselElectric, motor=motors, **keys)


def _brake(diagram: Diagram) -> Brake:
    ends = {cock.choice("end") for cock in diagram.all("angle-cock")} or {"front", "rear"}
    valve = diagram.all("control-valve")[0]
    changes = valve.build(Valve)
    return valve.build(
        Brake,
        valve_params=None if changes == Valve() else changes,
        ep=_optional(diagram, "ep-brake", EpBrake),
        pipe_front="front" in ends,
        pipe_rear="rear" in ends,
        **diagram.keys_of(Brake),
    )


def _running_gear(diagram: Diagram) -> dict[str, Any]:
    stated = [block.build(Axle) for block in diagram.all("axle")[:_MOST_AXLES]]
    # The axles that state no share divide what the others leave.
    left = max(1 - sum(axle.load_share for axle in stated), 0)
    unstated = sum(not axle.load_share for axle in stated)
    axles = tuple(replace(axle, load_share=axle.load_share or left / unstated) for axle in stated)
    keys: dict[str, Any] = {"running_gear": axles}
    if axles:
        keys["axles"] = len(axles)
        keys["adhesive_mass_fraction"] = min(
            math.fsum(axle.load_share for axle in axles if axle.driven), 1.0
        )
    for bogie in diagram.all("bogie"):
        if not 0 <= bogie["wheelbase"] < math.inf:
            raise bogie.refusal("wheelbase", "finite and at least 0")
        keys["axle_base_sum"] = keys.get("axle_base_sum", 0.0) + bogie["wheelbase"]
    return keys


def _safety(diagram: Diagram, spec: VehicleSpec) -> Safety:
    keys = diagram.keys_of(GermanSafety)
    if spec.tilt_angle_deg <= 0:
        keys.pop("gnt", None)
    return GermanSafety(**keys) if keys else NO_SAFETY


def _supply(diagram: Diagram) -> electric.PowerSupply:
    systems = [
        system
        for pantograph in diagram.all("pantograph")
        for system in pantograph.kind.parameters["system"].options.get(pantograph["system"], ())
    ]
    keys = diagram.keys_of(electric.PowerSupply)
    keys["systems"] = tuple(dict.fromkeys(systems)) or (Supply.Ac15kv,)
    return electric.PowerSupply(**keys)
