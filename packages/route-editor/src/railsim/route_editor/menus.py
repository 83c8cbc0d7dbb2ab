"""The editor's own commands, with their menus and keys."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from railsim.editor_ui import Command
from railsim.route_editor.panels.dialogs import ImportDialog, SaveAsModDialog

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_TOOL_KEYS = (
    *("route-key-1", "route-key-2", "route-key-3", "route-key-4", "route-key-5"),
    *("route-key-6", "route-key-7", "route-key-8", "route-key-9"),
)


def commands(editor: "RouteEditor") -> list[Command]:
    shell = editor.shell

    def command(
        message: str,
        action: Callable[[], object],
        menu: str | None,
        keys: Sequence[str] = (),
        **more: Any,
    ) -> Command:
        return Command(message, partial(editor.attempt, action), menu, keys, **more)

    def rotate(is_rotating: bool) -> None:
        editor.session.is_rotating = is_rotating

    def escape() -> None:
        if editor.drawer.is_open:
            editor.drawer.is_open = False
        else:
            editor.bench.escape()

    def take(number: int) -> None:
        editor.bench.take_by_key(number)

    file, edit, view, line = "menu-file", "menu-edit", "menu-view", "route-menu-line"
    return [
        command(
            "route-save-as-mod",
            lambda: shell.open_dialog(SaveAsModDialog(editor)),
            file,
            icon="box-archive",
            group="save",
        ),
        command(
            "route-import",
            lambda: shell.files.guard(lambda: shell.open_dialog(ImportDialog(editor))),
            file,
            icon="file-import",
            group="import",
        ),
        command(
            "route-copy", lambda: editor.bench.copy(), edit, ["Ctrl+C"], icon="copy", group="items"
        ),
        command(
            "route-paste",
            lambda: editor.bench.paste(),
            edit,
            ["Ctrl+V"],
            icon="paste",
            group="items",
            enabled=lambda: editor.bench.clipboard is not None,
        ),
        command(
            "route-delete",
            lambda: editor.bench.tool.delete(),
            edit,
            ["Delete"],
            icon="trash",
            group="items",
        ),
        command("route-finish", lambda: editor.bench.tool.finish(), None, ["Enter", "NumpadEnter"]),
        command("route-step-back", lambda: editor.bench.tool.step_back(), None, ["Backspace"]),
        command("route-cancel", escape, None, ["Escape"]),
        command(
            "route-frame",
            lambda: editor.fly_to(editor.session.selection),
            view,
            ["F"],
            icon="expand",
        ),
        command(
            "route-north", lambda: editor.session.camera.face_north(), view, ["N"], icon="compass"
        ),
        command(
            "route-top-down",
            lambda: editor.session.camera.toggle_top_down(),
            view,
            ["V"],
            icon="map",
            checked=lambda: editor.session.camera.is_top_down,
        ),
        command(
            "route-move",
            partial(rotate, False),
            view,
            ["W"],
            icon="up-down-left-right",
            group="gizmo",
            checked=lambda: not editor.session.is_rotating,
        ),
        command(
            "route-turn",
            partial(rotate, True),
            view,
            ["E"],
            icon="rotate",
            group="gizmo",
            checked=lambda: editor.session.is_rotating,
        ),
        command(
            "route-drawer",
            editor.drawer.toggle,
            view,
            ["Ctrl+Space"],
            icon="box-open",
            group="drawer",
            checked=lambda: editor.drawer.is_open,
        ),
        command("route-derive", lambda: editor.bench.derive_routes(), line, icon="route"),
        command(
            "route-show-findings", lambda: editor.show_section("checks"), line, icon="list-check"
        ),
        command(
            "route-trial",
            lambda: editor.test_drive(at_pointer=True),
            line,
            ["F9"],
            icon="play",
            group="drive",
        ),
        *(
            command(message, partial(take, n), None, [str(n)])
            for n, message in enumerate(_TOOL_KEYS, 1)
        ),
    ]
