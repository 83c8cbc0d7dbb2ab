"""A driver of one's own: what does coasting save, and what does it cost in time?"""

from railsim.mod_runtime import Run, TrainLog, load_mods
from railsim.sim_core import KMH, Input, service_position

STOP_AT = 6000.0  # m from the start
CRUISE = 125 * KMH

mods = load_mods()


def journey(coast_from: float) -> tuple[float, float, float]:
    def drive(run: Run) -> None:
        train = run.player
        braking_distance = train.speed * 6 + train.speed**2 / (2 * 0.6)
        braking = train.distance + braking_distance > STOP_AT or train.cab.brake_valve > 0.5
        pulling = not braking and train.distance < coast_from
        handle = min(max((CRUISE - train.speed) / 2, 0), 1) if pulling else 0
        train.set_control(Input.Throttle, (handle + 1) / 2)
        if braking:
            train.set_control(Input.BrakeValve, service_position(1.3))
        train.set_control(Input.Sifa, run.simulation.time % 20 < 1)

    run = mods.start(line="builtin:musterbahn", speed=20 * KMH, autopilot=False)
    run.every_tick(drive)
    log = TrainLog(run)
    while run.player.speed > 0:
        run.advance(1)
    return run.simulation.time, run.player.energy / 3.6e6, log["speed_kmh"].max()


print("coasting from   time   energy  top speed")
for coast_from in (STOP_AT, 3000, 1500, 900):
    seconds, kwh, top = journey(coast_from)
    print(f"{coast_from:11.0f} m {seconds:4.0f} s {kwh:4.0f} kWh  {top:4.0f} km/h")
