"""The rule check, kept up with the line on a thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Final

from railsim.content import Finding, LineSpec, check_line, editing
from railsim.content.editing import Fix, Item, KnownIds
from railsim.mod_runtime import Mods
from railsim.schema import InputError

# Long enough for the tiles of an edit to be built first, and to sit out a drag.
_QUIET_SECONDS: Final = 0.4
_MOST_ROUNDS: Final = 500


def item_of(finding: Finding) -> Item | None:
    match finding.path:
        case (str(items), int(number), *_):
            return Item(items, number)
    return None


class Checker:
    """`findings` are those of `line`, which may be a little behind the document."""

    def __init__(self, mods: Mods) -> None:
        self._track_types = dict(mods.track_types)
        self._known = KnownIds(
            self._track_types, set(mods.objects), set(mods.signal_types), set(mods.signal_models)
        )
        self.line: LineSpec | None = None
        self.findings: list[Finding] = []
        self._fixes: dict[Finding, Fix | None] = {}
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="rule check")
        self._running: tuple[LineSpec, Future[list[Finding]]] | None = None
        self._latest: LineSpec | None = None
        self._quiet = 0.0

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def check(self, line: LineSpec) -> list[Finding]:
        known = self._known
        return [
            *editing.check_track(line),
            *check_line(
                line,
                track_types=self._track_types,
                objects=known.objects,
                signal_types=known.signal_types,
                signal_models=known.signal_models,
            ),
        ]

    def update(self, line: LineSpec, seconds: float, *, wait: bool = False) -> None:
        self._quiet = self._quiet + seconds if line is self._latest else 0.0
        self._latest = line
        if self._running and (wait or self._running[1].done()):
            (self.line, future), self._running = self._running, None
            self.findings, self._fixes = future.result(), {}
        if line is not self.line and not self._running and (wait or self._quiet > _QUIET_SECONDS):
            self._running = line, self._thread.submit(self.check, line)
            if wait:
                self.update(line, 0.0, wait=True)

    def fix(self, finding: Finding) -> Fix | None:
        if finding not in self._fixes and self.line:
            self._fixes[finding] = self._fix_for(self.line, finding)
        return self._fixes.get(finding)

    def _fix_for(self, line: LineSpec, finding: Finding) -> Fix | None:
        try:
            return editing.fix_for(line, finding, self._known)
        except (InputError, IndexError):
            # Many remedies need a line that compiles.
            return None

    def with_all_fixed(self, line: LineSpec, kind: str) -> LineSpec:
        """From the last to the first, so that a deletion renumbers none that are still to come."""
        for finding in [each for each in self.check(line) if each.kind == kind][::-1][
            :_MOST_ROUNDS
        ]:
            if fix := self._fix_for(line, finding):
                line = fix.apply()
        return line
