"""The diagram of a vehicle that is described by plain keys."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from railsim.schema import Spec
from railsim.sim_core.blocks.baking import bake
from railsim.sim_core.blocks.kinds import LOGIC, block_kinds
from railsim.sim_core.blocks.program import OUTPUT_KIND, SINKS, operand_key
from railsim.sim_core.blocks.sketch import Sketch
from railsim.sim_core.protection.spec import GermanSafety
from railsim.sim_core.vehicle import diesel, drive, electric
from railsim.sim_core.vehicle.brake import Brake, BrakeMedium
from railsim.sim_core.vehicle.logic import Graph, Program
from railsim.sim_core.vehicle.spec import VehicleSpec


def synthesise_diagram(spec: VehicleSpec) -> Graph:
    """A wired and laid-out diagram that bakes to the same vehicle, but for `diagram_losses`."""
    sketch = Sketch()
    _supply(sketch, spec)
    for fitted in spec.fitted_drives[:1]:
        _traction(sketch, fitted.traction)
    _brake(sketch, spec.brake, powered=bool(spec.fitted_drives))
    _running_gear(sketch, spec)
    _equipment(sketch, spec)
    _logic(sketch, spec.signal)
    return sketch.finish()


def diagram_losses(spec: VehicleSpec) -> list[str]:
    """The keys that would change if the vehicle became a diagram, such as a second drive."""
    baked = bake(replace(spec, graph=synthesise_diagram(spec))).spec
    drives = tuple(replace(fitted, name="") for fitted in spec.fitted_drives)
    # A synthesised program computes the same, though it may number its operands otherwise.
    plain = replace(spec, drives=drives, traction=None, graph=baked.graph, signal=baked.signal)
    return list(_differences(plain, baked, ""))


def _differences(one: Any, other: Any, path: str) -> Iterator[str]:
    if isinstance(one, Spec) and type(one) is type(other):
        for key in one.__struct_fields__:
            yield from _differences(getattr(one, key), getattr(other, key), f"{path}.{key}")
    elif isinstance(one, tuple) and len(one) == len(other) == 1:
        yield from _differences(one[0], other[0], f"{path}[0]")
    elif one != other:
        yield path.lstrip(".")


def _supply(sketch: Sketch, spec: VehicleSpec) -> None:
    supply, usual = spec.supply, electric.PowerSupply()
    if supply.battery_voltage or supply.battery_capacity:
        sketch.add("battery", supply)
    if supply.source_voltage:
        sketch.add("voltage-source", supply)
    is_electric = any(fitted.mode == drive.DriveMode.Electric for fitted in spec.fitted_drives)
    if is_electric or (supply.systems, supply.rise_time) != (usual.systems, usual.rise_time):
        for system in supply.systems:
            sketch.add("pantograph", replace(supply, systems=(system,)))
        sketch.add("main-switch")
        sketch.add("transformer")


def _heated(sketch: Sketch, kind: str, part: Any) -> None:
    if part is not None:
        block = sketch.add(kind, part)
        if part.thermal:
            sketch.wire(block, "heat", sketch.add("cooling", part.thermal), "heat")


def _traction(sketch: Sketch, traction: drive.Traction) -> None:
    match traction:
        case drive.CurveDrive():
            sketch.add("traction-curve", traction)
        case drive.TapChanger():
            sketch.add("tap-changer", traction)
            if traction.starter:
                _starter(sketch, traction.starter)
            _heated(sketch, "series-motor", traction.motor)
            _heated(sketch, "dynamic-brake", traction.dynamic_brake)
            sketch.add_if(not traction.motor, "traction-motor")
        case drive.Converter():
            sketch.add("traction-converter", traction)
            _heated(sketch, "async-motor", traction.motor)
            sketch.add_if(not traction.motor, "traction-motor")
            brake = {
                "max_force": traction.brake_force,
                "max_power": traction.brake_power,
                "fade_out_kmh": traction.brake_fade_kmh,
                "regenerative": traction.regenerative,
            }
            sketch.add_if(any(brake.values()), "dynamic-brake", **brake)
        case drive.Diesel():
            _diesel(sketch, traction)
        case drive.Steam(loco=loco):
            sketch.add_if(loco.tender_water or loco.tender_coal, "tender", loco)
            sketch.add_if(loco.injector_rate, "injector", loco)
            for kind in ("firebox", "boiler", "steam-cylinders"):
                sketch.add(kind, loco, traction)


def _starter(sketch: Sketch, starter: electric.Starter) -> None:
    if not starter.chopper or starter.thermal or any(starter.resistor_steps):
        _heated(sketch, "rheostat", starter)
    sketch.add_if(starter.chopper, "chopper", starter)
    grouped = starter.groups not in ((), (electric.Grouping.Parallel,))
    sketch.add_if(grouped, "series-parallel-switch", starter)


def _diesel(sketch: Sketch, traction: drive.Diesel) -> None:
    sketch.add("fuel-tank")
    sketch.add("diesel-engine", traction, traction.engine, engine_map=bool(traction.engine))
    # A plain file prefers the generator to gearbox and pump; a diagram prefers those two.
    generator = None if traction.transmission else traction.electric
    for kind, part in (
        ("hydro-transmission", traction.transmission),
        ("mechanical-gearbox", None if generator else traction.gearbox),
        ("hydrostatic-drive", None if generator else traction.hydrostatic),
        ("retarder", traction.hydrodynamic_brake),
        ("generator", generator),
        ("load-regulator", generator),
    ):
        sketch.add_if(part, kind, part)
    if generator:
        kind = "series-motor" if isinstance(generator.motor, diesel.DcMotors) else "async-motor"
        _heated(sketch, kind, generator.motor.motor)
    _heated(sketch, "dynamic-brake", traction.dynamic_brake)


def _brake(sketch: Sketch, brake: Brake, *, powered: bool) -> None:
    vacuum = brake.medium == BrakeMedium.Vacuum
    pump = "exhauster" if vacuum else "compressor"
    sketch.add_if(brake.compressor_delivery, "compressor", brake, kind=pump)
    for fitted, kind in (
        (brake.main_volume, "main-reservoir"),
        (powered or brake.angleicher, "driver-brake-valve"),
        (True, "brake-pipe"),
        (True, "aux-reservoir"),
        (True, "control-valve"),
        (brake.pilot_controlled, "relay-valve"),
        (True, "brake-cylinder"),
        (True, "brake-rigging"),
        (brake.has_direct, "direct-brake"),
        (brake.ep, "ep-brake"),
        (brake.limit_pressure, "limiting-valve"),
        (brake.has_retainer, "retainer-valve"),
        (brake.parking_force or brake.spring_parking, "parking-brake"),
        (brake.has_mg, "mg-brake"),
        (brake.has_emergency_valve, "emergency-valve"),
    ):
        sketch.add_if(fitted, kind, brake, brake.ep, brake.valve_params)
    if brake.pipe_front != brake.pipe_rear:
        for kind in ("angle-cock", "air-hose"):
            sketch.add(kind, end="front" if brake.pipe_front else "rear")


def _running_gear(sketch: Sketch, spec: VehicleSpec) -> None:
    sketch.add("wheelset", spec)
    axles = [sketch.add("axle", axle) for axle in spec.running_gear]
    if spec.axle_base_sum and axles and len(axles) % 2 == 0:
        half = len(axles) // 2
        for carried in (axles[:half], axles[half:]):
            bogie = sketch.add("bogie", wheelbase=spec.axle_base_sum / 2)
            for axle in carried:
                sketch.wire(axle, "parent", bogie, "children")
    sketch.add_if(spec.slip_protection, "wheel-slide-protection", spec)
    sketch.add_if(spec.sand_rate, "sander", spec)


def _equipment(sketch: Sketch, spec: VehicleSpec) -> None:
    sketch.add_if(spec.fitted_drives or spec.afb, "cab")
    sketch.add_if(spec.afb, "afb")
    if isinstance(safety := spec.safety, GermanSafety):
        sketch.add_if(safety.sifa is not None, "sifa", safety)
        sketch.add_if(safety.pzb is not None, "pzb", safety)
        sketch.add_if(safety.lzb, "lzb")
        sketch.add_if(safety.gnt, "gnt")
    sketch.add_if(spec.doors or spec.passenger_doors, "doors", spec)
    sketch.add_if(spec.script, "script", spec)


def _logic(sketch: Sketch, program: Program) -> None:
    kinds = {kind.target: kind for kind in block_kinds().values() if kind.category == LOGIC}
    blocks: list[int] = []
    for op in program.ops:
        block = sketch.add(kinds[type(op)].id, op)
        for port in kinds[type(op)].inputs:
            if (operand := getattr(op, operand_key(port))) in range(len(blocks)):
                sketch.wire(blocks[operand], "out", block, port)
        blocks.append(block)
    names = {sink: name for name, sink in SINKS.items()}
    for sink, operand in program.outputs:
        source = blocks[operand] if operand in range(len(blocks)) else sketch.add("constant")
        sketch.wire(source, "out", sketch.add(OUTPUT_KIND, sink=names[sink]), "in")
