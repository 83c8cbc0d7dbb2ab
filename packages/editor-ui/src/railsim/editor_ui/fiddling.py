"""A user who works an editor at random, for the editors' property tests."""

import random
from collections.abc import Sequence
from typing import Any

from imgui_bundle import imgui

from railsim.editor_ui.testing import Driver
from railsim.editor_ui.window import Button

_TYPED = ("0", "1", "-1", "0,5", "7", "250", "1e9", "1e-9", "inf", "", 'a "b" // c', "Größe ##%s")
_TRIES_AN_EDIT = 200
# These lead to other files, or away from the editor.
_LEFT_ALONE = ("menu-", "job.", "files.", "signal-browse")


def fiddle(
    user: Driver[Any],
    chance: random.Random,
    edits: int,
    shortcuts: Sequence[str] = (),
    avoid: Sequence[str] = (),
) -> None:
    """Click, drag and type until the document has changed so many times.

    Widgets whose names begin with one of `avoid` are not touched.
    """
    goal, tries = user.document.revision + edits, 0
    while user.document.revision < goal:
        if (tries := tries + 1) > _TRIES_AN_EDIT * edits:
            raise TimeoutError(f"{tries} moves have not made {edits} edits")
        names = [name for name in user.names if not name.startswith((*_LEFT_ALONE, *avoid))]
        if user.shell.dialog and ("files.name" in user.names or chance.random() < 0.3):
            user.shell.dialog.close()
            user.frames(2)
            continue
        # By family first, or a long list would get nearly every turn.
        family = chance.choice(sorted({name.partition(".")[0] for name in names}))
        members = [name for name in names if name.partition(".")[0] == family]
        try:
            place = user.place(chance.choice(members), chance.uniform(0.2, 0.8))
            other = user.place(chance.choice(members))
        except LookupError:
            continue
        match chance.choices(("click", "right", "drag", "key"), (12, 1, 3, 2))[0]:
            case "click":
                user.click(place)
            case "right":
                user.click(place, Button.Right)
            case "drag" if not family.startswith("panel-"):
                user.drag(place, (other[0] + chance.uniform(-9, 9), other[1]), steps=2)
            case "key":
                user.press(chance.choice(("Ctrl+Z", "Ctrl+Y", "Escape", *shortcuts)))
        if imgui.get_io().want_text_input and "files.name" not in user.names:
            user.press("Ctrl+A")
            user.press("Delete")
            user.type(chance.choice(_TYPED))
            user.press("Enter")
    while user.shell.dialog:
        user.shell.dialog.close()
        user.frames(2)
