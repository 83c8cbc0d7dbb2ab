"""The panels about the picture: time, trains, tools, throughput and goals."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Final

from railsim.app.game import theme
from railsim.app.game.free_build.icons import CARGO_COLOURS, icon
from railsim.app.game.free_build.tools import Tool
from railsim.app.game.menu import look
from railsim.app.game.theme import BLACK, DIM, GREEN, INK, MUTED, ORANGE, YELLOW, faded
from railsim.i18n import translate
from railsim.mod_runtime.free_build import Cargo, Kind
from railsim.mod_runtime.free_build.hand import Hand
from railsim.mod_runtime.free_build.ledger import FLOWS, MINUTES_KEPT
from railsim.mod_runtime.free_build.logistics import capacity_of
from railsim.mod_runtime.free_build.traffic import Activity
from railsim.sim_core import KMH, Train
from railsim.world_render import Canvas, Font, colour

if TYPE_CHECKING:
    from railsim.app.game.free_build.page import BuildPage

RATES: Final = (0, 1, 4, 16)
_EDGE, _SIDE, _PAD = 12.0, 252.0, 14.0
_TOOL_WIDTH, _TOOL_HEIGHT, _ROW = 72.0, 62.0, 26.0
_TRAINS_SHOWN, _STOPS_SHOWN = 5, 6
_RED_BANNER: Final = colour("#a3140f", 0.95)
Box = tuple[float, float, float, float]


def tonnes(kilograms: float) -> str:
    return translate("tonnes", value=round(kilograms / 1000))


class Panels:
    """Made for one frame. `boxes` are where it has drawn, and the world is not to be clicked."""

    def __init__(self, page: "BuildPage", canvas: Canvas) -> None:
        self._page, self._canvas, self._world = page, canvas, page.world
        self.boxes: list[Box] = []

    def draw(self) -> None:
        self._trains(self._time() + 8)
        self._production()
        if hand := self._world.hand:
            self._controls(hand)
        else:
            self._toolbar()
            self._note_at_the_pointer()
        if self._page.view.is_map:
            self._scale_bar()

    def _panel(self, *box: float) -> None:
        x, y, width, height = box
        look.panel(self._canvas, x, y, width, height)
        self.boxes.append((x, y, width, height))

    def _button(
        self,
        box: Box,
        click: Callable[[], object],
        text: str = "",
        *,
        is_on: bool = False,
        picture: str = "",
    ) -> int:
        """Returns the ink for what else is drawn on it."""
        canvas, (x, y, width, height), (across, down) = self._canvas, box, self._page.pointer
        is_hovered = x <= across < x + width and y <= down < y + height
        canvas.rectangle(*box, YELLOW if is_on else faded(INK, 0.2 if is_hovered else 0.07), 7)
        ink, middle = BLACK if is_on else INK, (x + width / 2, y + height / 2)
        if picture:
            icon(canvas, picture, middle, 11, ink)
        text = canvas.shortened(text, 14, width - 6, font=Font.Strong)
        canvas.text(*middle, text, 14, ink, font=Font.Strong, anchor=0.5)
        self._page.spot(box, click)
        return ink

    def _heading(self, x: float, y: float, text: str) -> None:
        self._canvas.text(x, y, text, 15, YELLOW, font=Font.Strong)

    def _time(self) -> float:
        page, canvas, x = self._page, self._canvas, _EDGE + _PAD
        self._panel(_EDGE, _EDGE, _SIDE, 80)
        name = canvas.shortened(self._world.settings.name, 20, 150, font=Font.Strong)
        canvas.text(x, _EDGE + 22, name, 20, INK, font=Font.Strong)
        canvas.text(
            _EDGE + _SIDE - _PAD, _EDGE + 23, f"{self._world.clock:%H:%M:%S}", 15, MUTED, anchor=1
        )
        for number, rate in enumerate(RATES):
            box, click = (x + 37 * number, _EDGE + 43, 34, _ROW), partial(page.set_rate, rate)
            text, picture = (f"{rate}×", "") if rate else ("", "Pause")
            self._button(box, click, text, is_on=page.rate == rate, picture=picture)
        text = translate("build-view-3d" if page.view.is_map else "build-view-map")
        self._button((x + 156, _EDGE + 43, 68, _ROW), page.switch_view, text)
        return _EDGE + 80

    def _status(self, train: Train) -> tuple[str, int]:
        traffic = self._world.traffic
        activity, stops = traffic.orders_of(train).activity, traffic.stops_of(train)
        name = activity.name
        if activity == Activity.Running and not train.record.moving:
            if traffic.drivers.has_stalled(train):
                name = "Stalled"
            elif traffic.lacks_a_route(train):
                name = "Waiting"
        ink = ORANGE if name in ("NoWay", "Blocked", "Stalled") else MUTED
        return translate(f"build-activity-{name}", station=stops[0] if stops else ""), ink

    def _trains(self, top: float) -> None:
        page, canvas, trains = self._page, self._canvas, self._world.trains
        if not trains:
            return
        names, x, width = [train.number for train in trains], _EDGE + _PAD, _SIDE - 2 * _PAD
        chosen = names.index(page.tools.selected) if page.tools.selected in names else None
        first = max(min((chosen or 0) - _TRAINS_SHOWN // 2, len(trains) - _TRAINS_SHOWN), 0)
        shown = trains[first : first + _TRAINS_SHOWN]
        self._panel(_EDGE, top, _SIDE, 42 + (_ROW + 2) * len(shown))
        self._heading(x, top + 19, translate("build-trains", count=len(trains)))
        theme.keycap(
            canvas, x + width - 32, top + 19, page.shell.keymap.name("Tab"), size=11, widest=36
        )
        y = top + 34
        for train in shown:
            is_on = train.number == page.tools.selected
            ink = self._button(
                (x - 4, y, width + 8, _ROW), partial(page.select, train.number), is_on=is_on
            )
            taken = canvas.text(x + 4, y + 13, train.number, 14, ink, font=Font.Strong)
            status, tint = self._status(train)
            status = canvas.shortened(status, 13, width - taken - 18)
            canvas.text(x + width - 4, y + 13, status, 13, ink if is_on else tint, anchor=1)
            y += _ROW + 2
        if chosen is not None:
            self._train(trains[chosen], y + 16)

    def _train(self, train: Train, top: float) -> None:
        page, canvas, world = self._page, self._canvas, self._world
        orders, x, width = world.traffic.orders_of(train), _EDGE + _PAD, _SIDE - 2 * _PAD
        first = max(min(orders.next - 1, len(orders.stops) - _STOPS_SHOWN), 0)
        stops = list(enumerate(orders.stops))[first : first + _STOPS_SHOWN]
        self._panel(_EDGE, top, _SIDE, 166 + 24 * len(stops))
        aboard, room = world.logistics.aboard(train), sum(map(capacity_of, train.vehicles))
        self._heading(x, top + 19, translate("kmh", value=round(abs(train.speed) / KMH)))
        canvas.text(
            x + width, top + 19, f"{tonnes(sum(aboard))} / {tonnes(room)}", 14, MUTED, anchor=1
        )
        canvas.rectangle(x, top + 34, width, 8, faded(INK, 0.3), 2)
        left = x
        for cargo, mass in zip(Cargo, aboard, strict=True):
            canvas.rectangle(left, top + 34, width * mass / max(room, 1), 8, CARGO_COLOURS[cargo])
            left += width * mass / max(room, 1)
        y = top + 52
        for number, name in stops:
            is_next, exists = number == orders.next, name in world.layout.platforms
            canvas.disc((x + 5, y + 11), 4, YELLOW if is_next else DIM)
            text = canvas.shortened(name, 15, width - 46)
            canvas.text(x + 17, y + 11, text, 15, (INK if is_next else MUTED) if exists else ORANGE)
            self._button(
                (x + width - 22, y, 22, 21), partial(page.drop_stop, number), picture="Remove"
            )
            y += 24
        look.paragraph(canvas, (x, y + 2, width, y + 42), translate("build-add-stops"), 13, DIM)
        half, is_driven = width / 2 - 2, orders.activity == Activity.ByHand
        self._button(
            (x, y + 44, half, _ROW), page.switch_driving, translate("build-drive"), is_on=is_driven
        )
        self._button((x + half + 4, y + 44, half, _ROW), page.enter_cab, translate("build-cab"))
        self._button(
            (x, y + 74, half, _ROW),
            page.switch_following,
            translate("build-follow"),
            is_on=page.follows,
        )
        self._button(
            (x + half + 4, y + 74, half, _ROW), page.remove_train, translate("hint-remove")
        )

    def _production(self) -> None:
        canvas, ledger = self._canvas, self._world.ledger
        left, goals = canvas.width - _EDGE - _SIDE, ledger.goals
        x, right, y = left + _PAD, left + _SIDE - _PAD, _EDGE + 19
        self._panel(left, _EDGE, _SIDE, 178)
        self._heading(x, y, translate("build-throughput"))
        canvas.text(right - 66, y, translate("build-per-hour"), 12, DIM, anchor=1)
        canvas.text(right, y, translate("build-in-all"), 12, DIM, anchor=1)
        for flow in FLOWS:
            y += 23
            canvas.text(x, y, translate(f"build-flow-{flow}"), 14, MUTED)
            rate = translate("build-count", value=round(ledger.rate(flow)))
            canvas.text(right - 66, y, rate, 14, INK, font=Font.Strong, anchor=1)
            canvas.text(right, y, tonnes(ledger.totals[flow]), 14, MUTED, anchor=1)
        minutes = [minute["delivered"] for minute in ledger.minutes[-MINUTES_KEPT:]]
        pitch, floor, most = (right - x) / MINUTES_KEPT, y + 54, max([1, *minutes])
        for number, mass in enumerate([0] * (MINUTES_KEPT - len(minutes)) + minutes):
            height, ink = (
                2 + 34 * mass / most,
                CARGO_COLOURS[Cargo.Goods] if mass else faded(INK, 0.15),
            )
            canvas.rectangle(x + number * pitch, floor - height, pitch - 1.5, height, ink, 1)
        # The goals that are reached shrink to a count, and only the next few are spelt out.
        coming, y = [goal for goal in goals if not goal.is_reached][:3], _EDGE + 186
        reached = sum(goal.is_reached for goal in goals)
        self._panel(left, y, _SIDE, 40 + 36 * len(coming))
        self._heading(x, y + 19, translate("build-goals"))
        for number in range(len(goals)):
            middle = right - 7 - 17 * (len(goals) - 1 - number), y + 19
            canvas.disc(middle, 7, GREEN if number < reached else faded(INK, 0.15))
            if number < reached:
                icon(canvas, "Done", middle, 9, BLACK)
        for goal in coming:
            y += 36
            text = translate(f"build-goal-{goal.name}", target=goal.target)
            canvas.text(x, y + 8, canvas.shortened(text, 14, right - x), 14, INK)
            canvas.rectangle(x, y + 21, right - x, 4, faded(INK, 0.15), 2)
            canvas.rectangle(x, y + 21, (right - x) * goal.done / goal.target, 4, GREEN, 2)

    def _toolbar(self) -> None:
        page, canvas = self._page, self._canvas
        width = _TOOL_WIDTH * (len(Tool) + 1) + 12
        left, top = (canvas.width - width) / 2, canvas.height - _EDGE - _TOOL_HEIGHT - 12
        self._panel(left, top, width, _TOOL_HEIGHT + 12)
        entries: list[tuple[str, str, Callable[[], object]]] = [
            (tool.name, tool.value, partial(page.tools.choose, tool)) for tool in Tool
        ]
        for number, (name, key, click) in enumerate([*entries, ("Undo", "KeyU", page.undo)]):
            x = left + 8 + number * _TOOL_WIDTH
            box, is_on = (x, top + 6, _TOOL_WIDTH - 4, _TOOL_HEIGHT), name == page.tools.tool.name
            ink, middle = self._button(box, click, is_on=is_on), x + _TOOL_WIDTH / 2 - 2
            ink = DIM if name == "Undo" and not self._world.can_undo else ink
            icon(canvas, name, (middle, top + 30), 23, ink)
            canvas.text(x + 6, top + 16, page.shell.keymap.name(key), 11, faded(ink, 0.6))
            canvas.text(middle, top + 56, translate(f"build-tool-{name}"), 13, ink, anchor=0.5)
        is_bare = page.tools.tool == Tool.Select and not self._world.ledger.totals["hauled"]
        hint = self._first_step() if is_bare else translate(f"build-hint-{page.tools.tool.name}")
        self._pill(canvas.width / 2, top - 20, hint, theme.SHADE)

    def _first_step(self) -> str:
        """What a new player should do next."""
        world = self._world
        blueprint, kinds = world.blueprint, {plant.kind for plant in world.blueprint.plants}
        steps = {
            "mine": Kind.Mine in kinds,
            "track": blueprint.edges,
            "stations": len(blueprint.stations) > 1,
            "load": Kind.Loader in kinds and blueprint.belts,
            "unload": {Kind.Unloader, Kind.Works} <= kinds and len(blueprint.belts) > 1,
            "train": any(world.traffic.stops_of(train) for train in world.trains),
        }
        step = next((name for name, is_done in steps.items() if not is_done), None)
        return translate(f"build-step-{step}") if step else translate("build-hint-Select")

    def _pill(self, x: float, y: float, text: str, fill: int) -> None:
        canvas = self._canvas
        text = canvas.shortened(text, 14, canvas.width - 2 * _SIDE - 80)
        width = canvas.text_width(text, 14) + 24
        left = min(max(x - width / 2, 4.0), canvas.width - width - 4)
        canvas.rectangle(left, y - 13, width, 26, fill, 13)
        canvas.text(left + 12, y, text, 14, INK)

    def _note_at_the_pointer(self) -> None:
        page, world = self._page, self._world
        proposal, (x, y) = page.tools.proposal, page.pointer
        if proposal is None:
            return
        y = min(y + 36, self._canvas.height - 14)
        if proposal.problem:
            self._pill(x, y, proposal.problem, _RED_BANNER)
        elif page.tools.tool == Tool.Select and (
            plant := world.construction.plant_at(proposal.point)
        ):
            stock = zip(Cargo, world.logistics.memory.stocks.get(plant.id, ()), strict=False)
            parts = [
                f"{translate(f'cargo-{cargo.name}')} {tonnes(mass)}"
                for cargo, mass in stock
                if mass
            ]
            if plant.kind == Kind.Town:
                taken = tonnes(world.ledger.by_town.get(plant.id, 0))
                parts = [translate("build-town-has", mass=taken)]
            elif plant.kind == Kind.Works:
                parts.append(translate("build-recipe"))
            elif not any(plant.id in (belt.source, belt.target) for belt in world.blueprint.belts):
                parts.append(translate("build-lacks-belt"))
            name = plant.name or translate(f"build-tool-{plant.kind.name}")
            self._pill(x, y, " · ".join([name, *parts]), theme.PANEL)

    def _controls(self, hand: Hand) -> None:
        canvas, train, name = self._canvas, hand.train, self._page.shell.keymap.name
        left, top = canvas.width / 2 - 310, canvas.height - _EDGE - 88
        self._panel(left, top, 620, 88)
        speed = str(round(abs(train.speed) / KMH))
        canvas.text(left + 66, top + 36, speed, 44, INK, font=Font.Strong, anchor=0.5)
        limit = translate("kmh", value=round(min(train.speed_limit, train.max_speed) / KMH))
        canvas.text(left + 66, top + 70, translate("build-limit", speed=limit), 13, DIM, anchor=0.5)
        keys = {
            f"{name('KeyW')} {name('KeyS')}": translate("build-key-push"),
            name("KeyC"): translate("build-cab"),
            name("Escape"): translate("build-key-leave"),
        }
        for number, (key, text) in enumerate(keys.items()):
            theme.keycap(canvas, left + 140, top + 20 + 24 * number, key, widest=44)
            canvas.text(left + 190, top + 20 + 24 * number, text, 14, MUTED)
        self.fork(hand, left + 420, top, ("KeyA", "KeyD"))
        if hand.steering.is_held_back:
            self._pill(canvas.width / 2, top - 20, translate("build-held-back"), theme.SHADE)

    def fork(self, hand: Hand, x: float, top: float, keys: tuple[str, str]) -> None:
        canvas, fork = self._canvas, hand.fork
        text = translate("build-no-switch")
        if fork:
            text = translate("build-switch-in", distance=theme.distance_text(fork.distance))
        canvas.text(x + 94, top + 18, text, 14, MUTED, anchor=0.5)
        for is_left, key in zip((True, False), keys, strict=True):
            box, is_on = (
                (x + 96 * (not is_left), top + 34, 92, 44),
                bool(fork and fork.is_left == is_left),
            )
            ink = self._button(box, partial(hand.choose, left=is_left), is_on=is_on)
            icon(
                canvas,
                "Left" if is_left else "Right",
                (box[0] + 34, top + 56),
                22,
                ink if fork else DIM,
            )
            label = self._page.shell.keymap.name(key)
            canvas.text(box[0] + 66, top + 56, label, 15, ink, font=Font.Strong, anchor=0.5)

    def _scale_bar(self) -> None:
        canvas, longest = self._canvas, 140 * self._page.view.scale
        unit = 10 ** math.floor(math.log10(longest))
        metres = max(step * unit for step in (1, 2, 5) if step * unit <= longest)
        right, y = canvas.width - 20, canvas.height - 22
        left = right - metres / self._page.view.scale
        canvas.path([(left, y - 6), (left, y), (right, y), (right, y - 6)], BLACK, 2)
        canvas.text(
            (left + right) / 2,
            y - 12,
            theme.distance_text(metres),
            14,
            BLACK,
            font=Font.Strong,
            anchor=0.5,
        )
