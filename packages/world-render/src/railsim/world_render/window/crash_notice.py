"""The window that tells of a crash, for whoever started a program with no terminal to read.

It is a process of its own that nobody waits for. So it inherits no broken GL state, and neither
its faults nor a user who is away can hold up or change the end of the program.
"""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing

from railsim.i18n import language, set_language, translate
from railsim.world_render.display import Display, has_display
from railsim.world_render.gl.canvas import Font, colour
from railsim.world_render.window.events import ClickEvent, Event, KeyEvent
from railsim.world_render.window.window import Window

SIZE = (720, 400)
_MARGIN, _LINE, _GAP, _TEXT_SIZE = 28, 22, 10, 17
_BUTTON = (SIZE[0] - _MARGIN - 130, SIZE[1] - _MARGIN - 36, 130, 36)
_MOST_LINES = 3
_LONGEST_PARAGRAPH = 500
_CLOSING_KEYS = ("Escape", "Enter", "NumpadEnter")
_FRAME = 1 / 15
_BACKDROP, _BUTTON_FILL = colour("#1c2128"), colour("#2569c4")
_INK, _MUTED = colour("#e4e9ef"), colour("#a3aebb")


def announce_crash(program: str, paragraphs: Sequence[str]) -> None:
    """Returns at once. The first paragraph is the error, and the others say what was kept."""
    if not has_display():
        return
    facts = json.dumps([language(), program, [each[:_LONGEST_PARAGRAPH] for each in paragraphs]])
    # With the program's own streams, whoever reads those would wait for this window too.
    subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, facts],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def draw(display: Display, program: str, paragraphs: Sequence[str]) -> None:
    canvas, width = display.canvas, SIZE[0] - 2 * _MARGIN
    display.output.use()
    display.device.context.viewport = (0, 0, *display.size)
    canvas.begin(display.size, _scale(display))
    canvas.rectangle(0, 0, canvas.width, canvas.height, _BACKDROP)
    canvas.text(_MARGIN, 42, translate("crash-title", program=program), 24, _INK, font=Font.Strong)
    y = 84
    for number, paragraph in enumerate(paragraphs):
        lines = canvas.wrapped(paragraph, _TEXT_SIZE, width)
        # A long error must not push out the names of the files.
        if number == 0 and len(lines) > _MOST_LINES:
            rest = " ".join(lines[_MOST_LINES - 1 :])
            lines[_MOST_LINES - 1 :] = [canvas.shortened(rest, _TEXT_SIZE, width)]
        for line in lines:
            canvas.text(_MARGIN, y, line, _TEXT_SIZE, _INK if number else _MUTED)
            y += _LINE
        y += _GAP
    left, top, across, down = _BUTTON
    canvas.rectangle(*_BUTTON, _BUTTON_FILL, 5)
    label = translate("crash-close")
    canvas.text(left + across / 2, top + down / 2, label, _TEXT_SIZE, _INK, anchor=0.5)
    canvas.end()


def _scale(display: Display) -> float:
    return min(display.size[0] / SIZE[0], display.size[1] / SIZE[1])


def _closes(event: Event, display: Display) -> bool:
    if isinstance(event, ClickEvent):
        width, height = (edge / _scale(display) for edge in display.size)
        left, top, across, down = _BUTTON
        return 0 <= event.across * width - left <= across and 0 <= event.down * height - top <= down
    return isinstance(event, KeyEvent) and event.is_down and event.key in _CLOSING_KEYS


def _show(code: str, program: str, paragraphs: Sequence[str]) -> None:
    set_language(code)
    with closing(Window(SIZE, translate("crash-title", program=program))) as window:
        while not (window.is_closing or any(_closes(each, window) for each in window.events())):
            draw(window, program, paragraphs)
            window.present()
            time.sleep(_FRAME)


if __name__ == "__main__":
    _show(*json.loads(sys.argv[1]))
