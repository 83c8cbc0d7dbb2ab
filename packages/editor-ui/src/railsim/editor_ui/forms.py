"""Forms made from the spec types, with their units, ranges and help."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from imgui_bundle import imgui

from railsim.content.ron import shapes
from railsim.editor_ui import charts, fields, theme, widgets
from railsim.editor_ui.document import Document
from railsim.editor_ui.gui import Gui
from railsim.editor_ui.values import ValuePath, blank, replaced, swapped, value_at
from railsim.editor_ui.widgets import icon_button, room
from railsim.editor_ui.wording import choice_label, field_about, field_label
from railsim.i18n import translate
from railsim.schema import About, Spec

_PAGE = 40


class Entry(NamedTuple):
    """One value in a form. `key` is `Type.attribute` of the field that it is, or is in."""

    name: str
    label: str
    about: About
    value: Any
    shape: shapes.Shape
    key: str = ""


@dataclass
class Form:
    """The keys of `hide`, `custom` and `suggestions` are `attribute` or `Type.attribute`.

    `custom` draws a field in the form's place and returns its value. `suggestions` are offered
    for the strings in a field. A widget is named by the form's name and its path: `base.mass`.
    """

    name: str
    hide: Iterable[str] = ()
    custom: Mapping[str, Callable[[Entry], Any]] = field(default_factory=dict)
    suggestions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    edited: str = ""
    """The label of the field that was edited last."""

    def edit(
        self, document: Document[Any], path: ValuePath = (), only: Sequence[str] | None = None
    ) -> None:
        """Show the spec at a path of the document, and make each change an edit of it."""
        old = value_at(document.value, path)
        if (new := self.show(old, only)) is not old:
            try:
                document.set(translate("edit-change", what=self.edited), path, new)
            except ValueError as error:
                Gui.current().complaints.append(str(error))

    def show(self, spec: Any, only: Sequence[str] | None = None) -> Any:
        """Gives the same spec, or an edited copy. `only` picks attributes and orders them."""
        return self._record(self.name, spec, only)

    def entry(self, entry: Entry) -> Any:
        """The widgets for one value of any shape."""
        try:
            new = self._widgets(entry)
        except _RefusedError as error:
            Gui.current().complaints.append(str(error))
            return entry.value
        if new is entry.value or new == entry.value:
            return entry.value
        self.edited = self.edited or entry.label
        return new

    def _record(self, name: str, spec: Spec, only: Sequence[str] | None = None) -> Any:
        owner = type(spec).__name__
        known = {one.attribute: one for one in shapes.fields_of(type(spec))}
        for attribute in known if only is None else only:
            key, one = f"{owner}.{attribute}", known[attribute]
            if key in self.hide or attribute in self.hide:
                continue
            label, about = field_label(owner, attribute), field_about(owner, attribute, one.about)
            old = getattr(spec, attribute)
            entry = Entry(f"{name}.{attribute}", label, about, old, one.shape, key)
            before, self.edited = self.edited, ""
            new = (self.custom.get(key) or self.custom.get(attribute) or self.entry)(entry)
            if new is old or new == old:
                self.edited = before
                continue
            self.edited = self.edited or label
            try:
                spec = replaced(spec, (attribute,), new)
            except ValueError as error:
                Gui.current().complaints.append(str(error))
        return spec

    def _widgets(self, entry: Entry) -> Any:
        match entry.shape:
            case shapes.Option(inner):
                return self._option(entry, inner)
            case shapes.Choice():
                if entry.label:
                    fields.row(entry.name, entry.label, fields.help_with_range(entry.about))
                return self._inside(entry, self._inline(entry, 0))
            case shape if _is_inline(shape):
                return self._inline(entry._replace(value=self._labelled(entry)), 0)
            case shapes.Record() if not entry.label:
                return self._record(entry.name, entry.value)
            case shapes.Record():
                return self._inside(entry, entry.value) if _fold(entry) else entry.value
            case shapes.TupleOf(items):
                parts = enumerate(zip(entry.value, items, strict=True))
                return tuple(
                    self.entry(_part(entry, n, *part, label=entry.label)) for n, part in parts
                )
            case shapes.ListOf(item):
                return self._list(entry, item)
            case shapes.MapOf(item):
                return self._map(entry, item)

    def _labelled(self, entry: Entry) -> Any:
        """Draw the label; dragging it changes a number."""
        if not entry.label:
            return entry.value
        dragged = fields.row(entry.name, entry.label, fields.help_with_range(entry.about))
        if type(entry.value) not in (int, float):
            return entry.value
        return fields.scrubbed(entry.name, entry.value, _about(entry), dragged)

    def _inline(self, entry: Entry, width: float) -> Any:
        """What fits into one line, without its label."""
        name, value = entry.name, entry.value
        match entry.shape:
            case shapes.Scalar(python_type) if python_type is bool:
                return fields.checkbox(name, value)
            case shapes.Scalar(python_type) if python_type is str:
                offered = self.suggestions.get(entry.key)
                if offered is None:
                    offered = self.suggestions.get(entry.key.partition(".")[2])
                return fields.text_field(name, value, suggestions=offered, width=width)
            case shapes.Scalar(python_type):
                return fields.number(name, python_type(value), about=_about(entry), width=width)
            case shapes.TupleOf(items):
                each = ((width or room()) - 4 * (len(items) - 1)) / len(items)
                parts = []
                for index, item in enumerate(items):
                    if index:
                        imgui.same_line(0, 4)
                    parts.append(self._inline(_part(entry, index, value[index], item), each))
                return tuple(parts)
            case shapes.Choice(variants):
                current = shapes.variant_name(value if isinstance(value, Enum) else type(value))
                labels = {key: choice_label(variant) for key, variant in variants}
                chosen = fields.combo(name, current, labels, width=width)
                if chosen != current:
                    return _blank(shapes.Choice(((chosen, dict(variants)[chosen]),)))
        return value

    def _inside(self, entry: Entry, value: Any) -> Any:
        """The fields of a record or a variant, set in."""
        if not isinstance(value, Spec):
            return value
        imgui.indent()
        value = self._record(entry.name, value)
        imgui.unindent()
        return value

    def _option(self, entry: Entry, inner: shapes.Shape) -> Any:
        value = self._labelled(entry)
        if fields.checkbox(f"{entry.name}:given", value is not None) != (value is not None):
            return _blank(inner) if value is None else None
        if value is None:
            return None
        part = entry._replace(shape=inner, label="", value=value)
        if _is_inline(inner) or isinstance(inner, shapes.Choice):
            imgui.same_line(0, 4)
            return self._widgets(part)
        imgui.indent()
        value = self.entry(part)
        imgui.unindent()
        return value

    def _list(self, entry: Entry, item: shapes.Shape) -> Any:
        items = entry.value
        is_open, is_added = _list_head(entry)
        if is_added:
            return (*items, _following(items, item))
        if not is_open:
            return items
        imgui.indent()
        if len(items) > 1 and _is_curve(item):
            charts.sparkline(f"{entry.name}:curve", items)
        for index in _page(entry.name, len(items)):
            part = _part(entry, index, entry.value[index], item)
            if _is_inline(item):
                new = self._inline(part, room() - imgui.get_frame_height() - 2)
                imgui.same_line(0, 2)
                wish = "remove" if _remove_button(part.name) else ""
            else:
                is_shown, wish = _item_head(part, index, len(entry.value))
                new = self.entry(part) if is_shown else part.value
            if wish == "remove":
                items = (*items[:index], *items[index + 1 :])
            elif wish == "up":
                items = swapped(items, index, index - 1)
            elif new != part.value:
                items = replaced(items, (index,), new)
        imgui.unindent()
        return items

    def _map(self, entry: Entry, item: shapes.Shape) -> Any:
        is_open, is_added = _list_head(entry)
        pairs = list(entry.value.items())
        if is_added:
            free = (f"key{n}" for n in range(1, len(pairs) + 2) if f"key{n}" not in entry.value)
            return {**entry.value, next(free): _blank(item)}
        edited = {}
        imgui.indent()
        for index, (key, value) in enumerate(pairs if is_open else ()):
            part = _part(entry, index, value, item)
            typed = fields.text_field(f"{part.name}:key", key, live=False, width=room() * 0.4)
            imgui.same_line(0, 2)
            is_removed = _remove_button(part.name)
            if _is_inline(item):
                imgui.same_line(0, 2)
            value = self.entry(part)
            if not is_removed:
                edited[key if typed in entry.value else typed] = value
        imgui.unindent()
        return edited if is_open else entry.value


class _RefusedError(Exception):
    """A spec type does not take its plainest values."""


def _blank(shape: shapes.Shape) -> Any:
    try:
        return blank(shape)
    except ValueError as error:
        raise _RefusedError(str(error)) from None


def _following(items: Sequence[Any], item: shapes.Shape) -> Any:
    """A new last item: like the one before, and further along if it is a point of a curve."""
    if not items:
        return _blank(item)
    if not _is_curve(item):
        return items[-1]
    step = items[-1][0] - items[-2][0] if len(items) > 1 else 0
    further = items[-1][0] + (step or 1)
    assert isinstance(item, shapes.TupleOf)
    highest = item.items[0].about.at_most if isinstance(item.items[0], shapes.Scalar) else None
    return (further if highest is None else min(further, highest), items[-1][1])


def _part(entry: Entry, index: int, value: Any, shape: shapes.Shape, *, label: str = "") -> Entry:
    units = entry.about.unit.split(", ")
    is_column = isinstance(entry.shape, shapes.TupleOf) and len(units) == len(entry.value)
    about = replace(entry.about, unit=units[index]) if is_column else entry.about
    return Entry(
        f"{entry.name}.{index}", label and f"{label} {index + 1}", about, value, shape, entry.key
    )


def _about(entry: Entry) -> About:
    """The range is the scalar's own, while help and unit may come from the field around it."""
    shape = entry.shape.inner if isinstance(entry.shape, shapes.Option) else entry.shape
    own = shape.about if isinstance(shape, shapes.Scalar) else entry.about
    return own if own.unit or not entry.about.unit else replace(own, unit=entry.about.unit)


