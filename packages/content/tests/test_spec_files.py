import math
from enum import IntEnum
from typing import Annotated

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from railsim.content import (
    FileError,
    atomic_writer,
    dumps,
    load_spec,
    loads,
    read_text,
    save_spec,
)
from railsim.schema import About, NewtypeName, Spec, TupleVariant, Variant


class Colour(IntEnum):
    None_ = 0
    Red = 1


class Point(Spec, frozen=True):
    x: float = 0.0


class Wrap(TupleVariant, frozen=True):
    point: Point


class Go(Variant, frozen=True):
    edge: Annotated[int, NewtypeName("EdgeId"), About("edge", at_least=0)]


class Never(Variant, frozen=True):
    pass


class Both(TupleVariant, frozen=True, tag="All"):
    parts: "tuple[Wrap | Go | Never | Both | Colour, ...]"


class Sample(Spec, frozen=True, kw_only=True):
    name: Annotated[str, About("display name")]
    length: Annotated[float, About("over buffers", "m", above=0, aliases=("len",))] = 1.0
    reach: Annotated[float, About("how far", infinite=True)] = 0.0
    start: int = msgspec.field(default=0, name="from")
    year: int | None = None
    colour: Colour = Colour.Red
    paint: Colour | None = None
    point: Point = Point()
    table: Annotated[tuple[tuple[float, float], ...], About("speeds", above=0)] = ()
    step: Wrap | Go | Never | Both | Colour = Never()
    params: dict[str, bool] = {}  # noqa: RUF012

    def __post_init__(self):
        if self.year == 1066:
            raise ValueError("there were no railways then")


@pytest.mark.parametrize(
    ("entry", "attribute", "value"),
    [
        ("length: 4", "length", 4.0),
        ("len: 2.5", "length", 2.5),
        ("reach: inf", "reach", math.inf),
        ("from: 18446744073709551615", "start", 2**64 - 1),
        ("year: Some(2026)", "year", 2026),
        ("year: 2026", "year", 2026),
        ("colour: None", "colour", Colour.None_),
        ("paint: None", "paint", None),
        ("paint: Some(None)", "paint", Colour.None_),
        ("point: ()", "point", Point()),
        ("point: Point(x: 2)", "point", Point(2.0)),
        ("table: [(0, 1)]", "table", ((0.0, 1.0),)),
        ("step: Go(edge: EdgeId(2))", "step", Go(2)),
        ("step: Go(edge: (2))", "step", Go(2)),
        ("step: Go(edge: 2)", "step", Go(2)),
        ("step: Wrap((x: 1))", "step", Wrap(Point(1.0))),
        ("step: Wrap(x: 1)", "step", Wrap(Point(1.0))),
        ("step: All([Never, Red, All([])])", "step", Both((Never(), Colour.Red, Both(())))),
        ('params: {"on": true}', "params", {"on": True}),
    ],
)
def test_reads_and_writes_each_form(entry, attribute, value):
    sample = loads(f'(name: "x", {entry})', Sample)
    assert repr(getattr(sample, attribute)) == repr(value)
    assert repr(loads(dumps(sample), Sample)) == repr(sample)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("length: NaN", "2:9: length: must be a finite number, not NaN"),
        ("length: 1e999", "2:9: length: must be a finite number, not inf"),
        ("length: 1e300", "2:9: length: the number is impossibly large"),
        ("reach: NaN", "2:8: reach: must be a finite number"),
        ("length: 0", "2:9: length: must be above 0 m, not 0"),
        ('length: "4"', "2:9: length: expected a number, found the string '4'"),
        ("len: 1, length: 2", "is also given under its other name"),
        ("from: 4.0", "2:7: from: expected a whole number, found the number 4.0"),
        ("from: true", "expected a whole number, found `true`"),
        ("year: Some(1.5)", "2:12: year: expected a whole number"),
        ("year: 1066", "1:1: there were no railways then"),
        ("colour: Rad", "2:9: colour: unknown variant `Rad`; did you mean `Red`?"),
        ('colour: "Red"', "write `Red` without quotes"),
        ("table: [(0, 1), (2, 3, 4)]", "2:17: table[1]: expected 2 values in round brackets"),
        ("step: All([Go(edge: NodeId(1))])", "2:21: step[0][0].edge: expected `EdgeId(…)`"),
        ("step: Go(edge: -1)", "must be at least 0, not -1"),
        ("step: Go()", "2:7: step: the key `edge` is missing"),
        ("step: Go(egde: 1)", "step.egde: unknown key; did you mean `edge`?"),
        ("step: All", "expected `All(parts)`"),
    ],
)
def test_a_refusal_names_position_key_and_cause(entry, message):
    with pytest.raises(FileError) as refusal:
        loads(f'(name: "x",\n{entry})', Sample, file="f.ron")
    assert str(refusal.value).startswith("f.ron:")
    assert message in str(refusal.value)


def test_an_unknown_key_warns_once_and_suggests_the_nearest():
    warnings = []
    text = '(name: "x",\n  lenght: 3, step: All([Wrap((y: 1)), Wrap((y: 2))]))'
    assert loads(text, Sample, file="f.ron", warnings=warnings).length == 1.0
    assert [str(warning) for warning in warnings] == [
        "f.ron:2:3: unknown key `lenght` is ignored; did you mean `length`?",
        "f.ron:2:31: unknown key `y` is ignored (1 more like it)",
    ]


def test_writes_what_the_original_needs_and_leaves_defaults_out():
    sample = Sample(name="Köln", year=1999, step=Go(2))
    assert dumps(sample) == (
        '(\n    name: "Köln",\n    year: Some(1999),\n    step: Go(edge: EdgeId(2)),\n)\n'
    )


@settings(deadline=None, derandomize=True)
@given(st.text(), st.floats(1e-30, 1e30), st.integers(0, 2**64 - 1))
def test_any_text_and_number_survives_being_written(name, length, start):
    sample = Sample(name=name, length=length, start=start, table=((length, -length),) * 9)
    assert loads(dumps(sample), Sample) == sample


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_reads_every_encoding_and_line_end(tmp_path, encoding, line_end):
    file = tmp_path / "sample.ron"
    file.write_bytes(f'// Gruß{line_end}(name: "Görlitz – Süd €"){line_end}'.encode(encoding))
    assert load_spec(file, Sample).name == "Görlitz – Süd €"


def test_refuses_files_that_are_missing_binary_or_too_large(tmp_path):
    file = tmp_path / "sample.ron"
    with pytest.raises(FileError, match=r"sample\.ron: cannot read"):
        read_text(file)
    file.write_bytes(b"PK\x03\x04\0\0")
    with pytest.raises(FileError, match="save it as UTF-8"):
        read_text(file)
    with file.open("wb") as stream:
        stream.truncate(257 * 1024 * 1024)
    with pytest.raises(FileError, match="limit of 256 MB"):
        read_text(file)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    file = tmp_path / "sample.ron"
    save_spec(file, Sample(name="old"))

    def write_until_interrupted():
        with atomic_writer(file) as stream:
            stream.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_until_interrupted()
    with pytest.raises(FileError, match="finite"):
        save_spec(file, Sample(name="new", length=math.nan))
    assert load_spec(file, Sample).name == "old"
    assert list(tmp_path.iterdir()) == [file]
