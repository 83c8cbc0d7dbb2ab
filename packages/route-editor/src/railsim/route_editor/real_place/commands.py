"""The Imagery menu and its keys."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from railsim.editor_ui import Command

if TYPE_CHECKING:
    from railsim.route_editor.real_place.extension import RealPlace

_OPACITY_STEP, _SMALL_STEP, _LARGE_STEP = 0.1, 0.5, 5.0
_WAYS = (
    ("real-west", "real-far-west", "Numpad4", (-1, 0)),
    ("real-east", "real-far-east", "Numpad6", (1, 0)),
    ("real-north", "real-far-north", "Numpad8", (0, 1)),
    ("real-south", "real-far-south", "Numpad2", (0, -1)),
)


def commands(place: "RealPlace") -> Iterator[Command]:
    def command(message: str, action: Callable[[], object], *keys: str, **more: Any) -> Command:
        menu = more.pop("menu", "real-menu")
        return Command(message, partial(place.editor.attempt, action), menu, keys, **more)

    file = {"menu": "menu-file", "group": "import"}
    yield command("real-fields", place.import_fields, icon="wheat-awn", **file)
    yield command("real-detect", place.detect, icon="wand-magic-sparkles", **file)
    yield command(
        "real-toggle",
        place.toggle,
        "O",
        "T",
        icon="satellite",
        checked=lambda: place.config.enabled,
    )
    yield command("real-next-provider", place.next_provider, "P", icon="layer-group")
    yield command("real-add-photo", place.choose_orthophoto, icon="image")
    # A German keyboard has its brackets under AltGr, and these two characters in their places.
    yield command("real-fainter", partial(place.fade, -_OPACITY_STEP), "[", "Ü", group="look")
    yield command("real-stronger", partial(place.fade, _OPACITY_STEP), "]", "+", group="look")
    yield command("real-coarser", partial(place.step_zoom, -1), ",", group="look")
    yield command("real-finer", partial(place.step_zoom, 1), ".", group="look")
    yield command("real-free-zoom", place.free_zoom, "Z", group="look")
    for near, far, key, (east, north) in _WAYS:
        small = partial(place.shift, east * _SMALL_STEP, north * _SMALL_STEP)
        large = partial(place.shift, east * _LARGE_STEP, north * _LARGE_STEP)
        yield command(near, small, key, group="offset")
        yield command(far, large, f"Shift+{key}", menu=None)
    yield command("real-no-offset", lambda: place.set(offset=(0.0, 0.0)), "Numpad5", group="offset")
    yield command(
        "real-offline",
        place.toggle_offline,
        "L",
        icon="plug-circle-xmark",
        group="cache",
        checked=lambda: place.store.offline,
    )
    yield command(
        "real-retry", lambda: place.store.retry(), "R", icon="rotate-right", group="cache"
    )
    yield command("real-clear", place.clear_cache, "C", icon="trash", group="cache")
    yield command("real-load", place.load, "F5", icon="folder-open", group="file")
    yield command("real-save", place.save, "F2", icon="floppy-disk", group="file")