def _is_inline(shape: shapes.Shape) -> bool:
    match shape:
        case shapes.TupleOf(items):
            return all(map(_is_inline, items))
        case shapes.Choice(variants):
            return all(isinstance(variant, Enum) for _, variant in variants)
    return isinstance(shape, shapes.Scalar)


def _is_curve(item: shapes.Shape) -> bool:
    return isinstance(item, shapes.TupleOf) and [
        getattr(part, "python_type", None) for part in item.items
    ] == [float, float]


def _fold(entry: Entry, detail: str = "", spare: float = 0.0, *, is_open: bool = False) -> bool:
    storage, key = imgui.get_state_storage(), imgui.get_id(f"{entry.name}:fold")
    is_open = storage.get_bool(key, is_open)
    if imgui.invisible_button(
        f"{entry.name}:fold", (max(room() - spare, 1), imgui.get_frame_height())
    ):
        is_open = not is_open
        storage.set_bool(key, is_open)
    widgets.mark(f"{entry.name}:fold")
    widgets.tooltip(fields.help_with_range(entry.about), entry.label)
    left, top, right, bottom = widgets.last_place()
    middle, ink = (top + bottom) / 2, theme.TEXT if imgui.is_item_hovered() else theme.MUTED
    widgets.write(
        (left + 4, middle), theme.icon("caret-down" if is_open else "caret-right"), ink, anchor=0.5
    )
    taken = widgets.write((left + 14, middle), entry.label, ink, widest=right - left - 34) + 22
    small = theme.SMALL_SIZE
    widgets.write(
        (left + taken, middle), detail, theme.FAINT, size=small, widest=right - left - taken
    )
    return is_open


