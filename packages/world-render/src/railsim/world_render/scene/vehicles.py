"""Stands every vehicle on its two bogies, in bulk, straight from the simulation's arrays."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain import Site
from railsim.sim_core import STEP, Simulation, Train, Vehicle
from railsim.track_model import TrackPosition
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Y, Z, rotation, unit
from railsim.world_render.scene.cab import Grip
from railsim.world_render.scene.crowd import Seats
from railsim.world_render.scene.desk import CONTROL, Desk
from railsim.world_render.scene.frame import Bodies, Frame
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.looks import Looks, looks_of
from railsim.world_render.scene.rig import NIGHT

Rows = NDArray[Any]
_ALWAYS_DRAWN = 120.0
_CAB_ONLY = ("lamp:", "digit:")
_NUDGE = 0.02
_HALF_TURN = rotation(Y, 180)


class Vehicles:
    def __init__(self, site: Site, simulation: Simulation, library: Library) -> None:
        self._site, self._simulation, self._library = site, simulation, library
        self._looks: dict[int, Looks] = {}
        self._last_body: tuple[object, Floats] = None, np.eye(4)
        for row in range(simulation.tables.vehicles.count):
            self.looks(row)

    def looks(self, row: int) -> Looks:
        """`row` is of the vehicles' table, which coupling reorders: it is not `Vehicle.index`."""
        kind = self._simulation.tables.vehicles.rows[row].kind
        if kind not in self._looks:
            self._looks[kind] = looks_of(self._vehicle(row), self._library)
        return self._looks[kind]

    def body(self, row: int) -> Floats:
        """From a frame in the vehicle's body, whose −Z is the train's front, to the site."""
        # Cameras, lamps and the cab all ask for the same vehicle within a frame.
        state = row, self._simulation.time_owed, self._arrays()[0][row].tobytes()
        if state != self._last_body[0]:
            self._last_body = state, self._stand(np.array([row]))[0][0]
        return self._last_body[1].copy()

    def draw(
        self, frame: Frame, aspect: float, reach: float, occupied: Train | None
    ) -> list[Seats]:
        """Returns the passengers' seats in the vehicles that were drawn."""
        seats = []
        vehicles, trains = self._arrays()
        counts = trains["vehicle_count"] * trains["in_service"]
        owners = np.repeat(np.arange(len(trains)), counts)
        places = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[owners]
        indices = trains["first_vehicle"][owners] + places
        cursors = vehicles["cursor"]
        middles = self._site.roughly(cursors["edge"][indices], cursors["s"][indices])
        distances = np.linalg.norm(middles - frame.camera.position, axis=1)
        seen = (frame.camera.sees(middles, 30.0, aspect) & (distances < reach)) | (
            distances < _ALWAYS_DRAWN
        )
        indices, owners = indices[seen], owners[seen]
        bodies, swivels = self._stand(indices)
        turned = vehicles["reversed"][indices]
        bodies[turned] @= _HALF_TURN
        swivels[:, turned] = swivels[::-1, turned]
        kinds = vehicles["kind"][indices]
        frame.bodies = Bodies(indices, bodies, np.empty(len(indices)))
        for kind in set(kinds.tolist()):
            alike = np.flatnonzero(kinds == kind)
            frame.bodies.lengths[alike] = self._looks[kind].spec.length
            rig = self._looks[kind].rig
            values = self._values(
                frame.daylight.is_night, indices[alike], owners[alike], swivels[:, alike], occupied
            )
            rig.draw(frame, bodies[alike], values)
            if len(own := self._looks[kind].seats):
                numbers = np.add.outer(vehicles["identity"][indices[alike]] * 1009, range(len(own)))
                seats.append(Seats((bodies[alike, None] @ own).reshape(-1, 4, 4), numbers.ravel()))
        return seats

    def grips(self, train: Train) -> list[Grip]:
        """The controls of its occupied cab that show, in the site's frame."""
        row = train.record.cab_vehicle
        looks, body = self.looks(row), self.body(row)
        body = body @ _HALF_TURN if train.cab_vehicle.reversed else body
        values = self._values(
            False, np.array([row]), np.array([train.index]), np.zeros((2, 1)), train
        )
        nudged = values + _NUDGE * np.array([one.startswith(CONTROL) for one in looks.rig.sources])
        poses = looks.rig.poses(np.tile(np.eye(4), (2, 1, 1)), np.vstack([values, nudged]))
        poses[:, :, 3] = 0.0, 0.0, 0.0, 1.0
        slots = [looks.rig.slots[handle.node] for handle in looks.handles]
        rests = np.array([handle.box for handle in looks.handles]).reshape(-1, 4, 4)
        now, later = body @ poses[:, slots] @ rests
        grips = []
        for handle, slot, box, moved in zip(looks.handles, slots, now, later, strict=True):
            if poses[0, slot, :3].any():
                grips.append(Grip(handle.control, box, (moved - box)[:3, 3] / _NUDGE))
            elif not handle.moves:
                # It shows only while it is on, and must be found to be switched on.
                grips.append(Grip(handle.control, body @ handle.box, np.zeros(3)))
        return grips

    def _vehicle(self, row: int) -> Vehicle:
        tables = self._simulation.tables
        return Vehicle(tables, tables.vehicles.rows[row].identity)

    def _arrays(self) -> tuple[Rows, Rows]:
        tables = self._simulation.tables
        trains = np.asarray(tables.trains.table)[: tables.trains.count]
        return np.asarray(tables.vehicles.table), trains

    def _values(
        self, is_night: bool, indices: Rows, owners: Rows, swivels: Floats, occupied: Train | None
    ) -> Floats:
        """What the parts of vehicles of one kind follow, a column for each source of their rig."""
        looks, (vehicles, trains) = self.looks(int(indices[0])), self._arrays()
        rows, trains = _copied(vehicles, indices), _copied(trains, owners)
        functions = _functions(looks, rows, indices - trains["first_vehicle"], trains)
        rolled = rows["distance"] + rows["speed"] * self._time_from_step
        rolled = np.where(rows["reversed"], -rolled, rolled)
        functions["wheel"] = lambda: rolled
        for source, (radius, phase) in looks.cranks.items():
            functions[source] = partial(np.sin, rolled / radius + phase)
        functions["bogie:front"] = lambda: swivels[0]
        functions["bogie:rear"] = lambda: swivels[1]
        functions[NIGHT] = lambda: is_night
        sources = looks.rig.sources
        values = np.empty((len(rows), len(sources)))
        values[:] = [0.0 if one.startswith(_CAB_ONLY) else np.nan for one in sources]
        if occupied and (is_occupied := indices == occupied.record.cab_vehicle).any():
            desk = Desk(occupied, self._simulation.time + self._simulation.time_owed)
            values[is_occupied] = [desk.value(source) for source in sources]
        for column, source in enumerate(sources):
            if source in functions:
                values[:, column] = functions[source]()
        return values

    @property
    def _time_from_step(self) -> float:
        """The picture lies between the last two steps, so that it never has to be taken back."""
        return self._simulation.time_owed - STEP

    def _stand(self, indices: Rows) -> tuple[Floats, Floats]:
        """The bodies' matrices, and the degrees by which the front and rear bogies have turned."""
        vehicles, site = self._arrays()[0], self._site
        cursors = _copied(vehicles["cursor"], np.concatenate([indices, indices]))
        lag = vehicles["speed"][indices] * self._time_from_step
        kinds = vehicles["kind"][indices]
        pivots, tilts = np.empty(len(kinds)), np.empty(len(kinds), bool)
        for kind, index in dict(zip(kinds.tolist(), indices.tolist(), strict=True)).items():
            looks, alike = self.looks(index), kinds == kind
            pivots[alike], tilts[alike] = looks.pivot, looks.spec.tilt_angle_deg > 0
        offsets = np.concatenate([lag + pivots, lag - pivots])
        edges, s, directions = (cursors[name] for name in ("edge", "s", "direction"))
        along = s + offsets * directions
        for row in np.flatnonzero((along < 0) | (along > site.lengths[edges])).tolist():
            middle = TrackPosition(int(edges[row]), float(s[row]), int(directions[row]))
            switches = self._simulation.interlocking.switches
            edges[row], along[row], directions[row] = site.network.advance(
                middle, offsets[row], switches
            )
        bogies = site.frames(edges, along, directions).reshape(2, len(indices), 4, 4)
        bodies = (bogies[0] + bogies[1]) / 2
        back = unit(bogies[1, :, :3, 3] - bogies[0, :, :3, 3])
        up = bodies[:, :3, 1]
        up = unit(up - back * (up * back).sum(axis=1, keepdims=True))
        right = up[:, [1, 2, 0]] * back[:, [2, 0, 1]] - up[:, [2, 0, 1]] * back[:, [1, 2, 0]]
        bodies[:, :3, 0], bodies[:, :3, 1], bodies[:, :3, 2] = right, up, back
        swivels = np.degrees(np.arcsin((bogies[:, :, :3, 2] * right).sum(axis=2).clip(-1, 1)))
        for row in np.flatnonzero(tilts).tolist():
            tilt = self._vehicle(int(indices[row])).tilt
            bodies[row] @= rotation(Z, np.degrees(tilt))
        return bodies, swivels


