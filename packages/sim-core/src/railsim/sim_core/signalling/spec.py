"""The interlocking of a line file, and the signal types of mods."""

from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec, TupleVariant
from railsim.sim_core.signalling.addons import Addons
from railsim.sim_core.signalling.aspects import Aspect, Situation
from railsim.track_model import Facing, SwitchPosition, TrackPosition


class SectionSpec(Spec, frozen=True):
    """A track circuit, occupied while any part of a train is on one of its edges."""

    edges: Annotated[tuple[int, ...], About("the edges that it covers")]


class SignalKind(IntEnum):
    Main = 0
    Distant = 1
    Combined = 2
    Shunting = 3
    TrackLock = 4

    @property
    def is_main(self) -> bool:
        return self in (SignalKind.Main, SignalKind.Combined)

    @property
    def is_distant(self) -> bool:
        return self in (SignalKind.Distant, SignalKind.Combined)


class SignalSystem(IntEnum):
    HV = 0
    Ks = 1
    Hl = 2


class SignalSpec(Spec, frozen=True, kw_only=True):
    designation: Annotated[str, About("text of its plate")] = ""
    interlocking: Annotated[str, About("name of its signal box")] = ""
    kind: Annotated[SignalKind, About("its function")]
    system: Annotated[SignalSystem, About("its looks, unless it has a type")] = SignalSystem.Ks
    device: Annotated[int, About("the Signal device where it stands", at_least=0)]
    next: Annotated[
        int | None,
        About("the signal that it announces, unless a route leads to another", at_least=0),
    ] = None
    guarded: Annotated[tuple[int, ...], About("sections that must be free")] = ()
    requires_route: Annotated[bool, About("false: an automatic block signal")] = False
    diverging_speed: Annotated[
        float | None, About("shown for a diverging route; 40 if unset", "km/h", above=0)
    ] = None
    signal_type: Annotated[str | None, About("id of the rule table that it follows")] = None
    model: Annotated[str | None, About("id of a model, instead of its type's")] = None
    addons: Annotated[Addons, About("subsidiary signals on its mast")] = Addons()


class RouteKind(IntEnum):
    Train = 0
    Shunt = 1


class FlankSwitch(TupleVariant, frozen=True, tag="Switch"):
    """A switch locked so that it leads away from the route."""

    node: Annotated[int, About("the switch", at_least=0)]
    position: Annotated[SwitchPosition, About("the position that protects")]


class FlankSignal(TupleVariant, frozen=True, tag="Signal"):
    """A signal held at stop, or a track lock held on."""

    signal: Annotated[int, About("the signal", at_least=0)]


class RouteSpec(Spec, frozen=True):
    """A way from one signal to the next (Fahrstraße)."""

    entry: Annotated[int, About("the signal that it clears", at_least=0)]
    exit: Annotated[int, About("the signal where it ends", at_least=0)]
    kind: Annotated[RouteKind, About("for trains or for shunting")] = RouteKind.Train
    switches: Annotated[
        tuple[tuple[int, SwitchPosition], ...], About("nodes and the positions that they need")
    ] = ()
    sections: Annotated[tuple[int, ...], About("its path, in order")] = ()
    overlap: Annotated[tuple[int, ...], About("sections kept free beyond the exit")] = ()
    flank: Annotated[tuple[FlankSwitch | FlankSignal, ...], About("its flank protection")] = ()
    diverging: Annotated[bool, About("signalled at reduced speed")] = False


class YardKind(IntEnum):
    Stabling = 0
    Portal = 1


class YardSpec(Spec, frozen=True, kw_only=True):
    """A named place where trains stand, or enter and leave the world."""

    name: Annotated[str, About("how scenarios name it")]
    kind: Annotated[YardKind, About("siding or portal")] = YardKind.Stabling
    edge: Annotated[int, About("the edge", at_least=0)]
    s: Annotated[float, About("where the front of a train stands", "m")]
    facing: Annotated[Facing, About("the way that the train looks")] = Facing.Forward
    length: Annotated[float, About("longest train; 0 for any", "m", at_least=0)] = 0.0

    @property
    def position(self) -> TrackPosition:
        return TrackPosition(self.edge, self.s, -1 if self.facing == Facing.Backward else 1)


class Condition(Spec, frozen=True):
    """The flags of a situation that a rule asks for. One that is left out may be either."""

    clear: Annotated[bool | None, About("the guarded track is free")] = None
    route: Annotated[bool | None, About("a route is set from this signal")] = None
    diverging: Annotated[bool | None, About("that route diverges")] = None
    shunting: Annotated[bool | None, About("that route is a shunting route")] = None
    next_stop: Annotated[bool | None, About("the next signal is at stop")] = None
    next_slow: Annotated[bool | None, About("the next signal shows a reduced speed")] = None

    def matches(self, situation: Situation) -> bool:
        return all(
            getattr(self, name) in (None, flag) for name, flag in situation._asdict().items()
        )


class Rule(Spec, frozen=True, kw_only=True):
    when: Annotated[Condition, About("the situations that it covers")] = Condition()
    show: Annotated[Aspect, About("the whole aspect")]
    lamps: Annotated[tuple[str, ...], About("names of the lamps that are lit")] = ()
    flashing: Annotated[tuple[str, ...], About("names of the lamps that flash")] = ()


class SignalType(Spec, frozen=True, kw_only=True):
    """A file of `signals/`: a table from situation to aspect."""

    system: Annotated[SignalSystem, About("the signal system")] = SignalSystem.Ks
    rules: Annotated[tuple[Rule, ...], About("the first match wins; with none it shows stop")]
    script: Annotated[str | None, About("id of a Lua script with an `aspect` hook")] = None
    model: Annotated[str | None, About("id of its model")] = None
    tags: Annotated[tuple[str, ...], About("free labels")] = ()
