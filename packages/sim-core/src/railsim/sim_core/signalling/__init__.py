"""Signals, routes and the interlocking that works them."""

from railsim.sim_core.signalling.addons import (
    Addons,
    Construction,
    SpeedIndicator,
    Zs1Kind,
    Zs8Kind,
)
from railsim.sim_core.signalling.aspects import (
    Aspect,
    DistantAspect,
    MainAspect,
    Movement,
    ShuntAspect,
    Situation,
)
from railsim.sim_core.signalling.derive import derive_routes
from railsim.sim_core.signalling.interlocking import Interlocking
from railsim.sim_core.signalling.lamps import Lamps, lamp_picture
from railsim.sim_core.signalling.outlook import Ahead, AheadKind, Outlook, look_ahead
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.routes import Obstacle, Refusal, RouteState
from railsim.sim_core.signalling.spec import (
    Condition,
    FlankSignal,
    FlankSwitch,
    RouteKind,
    RouteSpec,
    Rule,
    SectionSpec,
    SignalKind,
    SignalSpec,
    SignalSystem,
    SignalType,
    YardKind,
    YardSpec,
)
from railsim.sim_core.signalling.switches import SwitchState

__all__ = [
    "Addons",
    "Ahead",
    "AheadKind",
    "Aspect",
    "Condition",
    "Construction",
    "DistantAspect",
    "FlankSignal",
    "FlankSwitch",
    "Interlocking",
    "Lamps",
    "MainAspect",
    "Movement",
    "Obstacle",
    "Outlook",
    "Railway",
    "Refusal",
    "RouteKind",
    "RouteSpec",
    "RouteState",
    "Rule",
    "SectionSpec",
    "ShuntAspect",
    "SignalKind",
    "SignalSpec",
    "SignalSystem",
    "SignalType",
    "Situation",
    "SpeedIndicator",
    "SwitchState",
    "YardKind",
    "YardSpec",
    "Zs1Kind",
    "Zs8Kind",
    "derive_routes",
    "lamp_picture",
    "look_ahead",
]
