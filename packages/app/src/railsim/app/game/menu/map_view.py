"""The picture of the map: track, routes, signals and trains, seen through a movable window."""

import math

import numpy as np

from railsim.app.game.menu import dispatch
from railsim.app.game.menu.dispatch import Item, Signal, Switch, Unit
from railsim.app.game.menu.speed_chart import round_step
from railsim.app.game.menu.track_layout import Layout
from railsim.app.game.theme import (
    BLACK,
    BLUE,
    DIM,
    GREEN,
    INK,
    MUTED,
    NIGHT,
    RIM,
    YELLOW,
    distance_text,
    faded,
)
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core.signalling import RouteKind, RouteState
from railsim.track_model import DeviceKind
from railsim.world_coords import Floats
from railsim.world_render import Canvas, Font

_LANE = 54.0
_CLOSEST = 8.0  # units to a metre
_SIGNAL_OFFSET = 13.0
Box = tuple[float, float, float, float]


class MapView:
    """`centre` is in the layout's coordinates, and `zoom` in units of the canvas to a metre."""

    def __init__(self, run: Run, layout: Layout, size: tuple[float, float]) -> None:
        self._run, self._layout = run, layout
        self._lows = np.array([points.min(axis=0) for points in layout.points])
        self._highs = np.array([points.max(axis=0) for points in layout.points])
        low, high = self._lows.min(axis=0), self._highs.max(axis=0)
        fitting = 0.92 * np.array(size) / np.maximum(high - low, 1.0)
        self._farthest = float(fitting[0] if layout.is_diagram else fitting.min())
        self.zoom = max(self._farthest, 0.1 if layout.is_diagram else 0.0)
        self.centre: Floats = (low + high) / 2
        self._size, self._middle = np.array(size), np.zeros(2)
        self._labels: list[Box] = []

    def zoom_by(self, notches: float, towards: Item | None) -> None:
        before = self.zoom
        self.zoom = min(max(before * 1.35**notches, self._farthest), _CLOSEST)
        if towards:
            place = self.place_of(towards)
            self.centre = place + (self.centre - place) * self._scales(before) / self._scales()

    def pan(self, right: float, down: float) -> None:
        moved = self.centre - (right, down) / self._scales()
        self.centre = moved.clip(self._lows.min(axis=0), self._highs.max(axis=0))

    def bring_into_view(self, item: Item) -> None:
        place, reach = self.place_of(item), 0.44 * self._size / self._scales()
        self.centre = self.centre.clip(place - reach, place + reach)

    def place_of(self, item: Item) -> Floats:
        position = dispatch.position_of(self._run, item)
        return self._layout.at(position.edge, position.s)

    def draw(
        self, canvas: Canvas, box: Box, items: list[Item], picked: Item | None
    ) -> dict[Item, tuple[float, float]]:
        """Returns where it has put the items that are in view."""
        self._middle, self._size = np.array(box[:2]) + np.array(box[2:]) / 2, np.array(box[2:])
        self._labels = []
        self._draw_track(canvas)
        places = {}
        for item in items:
            x, y = self._on_canvas(self.place_of(item)).tolist()
            if box[0] + 8 < x < box[0] + box[2] - 8 and box[1] + 20 < y < box[1] + box[3] - 20:
                places[item] = (x, y)
        for item in sorted(places, key=lambda item: (not isinstance(item, Unit), item != picked)):
            match item:
                case Unit(index):
                    places[item] = self._draw_train(canvas, index, places[item])
                case Signal(number):
                    places[item] = self._draw_signal(canvas, number, places[item])
                case Switch(node):
                    is_locked = self._run.simulation.interlocking.is_locked(node)
                    canvas.disc(places[item], 4.5, GREEN if is_locked else MUTED)
        self._draw_platform_names(canvas)
        if picked in places:
            canvas.ring(places[picked], 12, YELLOW, 2)
        self._draw_scale(canvas, box[0] + 4, box[1] + box[3] - 14)
        return places

    def _scales(self, zoom: float | None = None) -> Floats:
        zoom = zoom or self.zoom
        return np.array([zoom, _LANE if self._layout.is_diagram else zoom])

    def _on_canvas(self, points: Floats) -> Floats:
        return (points - self.centre) * self._scales() + self._middle

    def _stroke(self, canvas: Canvas, points: Floats, fill: int, thickness: float) -> None:
        canvas.path(self._on_canvas(points).tolist(), fill, thickness)

    def _draw_track(self, canvas: Canvas) -> None:
        run, layout = self._run, self._layout
        network, interlocking = run.line.network, run.simulation.interlocking
        reach = self._size / self._scales()
        is_near = (self._highs > self.centre - reach) & (self._lows < self.centre + reach)
        for edge in np.flatnonzero(is_near.all(axis=1)).tolist():
            self._stroke(canvas, layout.points[edge], RIM, 3)
        for device in network.devices:
            if device.kind == DeviceKind.Platform and is_near[device.edge].all():
                end = device.s + getattr(device.payload, "length", 0.0)
                self._stroke(
                    canvas, layout.between(device.edge, device.s, end), faded(INK, 0.14), 15
                )
        for index, route in enumerate(run.line.railway.routes):
            if interlocking.route_state(index) != RouteState.Free:
                self._draw_route(canvas, index, INK if route.kind == RouteKind.Shunt else GREEN)

    def _draw_route(self, canvas: Canvas, index: int, fill: int) -> None:
        railway, interlocking = self._run.line.railway, self._run.simulation.interlocking
        route, network = railway.routes[index], railway.network
        edges = {edge for section in route.sections for edge in railway.sections[section].edges}
        start = railway.position_of(route.entry)
        goal = None if route.exit is None else railway.position_of(route.exit)
        length = sum(network.edges[edge].length for edge in edges | {start.edge})
        if goal:
            within = length + network.edges[goal.edge].length
            found = network.distance(start, goal.edge, goal.s, interlocking.switches, within=within)
            length = found or 0.0
        is_entered = interlocking.route_state(index) == RouteState.Occupied
        for stretch in network.walk(start, length, interlocking.switches):
            if not is_entered or any(
                map(interlocking.is_reserved, railway.sections_on[stretch.edge])
            ):
                self._stroke(canvas, self._layout.between(*stretch[:3]), fill, 3.5)

    def _draw_signal(
        self, canvas: Canvas, signal: int, foot: tuple[float, float]
    ) -> tuple[float, float]:
        """Right of its track, with a point towards where it lets trains go."""
        run = self._run
        behind, ahead = map(
            self._on_canvas, self._layout.ahead_of(run.line.railway.position_of(signal))
        )
        along = (ahead - behind) / (np.linalg.norm(ahead - behind) or 1.0)
        right = np.array([-along[1], along[0]])
        head = foot + right * _SIGNAL_OFFSET
        _, fill = dispatch.meaning_of(run.simulation.interlocking.aspect(signal))
        canvas.path(np.array([foot - along * 9, head - along * 9, head]).tolist(), DIM, 1.4)
        x, y = head.tolist()
        kind = run.line.railway.signals[signal].kind
        canvas.disc((x, y), 5.5 if kind.is_main else 4.5, fill)
        if kind.is_distant and not kind.is_main:
            canvas.disc((x, y), 2.4, NIGHT)
        if name := run.line.railway.signals[signal].designation:
            label_x, label_y = (head + right * (20, 15)).tolist()
            self._label(canvas, label_x, label_y, name, 12.5, MUTED)
        return x, y

    def _draw_train(
        self, canvas: Canvas, index: int, head: tuple[float, float]
    ) -> tuple[float, float]:
        run = self._run
        train, switches = run.simulation.trains[index], run.simulation.interlocking.switches
        fill = YELLOW if train is run.player and run.is_driving else BLUE
        for stretch in run.line.network.walk(train.front.reversed(), train.length, switches):
            self._stroke(canvas, self._layout.between(*stretch[:3]), fill, 7)
        canvas.disc(head, 5.5, fill)
        name = canvas.shortened(dispatch.train_name(train), 13, 140, font=Font.Strong)
        for lift in (34.0, 56.0, -34.0):
            if self._label(canvas, head[0], head[1] - lift, name, 13, BLACK, plate=fill):
                canvas.path([head, (head[0], head[1] - lift + math.copysign(9, lift))], fill, 1)
                break
        return head

    def _draw_platform_names(self, canvas: Canvas) -> None:
        named = set()
        for device in self._run.line.network.devices:
            name = getattr(device.payload, "name", "") if device.kind == DeviceKind.Platform else ""
            if name and name not in named:
                middle = device.s + getattr(device.payload, "length", 0.0) / 2
                x, y = self._on_canvas(self._layout.at(device.edge, middle)).tolist()
                name_shown = canvas.shortened(name, 16, 220, font=Font.Strong)
                if any(self._label(canvas, x, y - up, name_shown, 16, INK) for up in (84, 108)):
                    named.add(name)

    def _label(
        self, canvas: Canvas, x: float, y: float, text: str, size: float, ink: int, plate: int = 0
    ) -> bool:
        """Unless it would cover another or leave the map."""
        half_width, half_height = canvas.text_width(text, size, font=Font.Strong) / 2 + 6, 9.5
        is_outside = (np.abs((x, y) - self._middle) > self._size / 2 - (half_width, 12)).any()
        if is_outside or any(
            abs(x - a) < half_width + c and abs(y - b) < half_height + d
            for a, b, c, d in self._labels
        ):
            return False
        self._labels.append((x, y, half_width, half_height))
        if plate:
            canvas.rectangle(x - half_width, y - half_height, 2 * half_width, 19, plate, 4)
        canvas.text(x, y, text, size, ink, font=Font.Strong, anchor=0.5)
        return True

    def _draw_scale(self, canvas: Canvas, x: float, y: float) -> None:
        metres = round_step(80 / self.zoom, 1)
        end = x + metres * self.zoom
        canvas.path([(x, y - 4), (x, y + 2), (end, y + 2), (end, y - 4)], DIM, 1.4)
        north = "" if self._layout.is_diagram else f" · {translate('map-north')}"
        canvas.text(end + 8, y - 1, distance_text(metres) + north, 13, DIM)
