import math

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from railsim.content import FileError, parse_ron, read_text
from railsim.content.ron import document, reader
from railsim.content.ron.reader import NAME

needs_pyron = pytest.mark.skipif(document.pyron is None, reason="pyron has no wheel here")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("#![enable(implicit_some)]\n(a: 1)", {"a": 1}),
        ('r#"a "quoted" \\n"#', 'a "quoted" \\n'),
        ("'x'", "x"),
        ("[0xFF, 0b101, 0o17, 1_000, -7, 3u8]", [255, 5, 15, 1000, -7, 3]),
        ("[1., .5, 1e3, -2.5E-2, 1_0.5]", [1.0, 0.5, 1000.0, -0.025, 10.5]),
        ('"\\u{e4}\\t\\x41"', "ä\tA"),
        ("/* a /* b */ c */ 1 // d /*", 1),
        ("\ufeff[1,]", [1]),
        ("[inf, -inf]", [math.inf, -math.inf]),
        ("18446744073709551615", 2**64 - 1),
        ("(r#type: info)", {"type": {NAME: "info"}}),
        ('Some(Raise(2.0, "//"))', {NAME: "Some", "_0": {NAME: "Raise", "_0": 2.0, "_1": "//"}}),
    ],
)
def test_reads_the_whole_notation(text, value):
    assert parse_ron(text) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(\n  a: 1\n  b: 2,\n)", "f.ron:3:3: expected a comma or `)`, found `b`"),
        ("(a: [1, 2)", "f.ron:1:10: expected a comma or `]`, found `)`"),
        ("(a: [1,", "f.ron:1:5: this `[` is never closed"),
        ('(a: "x)', "f.ron:1:5: this string is never closed"),
        ("(a: 1, a: 2)", "f.ron:1:8: `a` is given twice"),
        ("(a: 1,5)", "f.ron:1:7: expected a key (decimals take a point)"),
        ("(a: 12m)", "f.ron:1:5: `12m` is not a number"),
        ('(a: "c:\\mods")', "f.ron:1:8: `\\m` is not an escape"),
        ('"\\u{d800}"', "is not an escape"),
        ("(a: “x”)", 'strings need plain `"` quotes'),
        ("/* /* */ 1", "f.ron:1:1: this comment is never closed"),
        ("1 2", "f.ron:1:3: expected the end of the file"),
        ("", "f.ron:1:1: expected a value, found the end of the file"),
        ("9" * 5000, "too many digits"),
    ],
    ids=lambda text: text[:30],
)
def test_names_the_place_and_cause_of_a_syntax_error(text, message):
    with pytest.raises(FileError) as refusal:
        parse_ron(text, file="f.ron")
    assert message in str(refusal.value)


@pytest.mark.parametrize("opening", ["(", "[", "Some(", "(a:", '{"a":', "/*)*/(", '["]",'])
def test_refuses_a_hundred_thousand_brackets(opening):
    with pytest.raises(FileError, match="nested more than 128 deep"):
        parse_ron(opening * 100_000)


def test_nests_to_exactly_the_limit():
    assert parse_ron("[" * 128 + "]" * 128)
    with pytest.raises(FileError):
        parse_ron("[" * 129 + "]" * 129)


def test_parses_files_of_other_projects(reference_data):
    files = sorted((reference_data / "ron").glob("*.ron"))
    values = {file.stem: parse_ron(read_text(file)) for file in files}
    assert len(values) >= 10
    assert values["ron_nested_comments"] == "THE VALUE"
    assert values["ron_example"]["nested"] == {NAME: "Nested", "a": "Decode me!", "b": "z"}


def joined(opening, closing):
    return lambda parts: opening + ",".join(parts) + closing


def fields(entries):
    return [f"{key}:{value}" for key, value in entries]


GAP = st.sampled_from(["", "", " ", "\n", "\t", ' // ( " :\n', " /* ] */ "])
SCALARS = st.one_of(
    st.integers(-(2**64), 2**64).map(str),
    st.floats(allow_nan=False).map(repr),
    st.text("ab:(/ä\n", max_size=5).map(lambda text: f'"{text}"'),
    st.sampled_from(["true", "false", "None", "Joint", "()", "A()", "1.", ".5", '"\\"\\\\\\n"']),
)
TEXTS = st.recursive(
    st.tuples(GAP, SCALARS, GAP).map("".join),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3).map(joined("[", "]")),
        st.lists(inner, min_size=1, max_size=3).map(joined("(", ",)")),
        st.lists(inner, min_size=1, max_size=3).map(joined("Name(", ")")),
        inner.map("Some({})".format),
        *(
            st.lists(st.tuples(st.sampled_from(keys), inner), max_size=3)
            .map(fields)
            .map(joined(opening, closing))
            for opening, keys, closing in [
                ("(", ["a", "b_2", "s"], ")"),
                ("Name(", ["a", "b_2"], ")"),
                ("{", ['"a"', '"b"', "1"], "}"),
            ]
        ),
    ),
    max_leaves=8,
)


def typed(value):
    """Makes 1, 1.0 and True differ."""
    if isinstance(value, dict):
        return {key: typed(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(typed, value))
    return repr(value)


@needs_pyron
@settings(max_examples=400, deadline=None, derandomize=True)
@given(TEXTS)
def test_pyron_and_our_reader_agree(text):
    # Unlike an `if`, this fails the test should pyron be given hardly any of the texts.
    assume(fast := document.parse_with_pyron(text))
    assert typed(fast[0]) == typed(reader.read(text)[0])


@needs_pyron
def test_pyron_reads_the_foreign_mod_and_agrees(reference_data):
    for file in (reference_data / "connected-rails").rglob("*.ron"):
        text = read_text(file)
        assert typed(document.parse_with_pyron(text)[0]) == typed(reader.read(text)[0])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text("()[]{}:,\"'\\/*#r0x1.e-_aS \n", max_size=14))
def test_any_text_gives_a_value_or_a_message_and_both_readers_agree_which(text):
    try:
        expected = typed(reader.read(text)[0])
    except reader.RonSyntaxError:
        with pytest.raises(FileError):
            parse_ron(text)
    else:
        assert typed(parse_ron(text)) == expected
