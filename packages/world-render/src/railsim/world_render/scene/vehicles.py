"""Stands every vehicle on its two bogies, in bulk, straight from the simulation's arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain import Site
from railsim.sim_core import STEP, Simulation, Train, Vehicle
from railsim.track_model import TrackPosition
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Y, Z, rotation
from railsim.world_render.scene.cab import Grip
from railsim.world_render.scene.crowd import Seats
from railsim.world_render.scene.desk import CONTROL
from railsim.world_render.scene.frame import Bodies, Frame, ModelDraw, WetPane
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.looks import Looks, Section, looks_of
from railsim.world_render.scene.numbers import drawn, numbers_of
from railsim.world_render.scene.posing import stand_on_bogies
from railsim.world_render.scene.vehicle_parts import COMMON, read_parts
from railsim.world_render.scene.windscreen import Rain

Rows = NDArray[Any]
_ALWAYS_DRAWN = 120.0
# Half the width, and the height, of the space from which a vehicle's inside is drawn.
_ABOARD = (1.6, 4.4)
_AT_THE_DESK = 0.3
_ROOM_LIGHT = (4.5, 2.6, 2.4, 2.0)  # reach and colour
_NUDGE = 0.02
_NUMBER_REACH = 100.0
_SCREEN_AT_NIGHT = 0.25
_HALF_TURN = rotation(Y, 180)


class Vehicles:
    def __init__(self, site: Site, simulation: Simulation, library: Library, seed: int = 0) -> None:
        self._seed = seed
        self._site, self._simulation, self._library = site, simulation, library
        self._looks: dict[int, Looks] = {}
        self._drawn: Rows = np.zeros(0, np.intp)
        self._stood_for: object = None
        self._listed_for: object = None
        self._rain = Rain()
        for row in range(simulation.tables.vehicles.count):
            self.looks(row)

    def move_to(self, site: Site, simulation: Simulation) -> None:
        """The trains have been carried over to another railway. Their looks are kept."""
        known = {id(looks.spec): looks for looks in self._looks.values()}
        specs = enumerate(simulation.tables.specs)
        self._looks = {kind: known[id(spec)] for kind, spec in specs if id(spec) in known}
        self._site, self._simulation = site, simulation
        self._drawn, self._stood_for = np.zeros(0, np.intp), None

    def looks(self, row: int) -> Looks:
        """`row` is of the vehicles' table, which coupling reorders: it is not `Vehicle.index`."""
        kind = self._simulation.tables.vehicles.rows[row].kind
        if kind not in self._looks:
            self._looks[kind] = looks_of(self._vehicle(row), self._library)
        return self._looks[kind]

    def body(self, row: int) -> Floats:
        """From a frame in the vehicle's body, whose −Z is the train's front, to the site."""
        # Cameras ask before a frame is drawn, which will most likely show what the last one did.
        rows = self._drawn.tolist()
        if row not in rows or max(rows) >= self._simulation.tables.vehicles.count:
            rows = [row]
        return np.array(self._standing(np.array(rows))[0][rows.index(row)])

    def draw(
        self, frame: Frame, aspect: float, reach: float, occupied: Train | None
    ) -> list[Seats]:
        """Returns the passengers' seats in the vehicles that were drawn."""
        seats = []
        vehicles, (indices, owners) = self._arrays()[0], self._in_sight(frame, aspect, reach)
        self._drawn, (bodies, swivels) = indices, self._standing(indices)
        bodies, turned = bodies.copy(), vehicles["reversed"][indices]
        if True in turned.tolist():
            bodies[turned] @= _HALF_TURN
        kinds, parts = vehicles["kind"][indices], self._parts(frame, indices, owners, swivels)
        frame.bodies = Bodies(indices, bodies, np.empty(len(indices)))
        eyes = ((frame.camera.position - bodies[:, None, :3, 3]) @ bodies[:, :3, :3])[:, 0].tolist()
        cab_row = occupied.record.cab_vehicle if occupied else -1
        for kind in set(kinds.tolist()):
            alike, looks = (kinds == kind).nonzero()[0], self._looks[kind]
            frame.bodies.lengths[alike] = looks.spec.length
            rows, own_parts = indices[alike].tolist(), parts.take(alike, axis=0)
            values = self._values(looks.outside, rows, own_parts, occupied)
            poses = looks.outside.rig.draw(frame, bodies.take(alike, axis=0), values)
            # Passengers sit in the inside, if there is one, and show with it.
            peopled = [] if looks.has_an_inside else alike.tolist()
            for copy, (one, row) in enumerate(zip(alike.tolist(), rows, strict=True)):
                if max(map(abs, eye := eyes[one])) >= _NUMBER_REACH + looks.spec.length:
                    continue
                driven = occupied if row == cab_row else None
                sections = [(looks.outside, poses[copy])]
                if room := _room_around(looks, eye, is_driven=bool(driven)):
                    values = self._values(room, [row], own_parts[copy, None], driven)
                    pose = room.rig.draw_room(frame, bodies[one], values[0])
                    _light(frame, room, pose[0])
                    sections.append((room, pose))
                    if looks.has_an_inside and room is looks.inside:
                        peopled.append(one)
                        frame.shelter = _shelter(bodies[one], eye, looks.spec.length)
                for section, pose in sections:
                    if section.plates:
                        mesh = section.plates.mesh(self.running_number(row))
                        frame.models.append(ModelDraw(mesh, pose[None], casts_shadow=False))
                    if driven and section.panes and abs(eye[0]) < _ABOARD[0]:
                        self._wet(frame, driven, section, pose)
            if len(own := looks.seats) and peopled:
                identities = vehicles["identity"][indices[peopled]]
                numbers = np.add.outer(identities * 1009, range(len(own)))
                seats.append(
                    Seats((bodies[peopled, None] @ own).reshape(-1, 4, 4), numbers.ravel())
                )
        return seats

    def _in_sight(self, frame: Frame, aspect: float, reach: float) -> tuple[Rows, Rows]:
        """The rows of those to draw, and of their trains."""
        vehicles, trains = self._arrays()
        counts, firsts = trains["vehicle_count"] * trains["in_service"], trains["first_vehicle"]
        if (formed := counts.tobytes() + firsts.tobytes()) != self._listed_for:
            owners = np.repeat(np.arange(len(trains)), counts)
            places = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[owners]
            self._listed_for, self._listed = formed, (firsts[owners] + places, owners)
        (indices, owners), cursors = self._listed, vehicles["cursor"]
        middles = self._site.roughly(cursors["edge"][indices], cursors["s"][indices])
        squares = np.square(middles - frame.camera.position).sum(axis=1)
        seen = frame.camera.sees(middles, 30.0, aspect) & (squares < reach**2)
        seen |= squares < _ALWAYS_DRAWN**2
        return indices[seen], owners[seen]

    def running_number(self, row: int) -> str:
        """Empty if its livery lists none."""
        numbers = numbers_of(self.looks(row).spec)
        identity = self._simulation.tables.vehicles.rows[row].identity
        return drawn(numbers, self._seed, identity) if numbers else ""

    def _wet(
        self, frame: Frame, train: Train, section: Section, poses: NDArray[np.float32]
    ) -> None:
        rain, sky, speed = self._rain, frame.weather, abs(train.speed)
        # Snow melts on the heated glass.
        rate = sky.precipitation_mm_h * max(sky.wets, 0.3)
        rain.advance(frame.time, rate, speed, train.cab.wipers, frame.underground)
        if rain.water[-1, 0] > 0:
            frame.wet_panes += [
                WetPane(pane, poses[pane.slot], rain.water.copy(), rain.run, speed)
                for pane in section.panes
            ]

    def grips(self, train: Train) -> list[Grip]:
        """The controls of its occupied cab that show, in the site's frame."""
        sections = self.looks(train.record.cab_vehicle).driven_from
        return [grip for one in sections if one.handles for grip in self._grips(train, one)]

    def _grips(self, train: Train, section: Section) -> list[Grip]:
        row, rig, handles = train.record.cab_vehicle, section.rig, section.handles
        body = self.body(row) @ _HALF_TURN if train.cab_vehicle.reversed else self.body(row)
        parts = self._parts(None, np.array([row]), np.array([train.index]), np.zeros((2, 1)))
        values = self._values(section, [row], parts, train)
        nudged = values + _NUDGE * np.array([one.startswith(CONTROL) for one in rig.sources])
        poses = rig.poses(np.tile(np.eye(4), (2, 1, 1)), np.vstack([values, nudged]))
        poses[:, :, 3] = 0.0, 0.0, 0.0, 1.0
        poses = poses[:, [rig.slots[handle.node] for handle in handles]]
        now, later = body @ poses @ np.array([handle.box for handle in handles])
        travels, shown = (later - now)[:, :3, 3] / _NUDGE, np.abs(poses[0, :, :3]).sum(axis=(1, 2))
        grips = []
        for handle, shows, box, travel in zip(handles, shown, now, travels, strict=True):
            if shows:
                grips.append(Grip(handle.control, box, travel))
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

    def _parts(self, frame: Frame | None, indices: Rows, owners: Rows, swivels: Floats) -> Floats:
        tables, parts = self._simulation.tables, np.empty((len(indices), len(COMMON)))
        gloom = max(frame.daylight.darkness, frame.underground) if frame else 0.0
        night = float(bool(frame and frame.daylight.is_night))
        moment = float(self._time_from_step), night, float(_SCREEN_AT_NIGHT**gloom)
        vehicles, trains = tables.vehicles.table, tables.trains.table
        read_parts(vehicles, trains, indices, owners, swivels, moment, parts)
        return parts

    def _values(
        self, section: Section, rows: list[int], parts: Floats, occupied: Train | None
    ) -> Floats:
        """What its rig follows in each of those vehicles."""
        desk = section.desk
        values = desk.unoccupied[None].repeat(len(rows), axis=0)
        if occupied and desk.is_needed and (row := occupied.record.cab_vehicle) in rows:
            time = self._simulation.time + self._simulation.time_owed
            values[rows.index(row)] = desk.read(occupied, time)
        section.parts.fill(values, parts)
        return values

    @property
    def _time_from_step(self) -> float:
        """The picture lies between the last two steps, so that it never has to be taken back."""
        return self._simulation.time_owed - STEP

    def _standing(self, indices: Rows) -> tuple[Floats, Floats]:
        """As `_stand`, but not worked out again while nothing has moved."""
        # As plain bytes: numpy copies records field by field, which is slow.
        table = self._arrays()[0]
        records = table.view(np.uint8).reshape(-1, table.itemsize).take(indices, axis=0)
        state = self._simulation.time_owed, records.tobytes()
        if state != self._stood_for:
            self._stood_for, self._stood = state, self._stand(indices)
        return self._stood

    def _stand(self, indices: Rows) -> tuple[Floats, Floats]:
        """The bodies' matrices, and the degrees by which the front and rear bogies have turned."""
        vehicles, site = self._arrays()[0], self._site
        cursors, twice = vehicles["cursor"], np.concatenate([indices, indices])
        lag = vehicles["speed"][indices] * self._time_from_step
        kinds, rows = vehicles["kind"][indices].tolist(), indices.tolist()
        known = {kind: self.looks(row) for kind, row in dict(zip(kinds, rows, strict=True)).items()}
        pivots = np.array([known[kind].pivot for kind in kinds])
        offsets = np.concatenate([lag + pivots, lag - pivots])
        edges, s, directions = (cursors[name][twice] for name in ("edge", "s", "direction"))
        along = s + offsets * directions
        for row in ((along < 0) | (along > site.lengths[edges])).nonzero()[0].tolist():
            middle = TrackPosition(int(edges[row]), float(s[row]), int(directions[row]))
            switches = self._simulation.interlocking.switches
            edges[row], along[row], directions[row] = site.network.advance(
                middle, offsets[row], switches
            )
        bogies = site.frames(edges, along, directions).reshape(2, len(indices), 4, 4)
        bodies, swivels = (bogies[0] + bogies[1]) / 2, np.empty((2, len(indices)))
        stand_on_bogies(bogies, bodies, swivels)
        for one, kind in enumerate(kinds):
            if known[kind].spec.tilt_angle_deg > 0:
                bodies[one] @= rotation(Z, np.degrees(self._vehicle(rows[one]).tilt))
        return bodies, swivels


