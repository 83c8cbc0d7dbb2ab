"""The route editor, as the shell sees it."""

import gc
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from railsim.content import LineSpec, editing
from railsim.content.editing import EditError, Item
from railsim.editor_ui import Answer, Command, Editor, Panel, Shell
from railsim.editor_ui.window import EditorWindow
from railsim.i18n import translate
from railsim.mod_runtime import Mods, load_mods
from railsim.route_editor import menus, placement
from railsim.route_editor.checking import Checker
from railsim.route_editor.extension import Extension
from railsim.route_editor.panels import properties, status, toolbox
from railsim.route_editor.panels.dialogs import NewModuleDialog, SaveAsModDialog
from railsim.route_editor.panels.drawer import Drawer
from railsim.route_editor.panels.map_view import MapView
from railsim.route_editor.panels.timetable import TimetablePanel
from railsim.route_editor.plans import mod_folders_for
from railsim.route_editor.registry import CATEGORIES, EXTENSIONS
from railsim.route_editor.session import Session
from railsim.route_editor.timetable import USUAL_VEHICLE
from railsim.route_editor.trial import Trial, write_trial
from railsim.route_editor.workbench import Workbench
from railsim.schema import InputError
from railsim.schema.file_names import readable
from railsim.world_coords import Floats

ExtensionType = TypeVar("ExtensionType", bound=Extension)

_EXAMPLES = ("example:beispielstrecke", "builtin:musterbahn")
_FARTHEST_AT_FIRST = 1400.0


