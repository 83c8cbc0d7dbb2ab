"""What holds for every page. Those on modding, signalling and running have more tests."""

import argparse
import re
import shlex
from importlib.metadata import entry_points
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
READMES = sorted(ROOT.glob("packages/*/README.md"))
PAGES = sorted(
    [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("mods/*/*.md"), *READMES]
)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith("railsim-")]


def program(name):
    return entry_points(group="console_scripts")[name].load()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    known, broken = {page: anchors(page) for page in PAGES}, []
    for page in PAGES:
        for file, anchor in re.findall(r"(?<!\\)\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in known[target]):
                broken.append(f"{name_of(page)}: {file}#{anchor}")
    assert broken == []


class ParsedError(BaseException):
    """Ends a program before it does anything."""


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name_of)
def test_every_command_is_one_that_its_program_takes(page, monkeypatch):
    parse = argparse.ArgumentParser.parse_args

    def only_parse(parser, *arguments):
        raise ParsedError(parse(parser, *arguments))

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", only_parse)
    for name, *words in commands(page):
        with pytest.raises(ParsedError):
            program(name)(words)


def test_a_mod_is_started_checked_packed_and_installed_as_printed(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    for name, *words in commands(ROOT / "docs" / "modding" / "README.md"):
        assert name != "railsim-mod" or program(name)(words) == 0
    assert "hills:first" in capsys.readouterr().out


@pytest.mark.parametrize(
    "name",
    [
        "docs/modding/terrain.md",
        *(
            f"packages/{name}/README.md"
            for name in ("html-display", "i18n", "sound", "world-render")
        ),
    ],
)
def test_the_python_example_runs(name, tmp_path, monkeypatch, open_gl, speak):
    monkeypatch.chdir(tmp_path)
    (example,) = blocks(ROOT / name, "python")
    exec(compile(example, name, "exec"), {})
