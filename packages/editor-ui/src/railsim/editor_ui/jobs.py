"""Work on a thread, with progress and a way to stop it."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class StoppedError(Exception):
    """Raised inside a job's work once the user has stopped it."""


class Job:
    """`fraction` runs from 0 to 1, and is `None` while the work cannot tell."""

    def __init__(self, label: str, work: Callable[["Job"], Any], done: Callable[[Any], None]):
        self.label, self.detail = label, ""
        self.fraction: float | None = None
        self.is_stopped = False
        self.is_lasting = False
        """It is the program's and not the document's, so only the program's end stops it."""
        self._work, self._done = work, done
        self._result: Any = None
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name=label, daemon=True)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def report(self, fraction: float | None, detail: str = "") -> None:
        """For the work to call often: this is where it is stopped."""
        self.fraction, self.detail = fraction, detail
        if self.is_stopped:
            raise StoppedError

    def stop(self) -> None:
        """Its result will not be delivered."""
        self.is_stopped = True

    def _run(self) -> None:
        try:
            self._result = self._work(self)
        except Exception as error:  # raised again on the main thread
            self._error = error


class Jobs:
    def __init__(self) -> None:
        self.running: list[Job] = []

    def start(
        self, label: str, work: Callable[[Job], Result], done: Callable[[Result], None]
    ) -> Job:
        """`done` is called on the main thread. An `InputError` of the work becomes a message.

        One without a `label` does not show in the status bar.
        """
        job = Job(label, work, done)
        self.running.append(job)
        job._thread.start()
        return job

    def deliver(self) -> None:
        """Hand over the result of one job that has ended, or raise its error."""
        if job := next((job for job in self.running if not job.is_running), None):
            self.running.remove(job)
            if job.is_stopped:
                return
            if job._error:
                raise job._error
            job._done(job._result)

    def wait(self) -> None:
        for job in self.running:
            job._thread.join()

    def stop(self, *, lasting: bool = True) -> None:
        for job in self.running:
            if lasting or not job.is_lasting:
                job.stop()
