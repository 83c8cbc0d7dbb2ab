"""An edit rewrites only the values that it touched."""

import codecs

import pytest
from msgspec.structs import replace

from railsim.content import FileError, SignalModel, Source, dumps, loads
from railsim.content.catalogue import SignalLamp, SignalPart
from railsim.content.ron import writer
from railsim.sim_core.vehicle.logic import Block, NumberValue
from railsim.sim_core.vehicle.model import LevelOfDetail

MODEL = """#![enable(implicit_some)]
// Straße (with "quotes", and brackets ])
SignalModel(
    parts: [
        // the mast
        (file: r#"m/"a".glb"#), // stands on the ground
        (file: "m/b.glb", mount: (0x0, "mp, top"), colour: Red), /* unknown /* key */ */
        // the last
        (file: "m/c.glb", mount: Some((1, "mp")))
    ],
    lods: [(level: 0, distance: 2.5e2), (level: 1, distance: 1_000)],
    tags: ["a", "b", "c"], // free
)
"""


def edited(text, spec_type=SignalModel, **changes):
    source = Source(text.encode(), spec_type)
    spec = replace(
        source.spec, **{key: change(getattr(source.spec, key)) for key, change in changes.items()}
    )
    result = source.rewritten(spec).decode()
    assert loads(result, spec_type) == spec
    return result


def test_an_equal_value_gives_the_same_bytes():
    assert (
        Source(MODEL.encode(), SignalModel).rewritten(loads(MODEL, SignalModel)) == MODEL.encode()
    )


def test_one_number_changes_and_the_spelling_of_the_others_stays():
    result = edited(MODEL, lods=lambda old: (old[0], LevelOfDetail(level=1, distance=900.0)))
    assert result == MODEL.replace("1_000", "900.0")


def test_an_unknown_key_stays_beside_the_value_that_changes():
    result = edited(MODEL, parts=lambda old: (old[0], replace(old[1], mount=(0, "x")), old[2]))
    assert result == MODEL.replace('"mp, top"', '"x"')


def test_a_new_key_goes_last_in_the_files_layout():
    result = edited(MODEL, lamps=lambda _: (SignalLamp(lamp="red", node="n"),))
    assert result == MODEL.replace("// free\n", '// free\n    lamps: [(lamp: "red", node: "n")],\n')


def test_a_new_item_gets_a_line_of_its_own_and_the_one_before_it_a_comma():
    result = edited(MODEL, parts=lambda old: (*old, SignalPart(file="d")))
    assert result == MODEL.replace('"mp")))\n', '"mp"))),\n        (file: "d")\n')


def test_comments_move_with_their_item():
    lines = edited(MODEL, parts=lambda old: (old[2], old[0], old[1])).splitlines()
    original = MODEL.splitlines()
    assert lines[4:8] == [original[7], original[8] + ",", original[4], original[5]]
    assert lines[8] == original[6].replace("Red),", "Red)")


def test_the_comment_above_a_removed_item_stays():
    result = edited(MODEL, parts=lambda old: old[1:])
    assert result == MODEL.replace(MODEL.splitlines(keepends=True)[5], "")


def test_removing_one_item_and_renumbering_the_next_keeps_the_right_ones_unknown_key():
    result = edited(MODEL, parts=lambda old: (replace(old[1], mount=None), old[2]))
    assert '(file: "m/b.glb", mount: None, colour: Red),' in result


@pytest.mark.parametrize(
    ("tags", "spelt"),
    [("bc", '["b", "c"]'), ("ab", '["a", "b"]'), ("xabc", '["x", "a", "b", "c"]'), ("", "[]")],
)
def test_a_list_in_one_line_stays_tidy(tags, spelt):
    assert edited(MODEL, tags=lambda _: tuple(tags)) == MODEL.replace('["a", "b", "c"]', spelt)


def test_a_comment_never_swallows_what_comes_to_stand_behind_it():
    text = '(parts: [], tags: ["a", // first\n "b"])'
    assert "// first" in edited(text, tags=lambda old: old[:1])


def test_a_map_keeps_the_entries_that_stay():
    text = (
        '(id: 0, kind: "k", pos: (0, 0), params: {\n  "a": Number(1), // one\n  "b": Number(2),\n})'
    )
    result = edited(text, Block, params=lambda old: {"a": old["a"], "c": NumberValue(3.0)})
    assert result == text.replace('"b": Number(2)', '"c": Number(3.0)')


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (b"", "cp1252"),
    ],
)
def test_encoding_and_line_ends_stay(mark, encoding, line_end):
    def saved(text):
        return mark + text.replace("\n", line_end).encode(encoding)

    source = Source(saved(MODEL), SignalModel)
    spec = replace(source.spec, parts=(*source.spec.parts, SignalPart(file="Łódź")))
    spelt = "\\u{141}ód\\u{17a}" if encoding == "cp1252" else "Łódź"
    expected = MODEL.replace('"mp")))\n', f'"mp"))),\n        (file: "{spelt}")\n')
    assert source.rewritten(spec) == saved(expected)
    assert Source(saved(expected), SignalModel).spec == spec


def test_a_value_that_could_not_be_read_back_is_refused_with_its_place():
    source = Source(MODEL.encode(), SignalModel, file="ks.ron")
    spec = replace(source.spec, lods=(LevelOfDetail(level=0, distance=-1.0),))
    with pytest.raises(FileError, match=r"ks\.ron:11:\d+: lods\[0\]\.distance: must be at least 0"):
        source.rewritten(spec)


def test_of_a_long_list_only_the_new_item_is_written(monkeypatch):
    lamps = tuple(SignalLamp(lamp=str(number), node="n") for number in range(2000))
    source, written = Source(dumps(SignalModel(parts=(), lamps=lamps)).encode(), SignalModel), []
    monkeypatch.setattr(
        writer, "write_part", lambda value, *_: written.append(value) or '(lamp: "x", node: "n")'
    )
    new, old = SignalLamp(lamp="x", node="n"), source.spec.lamps
    spec = replace(source.spec, lamps=(*old[:500], new, *old[500:1500], *old[1501:]))
    assert loads(source.rewritten(spec).decode(), SignalModel) == spec
    assert written == [new]
