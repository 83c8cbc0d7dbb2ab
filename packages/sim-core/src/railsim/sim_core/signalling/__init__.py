"""Signals, routes and the interlocking that works them."""

from railsim.sim_core.signalling.addons import Addons, Construction, SpeedIndicator, Zs1Kind, Zs8Kind
from railsim.sim_core.signalling.aspects import Aspect, DistantAspect, MainAspect, Movement, ShuntAspect, Situation
from railsim.sim_core.signalling.lamps import Lamps, lamp_picture
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.spec import Condition, FlankSignal, FlankSwitch, RouteKind, RouteSpec, Rule, SectionSpec, SignalKind, SignalSpec, SignalSystem, SignalType, YardKind, YardSpec

__all__ = ['Addons', 'Construction', 'SpeedIndicator', 'Zs1Kind', 'Zs8Kind', 'Aspect', 'DistantAspect', 'MainAspect', 'Movement', 'ShuntAspect', 'Situation', 'Lamps', 'lamp_picture', 'Railway', 'Condition', 'FlankSignal', 'FlankSwitch', 'RouteKind', 'RouteSpec', 'Rule', 'SectionSpec', 'SignalKind', 'SignalSpec', 'SignalSystem', 'SignalType', 'YardKind', 'YardSpec']
