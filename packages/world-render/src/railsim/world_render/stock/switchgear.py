"""What each control looks like, and what is written beside it."""

from typing import NamedTuple

from railsim.sim_core.controls import Input
from railsim.sim_core.vehicle.model import Motion, Rotate, Translate
from railsim.world_render.modelling import Shape, X, Z, box, cylinder, lathe, paint, plate, prism
from railsim.world_render.modelling.solids import rounded

BLACK, RED, YELLOW, GREEN = "#17181a", "#c4241c", "#e0b020", "#2c9a4b"
WHITE, BLUE, GREY = "#dfe0dc", "#2f6fc0", "#7d8388"
METAL = paint("#b4b7ba", 0.4, 0.4)
_COLLAR = paint("#0e0f10", 0.6)


class Gear(NamedTuple):
    """On a board that faces +Z. `handle` is modelled at position 0, and `base` stays still."""

    legend: str
    base: Shape
    handle: Shape
    motion: Motion
    detents: tuple[str, ...] = ()


def _ring(radius: float) -> Shape:
    return lathe([(radius, 0), (radius - 0.002, 0.005), (0, 0.005)], METAL, 12)


def toggle(legend: str, colour: str = BLACK) -> Gear:
    """The German Kipptaster, which is on when it points away from the driver."""
    base = prism(rounded([(-1, -1), (1, -1), (1, 1), (-1, 1)], 0.4, 2), 0.008, _COLLAR)
    grip = [(0.004, 0.014), (0.0095, 0.03), (0.0095, 0.038), (0.006, 0.042), (0, 0.042)]
    handle = cylinder((0, 0, 0), (0, 0, 0.02), 0.0035, METAL, 6)
    handle += lathe(grip, paint(colour, 0.35), 10)
    base = base.scaled(0.016, 0.019) + _ring(0.01)
    return Gear(legend, base, handle.turned(X, 20), Rotate(axis=X, degrees=-50.0))


def button(legend: str, colour: str = BLACK, radius: float = 0.012) -> Gear:
    cap = [(radius, 0), (radius, 0.012), (0.75 * radius, 0.015), (0, 0.016)]
    handle = lathe(cap, paint(colour, 0.35), 14)
    return Gear(legend, _ring(radius + 0.005), handle, Translate(axis=Z, metres=-0.007))


def rotary(legend: str, *detents: str, colour: str = BLACK) -> Gear:
    """A selector with a bar for a grip, or a dimmer if it has no `detents`."""
    sweep = 45.0 * max(len(detents) - 1, 2) if detents else 240.0
    handle = lathe([(0.014, 0), (0.013, 0.012), (0, 0.012)], paint(colour, 0.4), 12)
    handle += box((0.008, 0.034, 0.022), paint(colour, 0.4), (0, 0, 0.013))
    handle += plate(0.003, 0.014, paint(WHITE)).moved(0, 0.009, 0.0245)
    motion = Rotate(axis=Z, degrees=-sweep)
    return Gear(legend, _ring(0.018), handle.turned(Z, sweep / 2), motion, detents)


def softkey() -> Gear:
    key = box((0.04, 0.016, 0.01), paint(GREY, 0.5), (0, 0, 0.004))
    return Gear("", Shape(), key, Translate(axis=Z, metres=-0.004))


def gear_of(control: Input) -> Gear:
    if control in _TOGGLES:
        return toggle(*_TOGGLES[control])
    if control in _BUTTONS:
        legend, colour = _BUTTONS[control]
        return button(legend, colour, 0.02 if control == Input.Sifa else 0.012)
    if control in _ISOLATORS:
        return rotary(_ISOLATORS[control], "Ein", "Aus", colour=RED)
    return rotary(*_ROTARIES[control])


_TOGGLES = {
    Input.Pantograph: ("Stromabn.", BLUE),
    Input.MainSwitch: ("Hauptsch.", RED),
    Input.Compressor: ("Luftpresser", BLACK),
    Input.Sanding: ("Sand", YELLOW),
    Input.BrakeRelease: ("Br. lösen", BLACK),
    Input.Headlights: ("Signallicht", WHITE),
    Input.CabLight: ("Raumlicht", WHITE),
    Input.Horn: ("Pfeife", BLACK),
    Input.Afb: ("AFB", BLACK),
    Input.EpBrake: ("ep-Bremse", BLACK),
    Input.PzbOverride: ("Befehl", BLACK),
    Input.PzbExempt: ("Frei", BLACK),
    Input.PzbAcknowledge: ("Wachsam", YELLOW),
    Input.AutoCutoff: ("Steuerung auto", BLACK),
    Input.AutoFireman: ("Heizer", BLACK),
    Input.Firehole: ("Feuertür", RED),
    Input.InjectorLeft: ("Pumpe links", BLUE),
    Input.InjectorRight: ("Pumpe rechts", BLUE),
    Input.EmergencyValve: ("Notbremse", RED),
}
_BUTTONS = {
    Input.Sifa: ("Sifa", BLACK),
    Input.LzbTakeover: ("LZB Übern.", BLUE),
    Input.LzbEnd: ("LZB Ende", YELLOW),
    Input.LzbTest: ("Prüfen", WHITE),
    Input.EngineStart: ("Motor Start", GREEN),
    Input.EngineStop: ("Motor Stopp", RED),
    Input.DoorReleaseLeft: ("Türen links", YELLOW),
    Input.DoorReleaseRight: ("Türen rechts", YELLOW),
    Input.DoorClose: ("Türen zu", GREEN),
    Input.Couple: ("Kuppeln", GREY),
    Input.Uncouple: ("Entkuppeln", GREY),
    Input.Shovel: ("Schaufel", GREY),
    **{Input(Input.Display0 + key): (f"Taste {key + 1}", GREY) for key in range(8)},
}
_ISOLATORS = {
    Input.SifaIsolation: "Sifa",
    Input.PzbIsolation: "PZB",
    Input.LzbIsolation: "LZB",
    Input.GntIsolation: "GNT",
}
_ROTARIES = {
    Input.Battery: ("Batterie", "0", "1"),
    Input.ParkingBrake: ("Feststellbr.", "los", "fest"),
    Input.Wipers: ("Wischer", "0", "Int", "1", "2"),
    Input.TrainType: ("Zugart", "O", "M", "U"),
    Input.CabEnd: ("Führerraum", "1", "2"),
    Input.RoadGear: ("Gang", "L", "S"),
    Input.PowerSource: ("Antrieb", "E", "V", "D"),
    Input.InstrumentLight: ("Instrumente",),
    Input.Throttle1: ("Antrieb 1",),
    Input.Throttle2: ("Antrieb 2",),
    Input.Throttle3: ("Antrieb 3",),
    Input.Cutoff: ("Steuerung",),
    Input.Blower: ("Bläser",),
    Input.Damper: ("Luftklappe",),
}
