"""The console over a run, which goes on behind it."""

from railsim.app.game.bindings import Action
from railsim.app.game.menu.page import Page
from railsim.app.game.theme import DIM, INK, MUTED, NIGHT, YELLOW, faded
from railsim.i18n import translate
from railsim.world_render import Canvas, Font
from railsim.world_render.window.events import ButtonEvent, Event, KeyEvent, TextEvent

_LINES, _PITCH, _MARGIN = 11, 21.0, 18.0


class ConsolePage(Page):
    holds_the_run = False
    shows_the_hud = True

    def handle(self, event: Event) -> bool:
        shell, console = self.shell, self.shell.console
        match event:
            case TextEvent(text):
                console.type(text)
            case KeyEvent("Escape", True):
                shell.back()
            case KeyEvent("Enter" | "NumpadEnter", True) if shell.game:
                console.enter(shell.game)
            case KeyEvent("Tab", True):
                console.complete()
            case KeyEvent("ArrowUp" | "ArrowDown" as key, True):
                console.recall(-1 if key == "ArrowUp" else 1)
            case KeyEvent("ArrowLeft" | "ArrowRight" as key, True):
                console.move(-1 if key == "ArrowLeft" else 1)
            case KeyEvent("Home" | "End" as key, True):
                console.move(len(console.line) * (-1 if key == "Home" else 1))
            case KeyEvent("Backspace" | "Delete" as key, True):
                console.erase(-1 if key == "Backspace" else 1)
            case KeyEvent() | ButtonEvent() if shell.hands.meaning(event) == Action.Console:
                # A key that types a character must go on typing it.
                if isinstance(event, ButtonEvent) or not shell.display.character(event.key):
                    shell.back()
        return isinstance(event, KeyEvent | TextEvent) or shell.pages[-1:] != [self]

    def draw(self, canvas: Canvas) -> None:
        console, width = self.shell.console, canvas.width - 2 * _MARGIN
        bottom = 14 + _PITCH * _LINES + 44
        canvas.rectangle(0, 0, canvas.width, bottom, NIGHT)
        canvas.rectangle(0, bottom - 38, canvas.width, 38, faded(INK, 0.07))
        canvas.rectangle(0, bottom, canvas.width, 2, YELLOW)
        output = [translate("console-greeting"), *console.output][-_LINES:]
        lines = [part for line in output for part in canvas.wrapped(line, 15, width)][-_LINES:]
        for number, line in enumerate(reversed(lines)):
            ink = DIM if line.startswith(">") else MUTED
            canvas.text(_MARGIN, bottom - 56 - number * _PITCH, line, 15, ink)
        x, y, start = _MARGIN + 18, bottom - 19, 0
        canvas.text(_MARGIN, y, ">", 17, YELLOW, font=Font.Strong)
        while canvas.text_width(console.line[start : console.caret], 17) > width - 60:
            start += 8
        canvas.text(x, y, canvas.shortened(console.line[start:], 17, width - 18), 17, INK)
        caret = x + canvas.text_width(console.line[start : console.caret], 17)
        canvas.rectangle(caret + 0.5, y - 10, 2, 20, YELLOW)
