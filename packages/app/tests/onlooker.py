"""Reads what is on a canvas, and works the game as a player would."""

import itertools

from railsim.app.game.keymap import Keymap
from railsim.app.game.saves import Saves
from railsim.app.game.settings import Settings
from railsim.app.game.shell import Shell
from railsim.world_render import Quality
from railsim.world_render.window.events import ButtonEvent, ClickEvent, KeyEvent

TINY = Quality(**vars(Quality.lowest()) | {"view_distance": 300.0})


class Reader:
    """Notes every text that is drawn, with its box in pixels."""

    def __init__(self, display, monkeypatch):
        self._display, self.boxes = display, {}
        canvas, write = display.canvas, display.canvas.text

        def note(x, y, text, size, fill, **options):
            width = write(x, y, text, size, fill, **options)
            left = x - options.get("anchor", 0) * width
            if text and fill >> 24 > 0xA0:
                box = (left, y - 0.3 * size, left + width, y + 0.3 * size)
                self.boxes[text, x, y] = [canvas.scale * edge for edge in box]
            return width

        monkeypatch.setattr(canvas, "text", note)

    def texts(self, draw, *, may_overlap=False):
        """Those that `draw` puts there, after checking that none is cut off or covers another."""
        self.boxes.clear()
        draw()
        width, height = self._display.size
        for key, box in self.boxes.items():
            assert min(box[0], box[1], width - box[2], height - box[3]) >= 0, key
        for (one, a), (other, b) in itertools.combinations(self.boxes.items(), 2):
            assert may_overlap or a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (
                one,
                other,
            )
        return [text for text, _, _ in self.boxes]


class Player:
    def __init__(self, display, home, monkeypatch, mod_folders=None):
        settings = Settings(home / "settings.toml", Keymap(), TINY)
        self.shell = Shell(display, settings, Saves(home / "saves"), mod_folders=mod_folders)
        self._reader = Reader(display, monkeypatch)
        # A software renderer would take most of the time, and the world is not what is read.
        monkeypatch.setattr("railsim.app.game.game.Game.draw_world", lambda *_, **__: None)

    @property
    def run(self):
        return self.shell.game.run

    def start(self, **options):
        self.shell.play(self.shell.mods.start(**{"autopilot": False} | options))

    def tap(self, *chords):
        for chord in chords:
            keys = chord.split("+")
            for key in keys:
                self.shell.handle(KeyEvent(key, True))
            for key in reversed(keys):
                self.shell.handle(KeyEvent(key, False))

    def push(self, *buttons):
        for button in buttons:
            self.shell.handle(ButtonEvent(button, True))
            self.shell.handle(ButtonEvent(button, False))

    def sees(self, **options):
        self.shell.display.output.use()
        return self._reader.texts(lambda: self.shell.draw(is_a_still=True), **options)

    def click(self, *labels):
        """On the first text of each wording, paging down the list to find it."""
        width, height = self.shell.display.size
        for label in labels:
            for _ in range(12):
                if label in self.sees():
                    break
                self.tap("PageDown")
            box = next(box for key, box in self._reader.boxes.items() if key[0] == label)
            self.shell.handle(ClickEvent((box[0] + 2) / width, (box[1] + 2) / height))

    def wait_for_loading(self):
        """Returns the shares that the bar has shown."""
        page, shares = self.shell.pages[-1], []
        while page in self.shell.pages:
            shares.append(page.share)
            self.shell.advance(0.0)
        return shares
