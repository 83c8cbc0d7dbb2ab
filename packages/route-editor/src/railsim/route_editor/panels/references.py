"""Fields that name other items of the line: chosen from a list, and never typed as an index."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from imgui_bundle import imgui

from railsim.content import LineSpec
from railsim.editor_ui import Entry, fields, widgets
from railsim.i18n import translate
from railsim.route_editor import naming


class References:
    def __init__(self, line: LineSpec) -> None:
        self._line = line

    @cached_property
    def _signals(self) -> dict[int | None, str]:
        return {
            n: f"{naming.signal_name(self._line, n)}  (#{n})"
            for n in range(len(self._line.signals))
        }

    def fields(self) -> dict[str, Callable[[Entry], Any]]:
        line = self._line
        return {
            **dict.fromkeys(("SignalSpec.next", "MagnetPayload.signal"), self._any_signal),
            **dict.fromkeys(
                ("RouteSpec.entry", "RouteSpec.exit", "FlankSignal.signal"), self._signal
            ),
            **dict.fromkeys(
                ("SignalSpec.guarded", "RouteSpec.sections", "RouteSpec.overlap"),
                lambda entry: _several(entry, len(line.sections)),
            ),
            "SectionSpec.edges": lambda entry: _several(entry, len(line.edges)),
        }

    def _signal(self, entry: Entry) -> Any:
        return fields.combo(
            entry.name, entry.value, self._signals, entry.label, help=entry.about.help
        )

    def _any_signal(self, entry: Entry) -> Any:
        options = {None: translate("route-none"), **self._signals}
        return fields.combo(entry.name, entry.value, options, entry.label, help=entry.about.help)


def _several(entry: Entry, count: int) -> tuple[int, ...]:
    """A chip for each index, which a click takes out, and a list to add another from."""
    fields.row(entry.name, entry.label, entry.about.help)
    imgui.begin_group()
    kept = []
    for place, index in enumerate(entry.value):
        if not widgets.chip(
            f"{entry.name}.{place}", str(index), False, tip=translate("editor-remove")
        ):
            kept.append(index)
        widgets.flow(52)
    options = {index: f"#{index}" for index in range(count) if index not in entry.value}
    added: int | str = fields.combo(
        f"{entry.name}:add", "+", dict[int | str, str](options.items()), width=48
    )
    imgui.end_group()
    return (*kept, added) if isinstance(added, int) else tuple(kept)
