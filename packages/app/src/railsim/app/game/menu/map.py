"""The map, on which the player can dispatch. The run goes on, and the keys still drive."""

from functools import partial
from typing import TYPE_CHECKING

from railsim.app.game.bindings import Action
from railsim.app.game.hud.notices import warning_of
from railsim.app.game.menu import dispatch, look
from railsim.app.game.menu.dispatch import Item, Unit
from railsim.app.game.menu.map_view import MapView
from railsim.app.game.menu.page import WIDTH, Page, Press
from railsim.app.game.menu.track_layout import diagram, geographic
from railsim.app.game.theme import BLACK, DIM, INK, MUTED, NIGHT, ORANGE, YELLOW, faded
from railsim.i18n import translate
from railsim.sim_core import KMH
from railsim.world_render import Canvas, Font
from railsim.world_render.window.events import ButtonEvent, Event, KeyEvent, PointerEvent

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_MAP_TOP, _MAP_HEIGHT, _PANEL_HEIGHT = 88.0, 420.0, 136.0
_ORDERS_SHOWN, _ORDER_PITCH, _ORDER_WIDTH = 3, 38.0, 520.0
_ZOOMS = {"Equal": 1, "Minus": -1, "RightTrigger": 1, "LeftTrigger": -1}
_ZOOM_ACTIONS = {Action.ZoomIn: 1, Action.ZoomOut: -1}


