"""The program around a run: settings, saves, the pages of the menu, and whose an event is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from railsim.app.client import DisconnectedError, RemoteRun
from railsim.app.game import garbage
from railsim.app.game.bindings import Action
from railsim.app.game.cameras import FLYING_KEYS, View
from railsim.app.game.compiling import Compiler
from railsim.app.game.console import Console
from railsim.app.game.free_build.menus import open_world
from railsim.app.game.free_build.saves import WORLD_SUFFIX
from railsim.app.game.game import Game, world_of
from railsim.app.game.hands import Hands
from railsim.app.game.hearing import Hearing
from railsim.app.game.menu import look
from railsim.app.game.menu.console import ConsolePage
from railsim.app.game.menu.debrief import DebriefPage
from railsim.app.game.menu.joining import JoinPage
from railsim.app.game.menu.loading import LoadingPage, LoadingScreen
from railsim.app.game.menu.map import MapPage
from railsim.app.game.menu.mods import ModsPage
from railsim.app.game.menu.page import Page, QuestionPage
from railsim.app.game.menu.thumbnails import Thumbnails
from railsim.app.game.menu.title import PausePage, TitlePage
from railsim.app.game.saves import SaveKind, Saves
from railsim.app.game.settings import OPTIONS, Settings
from railsim.app.zusi import ZusiServer
from railsim.content.elevation import Sheet
from railsim.i18n import language, set_language, translate
from railsim.mod_runtime import Mods, Run, load_mods
from railsim.schema import InputError
from railsim.sound import Output
from railsim.world_render import Display, Window, Work, World
from railsim.world_render.window.events import (
    ButtonEvent,
    ClickEvent,
    DropEvent,
    Event,
    KeyEvent,
    PointerEvent,
    ReleaseEvent,
    WheelEvent,
)

_PAGES: dict[Action, Callable[["Shell"], Page]] = {
    Action.Pause: PausePage,
    Action.Console: ConsolePage,
    Action.Mods: ModsPage,
    Action.Map: MapPage,
}
# Like walking itself, these are not levers of the desk, and cannot be rebound.
_ON_FOOT = {"Space": "jump", "South": "jump", "KeyE": "door", "West": "door", "North": "desk"}
_TOAST_SECONDS = 3.5
_DEBRIEF_AFTER = 5.0


class Shell:
    """With no run the title page is at the bottom of `pages`; in a run there may be none."""

    def __init__(
        self,
        display: Display,
        settings: Settings,
        saves: Saves,
        *,
        mod_folders: Sequence[str] | None = None,
        sheets: Sequence[Sheet] = (),
        sound: Output | None = None,
    ) -> None:
        self.display, self.settings, self.saves, self.sheets = display, settings, saves, sheets
        self.keymap, self.hands = settings.keymap, Hands(settings.keymap)
        self.console, self.compiler = Console(), Compiler()
        self.sound = sound
        """`None` if nobody would hear it."""
        self.zusi: ZusiServer | None = None
        self.character: str | None = None
        self.may_autosave = True
        """False forbids it whatever the settings say, and leaves them as they are."""
        self.mod_folders = mod_folders
        self._mods: Mods | None = None
        self.game: Game | None = None
        self.wants_to_quit = False
        self.now = 0.0
        """Seconds since the program began, by the frames."""
        self._toast, self._has_garbage = ("", 0.0), False
        self._pointed_at: tuple[float, float] | None = None
        self._unsaved_seconds = self._seconds_since_the_end = 0.0
        self.thumbnails = Thumbnails(display.canvas)
        self.apply_settings()
        self.pages: list[Page] = [TitlePage(self)]

    def close(self) -> None:
        self._close_pages()
        self.compiler.close()
        self._drop_game()
        garbage.release()

    @property
    def mods(self) -> Mods:
        if self._mods is None:
            self._mods = load_mods(self.mod_folders)
        return self._mods

    @property
    def remote(self) -> RemoteRun | None:
        """The run, if it is a server's."""
        return self.game.remote if self.game else None

    @cached_property
    def _backdrop(self) -> object:
        file = files("railsim.app.game.menu") / "backdrop.jpg"
        return self.display.canvas.load_picture(file.read_bytes())

    def forget_mods(self) -> None:
        """They are read anew when they are next needed. A run keeps those that it began with."""
        self._mods = None

    def apply_settings(self) -> None:
        settings, game = self.settings, self.game
        set_language(settings["language"] or None)
        if isinstance(self.display, Window):
            self.display.set_mode(settings["window"])
            self.display.set_vsync(settings["vsync"])
        if game:
            game.set_quality(settings.quality)
            game.run.language, game.hud.step = language(), settings["hud"]
            game.cameras.look_speed = settings["look_speed"]

    def dial(self, key: str, way: int) -> None:
        """Move a setting on by a step."""
        try:
            self.settings.set(key, OPTIONS[key].stepped(self.settings[key], way))
        finally:
            self.apply_settings()

    def open(self, page: Page) -> None:
        if self.game and not self.pages:
            garbage.collect()
        self.pages.append(page)

    def back(self) -> None:
        self.pages.pop().close()
        if self.pages:
            self.pages[-1].refresh()

    def resume(self) -> None:
        """Back to the run, from however deep in the menus."""
        self._close_pages()

    def tell(self, text: str) -> None:
        if text:
            self._toast = text, self.now + _TOAST_SECONDS

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Refused input becomes a message that the player must answer."""
        try:
            yield
        except InputError as error:
            self.open(QuestionPage(self, translate("problem-title"), str(error)))

    def start(
        self, name: str, make_run: Callable[[], Run], *, ready: Callable[[], object] | None = None
    ) -> None:
        """Behind the loading screen. The present run stays until the new one is ready."""
        self.open(LoadingPage(self, name, make_run, ready=ready))

    def load(self, file: Path, name: str) -> None:
        self.start(name, lambda: self.mods.load(file))

    def play(self, run: Run, world: World | None = None, hearing: Hearing | None = None) -> Game:
        quality = self.settings.quality
        world = world or world_of(run, quality, self.sheets)
        hearing = hearing or (Hearing(run) if self.sound else None)
        self._close_pages()
        with self.reporting():
            self.autosave()
        self._drop_game()
        self.game = Game(
            run, self.display, quality, world=world, keymap=self.keymap, hearing=hearing
        )
        if self.character in run.mods.characters:
            self.game.character = self.character
        self._unsaved_seconds, self._toast = 0.0, ("", 0.0)
        self._seconds_since_the_end = _DEBRIEF_AFTER * run.finished
        self.apply_settings()
        self._name_the_window(f"railsim: {run.scenario.translate(run.name, run.language)}")
        self._has_garbage = True
        return self.game

    def show_alone(self, page: Page) -> None:
        """Over the title page, in the place of any run and any other page."""
        self.leave_run()
        self.open(page)

    def leave_run(self) -> None:
        """If the autosave fails, the player stays to read why; a second try leaves without it."""
        self.autosave()
        self._close_pages()
        self._drop_game()
        self.pages = [TitlePage(self)]
        self.forget_mods()
        self._name_the_window("railsim")

    def save(self, kind: SaveKind) -> None:
        if self.game:
            run = self.game.run
            self.game.save(self.saves.next_file(kind, f"{run.line.id} {run.name}"))
            garbage.collect()
            self._unsaved_seconds = 0.0
            self.tell(translate("told-saved", kind=kind.value))

    @property
    def has_unsaved_progress(self) -> bool:
        run = self.game.run if self.game and not self.remote else None
        return bool(run and self._unsaved_seconds > 0 and not run.finished and not run.replay)

    @property
    def autosaves(self) -> bool:
        return self.may_autosave and self.settings["autosave_minutes"] > 0

    def autosave(self) -> None:
        """If anything would be lost without it, and the player wants autosaves."""
        if self.autosaves and self.has_unsaved_progress:
            self._unsaved_seconds = 0.0
            self.save(SaveKind.Auto)

    def handle(self, event: Event) -> None:
        self.hands.notice(event)
        if (ended := self.hands.end(event)) and self.game:
            self.game.driver.release(ended)
        elif ended and self.pages:
            self.pages[-1].release(ended)
        if isinstance(event, ReleaseEvent) and self.game:
            self.game.pointer.release()
        page = self.pages[-1] if self.pages else None
        with self.reporting():
            if isinstance(event, DropEvent) and not isinstance(page, LoadingScreen):
                self._take_file(event.path)
            elif page is None or not (page.handle(event) or page.holds_the_run):
                self._drive(event)

    def advance(self, seconds: float) -> None:
        self.now += seconds
        if self._has_garbage:
            self._collect_garbage()
        if self.pages:
            with self.reporting():
                self.pages[-1].update(seconds)
        if self.zusi:
            self.zusi.serve(self.game.run if self.game else None)
        is_running = bool(self.remote) or not any(page.holds_the_run for page in self.pages)
        try:
            if self.game and is_running:
                self._run_on(self.game, seconds)
        except DisconnectedError as error:
            self._offer_to_reconnect(error)
        game = self.game
        if isinstance(self.display, Window):
            is_looking = bool(game and game.cameras.view == View.Walk and not self.pages)
            self.display.capture_the_pointer(is_looking)
        if self.sound:
            mixer = game.hearing.sounds.mixer if game and game.hearing else None
            if self.pages and self.pages[-1].mixer:
                mixer, is_running = self.pages[-1].mixer, True
            self.sound.mixer = mixer
            if mixer:
                mixer.set_volume(self.settings["master"] * is_running)
            self.sound.advance(seconds)

    def _offer_to_reconnect(self, error: DisconnectedError) -> None:
        assert self.remote
        last, was_driving = self.remote.connection, self.remote.is_driving
        self.leave_run()
        # A server that is starting anew may take several tries, so the form stays filled in.
        with self.reporting():
            self.open(form := JoinPage(self, last, was_driving=was_driving))
            title, verb = translate("net-lost-title"), translate("net-reconnect")
            self.open(QuestionPage(self, title, str(error), verb, form.join))

    def _run_on(self, game: Game, seconds: float) -> None:
        game.advance(seconds, self.hands if not self.pages else None)
        self._catch_up_with_the_pointer(game)
        self._unsaved_seconds += seconds
        if self._unsaved_seconds >= 60 * self.settings["autosave_minutes"]:
            with self.reporting():
                self.autosave()
        before = self._seconds_since_the_end
        self._seconds_since_the_end = before + seconds if game.run.finished else 0.0
        if before < _DEBRIEF_AFTER <= self._seconds_since_the_end:
            game.rate = 1
            self.open(DebriefPage(self))

    def draw(self, *, wait: bool = False, is_a_still: bool = False) -> Work:
        """With `wait`, all scenery is built first. In a still, all the HUD is up to the moment."""
        display, canvas = self.display, self.display.canvas
        page = self.pages[-1] if self.pages else None
        game = None if page and page.hides_the_world else self.game
        own = (each for each in self.pages if each.has_a_scene)
        scene = None if page and page.hides_the_world else next(own, None)
        display.device.work = Work()
        if game:
            game.draw_world(wait=wait)
        else:
            display.output.use()
            display.output.viewport = (0, 0, *display.size)
            if scene:
                scene.draw_scene(wait=wait)
        canvas.begin(display.size)
        try:
            if scene:
                scene.draw_backdrop(canvas)
            elif not game:
                look.cover(canvas, self._backdrop)
            elif page is None or page.shows_the_hud:
                game.draw_hud(None if is_a_still else self.now)
            if page:
                page.paint(canvas)
            text, until = self._toast
            if self.now < until:
                look.toast(canvas, text, until - self.now, is_over_a_menu=page is not scene)
        finally:
            canvas.end()
        return display.device.work

    def _catch_up_with_the_pointer(self, game: Game) -> None:
        """Once for all its moves since the last time, of which a frame may have dozens."""
        if self._pointed_at:
            game.point(*self._pointed_at)
            self._pointed_at = None

    def _drive(self, event: Event) -> None:
        if not (game := self.game):
            return
        action = self.hands.meaning(event)
        walker = game.cameras.walker if game.cameras.is_walking else None
        match event:
            case PointerEvent(across, down, right, up, is_dragging):
                if is_dragging or game.cameras.view == View.Walk:
                    game.drag(right, up)
                self._pointed_at = across, down
            case ClickEvent(across, down, False):
                game.point(across, down)
                self.tell(game.click())
            case WheelEvent(notches):
                self._catch_up_with_the_pointer(game)
                if not game.pointer.wheel(notches):
                    game.cameras.zoom(notches)
            case KeyEvent(name, True, False) | ButtonEvent(name, True, False) if (
                name in _ON_FOOT and walker
            ):
                if _ON_FOOT[name] == "jump":
                    walker.jump()
                elif _ON_FOOT[name] == "door":
                    self.tell(game.use_the_door())
                else:
                    self.tell(game.press(Action.TakeOver))
            case KeyEvent(key) if key in FLYING_KEYS and (walker or game.cameras.view == View.Fly):
                pass
            # Whatever else is bound, the player can always get back to the menu.
            case KeyEvent("Escape", True, False) if action is None:
                self._act(game, Action.Pause)
            case KeyEvent() | ButtonEvent() if action:
                self.hands.begin(event, action)
                self._act(game, action)

    def _act(self, game: Game, action: Action) -> None:
        if action == Action.Pause and game.hud.shows_keys:
            game.hud.shows_keys = False
        elif action in _PAGES:
            self.open(_PAGES[action](self))
        elif action == Action.HudStep:
            self.dial("hud", 1)
        elif action in (Action.QuickSave, Action.QuickLoad) and self.remote:
            self.tell(translate("net-server-decides"))
        elif action == Action.QuickSave:
            self.save(SaveKind.Quick)
        elif action == Action.QuickLoad and self.saves.quick.exists():
            self.load(self.saves.quick, translate("saved-quick"))
        elif action == Action.QuickLoad:
            self.tell(translate("told-no-quick-save", key=self.keymap.label(Action.QuickSave)))
        else:
            self.tell(game.press(action))

    def _take_file(self, file: Path) -> None:
        if file.suffix.lower() == WORLD_SUFFIX:
            open_world(self, file, file.stem)
            return
        if file.suffix.lower() == ".save":
            self.load(file, file.stem)
            return
        if not (self.pages and isinstance(page := self.pages[-1], ModsPage)):
            self.open(page := ModsPage(self))
        page.install(file)

    def _close_pages(self) -> None:
        while self.pages:
            self.pages.pop().close()

    def _drop_game(self) -> None:
        if self.game:
            self.game.close()
            self.game, self._has_garbage = None, True

    def _collect_garbage(self) -> None:
        """A frame after a run has gone, when the page that ended it no longer refers to it."""
        self._has_garbage = False
        garbage.release()
        garbage.collect()
        self.display.device.context.gc()
        garbage.give_memory_back()
        if self.game:
            garbage.hold_back()

    def _name_the_window(self, title: str) -> None:
        if isinstance(self.display, Window):
            self.display.set_title(title)
