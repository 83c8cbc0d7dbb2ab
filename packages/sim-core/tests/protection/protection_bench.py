"""A test bench that moves a train's protection at given speeds, with the kernels as plain Python.

A case is a script of steps separated by commas. `Bench.run` lists the words.
"""

from types import SimpleNamespace

from railsim.jit import new_record
from railsim.sim_core import KMH, STEP, Cab
from railsim.sim_core.protection import (
    Cause,
    DeviceRecord,
    GermanSafety,
    Lamp,
    Protection,
    ProtectionView,
    PzbVariant,
    Sensors,
    TrainCategory,
    fit_protection,
    read_device,
    set_train_data,
    supervise,
)
from railsim.sim_core.protection.records import Transmitter

KEYS = {"WT": "pzb_acknowledge", "FT": "pzb_exempt", "BT": "pzb_override", "Sifa": "sifa"}
LAMPS = {"yellow": "pzb_1000hz", "red": "pzb_500hz", "befehl": "pzb_befehl"}
STATES = {"on": Lamp.On, "off": Lamp.Off, "flashes": Lamp.Blinking}


class Bench:
    def __init__(self, category="O", *, standing=False, v_max=220, **safety):
        safety = {"pzb": PzbVariant.Pzb90V20, "train_type": TrainCategory[category], **safety}
        vehicle = SimpleNamespace(safety=GermanSafety(**safety), v_max=v_max)
        self.record, self.cab, self.sensors = map(new_record, (Protection, Cab, Sensors))
        fit_protection(self.record, vehicle, prepared=True, moving=not standing)
        self.enter(200)
        self.cab.reverser, self.cab.train_type = 1, TrainCategory[category]
        self.sensors.powered, self.sensors.pipe_pressure = True, 5.0
        self.view = ProtectionView(self.record)
        self.time, self.braked = 0.0, None
        self.step()

    def enter(self, percentage, *, freight=False):
        set_train_data(
            self.record,
            length=100,
            max_speed=200 * KMH,
            brake_percentage=percentage,
            freight_brake=freight,
        )

    def step(self):
        self.sensors.travel = self.sensors.speed * STEP
        supervise(self.record, self.cab, self.sensors)
        self.time += STEP
        if self.record.emergency_brake and self.braked is None:
            self.braked = {"s": self.time, "m": self.record.odometer}

    def wait(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.step()

    def pass_device(self, transmitter, **fields):
        device = new_record(DeviceRecord)
        device.transmitter, device.signal = transmitter, -1
        for name, value in fields.items():
            setattr(device, name, value)
        read_device(self.record, self.cab, self.sensors, device, [])
        self.step()

    def run(self, script):
        for words in script.split(","):
            try:
                self._do(*words.split())
            except AssertionError as error:
                where = f"{self.time:.2f} s, {self.record.odometer:.0f} m"
                raise AssertionError(f"`{words}` at {where}: {error} {self.view.causes}") from None
        return self

    def _do(self, *words):
        lamps = self.view.lamps
        match words:
            case [speed, "km/h"]:
                self.sensors.speed = float(speed) * KMH
                self.step()
            case [seconds, "s"]:
                self.wait(float(seconds))
            case ["to", metres]:
                while self.record.odometer < float(metres):
                    self.step()
            case ["1000+"]:
                self.run("1000 Hz, 1 s, WT")
            case [frequency, "Hz"]:
                self.pass_device(Transmitter[f"Magnet{frequency}Hz"])
            case ["hold" | "free" as action, key]:
                setattr(self.cab, KEYS[key], action == "hold")
                self.step()
            case [key] if key in KEYS:
                self.run(f"hold {key}, 0.1 s, free {key}")
            case ["no", "ZB"]:
                assert self.braked is None
            case ["ZB", cause, *window]:
                assert self.view.forced_braking
                assert self.view.cause.cause == Cause[cause]
                if window:
                    low, high, unit = window
                    assert float(low) <= self.braked[unit] <= float(high), self.braked
            case ["released"]:
                assert self.braked is not None
                assert not self.view.forced_braking
            case ["limit", speed]:
                assert round(self.view.supervised_speed / KMH) == int(speed)
            case ["alert", name]:
                assert self.view.alert.name == name
            case ["alt"]:
                assert [lamps[blue] for blue in ("85", "70", "55")] == [
                    Lamp.Blinking,
                    Lamp.Alternating,
                    Lamp.Off,
                ]
            case [lamp, state]:
                assert lamps[LAMPS.get(lamp, lamp)] == STATES[state], lamps
                if lamp.isdigit():
                    assert Lamp.Alternating not in lamps.values()
            case _:
                raise ValueError(f"the bench does not know {words}")