def _copied(table: Rows, indices: Rows) -> Rows:
    """As plain bytes: numpy copies records field by field, which is slow."""
    return table.view(f"V{table.itemsize}")[indices].view(table.dtype)


def _functions(
    looks: Looks, rows: Rows, places: Rows, trains: Rows
) -> dict[str, Callable[[], Any]]:
    """What parts can follow on any vehicle, each for all of `rows` at once."""
    cab, raised, turned = trains["cab"], rows["supply"]["pantograph"], rows["reversed"]
    # The simulation goes by the train's front, and a model by its own.
    forward = (trains["cab_direction"] > 0) != turned
    last = trains["vehicle_count"] - 1
    places = np.where(turned, last - places, places)
    is_first, is_last = places == 0, places == last
    is_lit = cab["headlights"] & cab["battery"]
    functions: dict[str, Callable[[], Any]] = {
        "pantograph": lambda: raised,
        # The trailing one is used, so that a damaged pantograph cannot take the other with it.
        "pantograph:front": lambda: raised * ~forward,
        "pantograph:rear": lambda: raised * forward,
        "door_left": lambda: np.where(turned, rows["door_right"], rows["door_left"]),
        "door_right": lambda: np.where(turned, rows["door_left"], rows["door_right"]),
        "cab_end": lambda: ~forward,
        "headlight:front": lambda: is_first & forward & is_lit,
        "headlight:rear": lambda: is_last & ~forward & is_lit,
        "taillight:front": lambda: is_first & ~forward,
        "taillight:rear": lambda: is_last & forward,
    }
    spec = looks.spec
    for index, load in enumerate(spec.loads):
        laden = spec.mass_empty + min(load.mass, spec.max_payload or load.mass)
        carries = np.abs(rows["mass"] - laden) <= 1e-5 * laden
        functions[f"load:{index}"] = carries.copy
    return functions
