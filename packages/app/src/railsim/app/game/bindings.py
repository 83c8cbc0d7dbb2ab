"""What each key does. An action's value names its text, `action-<value>`."""

from enum import Enum

from railsim.i18n import translate


class Action(Enum):
    ThrottleUp = "throttle-up"
    ThrottleDown = "throttle-down"
    ThrottleZero = "throttle-zero"
    ReverserForward = "reverser-forward"
    ReverserBack = "reverser-back"
    ReverserNeutral = "reverser-neutral"
    Afb = "afb"
    AfbDown = "afb-down"
    AfbUp = "afb-up"
    Sanding = "sanding"
    Horn = "horn"
    BrakeLess = "brake-less"
    BrakeMore = "brake-more"
    BrakeLap = "brake-lap"
    BrakeEmergency = "brake-emergency"
    BrakeFill = "brake-fill"
    DirectBrakeMore = "direct-brake-more"
    DirectBrakeLess = "direct-brake-less"
    BrakeRelease = "brake-release"
    ParkingBrake = "parking-brake"
    EpBrake = "ep-brake"
    EmergencyValve = "emergency-valve"
    Sifa = "sifa"
    PzbAcknowledge = "pzb-acknowledge"
    PzbExempt = "pzb-exempt"
    PzbOverride = "pzb-override"
    TrainType = "train-type"
    LzbTakeover = "lzb-takeover"
    LzbEnd = "lzb-end"
    LzbTest = "lzb-test"
    SifaIsolation = "sifa-isolation"
    PzbIsolation = "pzb-isolation"
    LzbIsolation = "lzb-isolation"
    GntIsolation = "gnt-isolation"
    Battery = "battery"
    Pantograph = "pantograph"
    MainSwitch = "main-switch"
    Compressor = "compressor"
    EngineStart = "engine-start"
    EngineStop = "engine-stop"
    PowerSource = "power-source"
    RoadGear = "road-gear"
    CabEnd = "cab-end"
    Handle1Up = "handle-1-up"
    Handle1Down = "handle-1-down"
    Handle2Up = "handle-2-up"
    Handle2Down = "handle-2-down"
    Handle3Up = "handle-3-up"
    Handle3Down = "handle-3-down"
    DoorsLeft = "doors-left"
    DoorsRight = "doors-right"
    DoorsClose = "doors-close"
    Couple = "couple"
    Uncouple = "uncouple"
    Headlights = "headlights"
    CabLight = "cab-light"
    InstrumentsDimmer = "instruments-dimmer"
    InstrumentsBrighter = "instruments-brighter"
    Wipers = "wipers"
    Softkey1 = "softkey-1"
    Softkey2 = "softkey-2"
    Softkey3 = "softkey-3"
    Softkey4 = "softkey-4"
    Softkey5 = "softkey-5"
    Softkey6 = "softkey-6"
    Softkey7 = "softkey-7"
    Softkey8 = "softkey-8"
    CutoffUp = "cutoff-up"
    CutoffDown = "cutoff-down"
    AutoCutoff = "auto-cutoff"
    AutoFireman = "auto-fireman"
    Shovel = "shovel"
    Firehole = "firehole"
    Blower = "blower"
    Damper = "damper"
    InjectorLeft = "injector-left"
    InjectorRight = "injector-right"
    CameraCab = "camera-cab"
    CameraOutside = "camera-outside"
    CameraLineside = "camera-lineside"
    LookLeft = "look-left"
    LookRight = "look-right"
    LookUp = "look-up"
    LookDown = "look-down"
    ZoomIn = "zoom-in"
    ZoomOut = "zoom-out"
    KeySheet = "key-sheet"
    HudStep = "hud-step"
    Pause = "pause"


SOFTKEYS = tuple(Action(f"softkey-{number}") for number in range(1, 9))

