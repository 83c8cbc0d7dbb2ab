"""A dialog that asks for options, works on a thread, reports, and only then changes the line."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, TypeVar

from imgui_bundle import imgui

from railsim.content import LineSpec
from railsim.editor_ui import Dialog, Job, theme, widgets
from railsim.i18n import translate

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

Result = TypeVar("Result")


class WorkDialog(Dialog, Generic[Result]):
    """`message` is its title, and the name of its one step of undo."""

    width = 600.0

    def __init__(self, editor: "RouteEditor", message: str) -> None:
        super().__init__(translate(message))
        self.editor, self._message = editor, message
        self._job: Job | None = None
        self._result: Result | None = None
        self._line: LineSpec | None = None

    def draw_options(self) -> bool:
        """Gives whether the work can start."""
        raise NotImplementedError

    def work(self, job: Job) -> Result:
        raise NotImplementedError

    def report(self, result: Result) -> Iterable[tuple[str, bool]]:
        """Its lines, each with whether it is a warning. The first sums it up."""
        raise NotImplementedError

    def applied(self, result: Result) -> LineSpec | None:
        """`None` if there is nothing to commit."""
        raise NotImplementedError

    def close(self) -> None:
        if self._job:
            self._job.stop()
        super().close()

    def draw(self) -> None:
        if self._result is not None:
            self._draw_report(self._result)
        elif self._job and self._job in self.editor.shell.jobs.running:
            self._draw_progress(self._job)
        else:
            can_start = self.draw_options()
            if self.buttons("real-start", "dialog-cancel", enabled=can_start) == "real-start":
                self._job = self.editor.shell.jobs.start("", self.work, self._finished)

    def _finished(self, result: Result) -> None:
        self._result, self._line = result, self.applied(result)

    def _draw_progress(self, job: Job) -> None:
        widgets.text(translate("real-working", percent=round(100 * (job.fraction or 0))))
        with widgets.coloured(frame_bg=theme.RAISED):
            imgui.progress_bar(job.fraction or -imgui.get_time(), (-1, 8), "")
        widgets.hint(translate("real-nothing-written"))
        if self.buttons("real-stop"):
            job.stop()
            self._job = None

    def _draw_report(self, result: Result) -> None:
        (summary, _), *details = self.report(result)
        widgets.heading(summary)
        for text, is_warning in details:
            if is_warning:
                widgets.notice(text)
            else:
                widgets.text(text, theme.MUTED)
        chosen = self.buttons("real-commit", "real-back", "dialog-cancel", enabled=bool(self._line))
        if chosen == "real-back":
            self._result = None
        elif chosen == "real-commit" and self._line:
            self.close()
            self.editor.session.edit(self._message, self._line)
            self.editor.shell.notify(summary)
