"""Drawing an outline by clicks, and reshaping one that is drawn."""

from typing import Any, ClassVar

import numpy as np
from msgspec.structs import replace

from railsim.content import LineSpec, editing
from railsim.content.editing import EditError, Item
from railsim.content.scenery import LatLon
from railsim.editor_ui import theme
from railsim.i18n import translate
from railsim.route_editor import markings
from railsim.route_editor.pointer import REACH, Pointer, to_segments
from railsim.route_editor.sketch import CHOSEN, PREVIEW, REFUSED, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.world_render.worksite.extents import OUTLINED

Outline = tuple[LatLon, ...]


class DrawingTool(Tool):
    """Clicks add corners. Enter, a right click or a click on the first corner calls `drawn`."""

    is_closed: ClassVar[bool] = True
    keeps_inside: ClassVar[bool] = True

    def reset(self) -> None:
        self.corners: Outline = ()
        self._next: Outline = ()

    @property
    def is_busy(self) -> bool:
        return bool(self.corners)

    @property
    def fewest(self) -> int:
        return 3 if self.is_closed else 2

    def drawn(self, outline: Outline) -> None:
        raise NotImplementedError

    def allowed(self, pointer: Pointer) -> LatLon | None:
        """The place under the pointer. Raises `EditError` outside the envelope."""
        if pointer.place and self.keeps_inside:
            editing.require_inside(self.session.line, [pointer.place])
        return editing.rounded(pointer.place) if pointer.place else None

    def handle(self, pointer: Pointer) -> None:
        self._next = (editing.rounded(pointer.place),) if pointer.place else ()
        place = self.allowed(pointer)
        if not pointer.is_clicked or place is None:
            return
        hit = pointer.nearest(self.session.ground_points(self.corners), 0.7 * REACH)
        if hit is None:
            self.corners += (place,)
        elif len(self.corners) >= self.fewest and hit in (0, len(self.corners) - 1):
            self.finish()

    def finish(self) -> None:
        if self.corners:
            if len(self.corners) < self.fewest:
                raise EditError(translate("route-needs-corners", count=self.fewest))
            self.drawn(self.corners)
            self.corners = ()

    def step_back(self) -> None:
        self.corners = self.corners[:-1]

    def sketch(self, sketch: Sketch) -> None:
        if self.corners:
            points = self.session.draped(self.corners + self._next, closed=self.is_closed)
            sketch.line(points, REFUSED if self.refusal else PREVIEW, 2.5)
            sketch.dots(self.session.ground_points(self.corners), PREVIEW)


class OutlineTool(DrawingTool):
    """Also reshapes the outlines of the list `items`: corners are dragged, added and deleted."""

    items: ClassVar[str]

    def reset(self) -> None:
        super().reset()
        self._held: int | None = None
        self._is_dragging = False

    def made(self, outline: Outline) -> Any:
        """The new item."""
        raise NotImplementedError

    def drawn(self, outline: Outline) -> None:
        self._held = None
        self.session.add(f"route-tool-{self.name}", self.items, self.made(outline))

    def chosen(self) -> int | None:
        item = self.session.selected
        return item.number if item and item.items == self.items else None

    def choose(self, number: int) -> None:
        self.session.selection = (Item(self.items, number),)

    def candidates(self) -> list[int]:
        return markings.near_the_view(self.session, self.items)

    def outline(self, number: int) -> Outline:
        outline: Outline = getattr(
            Item(self.items, number).of(self.session.line), OUTLINED[self.items]
        )
        return outline

    def with_outline(self, number: int, outline: Outline) -> LineSpec:
        line = self.session.line
        changed = replace(Item(self.items, number).of(line), **{OUTLINED[self.items]: outline})
        return editing.with_item(line, self.items, number, changed)

    def handle(self, pointer: Pointer) -> None:
        if pointer.is_pressed and not self.corners and not pointer.shift:
            self._is_dragging = self._grab(pointer)
        if not self._is_dragging:
            super().handle(pointer)
            return
        self._is_dragging, chosen, held = pointer.is_held, self.chosen(), self._held
        if chosen is None or held is None or pointer.view.moved == (0, 0) or not pointer.is_held:
            return
        if place := self.allowed(pointer):
            outline = self.outline(chosen)
            self._reshape(chosen, (*outline[:held], place, *outline[held + 1 :]))

    def _reshape(self, number: int, outline: Outline) -> None:
        self.session.edit("route-reshape", self.with_outline(number, outline))

    def _grab(self, pointer: Pointer) -> bool:
        session, chosen, self._held = self.session, self.chosen(), None
        for number in dict.fromkeys([*[chosen or 0] * (chosen is not None), *self.candidates()]):
            outline = self.outline(number)
            if not outline:
                continue
            corners = session.ground_points(outline)
            self._held = pointer.nearest(corners)
            if self._held is not None:
                self.choose(number)
                return True
            pixels = pointer.project(session.draped(outline, closed=self.is_closed))
            is_on_a_side = (
                to_segments(pointer.pixel, pixels[:-1], pixels[1:])[0].min(initial=np.inf)
                < 0.7 * REACH
            )
            if is_on_a_side and number == chosen and (place := self.allowed(pointer)):
                assert pointer.ground is not None
                ring = np.concatenate([corners, corners[: int(self.is_closed)]])[:, ::2]
                sides, _ = to_segments(pointer.ground[::2].tolist(), ring[:-1], ring[1:])
                self._held = held = int(sides.argmin()) + 1
                self._reshape(number, (*outline[:held], place, *outline[held:]))
            if is_on_a_side:
                self.choose(number)
                return True
        return False

    def delete(self) -> None:
        chosen, held, self._held = self.chosen(), self._held, None
        if (
            chosen is not None
            and held is not None
            and len(old := self.outline(chosen)) > self.fewest
        ):
            self._reshape(chosen, old[:held] + old[held + 1 :])
        else:
            super().delete()

    def sketch(self, sketch: Sketch) -> None:
        if self.items in OUTLINED:
            markings.outlines(self.session, sketch, self.items, theme.faded(theme.TEXT, 0.7))
        if (chosen := self.chosen()) is not None:
            corners = self.session.ground_points(self.outline(chosen))
            sketch.squares(corners, CHOSEN, 4.5, filled=False)
            if self._held is not None and self._held < len(corners):
                sketch.squares(corners[self._held], CHOSEN, 5.5)
        super().sketch(sketch)
