"""A client process for the network check: `ADDRESS MODS SECONDS`. It prints its findings as JSON.

It couples up, drives by hand and later by autopilot. With 0 seconds it only watches, until the
server's clock has stopped.
"""

import json
import math
import sys
import time

import numpy as np
from switchboard import signalling

from railsim.ai_driver import compile_drivers
from railsim.app.client import Connection, connection, join
from railsim.app.net.addresses import parse_address
from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, Input, compile_core, service_position
from railsim.sim_core.controls import VALVE_RELEASE

BY_HAND_UNTIL = 330.0


def misjudge_resistance(run, factor):
    """An exact copy has nothing to correct. This is far worse than any machine's rounding."""
    kinds = run.simulation.tables.kinds
    for index in range(kinds.count):
        kinds.rows[index].davis_a *= factor
        kinds.rows[index].davis_c *= factor


def work_the_levers(run):
    train, now = run.player, run.simulation.time
    if now > BY_HAND_UNTIL:
        run.autopilot = True
        return
    speed, front = train.speed, train.record.front
    for key in (Input.Sifa, Input.PzbAcknowledge):
        train.set_control(key, float(now % 2 < 1))
    train.set_control(Input.Reverser, 1.0)
    if len(train.vehicles) == 1:
        is_there = front.facing_end >= 0 and front.gap < 0.9
        train.set_control(Input.BrakeValve, VALVE_RELEASE)
        train.set_control(Input.BrakeRelease, 1.0)
        train.set_control(Input.Throttle, 0.53 if speed < 0.1 and not is_there else 0.5)
        train.set_control(Input.DirectBrake, float(is_there))
        train.set_control(Input.Couple, float(is_there and now % 2 < 1))
        return
    is_braking = now % 90 > 70
    wanted = (25 + 12 * math.sin(now / 9)) * KMH
    for key in (Input.DirectBrake, Input.BrakeRelease, Input.Couple):
        train.set_control(key, 0.0)
    train.set_control(Input.BrakeValve, service_position(0.6) if is_braking else VALVE_RELEASE)
    train.set_control(Input.Throttle, 0.5 + min(max(wanted - speed, 0), 1) * 0.2 * (not is_braking))


def drive(run, seconds):
    simulation, loco = run.simulation, run.player.cab_vehicle
    misjudge_resistance(run, 1.02)
    run.ask_for(None)
    gaps, jumps, trips, coupled_at, stalled = [], [], [], None, 0.0
    before = time.monotonic()
    while simulation.time < seconds or not coupled_at or simulation.time < coupled_at + 3:
        time.sleep(1 / 30)
        if run.is_driving:
            work_the_levers(run)
        then, place, speed, now = simulation.time, loco.position, loco.speed, time.monotonic()
        run.advance(now - before)
        stalled += (now - before) * (simulation.time == then > 0)
        before, here = now, loco.position
        if here.edge == place.edge:
            jumps.append(
                abs(here.s - place.s - (speed + loco.speed) / 2 * (simulation.time - then))
            )
        moving = (index for index in run.replica.gaps if simulation.trains[index].record.moving)
        gaps += [abs(run.replica.gaps[index]) for index in moving]
        trips += [run.status.round_trip] * bool(run.status.round_trip)
        if not coupled_at and len(run.player.vehicles) > 1:
            coupled_at = simulation.time
            print("coupled", flush=True)
        assert coupled_at or simulation.time < 120
    return {
        "seconds": simulation.time,
        "distance_m": run.player.distance,
        "top_speed_kmh": run.player.top_speed / KMH,
        "correction_p99_m": np.percentile(gaps, 99),
        "correction_max_m": max(gaps),
        "largest_jump_m": max(jumps),
        "round_trip_s": np.median(trips),
        "stalled_s": stalled,
        "bytes_sent": run.connection.channel.bytes_sent,
    }


def watch(run):
    step, since = -1, time.monotonic()
    while run.staff.taken or time.monotonic() - since < 1.5:
        time.sleep(0.05)
        run.advance(0.05)
        if run.simulation.step_count != step:
            step, since = run.simulation.step_count, time.monotonic()
    return {"step": step, "signalling": signalling(run)}


def main(address, folder, seconds):
    connection.PATIENCE = 60.0  # the line is lossy, and the machine may be busy
    compile_core()
    compile_drivers()
    mods = load_mods([folder])
    run = join(Connection(parse_address(address), name=f"for {seconds} s"), mods)
    print("joined", flush=True)
    findings = drive(run, float(seconds)) if float(seconds) else watch(run)
    findings |= {
        "snapshots": run.replica.snapshots,
        "vehicles": len(run.simulation.trains[0].vehicles),
    }
    run.close()
    print(json.dumps(findings))


if __name__ == "__main__":
    main(*sys.argv[1:])