def _list_head(entry: Entry) -> tuple[bool, bool]:
    """Whether the list is unfolded, and whether it is to get another item."""
    is_open = _fold(entry, str(len(entry.value)), imgui.get_frame_height() + 2)
    imgui.same_line(0, 2)
    is_added = icon_button(f"{entry.name}:add", "plus", translate("editor-add"))
    if is_added:
        for name in (entry.name, f"{entry.name}.{len(entry.value)}"):
            imgui.get_state_storage().set_bool(imgui.get_id(f"{name}:fold"), True)
    return is_open, is_added


def _item_head(part: Entry, index: int, count: int) -> tuple[bool, str]:
    value = part.value
    named = (getattr(value, key, None) for key in ("name", "id", "node", "file"))
    detail = next((words for words in named if words and isinstance(words, str)), "")
    if not detail and isinstance(part.shape, shapes.Choice):
        detail = choice_label(value if isinstance(value, Enum) else type(value))
    head = part._replace(label=str(index + 1), about=shapes.NO_ABOUT)
    is_open = _fold(head, detail, 2 * imgui.get_frame_height() + 2, is_open=count <= 2)
    imgui.same_line(0, 2)
    is_raised = icon_button(
        f"{part.name}:up", "arrow-up", translate("editor-up"), enabled=index > 0
    )
    imgui.same_line(0, 0)
    return is_open, "remove" if _remove_button(part.name) else "up" * is_raised


def _remove_button(name: str) -> bool:
    return icon_button(f"{name}:remove", "xmark", translate("editor-remove"))


def _page(name: str, count: int) -> range:
    """A long list is shown a page at a time."""
    if count <= _PAGE:
        return range(count)
    storage, key = imgui.get_state_storage(), imgui.get_id(f"{name}:page")
    pages = (count + _PAGE - 1) // _PAGE
    about = About("", f"/ {pages}", at_least=1, at_most=pages)
    page = fields.number(
        f"{name}:page", min(storage.get_int(key, 1), pages), translate("editor-page"), about
    )
    storage.set_int(key, page)
    return range((page - 1) * _PAGE, min(page * _PAGE, count))
