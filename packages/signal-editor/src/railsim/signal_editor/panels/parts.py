"""The parts of a signal model, its levels of detail and its tags."""

from functools import partial
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.content import SignalModel
from railsim.editor_ui import Dialog, fields, nodes, theme, widgets
from railsim.editor_ui.workshop import MODEL_SUFFIXES
from railsim.i18n import translate
from railsim.signal_editor import mast

if TYPE_CHECKING:
    from railsim.signal_editor.editor import SignalEditor

_GROUND = -1


def part_name(asset: str) -> str:
    return asset.rpartition("/")[2].rpartition(".")[0] or asset


def part_labels(spec: SignalModel) -> dict[int, str]:
    return {n: f"{n + 1} · {part_name(part.file)}" for n, part in enumerate(spec.parts)}


def draw(editor: "SignalEditor") -> None:
    if (spec := editor.model) is None:
        return
    if widgets.section(
        "parts", translate("panel-parts"), "puzzle-piece", detail=str(len(spec.parts))
    ):
        if not spec.parts:
            widgets.empty_state("puzzle-piece", translate("signal-parts-empty"))
        for index in range(len(spec.parts)):
            _draw_part(editor, spec, index)
        widgets.space(8)
        if widgets.button(
            "parts.add", translate("command-add-part"), "plus", primary=not spec.parts, width=-1
        ):
            editor.ask_for_part()
    if widgets.section("lods", translate("lods-title"), "layer-group"):
        levels = nodes.level_table(spec.lods, [*filter(None, editor.models)], editor.stage.studio)
        if levels != spec.lods:
            editor.edit_list(translate("edit-change", what=translate("lods-title")), "lods", levels)
    draw_tags(editor)


def draw_tags(editor: "SignalEditor") -> None:
    if not widgets.section("tags", translate("signal-tags"), "tags"):
        return
    tags, label = (
        editor.document.value.tags,
        translate("edit-change", what=translate("signal-tags")),
    )
    for index, tag in enumerate(tags):
        if index:
            widgets.flow(imgui.calc_text_size(tag).x + 46)
        if widgets.chip(f"tag.{index}", tag, False, "xmark", tip=translate("editor-remove")):
            editor.edit_list(label, "tags", (*tags[:index], *tags[index + 1 :]))
    mods = editor.workshop.mods
    used = {tag for one in mods.signal_models.values() for tag in one.tags}
    used |= {tag for one in mods.signal_types.values() for tag in one.tags}
    offered, placeholder = sorted(used - set(tags)), translate("signal-new-tag")
    typed = fields.text_field(
        "tags.new", "", placeholder=placeholder, suggestions=offered, live=False
    ).strip()
    if typed and typed not in tags:
        editor.edit_list(label, "tags", (*tags, typed))


def _draw_part(editor: "SignalEditor", spec: SignalModel, index: int) -> None:
    part, is_open, document = spec.parts[index], editor.chosen("parts") == index, editor.document
    detail = f"{part.mount[0] + 1} · {part.mount[1]}" if part.mount else translate("signal-ground")
    ink = theme.MUTED if editor.models[index] else theme.ERROR
    icon, labels = "link" if part.mount else "anchor", part_labels(spec)
    is_clicked, is_removed = widgets.removable_item(
        f"parts.{index}", labels[index], is_open, icon, detail=detail, ink=ink
    )
    if is_clicked:
        editor.selected = ("", 0) if is_open else ("parts", index)
    if is_removed:
        editor.selected = "", 0
        editor.shell.later(
            partial(document.edit, translate("editor-remove"), mast.without_part(spec, index))
        )
    if not is_open:
        return
    imgui.push_id(f"part{index}")
    with widgets.unfolded():
        offered = editor.workshop.assets(MODEL_SUFFIXES)
        file = fields.text_field("part.file", part.file, suggestions=offered, live=False)
        document.set(
            translate("edit-change", what=translate("field-file")), ("parts", index, "file"), file
        )
        mount = _draw_mount(editor, spec, index)
        document.set(
            translate("edit-change", what=translate("signal-mount")),
            ("parts", index, "mount"),
            mount,
        )
    imgui.pop_id()


def _draw_mount(editor: "SignalEditor", spec: SignalModel, index: int) -> mast.Mount | None:
    """It cannot be hung on itself, or on what hangs on it."""
    mount, models, own = spec.parts[index].mount, editor.models, mast.carried_by(spec, index)
    others = {n: label for n, label in part_labels(spec).items() if n not in own and models[n]}
    before, options = mount[0] if mount else _GROUND, {_GROUND: translate("signal-ground")} | others
    carrier = fields.combo("part.carrier", before, options, translate("signal-carrier"))
    if carrier not in others or not (model := models[carrier]):
        return None if carrier == _GROUND else mount
    names = sorted(nodes.node_names(model), key=lambda name: not name.startswith("mp_"))
    if carrier != before or mount is None:
        free = (name for part, name in mast.free_mount_points(spec, models) if part == carrier)
        return carrier, next(free, next(iter(names), ""))
    return carrier, fields.combo(
        "part.node", mount[1], {one: one for one in names}, translate("signal-mount")
    )


class PartDialog(Dialog):
    """The models of all mods, since signals share their parts."""

    icon, width = "puzzle-piece", 520.0

    def __init__(self, editor: "SignalEditor", mount: mast.Mount | None) -> None:
        super().__init__(
            translate("signal-part-on", node=mount[1]) if mount else translate("signal-part-add")
        )
        self._editor, self._add = editor, partial(editor.add_part, mount)
        self._query = self._chosen = ""
        mods = editor.workshop.mods
        used = {part.file for model in mods.signal_models.values() for part in model.parts}
        self._assets = sorted(
            editor.workshop.assets(MODEL_SUFFIXES), key=lambda one: one not in used
        )

    def draw(self) -> None:
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        query, is_taken = fields.search_field("part.search", self._query), False
        found = [asset for asset in self._assets if fields.matches(query, asset)]
        if query != self._query:
            # So that Enter takes the first match.
            self._query, self._chosen = query, found[0] if found else ""
        with widgets.coloured(child_bg=theme.FIELD):
            imgui.begin_child("list", (0, 300), imgui.ChildFlags_.always_use_window_padding)
        for asset in found:
            if widgets.item(
                f"asset.{asset}",
                part_name(asset),
                asset == self._chosen,
                "cube",
                detail=asset.rpartition("/")[0],
            ):
                self._chosen = asset
            is_taken |= imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0)
        imgui.end_child()
        answer = self.buttons(
            "editor-add", "signal-browse", "dialog-cancel", enabled=bool(self._chosen)
        )
        if answer == "signal-browse":
            self.close()
            self._editor.workshop.choose_asset(self.title, MODEL_SUFFIXES, self._add)
        elif answer == "editor-add" or (is_taken and self._chosen):
            self.close()
            self._add(self._chosen)
