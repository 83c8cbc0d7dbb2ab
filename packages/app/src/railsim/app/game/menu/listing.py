"""A page that is a list with a pane beside it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from railsim.app.game.menu import look
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import WIDTH, Page, Press
from railsim.app.game.theme import BLACK, DIM, INK, MUTED, ORANGE, PANEL, YELLOW, faded
from railsim.i18n import translate
from railsim.schema import InputError
from railsim.world_render import Canvas, Font

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

ROW_HEIGHT, BOTTOM = 36.0, 652.0
_GAP, _DIAL_WIDTH, _COLUMN_WIDTH = 24.0, 210.0, 140.0


@dataclass
class Row:
    """One with a `dial` shows its first value between arrows; other values stand in columns."""

    label: str
    values: tuple[str, ...] = ()
    confirm: Callable[[], object] | None = None
    dial: Callable[[int], object] | None = None
    erase: Callable[[], object] | None = None
    detail: Callable[[], Detail] | None = None
    is_heading: bool = False
    is_faint: bool = False
    has_warning: bool = False


def heading(label: str, *values: str) -> Row:
    return Row(label, values, is_heading=True)


class ListPage(Page):
    list_top, list_width = 104.0, 660.0

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self.selected = 0
        self._first = 0
        self._rows: list[Row] | None = None
        self._details: dict[int, Detail] = {}
        self._turned = 0.0

    def title(self) -> str:
        raise NotImplementedError

    def make_rows(self) -> list[Row]:
        """At least one that is no heading."""
        raise NotImplementedError

    def hints(self) -> dict[Press, str]:
        row = self.row
        offered = {
            Press.Up: (True, translate("hint-select")),
            Press.Left: (row.dial, translate("hint-change")),
            Press.Confirm: (row.confirm, translate("hint-confirm")),
            Press.Erase: (row.erase, translate("hint-remove")),
            Press.Back: (True, translate("hint-back")),
        }
        return {press: text for press, (applies, text) in offered.items() if applies}

    @property
    def rows(self) -> list[Row]:
        if self._rows is None:
            self._rows = self.make_rows()
            self.select(self.selected)
        return self._rows

    @property
    def row(self) -> Row:
        return self.rows[self.selected]

    def refresh(self) -> None:
        self._rows, self._details = None, {}

    def select(self, index: int, way: int = 1) -> None:
        """The nearest row that is no heading, scrolled into view with its heading."""
        rows = self.rows
        choices = [number for number, row in enumerate(rows) if not row.is_heading]
        beyond = [number for number in choices[::way] if (number - index) * way >= 0]
        self.selected = beyond[0] if beyond else choices[::way][-1]
        first = self.selected - (self.selected > 0 and rows[self.selected - 1].is_heading)
        self._scroll_to(min(max(self._first, self.selected - self._room + 1), first))

    def press(self, press: Press) -> bool:
        row, count = self.row, len(self.rows)
        way = -1 if press in (Press.Up, Press.Left, Press.PageUp) else 1
        if press in (Press.Up, Press.Down):
            before = self.selected
            self.select(before + way, way)
            if self.selected == before:
                self.select(0 if way > 0 else count, way)
        elif press in (Press.PageUp, Press.PageDown):
            self.select(self.selected + way * (self._room - 1), way)
        elif press in (Press.First, Press.Last):
            self.select(0 if press == Press.First else count)
        elif press in (Press.Left, Press.Right) and not row.dial:
            self._jump_to_heading(way)
        elif press in (Press.Left, Press.Right) and row.dial:
            self._do(partial(row.dial, way))
        elif press == Press.Confirm:
            self._do(row.confirm or (partial(row.dial, 1) if row.dial else None))
        elif press == Press.Erase:
            self._do(row.erase)
        return super().press(press)

    def scroll(self, notches: float) -> None:
        rows, self._turned = divmod(self._turned - 2 * notches, 1)
        self._scroll_to(self._first + int(rows))

    def draw(self, canvas: Canvas) -> None:
        self.draw_backing(canvas)
        self.draw_title(canvas, self.title())
        rows, y = self.rows, self.top + self.list_top
        for index in range(self._first, min(self._first + self._room, len(rows))):
            (self._draw_heading if rows[index].is_heading else self._draw_row)(canvas, index, y)
            y += ROW_HEIGHT
        self._draw_scroll_bar(canvas)
        left = self.list_width + _GAP
        height = self._room * ROW_HEIGHT - 3
        self.draw_pane(canvas, self.left + left, self.top + self.list_top, WIDTH - left, height)
        self.draw_hints(canvas, self.hints())

    def draw_backing(self, canvas: Canvas) -> None:
        look.dim(canvas, 0.92 if self.shell.game else 0.82)

    def draw_pane(self, canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
        row = self.row
        if self.selected not in self._details:
            try:
                detail = row.detail() if row.detail else Detail(row.label)
            except InputError as error:
                detail = Detail(row.label, warnings=[str(error)])
            self._details[self.selected] = detail
        look.detail_pane(canvas, x, y, width, height, self._details[self.selected])

    @property
    def _room(self) -> int:
        return int((BOTTOM - self.list_top) / ROW_HEIGHT)

    def _scroll_to(self, first: int) -> None:
        self._first = max(min(first, len(self.rows) - self._room), 0)

    def _point_at(self, index: int) -> None:
        self.selected = min(index, len(self.rows) - 1)

    def _do(self, action: Callable[[], object] | None) -> None:
        if action:
            try:
                action()
            finally:
                self.refresh()

    def _jump_to_heading(self, way: int) -> None:
        starts = [index + 1 for index, row in enumerate(self.rows) if row.is_heading][::way]
        if beyond := [start for start in starts if (start - self.selected) * way > 0]:
            self._scroll_to(beyond[0] - 1)
            self.select(beyond[0])

    def _draw_heading(self, canvas: Canvas, index: int, y: float) -> None:
        row, middle = self.rows[index], y + 20
        room = self.list_width - 32 - _COLUMN_WIDTH * len(row.values)
        label = canvas.shortened(row.label, 15, room, font=Font.Strong)
        canvas.text(self.left + 14, middle, label, 15, YELLOW, font=Font.Strong)
        self._draw_columns(canvas, row.values, middle, 13, DIM)

    def _draw_row(self, canvas: Canvas, index: int, y: float) -> None:
        row, is_selected = self.rows[index], index == self.selected
        box, middle = (self.left, y, self.list_width, ROW_HEIGHT - 3), y + ROW_HEIGHT / 2 - 1.5
        canvas.rectangle(*box, YELLOW if is_selected else faded(PANEL, 0.9), 6)
        point = partial(self._point_at, index)
        self.spot(box, partial(self.press, Press.Confirm), point)
        ink = BLACK if is_selected else DIM if row.is_faint else INK
        if row.dial:
            taken, right = _DIAL_WIDTH, self.left + self.list_width
            text = canvas.shortened(row.values[0], 16, _DIAL_WIDTH - 60)
            canvas.text(right - _DIAL_WIDTH / 2, middle, text, 16, ink, anchor=0.5)
            for press, way in ((Press.Left, -1), (Press.Right, 1)):
                x = right - _DIAL_WIDTH / 2 + way * (_DIAL_WIDTH / 2 - 18)
                arrow = [
                    (x - 3 * way, middle - 6),
                    (x + 3 * way, middle),
                    (x - 3 * way, middle + 6),
                ]
                canvas.path(arrow, BLACK if is_selected else DIM, 2)
                self.spot((x - 22, y, 44, box[3]), partial(self.press, press), point)
        else:
            taken = self._draw_columns(
                canvas, row.values, middle, 15, ink if is_selected else MUTED
            )
        font = Font.Strong if is_selected else Font.Text
        room = self.list_width - 40 - taken - 18 * row.has_warning
        width = canvas.text(
            self.left + 14,
            middle,
            canvas.shortened(row.label, 17, room, font=font),
            17,
            ink,
            font=font,
        )
        if row.has_warning:
            canvas.disc((self.left + width + 28, middle), 4.5, BLACK if is_selected else ORANGE)

    def _draw_columns(
        self, canvas: Canvas, values: tuple[str, ...], y: float, size: float, ink: int
    ) -> float:
        """Returns the width that they take."""
        right, taken = self.left + self.list_width - 14, 0.0
        room = _COLUMN_WIDTH - 8 if len(values) > 1 else self.list_width * 0.45
        for number, value in enumerate(reversed(values)):
            text, shift = canvas.shortened(value, size, room), number * _COLUMN_WIDTH
            taken = shift + canvas.text(right - shift, y, text, size, ink, anchor=1)
        return taken

    def _draw_scroll_bar(self, canvas: Canvas) -> None:
        count, room = len(self.rows), self._room
        if count > room:
            x, y = self.left + self.list_width + 9, self.top + self.list_top
            height = room * ROW_HEIGHT - 3
            thumb = max(height * room / count, 24)
            canvas.rectangle(x, y, 4, height, faded(INK, 0.1), 2)
            at = y + (height - thumb) * self._first / (count - room)
            canvas.rectangle(x, at, 4, thumb, MUTED, 2)
            for top, length, way in ((y, at - y, -1), (at + thumb, y + height - at - thumb, 1)):
                self.spot((x - 8, top, 20, length), partial(self.scroll, -way * room / 2))
