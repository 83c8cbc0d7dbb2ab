"""The text of an edited spec, made from the text that it was read from."""

import re
from typing import Any

from railsim.content.ron import reader, shapes, writer
from railsim.content.ron.matching import origins
from railsim.content.ron.outline import Extent, Group, Outline, Part
from railsim.schema import Spec

_SOME = re.compile(rb"Some\s*\(")
_KEY = re.compile(rb"[\w#]+\s*:")


class Rewriter:
    """One rewrite. `written` then holds all the text that is new, by its shape."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.written: dict[shapes.Shape, list[str]] = {}

    def file(self, old: Spec, new: Spec) -> str:
        text = self._outline.text
        whole = self._outline.trimmed(0, len(text))
        value = self._value(old, new, shapes.shape_of(type(old)), whole)
        return text[: whole.start] + value + text[whole.end :]

    def _value(self, old: Any, new: Any, shape: shapes.Shape, place: Extent) -> str:
        outline = self._outline
        if old is new or old == new:
            return outline.text[place.start : place.end]
        if (edited := self._in_place(old, new, shape, place)) is not None:
            return edited
        indent = outline.indent(place.start)
        taken = place.start - outline.line_start(place.start) - len(indent)
        return self._fresh(new, shape, indent, taken)

    def _in_place(self, old: Any, new: Any, shape: shapes.Shape, place: Extent) -> str | None:
        """`None` where nothing of the old text can be kept."""
        if isinstance(shape, shapes.Scalar) or type(old) is not type(new):
            return None
        if isinstance(shape, shapes.Option) and not _SOME.match(self._outline.bare, place.start):
            return self._in_place(old, new, shape.inner, place)
        group = self._outline.group(place)
        if group is None or not (group.count or group.has_comments):
            return None
        match shape:
            case shapes.Option(inner):
                return self._by_position(group, [old], [new], [inner])
            case shapes.TupleOf(items):
                return self._by_position(group, old, new, items)
            case shapes.ListOf(item):
                return self._list(group, old, new, item) if new or group.has_comments else None
            case shapes.MapOf(item):
                return self._map(group, old, new, item) if new or group.has_comments else None
        spec_type: type = type(old)
        if not shapes.is_positional(spec_type):
            return self._record(group, old, new)
        fields = shapes.fields_of(spec_type)
        before, after = ([getattr(one, field.attribute) for field in fields] for one in (old, new))
        if group.count and _KEY.match(self._outline.bare, group.entry(0).start):
            # RON's `unwrap_variant_newtypes` leaves out the inner pair of brackets.
            return self._record(group, before[0], after[0])
        return self._by_position(group, before, after, [field.shape for field in fields])

    def _by_position(self, group: Group, old: Any, new: Any, items: Any) -> str | None:
        if group.count != len(items):
            return None
        return group.rebuilt(
            Part(index, self._value(old[index], new[index], item, group.entry(index)))
            for index, item in enumerate(items)
        )

    def _list(self, group: Group, old: Any, new: Any, item: shapes.Shape) -> str:
        indent = group.indent
        parts = []
        for origin, value in zip(origins(old, new), new, strict=True):
            if origin is None:
                parts.append(Part(None, self._fresh(value, item, indent, 0)))
            elif old[origin] is value or old[origin] == value:
                parts.append(Part(origin))
            else:
                edited = self._value(old[origin], value, item, group.entry(origin))
                parts.append(Part(origin, edited))
        return group.rebuilt(parts)

    def _map(self, group: Group, old: Any, new: Any, item: shapes.Shape) -> str:
        parts = []
        for index in range(group.count):
            key = reader.read(group.keyed(index)[0])[0]
            if key in new:
                parts.append(self._keyed(group, index, old[key], new[key], item))
        for key in new:
            if key not in old:
                spelt = self._fresh(key, shapes.Scalar(str), None, 0)
                parts.append(self._added(group, spelt, new[key], item))
        return group.rebuilt(parts)

    def _record(self, group: Group, old: Spec, new: Spec) -> str:
        indices = {group.keyed(n)[0].removeprefix("r#"): n for n in range(group.count)}
        parts = [Part(index) for index in range(group.count)]
        for field in shapes.fields_of(type(old)):
            before, after = getattr(old, field.attribute), getattr(new, field.attribute)
            if before is after or before == after:
                continue
            spelt = [indices[key] for key in (field.key, *field.about.aliases) if key in indices]
            if spelt:
                parts[spelt[0]] = self._keyed(group, spelt[0], before, after, field.shape)
            else:
                parts.append(self._added(group, field.key, after, field.shape))
        return group.rebuilt(parts)

    def _keyed(self, group: Group, index: int, old: Any, new: Any, shape: shapes.Shape) -> Part:
        place = group.keyed(index)[1]
        key = self._outline.text[group.entry(index).start : place.start]
        return Part(index, key + self._value(old, new, shape, place))

    def _added(self, group: Group, key: str, value: Any, shape: shapes.Shape) -> Part:
        return Part(None, f"{key}: {self._fresh(value, shape, group.indent, len(key) + 2)}")

    def _fresh(self, value: Any, shape: shapes.Shape, indent: str | None, taken: int) -> str:
        if indent is None:
            text = writer.write_line(value, shape)
        else:
            text = writer.write_part(value, shape, indent, taken)
        self.written.setdefault(shape, []).append(text)
        return text.replace("\n", self._outline.line_end)
