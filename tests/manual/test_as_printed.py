"""Runs the commands and Python examples of each page, in their order, in an empty folder.

A new block is run with no change here. If it needs files, add them to `stand_ins.py`.
"""

import argparse
import re
import socket
import subprocess
import sys
from importlib.metadata import entry_points
from itertools import pairwise
from pathlib import Path

import pytest
from pages import PAGES, blocks, steps
from stand_ins import STAND_INS

BRIEFLY = ["--frames", "1", "--size", "320x180"]
OUTPUT_FLAGS = ("--out", "--report", "--log", "--plot", "--save", "--record", "--screenshot")
# These are no programs of railsim: they install packages, or read another project's files.
NOT_RUN = ("./scripts/play", "./scripts/test", "hatch run python tools/running_times.py")
# What takes more than a few seconds, and games like those of other pages, is left to `soak`.
SLOW = re.compile(
    r"--seeds|--day|--skip|--connect|Connection\(|^railsim-route-editor"
    r"|^railsim-app (--scenario (bayreuth|kreuzdorf|valley)|.*works:)"
)
# Whoever installs a mod of their own, as the page on modding does, is rightly told so.
WARNING = re.compile(r"warning: (?!it is hidden by mods.hills).*")
A_FRIENDS_ADDRESS = re.compile(r"192\.168\.[\d.:]+")


def program(name):
    return entry_points(group="console_scripts")[name].load()


def programs_of(page):
    return [words for text, words in steps(page) if words and text.startswith("railsim-")]


def value_of(flag, words):
    return words[words.index(flag) + 1] if flag in words else None


def changed(words, flag, value):
    return [value if before == flag else word for before, word in pairwise(["", *words])]


@pytest.fixture
def reader(tmp_path, monkeypatch, capfd, caplog, kept, open_gl, speak, own_catalogues):
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    look_up = socket.getaddrinfo

    def only_loopback(host, *more, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} needs a stand-in")
        return look_up(host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    return kept(Reader(monkeypatch, capfd, caplog))


class Reader:
    """Types what a page prints. Nothing may fail or warn, and every file named must appear."""

    def __init__(self, monkeypatch, capfd, caplog):
        self._monkeypatch, self._capfd, self._caplog = monkeypatch, capfd, caplog
        self._server = self._address = None
        self._defined = {}

    def type(self, words):
        if words[0] == "export":
            self._monkeypatch.setenv(*words[1].split("=", 1))
        elif "--dedicated" in words:
            self._serve(changed(words, "--dedicated", "127.0.0.1:0"))
        else:
            assert program(words[0])(self._unattended(words)[1:]) == 0, words
            printed = self._printed()
            for file in filter(None, (value_of(flag, words) for flag in OUTPUT_FLAGS)):
                assert Path(file).stat().st_size > 0
            assert (value_of("--train", words) or "") in printed

    def run(self, example):
        """It may use the classes and functions that the page has defined, but no imports."""
        self._monkeypatch.setattr(sys, "argv", ["example.py", *BRIEFLY])
        names = self._defined | {"__name__": "__main__"}
        example = A_FRIENDS_ADDRESS.sub(lambda _: self._server_address(), example)
        try:
            exec(compile(example, "example.py", "exec"), names)
        except SystemExit as end:
            assert not end.code  # noqa: PT017
        self._printed()
        for name in re.findall(r"^(?:class|def) (\w+)", example, re.M):
            self._defined[name] = names[name]

    def _printed(self):
        out, err = self._capfd.readouterr()
        assert WARNING.findall(out + err) == []
        assert [record.message for record in self._caplog.records] == []
        return out

    def _unattended(self, words):
        if "--connect" in words:
            words = changed(words, "--connect", self._server_address())
        words = changed(words, "--zusi", "127.0.0.1:0")
        draws = words[0] == "railsim-app" or words[0].endswith("-editor")
        return [*words, *BRIEFLY * draws, *["--offline"] * (words[0] == "railsim-route-editor")]

    def _server_address(self):
        assert self._server, "the page has started no server"
        return self._address

    def _serve(self, words):
        self.close()
        command = [sys.executable, "-m", "railsim.app.game", *words[1:]]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        found = (re.search(r"127\.0\.0\.1:\d+", line) for line in self._server.stdout)
        self._address = next(filter(None, found))[0]

    def close(self):
        if server := self._server:
            self._server = None
            server.terminate()
            server.communicate()
            assert server.returncode == 0


def readings():
    for page in PAGES:
        whole = [step for step in steps(page) if not step.text.startswith(NOT_RUN)]
        quick = [step for step in whole if not SLOW.search(step.text)]
        if any(step.words is None or step.words[0] != "export" for step in quick):
            yield pytest.param(page, quick, id=page)
        if quick != whole:
            yield pytest.param(page, whole, id=f"{page}, whole", marks=pytest.mark.soak)


@pytest.mark.parametrize(("page", "chosen"), list(readings()))
def test_a_page_works_as_printed(reader, page, chosen):
    STAND_INS.get(page, list)()
    for text, words in chosen:
        reader.type(words) if words else reader.run(text)


class ParsedError(BaseException):
    """Ends a program before it does anything."""


@pytest.mark.parametrize("page", list(filter(programs_of, PAGES)))
def test_even_a_slow_command_is_one_that_its_program_takes(page, monkeypatch):
    parse = argparse.ArgumentParser.parse_args

    def only_parse(parser, *arguments):
        raise ParsedError(parse(parser, *arguments))

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", only_parse)
    for name, *words in programs_of(page):
        with pytest.raises(ParsedError):
            program(name)(words)


@pytest.mark.parametrize("page", PAGES)
def test_no_command_or_example_is_printed_where_it_would_not_be_run(page):
    for language, text in blocks(page):
        is_code = re.search(r"^(\$ |>>> )?(railsim-|from railsim|import railsim)", text, re.M)
        assert language in ("sh", "python") or not is_code, "mark the block `sh` or `python`"
    for text, words in steps(page):
        assert not words or text.startswith(("railsim-", "export ", *NOT_RUN))
