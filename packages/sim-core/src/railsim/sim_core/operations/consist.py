"""Trains as scenarios put them on the line, and their shunting jobs."""

from typing import Annotated, Final

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.operations.ids import Along, EdgeId, Module
from railsim.sim_core.vehicle.brake import BrakePosition

_MOST_VEHICLES: Final = 256


class SpawnAt(Variant, frozen=True, kw_only=True, tag="At"):
    """The train's front stands here, and the rest behind it."""

    edge: EdgeId
    s: Along
    dir: Annotated[int, About("1 faces rising s, -1 the other way")] = 1
    module: Module = None

    def __post_init__(self) -> None:
        if self.dir not in (1, -1):
            raise ValueError(f"`dir` must be 1 or -1, not {self.dir}")


class TargetAt(Variant, frozen=True, kw_only=True, tag="At"):
    """A place on the track."""

    edge: EdgeId
    s: Along
    module: Module = None


class AtYard(TupleVariant, frozen=True, tag="Yard"):
    """The mark of a siding or portal."""

    name: Annotated[str, About("name of the yard")]


_Target = Annotated[TargetAt | AtYard, About("where to")]


class DrawUp(TupleVariant, frozen=True):
    """Forwards, until the front is there."""

    target: _Target


class SetBack(TupleVariant, frozen=True):
    """Backwards, until the rear is there."""

    target: _Target


class Couple(Variant, frozen=True):
    """Joins what stands at either end."""


class Uncouple(TupleVariant, frozen=True):
    """Parts the train. The front part keeps its index."""

    behind: Annotated[int, About("index of the last vehicle that stays", at_least=0)]


class Stand(Variant, frozen=True):
    """Brakes and ends the job."""


class ShuntJob(Spec, frozen=True, kw_only=True):
    """Shunting moves, made after the last stop."""

    name: Annotated[str, About("label")] = ""
    moves: Annotated[tuple[DrawUp | SetBack | Couple | Uncouple | Stand, ...], About("in order")]


class ConsistVehicle(Spec, frozen=True, kw_only=True):
    """One or more equal vehicles."""

    vehicle: Annotated[str, About("id of the vehicle; an unknown one becomes a coach")]
    count: Annotated[int, About("how many", at_least=0)] = 1
    variant: Annotated[int | None, About("index of its livery", at_least=0)] = None
    load: Annotated[int | None, About("index of its load; unset runs empty", at_least=0)] = None
    brake_position: Annotated[
        BrakePosition | None, About("of its G/P/R handle; unset leaves the vehicle's default")
    ] = None


class Consist(Spec, frozen=True, kw_only=True):
    """A train at the start of a run."""

    number: Annotated[str, About("train number")] = ""
    vehicles: Annotated[tuple[ConsistVehicle, ...], About("front first")]
    at: Annotated[SpawnAt | AtYard, About("where it stands")]
    prepared: Annotated[bool, About("ready to leave; false is cold and dark")] = True
    timetable: Annotated[str | None, About("id of the timetable that the AI drives it to")] = None
    shunt: Annotated[ShuntJob | None, About("its shunting job")] = None
    leaves_by: Annotated[
        str | None, About("a portal that it drives to after its last stop, to leave the line")
    ] = None
    module: Module = None

    def __post_init__(self) -> None:
        count = sum(entry.count for entry in self.vehicles)
        if not 1 <= count <= _MOST_VEHICLES:
            raise ValueError(f"a train has 1 to {_MOST_VEHICLES} vehicles, not {count}")
