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
from railsim.sim_core.signalling.lamps import Lamps, lamp_picture
from railsim.sim_core.signalling.railway import Railway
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

__all__ = [
    "Addons",
    "Aspect",
    "Condition",
    "Construction",
    "DistantAspect",
    "FlankSignal",
    "FlankSwitch",
    "Lamps",
    "MainAspect",
    "Movement",
    "Railway",
    "RouteKind",
    "RouteSpec",
    "Rule",
    "SectionSpec",
    "ShuntAspect",
    "SignalKind",
    "SignalSpec",
    "SignalSystem",
    "SignalType",
    "Situation",
    "SpeedIndicator",
    "YardKind",
    "YardSpec",
    "Zs1Kind",
    "Zs8Kind",
    "lamp_picture",
]