class MapPage(Page):
    hides_the_world = True

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        assert shell.game
        self._game, self._run = shell.game, shell.game.run
        # The map takes the pad's sticks and buttons, so whoever drives by pad could not brake.
        is_on_a_pad = shell.keymap.prefers_pad or bool(shell.hands.levers)
        self.holds_the_run = is_on_a_pad and self._run.is_driving and not self._run.autopilot
        network, size = self._run.line.network, (WIDTH, _MAP_HEIGHT)
        self._views = [MapView(self._run, lay(network), size) for lay in (diagram, geographic)]
        self._is_geographic = False
        self._picked: Item = Unit(self._run.player.index)
        self._follows = True
        self._order, self._refusal = 0, ""

    @property
    def _view(self) -> MapView:
        return self._views[self._is_geographic]

    def handle(self, event: Event) -> bool:
        action = self.shell.hands.meaning(event)
        match event:
            case PointerEvent(right=right, up=up, is_dragging=True):
                scale = self.shell.display.canvas.scale
                self._view.pan(right / scale, -up / scale)
                self._follows = False
            case KeyEvent(name, True) | ButtonEvent(name, True) if name in _ZOOMS:
                self.scroll(_ZOOMS[name])
            case _ if action in _ZOOM_ACTIONS:
                self.scroll(_ZOOM_ACTIONS[action])
            case _ if action == Action.Map:
                self.shell.back()
            case _:
                return super().handle(event)
        return True

    def press(self, press: Press) -> bool:
        orders = dispatch.describe(self._run, self._picked)[2]
        if press in (Press.Left, Press.Right):
            self._pick_neighbour(-1 if press == Press.Left else 1)
        elif press in (Press.Up, Press.Down):
            self._order = (self._order + (-1 if press == Press.Up else 1)) % (len(orders) or 1)
        elif press == Press.Confirm:
            if orders:
                was_driving = self._run.is_driving
                self._refusal = orders[min(self._order, len(orders) - 1)].give() or ""
                self._game.follow_the_player(was_driving=was_driving)
        elif press == Press.Switch:
            self._is_geographic, self._follows = not self._is_geographic, True
        else:
            return super().press(press)
        return True

    def scroll(self, notches: float) -> None:
        self._view.zoom_by(notches, self._picked if self._follows else None)

    def draw(self, canvas: Canvas) -> None:
        run, items = self._run, dispatch.items_of(self._run)
        if items and self._picked not in items:
            self._pick(items[-1])
        look.dim(canvas, 1.0)
        top, bottom = self.top + _MAP_TOP, self.top + _MAP_TOP + _MAP_HEIGHT
        if items and self._follows:
            self._view.bring_into_view(self._picked)
        box = (self.left, top, WIDTH, _MAP_HEIGHT)
        for item, (x, y) in self._view.draw(canvas, box, items, self._picked).items():
            self.spot((x - 10, y - 10, 20, 20), partial(self._pick, item))
        canvas.rectangle(0, 0, canvas.width, top, NIGHT)
        canvas.rectangle(0, bottom, canvas.width, canvas.height - bottom, NIGHT)
        self.draw_title(canvas, canvas.shortened(run.line.spec.name, 32, 560, font=Font.Strong))
        self._draw_own_train(canvas)
        self._draw_panel(canvas, bottom + 6)
        other = translate("map-diagram" if self._is_geographic else "map-geographic")
        hints = {Press.Left: translate("hint-select"), Press.Up: translate("map-order")}
        hints |= {Press.Confirm: translate("hint-confirm"), Press.Switch: other}
        self.draw_hints(canvas, hints | {Press.Back: translate("hint-back")})
        on_a_pad = self.shell.keymap.prefers_pad
        keys = ("LeftTrigger", "RightTrigger") if on_a_pad else ("Minus", "Equal")
        zoom = translate(
            "map-zoom", keys=" ".join(f"[{self.shell.keymap.name(key)}]" for key in keys)
        )
        canvas.text(self.left + WIDTH, bottom - 14, zoom, 13, DIM, anchor=1)

    def _draw_own_train(self, canvas: Canvas) -> None:
        run, right, y = self._run, self.left + WIDTH, self.top + 44
        speed = translate("kmh", value=round(abs(run.player.speed) / KMH))
        canvas.text(
            right, y, f"{run.clock:%H:%M:%S} · {speed}", 20, INK, font=Font.Strong, anchor=1
        )
        if run.is_driving and (warning := warning_of(run.player, self.shell.keymap)):
            canvas.text(right, y + 24, canvas.shortened(warning, 15, 560), 15, ORANGE, anchor=1)

    def _draw_panel(self, canvas: Canvas, top: float) -> None:
        name, state, orders = dispatch.describe(self._run, self._picked)
        look.panel(canvas, self.left, top, WIDTH, _PANEL_HEIGHT)
        x, width = self.left + look.PAD, WIDTH - _ORDER_WIDTH - 3 * look.PAD
        name = canvas.shortened(name, 23, width, font=Font.Strong)
        canvas.text(x, top + 32, name, 23, INK, font=Font.Strong)
        canvas.text(x, top + 60, state, 16, MUTED)
        refusal = translate("map-refused", reason=self._refusal) if self._refusal else ""
        look.paragraph(canvas, (x, top + 78, width, top + _PANEL_HEIGHT), refusal, 15, ORANGE)
        x, self._order = self.left + WIDTH - _ORDER_WIDTH - 12, min(self._order, len(orders) - 1)
        if not orders:
            self._order = 0
            canvas.text(x + 14, top + 32, translate("map-no-orders"), 16, DIM)
        first = self._order // _ORDERS_SHOWN * _ORDERS_SHOWN
        for number, order in enumerate(orders[first : first + _ORDERS_SHOWN], first):
            box = (x, top + 13 + (number - first) * _ORDER_PITCH, _ORDER_WIDTH, _ORDER_PITCH - 4)
            is_chosen = number == self._order
            canvas.rectangle(*box, YELLOW if is_chosen else faded(INK, 0.07), 6)
            label = canvas.shortened(order.label, 16, _ORDER_WIDTH - 28)
            canvas.text(x + 14, box[1] + 17, label, 16, BLACK if is_chosen else INK)
            self.spot(
                box, partial(self.press, Press.Confirm), partial(setattr, self, "_order", number)
            )
        if len(orders) > _ORDERS_SHOWN:
            more = translate("map-more", count=len(orders))
            width = canvas.text(x - 14, top + _PANEL_HEIGHT - 24, more, 14, YELLOW, anchor=1)
            after = (first + _ORDERS_SHOWN) * (first + _ORDERS_SHOWN < len(orders))
            box = (x - 14 - width, top + _PANEL_HEIGHT - 38, width, 28.0)
            self.spot(box, partial(setattr, self, "_order", after))

    def _pick(self, item: Item) -> None:
        self._picked, self._follows, self._order, self._refusal = item, True, 0, ""

    def _pick_neighbour(self, way: int) -> None:
        """In the diagram's order, which is the same in both views."""
        along = self._views[0].place_of
        items = sorted(dispatch.items_of(self._run), key=lambda item: tuple(along(item)))
        if self._picked in items:
            self._pick(items[(items.index(self._picked) + way) % len(items)])
