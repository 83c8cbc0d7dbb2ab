"""The loading screen. The work is done on a thread, so that the window stays alive."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Generic, TypeVar

from railsim.app.client import RemoteRun
from railsim.app.game.compiling import load_kernels
from railsim.app.game.game import world_of
from railsim.app.game.hearing import Hearing
from railsim.app.game.logbook import Logbook
from railsim.app.game.menu import look
from railsim.app.game.menu.page import WIDTH, Page, Press
from railsim.app.game.theme import DIM, INK, MUTED, NIGHT, YELLOW, faded
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.world_render import Canvas, Font, World

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

# Of the bar, about as they take time: reading, compiling, laying out, building the scenery.
_SHARES, _SHARES_WITH_COMPILING = (0.15, 0.15, 0.2, 0.5), (0.03, 0.8, 0.05, 0.12)
_STAGES = ("loading-reading", "loading-kernels", "loading-world", "loading-scenery")
_RINGS_OF_SCENERY = (400.0, 600.0, 800.0, 1000.0, 1200.0)
_TIPS = ("tip-sifa", "tip-rewind", "tip-map", "tip-brake")
_SKIP_AT_A_TIME = 30.0


Loaded = TypeVar("Loaded")


class LoadingScreen(Page, Generic[Loaded]):
    """The work begins as soon as it is made. `tip` is the id of a message."""

    hides_the_world = True

    def __init__(self, shell: "Shell", name: str, tip: str) -> None:
        super().__init__(shell)
        self._name, self._tip = name, tip
        self._is_compiling = not shell.compiler.is_done()
        self._stage, self._share_of_the_stage = 0, 0.0
        self._is_cancelled, self._is_taken = threading.Event(), False
        worker = ThreadPoolExecutor(1, thread_name_prefix="loading")
        self._result = worker.submit(self._load)
        worker.shutdown(wait=False)

    @property
    def share(self) -> float:
        shares = _SHARES_WITH_COMPILING if self._is_compiling else _SHARES
        return sum(shares[: self._stage]) + shares[self._stage] * self._share_of_the_stage

    def update(self, seconds: float) -> None:
        if not wait([self._result], timeout=0.03).done:
            return
        self._is_taken = True
        self.shell.back()
        if loaded := self._result.result():
            self._take(loaded)

    def close(self) -> None:
        if not self._is_taken:
            self._is_cancelled.set()
            self._result.add_done_callback(self._discard_result)

    def draw(self, canvas: Canvas) -> None:
        look.dim(canvas, 0.25)
        x, y, dark = self.left, self.top + 560, faded(NIGHT, 0.92)
        canvas.gradient(0, y - 220, canvas.width, 190, faded(NIGHT, 0.0), dark)
        canvas.rectangle(0, y - 30, canvas.width, canvas.height - y + 30, dark)
        name = canvas.shortened(self._name, 34, WIDTH, font=Font.Strong)
        canvas.text(x, y - 34, name, 34, INK, font=Font.Strong)
        canvas.rectangle(x, y, WIDTH, 6, faded(INK, 0.16), 3)
        canvas.rectangle(x, y, WIDTH * self.share, 6, YELLOW, 3)
        is_compiling = self._is_compiling and self._stage == 1
        text = translate(self.shell.compiler.notice if is_compiling else _STAGES[self._stage])
        canvas.text(x, y + 30, text, 17, MUTED)
        share = translate("percent", value=int(100 * self.share))
        canvas.text(x + WIDTH, y + 30, share, 17, INK, font=Font.Strong, anchor=1)
        tip = self.shell.keymap.explain(self._tip)
        look.paragraph(canvas, (x, y + 54, WIDTH, y + 100), tip, 15, DIM)
        self.draw_hints(canvas, {Press.Back: translate("answer-cancel")})

    def _reached(self, stage: int, share: float = 0.0) -> bool:
        """False once the player has cancelled."""
        self._stage, self._share_of_the_stage = stage, share
        return not self._is_cancelled.is_set()

    def _wait_for_the_kernels(self) -> bool:
        """False if the player has cancelled."""
        compiler = self.shell.compiler
        while not compiler.is_done(0.1):
            if not self._reached(1, compiler.share):
                return False
        if is_wanted := self._reached(1, compiler.share):
            load_kernels()
        return is_wanted

    def _load(self) -> Loaded | None:
        """On the thread. `None` once it is cancelled."""
        raise NotImplementedError

    def _take(self, loaded: Loaded) -> None:
        raise NotImplementedError

    def _discard(self, loaded: Loaded) -> None:
        raise NotImplementedError

    def _discard_result(self, result: "Future[Loaded | None]") -> None:
        if not result.exception() and (loaded := result.result()):
            self._discard(loaded)


class LoadingPage(LoadingScreen[tuple[Run, World, Hearing | None]]):
    """`skip` is how many seconds to simulate first, and `ready` is called once the run is on."""

    def __init__(
        self,
        shell: "Shell",
        name: str,
        make_run: Callable[[], Run],
        *,
        skip: float = 0.0,
        ready: Callable[[], object] | None = None,
    ) -> None:
        self._make_run, self._skip, self._ready = make_run, skip, ready
        super().__init__(shell, name, _TIPS[len(name) % len(_TIPS)])

    def _take(self, loaded: tuple[Run, World, Hearing | None]) -> None:
        self.shell.play(*loaded)
        if self._ready:
            self._ready()

    def _discard(self, loaded: tuple[Run, World, Hearing | None]) -> None:
        _hang_up(loaded[0])
        loaded[1].close()

    def _load(self) -> tuple[Run, World, Hearing | None] | None:
        run, loaded = self._make_run(), None
        try:
            loaded = self._prepare(run)
        finally:
            if loaded is None:
                _hang_up(run)
        return loaded

    def _prepare(self, run: Run) -> tuple[Run, World, Hearing | None] | None:
        shell = self.shell
        if not self._wait_for_the_kernels():
            return None
        left = self._skip
        with Logbook.kept(run):
            while left > 0 and self._reached(2, 1 - left / self._skip):
                run.advance(min(left, _SKIP_AT_A_TIME))
                left -= _SKIP_AT_A_TIME
        if not self._reached(2, float(bool(self._skip))):
            return None
        world = world_of(run, shell.settings.quality, shell.sheets)
        place = world.site.frame_at(run.player.front)[:3, 3]
        for number, reach in enumerate(_RINGS_OF_SCENERY):
            if self._reached(3, number / len(_RINGS_OF_SCENERY)):
                world.load_around(place, reach)
        return run, world, Hearing(run) if shell.sound else None


def _hang_up(run: Run) -> None:
    if isinstance(run, RemoteRun):
        run.close()
