import errno
import re
import sys
from pathlib import Path

import pytest

from railsim.app.game import command as game
from railsim.app.run import command as run
from railsim.content.program import exit_status
from railsim.sim_core.operations import Scoring


@pytest.fixture
def faulty(monkeypatch, speak):
    """Scoring divides by zero in the second tick."""
    tick = Scoring.tick

    def fail(scoring, simulation, events):
        if simulation.step_count == 40:
            raise ZeroDivisionError("division by zero")
        tick(scoring, simulation, events)

    monkeypatch.setattr(Scoring, "tick", fail)


def file_named(message, suffix):
    return Path(re.search(rf" in (.+{suffix})", message)[1])


@pytest.mark.parametrize(
    ("main", "words"),
    [(run.main, ["--seconds", "5"]), (game.main, ["--frames", "30", "--size", "64x64"])],
    ids=["railsim-run", "railsim-app"],
)
def test_a_fault_leaves_a_log_and_a_replay_that_meets_it_again(
    main, words, faulty, open_gl, capsys
):
    assert main(words) == 70
    message = capsys.readouterr().err
    assert "unexpected error" in message
    assert "Traceback" not in message
    assert "in fail\n" in file_named(message, ".log").read_text("utf-8")

    assert run.main(["--replay", str(file_named(message, ".replay"))]) == 70
    assert "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["--password", "geheim"], ["--password=geheim"]])
def test_the_log_keeps_a_password_to_itself(words, monkeypatch, speak, capsys):
    monkeypatch.setattr(sys, "argv", ["railsim-app", "--dedicated", "9000", *words])
    assert exit_status("railsim-app", lambda: 1 // 0) == 70
    log = file_named(capsys.readouterr().err, ".log").read_text("utf-8")
    assert "--dedicated 9000" in log
    assert "geheim" not in log


def test_a_full_disk_is_no_fault_of_the_program(capsys):
    def work():
        raise OSError(errno.ENOSPC, "No space left on device")

    assert exit_status("railsim-run", work) == 1
    assert capsys.readouterr().err == "railsim-run: error: output: the disk is full\n"


def test_a_notice_that_fails_hides_neither_the_error_nor_the_status(speak, capsys):
    told = []

    def announce(program, paragraphs):
        told.extend(paragraphs)
        raise OSError("no more processes")

    assert exit_status("railsim-app", lambda: 1 // 0, announce=announce) == 70
    message = capsys.readouterr().err
    assert "ZeroDivisionError" in message
    assert "ZeroDivisionError" in told[0]
    assert str(file_named(message, ".log")) in told[1]


@pytest.mark.parametrize(
    ("words", "notices"), [([], 1), (["--frames", "1"], 0), (["--dedicated", "9000"], 0)]
)
def test_only_a_game_that_is_played_in_a_window_announces_its_crash(words, notices, monkeypatch):
    told = []
    monkeypatch.setattr(game, "_work", lambda *_: 1 // 0)
    monkeypatch.setattr(game, "_announce_crash", lambda *notice: told.append(notice))
    assert game.main(words) == 70
    assert len(told) == notices
