"""A user at the route editor, who thinks in metres east and north of the anchor."""

import numpy as np

from railsim.editor_ui.testing import Driver
from railsim.route_editor.command import new_parser
from railsim.route_editor.editor import RouteEditor


class Builder(Driver):
    def __init__(self, *words, size=(1280, 800), remembers=False):
        super().__init__(
            RouteEditor,
            new_parser().parse_args(list(map(str, words))),
            size=size,
            remembers=remembers,
        )

    @property
    def session(self):
        return self.editor.session

    @property
    def line(self):
        return self.session.line

    def new_module(self, name="Kreuzdorf", size_km=6):
        self.press("Ctrl+N")
        self.frames(3)
        for field, text in (("size", str(size_km)), ("name", name)):
            self.click(f"new.{field}")
            self.press("Ctrl+A")
            self.type(text)
        self.click("route-create")
        self.press("V")

    def look_at(self, east, north, distance):
        camera = self.session.camera
        camera.pivot, camera.distance = self.point(east, north), distance
        self.frames()

    def point(self, east, north):
        return self.session.on_ground(np.array([[east, -north]], float))[0]

    def pixel(self, point):
        return tuple(self.editor.map.view.project(self.session.camera.camera, point))

    def at(self, east, north):
        return self.pixel(self.point(east, north))

    def take(self, category, key):
        self.click(f"category.{category}")
        self.press(str(key))

    def click_at(self, *places):
        for place in places:
            self.click(self.at(*place))

    def outline(self, *places):
        self.click_at(*places)
        self.press("Enter")

    def lay_straight(self, west, east, north=0):
        self.take("track", 2)
        self.drag(self.at(west, north), self.at((west + east) / 2, north))
        with self.holding("Ctrl"):
            self.click_at((east, north))
        self.press("Enter")

    def is_in_view(self, name):
        """Unlike `rectangle`, without scrolling to it."""
        places = self.shell.gui.probe.places
        return name in places and places[name][1] >= places["jump.tool"][3]

    def findings(self):
        return [finding.kind for finding in self.editor.checker.check(self.line)]


def build_station(user, step=lambda name: None):
    """The walk-through of the manual. `step` is told when there is something to see."""
    user.new_module()
    user.look_at(0, 0, 5600)
    user.lay_straight(-2400, 2400)

    user.look_at(0, 0, 900)
    user.press("9")
    user.click_at((-330, 0))
    user.move(user.at(330, 8))
    step("loop")
    user.click_at((330, 8))

    user.take("equipment", 2)
    for east, north in ((-560, -3), (560, 3), (200, -2), (-200, 6.5)):
        user.look_at(east, 0, 120)
        user.click_at((east, north))
    for east, north, ahead in ((200, 4.5, 20), (-200, 0, -20)):
        user.look_at(east, 0, 120)
        user.drag(user.at(east, north), user.at(east + ahead, north))
    user.choose("options.kind", "Platform")
    user.look_at(0, 0, 120)
    user.click_at((0, -3.5), (0, 8))
    for name, east in (("Westheim", -2200), ("Ostheim", 2200)):
        user.fill("options.station", name)
        user.look_at(east, 0, 120)
        user.click_at((east, -3.5))
    user.menu("route-menu-line", "route-derive")
    step("signals")

    user.press("4")
    user.look_at(0, 0, 300)
    user.click_at((-70, -45), (60, -42), (95, -48), (-40, 38))
    user.choose("options.use_kind", "Commercial")
    user.click_at((0, -22))
    step("buildings")
    user.take("vegetation", 3)
    user.look_at(0, 60, 500)
    user.outline((10, 25), (200, 25), (220, 170), (-20, 150))

    user.take("timetable", 2)
    for start, north in ((-2200, 0), (2200, 4.5)):
        for place in ((start, 0), (0, north), (-start, 0)):
            user.look_at(*place, 100)
            user.click_at(place)
        user.press("Enter")
    step("timetable")
