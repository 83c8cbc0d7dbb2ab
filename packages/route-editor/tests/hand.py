"""The tools with no window: a hand that points at metres east and north of the anchor."""

import numpy as np

from railsim.content import editing
from railsim.editor_ui import Button, Document, View
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.registry import CATEGORIES
from railsim.route_editor.session import Session
from railsim.route_editor.workbench import Workbench
from railsim.track_model import GeoPoint
from railsim.world_render import Quality

LEFT, NONE = frozenset({Button.Left}), frozenset()
EMPTY = editing.new_module("Test", GeoPoint(52.0, 10.0, 100.0), fictional=True)


def view(pointer=(500.0, 400.0), **changes):
    values = dict.fromkeys(
        ("pressed", "held", "released", "clicked", "double_clicked", "keys"), NONE
    )
    values |= dict.fromkeys(("ctrl", "shift", "alt"), False)
    values |= {"moved": (0.0, 0.0), "is_hovered": True, "wheel": 0.0} | changes
    return View(corner=(0.0, 0.0), size=(1000.0, 800.0), pointer=pointer, **values)


class Hand:
    """It looks straight down on each place, from where a pixel is about 25 cm."""

    def __init__(self, mods, document=None):
        self.notices = []
        self.document = document or Document(EMPTY)
        self.session = Session(
            self.document, mods, Quality.lowest(), lambda text, _: self.notices.append(text)
        )
        self.bench = Workbench(self.session, CATEGORIES)
        self.session.camera.toggle_top_down()
        self.session.camera.distance = 200.0

    @property
    def line(self):
        return self.session.line

    def point(self, place):
        return self.session.on_ground(np.array([[place[0], -place[1]]], float))[0]

    def metres(self, place):
        east, south = self.session.worksite.land.points_of([place])[0]
        return east, -south

    def take(self, name, **options):
        if name == "select":
            self.bench.take_by_key(1)
        else:
            kinds = (kind for category in CATEGORIES for kind in category.tools)
            self.bench.arm(next(kind for kind in kinds if kind.name == name))
        if options:
            self.bench.tool.set(**options)
        return self

    def feed(self, place, *, follows=True, **changes):
        session = self.session
        session.catch_up()
        if follows:
            session.camera.pivot = self.point(place)
        pixel = tuple(view().project(session.camera.camera, self.point(place)))
        self.bench.feed(Pointer(session, view(pixel, **changes)))

    def click(self, *places, **keys):
        for place in places:
            with self.document.gesture():
                self.feed(place, pressed=LEFT, held=LEFT, **keys)
                self.feed(place, released=LEFT, clicked=LEFT, **keys)
        return self

    def drag(self, start, end, **keys):
        with self.document.gesture():
            self.feed(start, pressed=LEFT, held=LEFT, **keys)
            for place in np.linspace(start, end, 3)[1:]:
                self.feed(place, held=LEFT, moved=(1.0, 1.0), **keys)
            self.feed(end, released=LEFT, **keys)
        return self

    def let_go(self):
        self.bench.feed(Pointer(self.session, view(released=LEFT)))

    def finish(self):
        self.bench.tool.finish()
        return self

    def straight(self, west, east, north=0.0):
        self.take("lay").drag((west, north), (east, north))
        return self.click((east, north), ctrl=True).finish()

    def pull(self, handle, by):
        """Drag one of the gizmo's handles so far east and north, without letting go."""
        points = self.bench.tool.gizmo.handles(Pointer(self.session, view()))[handle]
        east, _, south = points.mean(axis=0) if len(points) == 2 else points[0]
        self.feed((east, -south), follows=False, pressed=LEFT, held=LEFT)
        for share in (0.3, 1.0):
            place = east + share * by[0], -south + share * by[1]
            self.feed(place, follows=False, held=LEFT, moved=(1.0, 0.0))

    def undo(self):
        self.document.undo()
        self.session.catch_up()
