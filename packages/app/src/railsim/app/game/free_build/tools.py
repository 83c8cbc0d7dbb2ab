"""What the pointer does in the world. Each tool works out a proposal, which a click carries out."""

import math
from dataclasses import dataclass, field
from enum import Enum
from typing import Final

import numpy as np

from railsim.content.editing import EditError
from railsim.i18n import translate
from railsim.mod_runtime.free_build import Blueprint, FreeBuild, Kind, Point
from railsim.mod_runtime.free_build.construction import Thing, mast_of
from railsim.mod_runtime.free_build.layout import track_of
from railsim.mod_runtime.free_build.world import freight_train
from railsim.sim_core import Train
from railsim.world_coords import Floats

# In units of the canvas.
_GRIP: Final = 11.0


class Tool(Enum):
    """`build-tool-<name>` and `build-hint-<name>` word it. Its value is its key."""

    Select = "Digit1"
    Track = "Digit2"
    Station = "Digit3"
    Signal = "Digit4"
    Train = "Digit5"
    Mine = "Digit6"
    Belt = "Digit7"
    Loader = "Digit8"
    Unloader = "Digit9"
    Works = "Digit0"
    Remove = "KeyX"


@dataclass
class Proposal:
    """What a click at `point` would do. Where it is refused, `problem` says why."""

    point: Point
    blueprint: Blueprint | None = None
    problem: str = ""
    courses: list[Floats] = field(default_factory=list)
    """Of the track that it lays or moves, or that a new train would stand on."""
    node: int | None = None
    thing: Thing | None = None
    train: str | None = None
    station: str | None = None