class RouteEditor(Editor[LineSpec]):
    """`session`, `bench` and `checker` are new for each document."""

    program, title, new_label = "railsim-route-editor", "route-editor", "route-new-module"
    spec_type = LineSpec
    shelves = ("lines",)
    sizes = {"toolbox": toolbox.WIDTH, "right": 350, "bottom": 290}  # noqa: RUF012
    session: Session
    bench: Workbench
    checker: Checker

    def __init__(self, shell: Shell[LineSpec]) -> None:
        super().__init__(shell)
        self.is_live = isinstance(shell.display, EditorWindow)
        """Without a window nothing happens in the background, so that each frame is complete."""
        self.mod_folders: list[Path] = []
        self.mods: Mods = self._mods_for(getattr(shell.arguments, "file", None))
        self.map, self.drawer = MapView(self), Drawer(self)
        self.extensions = [kind(self) for kind in EXTENSIONS]
        self.wanted_section: str | None = None
        self.trial_vehicle = USUAL_VEHICLE
        self.trials: list[Trial] = []

    def _mods_for(self, path: Path | None) -> Mods:
        folders = mod_folders_for(path, self.shell.arguments.mods)
        if self.mod_folders and folders == self.mod_folders:
            return self.mods
        mods, self.mod_folders = load_mods(folders), folders
        return mods

    def extension(self, kind: type[ExtensionType]) -> ExtensionType:
        return next(each for each in self.extensions if isinstance(each, kind))

    def blank(self) -> LineSpec:
        return next(self.mods.lines[key] for key in _EXAMPLES if key in self.mods.lines)

    def new(self) -> None:
        self.shell.open_dialog(NewModuleDialog(self))

    def panels(self) -> Sequence[Panel]:
        return (
            Panel(
                "route-toolbox", lambda: toolbox.draw(self), "toolbox", icon="toolbox", bare=True
            ),
            Panel("route-map", self.map.draw, "centre", bare=True),
            Panel(
                "route-properties",
                lambda: properties.draw(self),
                "right",
                icon="sliders",
                bare=True,
            ),
            Panel(
                "route-timetable", TimetablePanel(self).draw, "bottom", icon="clock", is_shown=False
            ),
        )

    def commands(self) -> Sequence[Command]:
        own = menus.commands(self)
        return (*own, *(each for extension in self.extensions for each in extension.commands()))

    def opened(self) -> None:
        self._begin_session()
        points = self.session.track.points
        points = points[np.isfinite(points[:, 0])]
        camera = self.session.camera
        camera.distance = _FARTHEST_AT_FIRST
        if len(points):
            camera.frame(points)
            camera.pivot = points[np.linalg.norm(points - camera.pivot, axis=1).argmin()]
            camera.distance = min(camera.distance, _FARTHEST_AT_FIRST / 2)
        for extension in self.extensions:
            extension.opened()
        # A full collection would go through all of a large line, and stall an edit now and then.
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    def _begin_session(self) -> None:
        def notify(text: str, is_warning: bool) -> None:
            self.shell.notify(text, is_warning=is_warning)

        self.mods = self._mods_for(self.document.path)
        session = Session(self.document, self.mods, self.shell.quality, notify)
        if hasattr(self, "session"):
            self.session.close()
            self.checker.close()
        self.session, self.bench = session, Workbench(session, CATEGORIES)
        self.checker = Checker(self.mods)

    def save_in_a_mod(self, then: Callable[[], object] | None) -> None:
        self.shell.open_dialog(SaveAsModDialog(self, then))

    def saved(self) -> None:
        if kept := self.session.keeper.save():
            text = translate("route-scenarios-aside-text", folder=readable(kept))
            self.shell.ask(translate("route-scenarios-aside"), text, Answer("dialog-close"))
        # Saving may have put the line into a new mod, whose heights must be found.
        self.mods = self.session.mods = self._mods_for(self.document.path)
        self.session.worksite.use_mods(self.mods)
        for extension in self.extensions:
            extension.saved()

    def unsaved_beside(self) -> bytes:
        self.session.catch_up()
        return self.session.keeper.packed()

    def recover_beside(self, data: bytes) -> None:
        self.session.keeper.unpack(data)

    def update(self, seconds: float) -> None:
        self.session.catch_up()
        self.map.seconds = seconds
        if self.is_live or self.shell.is_painting:
            self.checker.update(self.session.line, seconds, wait=not self.is_live)
        for trial in list(self.trials):
            if (outcome := trial.outcome()) is not None:
                self.trials.remove(trial)
                trial.close()
                if outcome:
                    self.shell.fail(outcome)
        for extension in self.extensions:
            extension.update(seconds)

    def status(self) -> None:
        status.draw(self)

    def is_ready(self) -> bool:
        is_shown = not self.is_live or self.session.worksite.is_complete
        return is_shown and all(extension.is_ready() for extension in self.extensions)

    def close(self) -> None:
        for extension in self.extensions:
            extension.close()
        for trial in self.trials:
            trial.close()
        self.session.close()
        self.checker.close()
        gc.unfreeze()

    def attempt(self, action: Callable[[], object]) -> None:
        """A refusal is a line in the status bar, which needs no click to go away."""
        try:
            action()
        except InputError as error:
            self.shell.notify(str(error), is_warning=True)
        self.session.catch_up()

    def show_section(self, name: str) -> None:
        """Bring up the properties panel at that section, and the category that has it."""
        bench = self.bench
        having = [
            c for c in (bench.category, *bench.categories) if name in (s.name for s in c.sections)
        ]
        if having:
            bench.choose_category(having[0].name)
        self.wanted_section = name
        if not self.shell.docking.is_shown("route-properties"):
            self.shell.docking.show("route-properties")

    def fly_to(self, items: Sequence[Item]) -> None:
        """With none, to all the track."""
        session, line = self.session, self.session.line
        items = [item for item in items if item.number < len(getattr(line, item.items))]
        shapes = [
            part
            for item in items[:: len(items) // 200 + 1]
            for part in placement.shape_of(session, item)
        ]
        points: Floats = np.concatenate(shapes) if shapes else session.track.points
        if len(points := points[np.isfinite(points[:, 0])]):
            session.camera.frame(points)

    def test_drive(self, *, at_pointer: bool, more: Sequence[str] = ()) -> None:
        """From the track nearest to the pointer or the view point, the way the camera looks."""
        session, camera = self.session, self.session.camera
        place = (at_pointer and self.bench.last_place) or session.place_of(camera.pivot)
        if (beside := editing.locate(session.line, place)) is None:
            raise EditError(translate("route-needs-track"))
        looks = camera.axes[:, 1] - camera.axes[:, 2]
        is_along = session.track_frame(beside.position)[::2, 2] @ looks[::2] <= 0
        at = beside.position if is_along else beside.position.reversed()
        trial, vehicle = Trial(), self.trial_vehicle
        try:
            length = self.mods.vehicle(vehicle).length
            key = write_trial(
                trial.folder, session.line, at, vehicle, length, session.daytime.clock
            )
            trial.start(key, self.mod_folders, more)
        except InputError:
            trial.close()
            raise
        self.trials.append(trial)
        self.shell.notify(translate("route-trial-starting"))
