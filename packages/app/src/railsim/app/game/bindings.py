"""What the player can do, and the keys and buttons that do it unless they are rebound."""

from enum import Enum


class Action(Enum):
    """Its value names it in the settings and in a scenario's text; `action-<value>` words it."""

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
    CameraWalk = "camera-walk"
    CameraFly = "camera-fly"
    LookLeft = "look-left"
    LookRight = "look-right"
    LookUp = "look-up"
    LookDown = "look-down"
    ZoomIn = "zoom-in"
    ZoomOut = "zoom-out"
    KeySheet = "key-sheet"
    HudStep = "hud-step"
    Diagnostics = "diagnostics"
    Console = "console"
    Mods = "mods"
    Map = "map"
    TakeOver = "take-over"
    Autopilot = "autopilot"
    TimeFaster = "time-faster"
    TimeSlower = "time-slower"
    Rewind = "rewind"
    QuickSave = "quick-save"
    QuickLoad = "quick-load"
    Pause = "pause"


class Lever(Enum):
    """A control that an axis of a pad can hold in a position."""

    Throttle = "lever-throttle"
    BrakeValve = "lever-brake-valve"
    DirectBrake = "lever-direct-brake"


SOFTKEYS = tuple(Action(f"softkey-{number}") for number in range(1, 9))

GROUPS: dict[str, dict[Action, str]] = {
    "driving": {
        Action.ThrottleUp: "KeyW",
        Action.ThrottleDown: "KeyS",
        Action.ThrottleZero: "KeyX",
        Action.ReverserForward: "KeyR",
        Action.ReverserBack: "KeyF",
        Action.ReverserNeutral: "KeyT",
        Action.Afb: "Digit6",
        Action.AfbDown: "Digit7",
        Action.AfbUp: "Digit8",
        Action.Sanding: "KeyG",
        Action.Horn: "KeyH",
        Action.Couple: "Insert",
        Action.Uncouple: "Home",
    },
    "brakes": {
        Action.BrakeLess: "KeyA",
        Action.BrakeMore: "KeyD",
        Action.BrakeLap: "KeyQ",
        Action.BrakeEmergency: "KeyE",
        Action.BrakeFill: "KeyZ",
        Action.DirectBrakeMore: "KeyC",
        Action.DirectBrakeLess: "KeyV",
        Action.BrakeRelease: "KeyL",
        Action.ParkingBrake: "KeyP",
        Action.EpBrake: "KeyO",
        Action.EmergencyValve: "Shift+KeyE",
    },
    "protection": {
        Action.Sifa: "Space",
        Action.PzbAcknowledge: "PageDown",
        Action.PzbExempt: "End",
        Action.PzbOverride: "Delete",
        Action.TrainType: "KeyU",
        Action.LzbTakeover: "KeyN",
        Action.LzbEnd: "KeyM",
        Action.LzbTest: "KeyB",
        Action.SifaIsolation: "Ctrl+Digit1",
        Action.PzbIsolation: "Ctrl+Digit2",
        Action.LzbIsolation: "Ctrl+Digit3",
        Action.GntIsolation: "Ctrl+Digit4",
    },
    "steam": {
        Action.CutoffUp: "Shift+KeyW",
        Action.CutoffDown: "Shift+KeyS",
        Action.AutoCutoff: "Shift+KeyX",
        Action.AutoFireman: "Shift+KeyF",
        Action.Shovel: "Shift+KeyG",
        Action.Firehole: "Shift+KeyH",
        Action.Blower: "Shift+KeyB",
        Action.Damper: "Shift+KeyN",
        Action.InjectorLeft: "Shift+KeyJ",
        Action.InjectorRight: "Shift+KeyK",
    },
    "machine": {
        Action.Battery: "Digit1",
        Action.Pantograph: "Digit2",
        Action.MainSwitch: "Digit3",
        Action.Compressor: "Digit4",
        Action.EngineStart: "Digit5",
        Action.EngineStop: "Shift+Digit5",
        Action.PowerSource: "Shift+Digit2",
        Action.RoadGear: "Backquote",
        Action.CabEnd: "Shift+KeyT",
        Action.Handle1Up: "Numpad7",
        Action.Handle1Down: "Numpad4",
        Action.Handle2Up: "Numpad8",
        Action.Handle2Down: "Numpad5",
        Action.Handle3Up: "Numpad9",
        Action.Handle3Down: "Numpad6",
    },
    "cab": {
        Action.DoorsLeft: "KeyJ",
        Action.DoorsRight: "KeyK",
        Action.DoorsClose: "KeyI",
        Action.Headlights: "Digit9",
        Action.CabLight: "Digit0",
        Action.InstrumentsDimmer: "Comma",
        Action.InstrumentsBrighter: "Period",
        Action.Wipers: "KeyY",
        **{action: f"Shift+F{number}" for number, action in enumerate(SOFTKEYS, start=1)},
    },
    "view": {
        Action.CameraCab: "F1",
        Action.CameraOutside: "F2",
        Action.CameraLineside: "F3",
        Action.CameraWalk: "F4",
        Action.CameraFly: "Shift+KeyC",
        Action.LookLeft: "ArrowLeft",
        Action.LookRight: "ArrowRight",
        Action.LookUp: "ArrowUp",
        Action.LookDown: "ArrowDown",
        Action.ZoomIn: "NumpadAdd",
        Action.ZoomOut: "NumpadSubtract",
        Action.HudStep: "F7",
    },
    "game": {
        Action.Pause: "Escape",
        Action.KeySheet: "F5",
        Action.Diagnostics: "F6",
        Action.Console: "F8",
        Action.Mods: "F9",
        Action.Map: "F10",
        Action.QuickSave: "F11",
        Action.QuickLoad: "F12",
        Action.Rewind: "Shift+Backspace",
        Action.TakeOver: "Tab",
        Action.Autopilot: "Shift+KeyA",
        Action.TimeFaster: "Shift+Period",
        Action.TimeSlower: "Shift+Comma",
    },
}
"""The keys by the heading that they have on the key sheet, `group-<name>`."""

DEFAULT_KEYS = {action: key for group in GROUPS.values() for action, key in group.items()}
DEFAULT_BUTTONS = {
    Action.ThrottleUp: "DPadUp",
    Action.ThrottleDown: "DPadDown",
    Action.ThrottleZero: "DPadLeft",
    Action.ReverserForward: "RightTrigger",
    Action.ReverserBack: "LeftTrigger",
    Action.BrakeMore: "RightTrigger2",
    Action.BrakeLess: "LeftTrigger2",
    Action.Horn: "South",
    Action.Sifa: "East",
    Action.PzbAcknowledge: "North",
    Action.PzbExempt: "West",
    Action.CameraCab: "LeftThumb",
    Action.CameraOutside: "RightThumb",
    Action.CameraWalk: "DPadRight",
    Action.Map: "Select",
    Action.Pause: "Start",
}
