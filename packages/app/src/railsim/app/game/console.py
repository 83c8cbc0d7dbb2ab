"""The console's commands, and the line that is being typed."""

import os
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from railsim.app.game.cameras import View
from railsim.app.game.game import RATES, REWIND_SECONDS, Game
from railsim.app.options import WEATHERS
from railsim.content.diagnostics import nearest
from railsim.i18n import translate

_SWITCH = ("off", "on")
_LONGEST_LINE = 200
_KEPT_LINES = 200


class Command(NamedTuple):
    """`do` answers, or raises `ValueError` for a wrong argument. `command-<name>` explains it."""

    do: Callable[[Game, str], str]
    arguments: Sequence[str] = ()


def _weather(game: Game, name: str) -> str:
    if name not in WEATHERS:
        raise ValueError(name)
    coming = translate("console-weather", name=translate(f"weather-{WEATHERS[name].name}"))
    return game.run.set_weather(WEATHERS[name]) or coming


def _time(game: Game, text: str) -> str:
    refusal = None
    if text:
        form = ("%H", "%H:%M", "%H:%M:%S")[min(text.count(":"), 2)]
        refusal = game.run.set_clock(datetime.strptime(text, form).time())
    return refusal or translate("console-time", time=f"{game.run.clock:%H:%M:%S}")


def _is_to_change(wish: str, *, is_on: bool) -> bool:
    if wish not in ("", *_SWITCH):
        raise ValueError(wish)
    return wish != _SWITCH[is_on]


def _fly(game: Game, wish: str) -> str:
    if not _is_to_change(wish, is_on=game.cameras.view == View.Fly):
        return translate("console-unchanged")
    return game.choose_view(View.Fly) or translate("console-landed")


def _autopilot(game: Game, wish: str) -> str:
    if not _is_to_change(wish, is_on=game.run.autopilot):
        return translate("console-unchanged")
    return game.switch_autopilot()


def _rate(game: Game, text: str) -> str:
    if int(text) not in RATES:
        raise ValueError(text)
    return game.set_rate(int(text))


def _rewind(game: Game, text: str) -> str:
    seconds = float(text.replace(",", ".")) if text else REWIND_SECONDS
    if not seconds >= 0:
        raise ValueError(text)
    return game.rewind(seconds)


COMMANDS: dict[str, Command] = {
    "weather": Command(_weather, tuple(WEATHERS)),
    "time": Command(_time, ("06:00", "12:00", "18:00", "23:00")),
    "fly": Command(_fly, _SWITCH),
    "autopilot": Command(_autopilot, _SWITCH),
    "rate": Command(_rate, tuple(map(str, RATES))),
    "rewind": Command(_rewind),
    "help": Command(lambda *_: "\n".join(translate(f"command-{name}") for name in COMMANDS)),
}


class Console:
    def __init__(self) -> None:
        self.output: list[str] = []
        self.line, self.caret = "", 0
        self._history: list[str] = []
        self._recalled = 0

    def type(self, text: str) -> None:
        text = "".join(filter(str.isprintable, text))[: _LONGEST_LINE - len(self.line)]
        self.line = self.line[: self.caret] + text + self.line[self.caret :]
        self.caret += len(text)

    def move(self, characters: int) -> None:
        self.caret = min(max(self.caret + characters, 0), len(self.line))

    def erase(self, way: int) -> None:
        start, end = sorted((self.caret, max(self.caret + way, 0)))
        self.line, self.caret = self.line[:start] + self.line[end:], start

    def recall(self, way: int) -> None:
        self._recalled = min(max(self._recalled + way, 0), len(self._history))
        self._replace([*self._history, ""][self._recalled])

    def complete(self) -> None:
        """As far as it is certain. If that adds nothing, the candidates are listed."""
        name, space, argument = self.line.lower().lstrip().partition(" ")
        words = COMMANDS[name].arguments if space and name in COMMANDS else ()
        start = argument.strip() if space else name
        matches = [word for word in (words if space else COMMANDS) if word.startswith(start)]
        certain = os.path.commonprefix(matches) + " " * (len(matches) == 1)  # noqa: RUF071
        if len(certain) > len(start):
            self._replace(f"{name} {certain}" if space else certain)
        elif matches:
            self._print("  ".join(matches))

    def enter(self, game: Game) -> None:
        typed = self.line.strip()
        self._replace("")
        if not typed:
            return
        if self._history[-1:] != [typed]:
            self._history.append(typed)
        self._recalled = len(self._history)
        self._print(f"> {typed}")
        name, _, argument = typed.lower().partition(" ")
        if name not in COMMANDS:
            like = nearest(name, COMMANDS) or ["help"]
            self._print(translate("console-unknown", name=name, nearest=like[0]))
            return
        try:
            self._print(COMMANDS[name].do(game, argument.strip()))
        except ValueError:
            self._print(f"{translate(f'command-{name}')}\n{'  '.join(COMMANDS[name].arguments)}")

    def _replace(self, line: str) -> None:
        self.line, self.caret = line, len(line)

    def _print(self, text: str) -> None:
        self.output = [*self.output, *text.splitlines()][-_KEPT_LINES:]
