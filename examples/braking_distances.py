"""Emergency stops of an express on dry and slippery rail, and what its braked weight promises."""

from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, Input, RailCondition

# An empirical formula: a train with λ per cent stops in C/(λ + D) metres.
FORMULA = {100: (61_300, 8.9), 120: (91_633, 11.6), 140: (130_995, 11.6), 160: (176_714, 11.6)}

mods = load_mods()


def stop(kmh: float, rail: RailCondition) -> tuple[float, float]:
    run = mods.start(line="builtin:musterbahn", speed=kmh * KMH, autopilot=False)
    run.simulation.rail = rail
    run.player.set_control(Input.BrakeValve, 1.0)
    while run.player.speed > 0:
        run.advance(1)
    return run.player.distance, run.player.brake_percentage


print("km/h  promised   dry  slippery")
for kmh, (c, d) in FORMULA.items():
    dry, percentage = stop(kmh, RailCondition.Dry)
    slippery, _ = stop(kmh, RailCondition.Slippery)
    print(f"{kmh:4}  {c / (percentage + d):6.0f} m {dry:5.0f} m  {slippery:6.0f} m")