class Toolbox:
    """`draft` are the points of track or belt so far. `selected` is the name of a train."""

    def __init__(self, world: FreeBuild) -> None:
        self._world = world
        self.tool = Tool.Select
        self.draft: list[Point] = []
        self.dragged: int | None = None
        self.selected: str | None = None
        self.proposal: Proposal | None = None
        self._proposed_for: object = None

    def choose(self, tool: Tool) -> None:
        self.tool, self.draft, self.dragged, self.proposal = tool, [], None, None
        self._proposed_for = None

    def cancel(self) -> bool:
        """The innermost thing that is going on. False if there is none."""
        if self.draft or self.dragged is not None:
            self.choose(self.tool)
        elif self.tool != Tool.Select:
            self.choose(Tool.Select)
        elif self.selected:
            self.selected = None
        else:
            return False
        return True

    def hover(self, point: Point | None, scale: float) -> None:
        """`scale` is the metres to a unit of the canvas there."""
        occupied = [train.edges for train in self._world.trains if self.dragged is not None]
        state = point, self.tool, len(self.draft), self.dragged, id(self._world.blueprint), occupied
        follows_trains = (
            self.tool in (Tool.Select, Tool.Remove, Tool.Train) and self.dragged is None
        )
        if state == self._proposed_for and not follows_trains:
            return
        self._proposed_for, self.proposal = state, point and Proposal(point)
        if self.proposal:
            try:
                self._propose(self.proposal, max(_GRIP * scale, 3.0))
            except EditError as error:
                self.proposal.problem = str(error)

    def grab(self) -> bool:
        """Take hold of the control point under the pointer, if there is one."""
        if self.tool == Tool.Select and self.proposal:
            self.dragged = self.proposal.node
        return self.dragged is not None

    def drop(self) -> None:
        proposal, self.dragged = self.proposal, None
        if proposal:
            self._carry_out(proposal)

    def click(self) -> None:
        """Raises `EditError`."""
        world, proposal, self.dragged = self._world, self.proposal, None
        if proposal is None:
            return
        if self.tool == Tool.Select:
            self._select(proposal)
        elif self.tool in (Tool.Track, Tool.Belt):
            self._extend_the_draft(proposal)
        elif self.tool == Tool.Train:
            name = world.add_train(proposal.point)
            self.choose(Tool.Select)
            self.selected = name
        elif self.tool == Tool.Remove and proposal.train:
            world.remove_train(proposal.train)
        else:
            self._carry_out(proposal)

    def finish(self) -> None:
        """Lay the track as far as its last point."""
        if self.tool == Tool.Track and self.draft:
            self._world.lay_track(self.draft)
            self.draft = []

    def _carry_out(self, proposal: Proposal) -> None:
        if proposal.problem:
            raise EditError(proposal.problem)
        if proposal.blueprint:
            self._world.apply(proposal.blueprint)
            self.draft, self.proposal = [], None

    def _select(self, proposal: Proposal) -> None:
        if proposal.station and self.selected and proposal.train in (None, self.selected):
            orders = self._world.traffic.orders_of(self._world.train(self.selected))
            stops = [name for name in orders.stops if name in self._world.layout.platforms]
            if stops[-1:] != [proposal.station]:
                self._world.schedule(self.selected, [*stops, proposal.station])
        else:
            self.selected = proposal.train

    def _extend_the_draft(self, proposal: Proposal) -> None:
        if self.draft[-1:] == [proposal.point]:
            self.finish()
        elif self.draft and self._is_an_end(proposal.point):
            self._carry_out(proposal)
        elif proposal.problem:
            raise EditError(proposal.problem)
        else:
            self.draft.append(proposal.point)

    def _is_an_end(self, point: Point) -> bool:
        construction = self._world.construction
        if self.tool == Tool.Belt:
            return construction.plant_at(point) is not None
        return point == self.draft[0] or construction.plan.near(point, 0.5) is not None

    def _propose(self, proposal: Proposal, grip: float) -> None:
        construction, point, tool = self._world.construction, proposal.point, self.tool
        if self.dragged is not None:
            ends = construction.plan.network.nodes[self.dragged].ends
            if len(ends) == 1:
                proposal.point = self._snapped(point, grip, but=ends[0].edge)
            self._with_track(proposal, construction.moved(self.dragged, proposal.point))
        elif tool == Tool.Select:
            proposal.train, proposal.station = (
                self._train_at(point, grip),
                self._station_at(point, grip),
            )
            if not (proposal.train or (proposal.station and self.selected)):
                proposal.node = self._node_at(point, grip)
        elif tool == Tool.Track:
            self._propose_track(proposal, grip)
        elif tool == Tool.Belt:
            self._propose_belt(proposal, grip)
        elif tool == Tool.Remove:
            proposal.train = self._train_at(point, grip)
            proposal.thing = None if proposal.train else construction.thing_at(point, grip)
            proposal.blueprint = proposal.thing and construction.without(proposal.thing)
        elif tool in (Tool.Station, Tool.Signal, Tool.Train):
            self._propose_on_track(proposal, grip)
        else:
            proposal.blueprint = construction.plant(Kind[tool.name], point)

    def _propose_track(self, proposal: Proposal, grip: float) -> None:
        near = (
            p for p in (*self.draft[-1:], *self.draft[:1]) if math.dist(p, proposal.point) < grip
        )
        point = proposal.point = next(near, None) or self._snapped(proposal.point, grip)
        points = self.draft if self.draft[-1:] == [point] else [*self.draft, point]
        if len(points) > 1:
            self._with_track(proposal, self._world.construction.track(points))
        elif self._world.country.heights(point)[0] < 0:
            raise EditError(translate("build-water"))

    def _propose_belt(self, proposal: Proposal, grip: float) -> None:
        construction = self._world.construction
        if plant := construction.plant_at(proposal.point, grip):
            proposal.point = plant.mark.point
            if self.draft:
                proposal.blueprint = construction.belt([*self.draft, proposal.point])
        elif not self.draft:
            raise EditError(translate("build-belt-ends"))

    def _propose_on_track(self, proposal: Proposal, grip: float) -> None:
        world, construction = self._world, self._world.construction
        if beside := construction.plan.near(proposal.point, 2 * grip):
            mark = construction.plan.mark_at(beside.position)
            proposal.point = mast_of(mark, -1.0 if beside.left > 0 else 1.0)
        if self.tool == Tool.Station:
            proposal.blueprint = construction.station(proposal.point)
        elif self.tool == Tool.Signal:
            proposal.blueprint = construction.signal(proposal.point)
        else:
            length = sum(world.mods.vehicle(each).length for each in freight_train())
            front = world.room_for(proposal.point, length)
            switches = world.simulation.interlocking.switches
            under = world.layout.railway.network.walk(front.reversed(), length, switches)
            proposal.courses = [world.layout.plan.along(list(under))]

    def _with_track(self, proposal: Proposal, blueprint: Blueprint) -> None:
        plan = track_of(self._world.country, blueprint)
        changed = self._world.construction.changed_edges(plan)
        proposal.blueprint, proposal.courses = blueprint, [plan.courses[edge] for edge in changed]
        if self.dragged is not None:
            self._world.require_track_under_trains(plan)

    def _node_at(self, point: Point, grip: float) -> int | None:
        gaps = np.hypot(*(self._world.construction.plan.nodes[:, :2] - point).T)
        return int(gaps.argmin()) if len(gaps) and gaps.min() < grip else None

    def _snapped(self, point: Point, grip: float, but: int | None = None) -> Point:
        """Onto an open end or else onto track, unless that is the edge `but`."""
        plan = self._world.construction.plan
        for node, (x, y, _) in zip(plan.network.nodes, plan.nodes.tolist(), strict=True):
            is_open = len(node.ends) == 1 and node.ends[0].edge != but
            if is_open and math.dist((x, y), point) < grip:
                return x, y
        beside = plan.near(point, grip / 2, but=but)
        return plan.mark_at(beside.position).point if beside else point

    def _station_at(self, point: Point, grip: float) -> str | None:
        station = self._world.construction.station_near(point, max(2 * grip, 12.0))
        return station.name if station else None

    def _train_at(self, point: Point, grip: float) -> str | None:
        def gap(train: Train) -> float:
            return float(np.hypot(*(self._world.course_of(train)[:, :2] - point).T).min())

        nearest = min(self._world.trains, key=gap, default=None)
        return nearest.number if nearest and gap(nearest) < max(grip, 5.0) else None