def _room_around(looks: Looks, eye: list[float], *, is_driven: bool) -> Section | None:
    """What a camera at that place in the model sees besides the outside."""
    x, y, z = eye
    if is_driven and not looks.has_a_cab:
        ends = looks.eye, (-looks.eye[0], looks.eye[1], -looks.eye[2])
        if min(math.dist(eye, seat) for seat in ends) < _AT_THE_DESK:
            return looks.plain_cab
    is_aboard = abs(x) < _ABOARD[0] and 1 < y < _ABOARD[1] and abs(z) < looks.spec.length / 2 + 0.5
    return looks.inside if is_aboard and looks.has_an_inside else None


def _light(frame: Frame, room: Section, body: NDArray[np.float32]) -> None:
    if len(room.lights):
        lamps = np.empty((len(room.lights), 7), np.float32)
        lamps[:, :3], lamps[:, 3:] = room.lights @ body[:3].T, _ROOM_LIGHT
        # Each lamp costs every pixel, and those of an engine room light nothing before the driver.
        frame.lamps.append(lamps[lamps[:, :3].dot(frame.camera.axes[:, 2]) < _ROOM_LIGHT[0]])


def _shelter(body: Floats, eye: list[float], length: float) -> Floats:
    """As in `Frame`."""
    sides = zip(body[:3, :3].T.tolist(), eye, (*_ABOARD, max(length / 2 - 0.5, 0.1)), strict=True)
    return np.array([[x / size, y / size, z / size, at / size] for (x, y, z), at, size in sides])
