"""The line's elevation data, and importing more of it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.content import editing
from railsim.content.scenery import HeightSource
from railsim.editor_ui import fields, widgets
from railsim.i18n import translate
from railsim.route_editor.heights import corridor_tiles, import_heights
from railsim.route_editor.panels.dialogs import with_a_home
from railsim.schema import About

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor


def _start(editor: "RouteEditor", epsg: int, source: Path) -> None:
    session = editor.session
    home, tiles = session.keeper.home, session.picked_tiles or corridor_tiles(session.line)
    assert home

    def done(result: tuple[list[HeightSource], int]) -> None:
        line, (sources, count) = session.line, result
        session.edit(
            "route-import-heights",
            editing.with_more(line, heights=(s for s in sources if s not in line.heights)),
        )
        session.worksite.show(session.line, reread_heights=True)
        session.picked_tiles.clear()
        session.camera.pivot[1] = session.worksite.land.survey(
            session.camera.pivot[None, ::2]
        ).heights[0]
        session.notify(translate("route-heights-imported", count=count), False)

    wanted = set(tiles)
    editor.shell.jobs.start(
        translate("route-import-heights"),
        lambda job: import_heights(source, epsg or None, wanted, home, job.report),
        done,
    )


def draw(editor: "RouteEditor") -> None:
    session, scratch = editor.session, editor.shell.gui.scratch
    line = session.line
    if not line.heights:
        widgets.hint(translate("route-no-heights"))
    for number, source in enumerate(line.heights):
        widgets.item(
            f"heights.{number}",
            source.path,
            False,
            "mountain",
            detail="" if source.is_noise else f"UTM {source.zone}",
            spare=26,
        )
        imgui.same_line(0, 2)
        if widgets.icon_button(f"heights.{number}:remove", "xmark", translate("editor-remove")):
            session.edit(
                "editor-remove",
                replace(line, heights=line.heights[:number] + line.heights[number + 1 :]),
            )
    picked = len(session.picked_tiles)
    words = (
        translate("route-tiles-picked", count=picked)
        if picked
        else translate("route-tiles-corridor")
    )
    fields.readout("heights.tiles", translate("route-tool-tiles"), words)
    about = About(translate("route-epsg-help"), at_least=0, at_most=99_999)
    epsg = scratch["epsg"] = fields.number("heights.epsg", scratch.get("epsg", 0), "EPSG", about)
    title, chosen = translate("route-import-heights"), partial(_start, editor, epsg)
    if widgets.button("heights.file", translate("route-from-file"), "file-import"):
        with_a_home(editor, lambda: editor.shell.files.choose(title, chosen))
    widgets.flow(150)
    if widgets.button("heights.folder", translate("route-from-folder"), "folder-open"):
        with_a_home(editor, lambda: editor.shell.files.choose(title, chosen, purpose="folder"))
