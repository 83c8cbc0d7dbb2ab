import ast
import re
from importlib.resources import files
from pathlib import Path

import pytest
from fluent.syntax import FluentParser
from fluent.syntax import ast as ftl

from railsim.i18n import LANGUAGES, add_catalogue, language, message_ids, set_language, translate

PACKAGES = Path(__file__).resolve().parents[2]


def source_of(code):
    catalogues = (files("railsim.i18n") / "locales" / code).glob("*.ftl")
    return "\n".join(path.read_text(encoding="utf-8") for path in catalogues)


def syntax_nodes():
    """Of every module that translates."""
    for path in PACKAGES.glob("*/src/**/*.py"):
        text = path.read_text(encoding="utf-8")
        if re.search(r"from railsim\.(i18n |mod_runtime\.notices |editor_ui)", text):
            yield from ast.walk(ast.parse(text))


def requested():
    """What is passed to `translate`, with both arms of a conditional."""
    for node in syntax_nodes():
        called = getattr(node, "func", None)
        if getattr(called, "id", "") == "translate" or getattr(called, "attr", "") == "explain":
            first = node.args[0]
            yield from (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,)


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_language_has_every_message_once_with_the_same_variables(code):
    def variables(code):
        text = source_of(code)
        entries = FluentParser().parse(text).body
        assert not [entry.content for entry in entries if isinstance(entry, ftl.Junk)]
        return sorted(
            (
                entry.id.name,
                sorted(set(re.findall(r"\$\w+", text[entry.span.start : entry.span.end]))),
            )
            for entry in entries
            if isinstance(entry, ftl.Message)
        )

    assert variables(code) == variables("en")
    assert len(variables(code)) == len(message_ids(code))


def test_no_message_that_the_programs_ask_for_is_missing():
    asked = {node.value for node in requested() if isinstance(node, ast.Constant)}
    assert "forced-braking" in asked
    assert asked <= message_ids("en")


def test_no_message_is_unused():
    # Families such as f"cause-{…}" are held to their enums by the tests of the programs.
    families = tuple(
        node.values[0].value for node in requested() if isinstance(node, ast.JoinedStr)
    )
    named = {node.value for node in syntax_nodes() if isinstance(node, ast.Constant)}
    referred_to = set(re.findall(r"\{ ([a-z][\w-]*) \}", source_of("en")))
    unused = message_ids("en") - named - referred_to
    assert {message for message in unused if not message.startswith(families)} == set()


def test_numbers_are_written_as_the_language_writes_them(speak):
    assert translate("kilometres", value=1234.5) == "1,234.5 km"
    speak("de")
    assert translate("kilometres", value=1234.5) == "1.234,5 km"


def test_a_users_text_stays_text(speak):
    assert translate("ahead-signal", name="{ $name } 100% ##") == "Signal { $name } 100% ##"


@pytest.mark.parametrize(
    ("override", "chosen", "system", "expected"),
    [
        ("", None, "de_AT.UTF-8", "de"),
        ("", None, "fr_FR.UTF-8", "en"),
        ("", None, "C", "en"),
        ("", "en", "de_DE", "en"),
        ("DE", "en", "en_GB", "de"),
        ("xx", None, "de_DE", "de"),
    ],
)
def test_the_override_beats_the_choice_which_beats_the_system(
    speak, monkeypatch, override, chosen, system, expected
):
    monkeypatch.setenv("LC_ALL", system)
    speak(override)
    set_language(chosen)
    assert language() == expected


def test_mistakes_in_a_program_are_not_papered_over(speak):
    with pytest.raises(KeyError, match="no-such-text"):
        translate("no-such-text")
    with pytest.raises(ValueError, match="name"):
        translate("ahead-signal")
    with pytest.raises(ValueError, match="there are en, de"):
        set_language("tlh")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("en/a.ftl", b"good = Good\nbad = { \n", r"a\.ftl:2: Expected"),
        ("en/a.ftl", b"south = S\xfcd", r"a\.ftl: it is not UTF-8"),
        ("de/a.ftl", b"good = Gut", "en: there is no .ftl file"),
    ],
)
def test_a_faulty_catalogue_is_refused_whole_with_its_place(name, content, cause, tmp_path):
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        add_catalogue(tmp_path)
    assert "good" not in message_ids("en") | message_ids("de")