GROUPS: dict[str, dict[Action, str]] = {
    "driving": {
        Action.ThrottleUp: "W",
        Action.ThrottleDown: "S",
        Action.ThrottleZero: "X",
        Action.ReverserForward: "R",
        Action.ReverserBack: "F",
        Action.ReverserNeutral: "T",
        Action.Afb: "_6",
        Action.AfbDown: "_7",
        Action.AfbUp: "_8",
        Action.Sanding: "G",
        Action.Horn: "H",
        Action.Couple: "INSERT",
        Action.Uncouple: "HOME",
    },
    "brakes": {
        Action.BrakeLess: "A",
        Action.BrakeMore: "D",
        Action.BrakeLap: "Q",
        Action.BrakeEmergency: "E",
        Action.BrakeFill: "Z",
        Action.DirectBrakeMore: "C",
        Action.DirectBrakeLess: "V",
        Action.BrakeRelease: "L",
        Action.ParkingBrake: "P",
        Action.EpBrake: "O",
        Action.EmergencyValve: "Shift+E",
    },
    "protection": {
        Action.Sifa: "SPACE",
        Action.PzbAcknowledge: "PAGEDOWN",
        Action.PzbExempt: "END",
        Action.PzbOverride: "DELETE",
        Action.TrainType: "U",
        Action.LzbTakeover: "N",
        Action.LzbEnd: "M",
        Action.LzbTest: "B",
        Action.SifaIsolation: "Ctrl+_1",
        Action.PzbIsolation: "Ctrl+_2",
        Action.LzbIsolation: "Ctrl+_3",
        Action.GntIsolation: "Ctrl+_4",
    },
    "steam": {
        Action.CutoffUp: "Shift+W",
        Action.CutoffDown: "Shift+S",
        Action.AutoCutoff: "Shift+X",
        Action.AutoFireman: "Shift+F",
        Action.Shovel: "Shift+G",
        Action.Firehole: "Shift+H",
        Action.Blower: "Shift+B",
        Action.Damper: "Shift+N",
        Action.InjectorLeft: "Shift+J",
        Action.InjectorRight: "Shift+K",
    },
    "machine": {
        Action.Battery: "_1",
        Action.Pantograph: "_2",
        Action.MainSwitch: "_3",
        Action.Compressor: "_4",
        Action.EngineStart: "_5",
        Action.EngineStop: "Shift+_5",
        Action.PowerSource: "Shift+_2",
        Action.RoadGear: "GRAVE",
        Action.CabEnd: "Shift+T",
        Action.Handle1Up: "NUM_7",
        Action.Handle1Down: "NUM_4",
        Action.Handle2Up: "NUM_8",
        Action.Handle2Down: "NUM_5",
        Action.Handle3Up: "NUM_9",
        Action.Handle3Down: "NUM_6",
    },
    "cab": {
        Action.DoorsLeft: "J",
        Action.DoorsRight: "K",
        Action.DoorsClose: "I",
        Action.Headlights: "_9",
        Action.CabLight: "_0",
        Action.InstrumentsDimmer: "COMMA",
        Action.InstrumentsBrighter: "PERIOD",
        Action.Wipers: "Y",
        **{action: f"Shift+F{number}" for number, action in enumerate(SOFTKEYS, start=1)},
    },
    "view": {
        Action.CameraCab: "F1",
        Action.CameraOutside: "F2",
        Action.CameraLineside: "F3",
        Action.LookLeft: "LEFT",
        Action.LookRight: "RIGHT",
        Action.LookUp: "UP",
        Action.LookDown: "DOWN",
        Action.ZoomIn: "NUM_ADD",
        Action.ZoomOut: "NUM_SUBTRACT",
        Action.KeySheet: "F5",
        Action.HudStep: "F7",
        Action.Pause: "ESCAPE",
    },
}
"""The keys by the heading that they have on the key sheet, `group-<name>`."""

KEYS = {action: key for group in GROUPS.values() for action, key in group.items()}
_ACTIONS = {key: action for action, key in KEYS.items()}
_MODIFIERS = {"LSHIFT": "Shift", "RSHIFT": "Shift", "LCTRL": "Ctrl", "RCTRL": "Ctrl"}
# The same keys under other layouts, or with Num Lock off. 0xFE52 is X11's dead circumflex.
_ALIASES = {
    "ASCIICIRCUM": "GRAVE",
    "QUOTELEFT": "GRAVE",
    str(0xFE52): "GRAVE",
    "NUM_HOME": "NUM_7",
    "NUM_LEFT": "NUM_4",
    "NUM_UP": "NUM_8",
    "NUM_BEGIN": "NUM_5",
    "NUM_PAGE_UP": "NUM_9",
    "NUM_PRIOR": "NUM_9",
    "NUM_RIGHT": "NUM_6",
}
_SYMBOLS = {"GRAVE": "^", "COMMA": ",", "PERIOD": ".", "ADD": "+", "SUBTRACT": "−", "ESCAPE": "Esc"}
_SYMBOLS |= {"LEFT": "←", "RIGHT": "→", "UP": "↑", "DOWN": "↓"}
_WORDS = {"Shift": "key-shift", "Ctrl": "key-control", "SPACE": "key-space", "END": "key-end"}
_WORDS |= {"PAGEDOWN": "key-page-down", "DELETE": "key-delete"}
_WORDS |= {"INSERT": "key-insert", "HOME": "key-home"}


def key_label(action: Action) -> str:
    """What is printed on the keys, in the user's language."""

    def label(name: str) -> str:
        if name.startswith("NUM_"):
            return translate("key-numpad", key=label(name.removeprefix("NUM_")))
        return translate(_WORDS[name]) if name in _WORDS else _SYMBOLS.get(name, name.lstrip("_"))

    return "+".join(map(label, KEYS[action].split("+")))


class Keyboard:
    """Turns keys into actions. A key ends the action that it began, whatever Shift does between."""

    def __init__(self) -> None:
        self._modifiers: set[str] = set()
        self._begun: dict[str, Action] = {}

    @property
    def held(self) -> set[Action]:
        return set(self._begun.values())

    def action(self, key: str, *, is_down: bool) -> Action | None:
        key = _ALIASES.get(key, key)
        if key in _MODIFIERS:
            self._modifiers = self._modifiers | {key} if is_down else self._modifiers - {key}
            return None
        if not is_down:
            return self._begun.pop(key, None)
        chords = [f"{_MODIFIERS[modifier]}+{key}" for modifier in sorted(self._modifiers)]
        action = next((_ACTIONS[chord] for chord in (*chords, key) if chord in _ACTIONS), None)
        if action:
            self._begun[key] = action
        return action
