"""Commands that a program suggests to its user."""

import pytest

from railsim.content.program import command_line


@pytest.mark.parametrize(
    ("platform", "word", "typed"),
    [
        ("linux", "my mods", "run 'my mods'"),
        ("win32", r"C:\Züge\tal.ron", r"run C:\Züge\tal.ron"),
        ("win32", r"C:\Anna's mods", 'run "C:\\Anna\'s mods"'),
        ("win32", "R&D;a,b(1)", 'run "R&D;a,b(1)"'),
        ("win32", "my sheets\\", r'run "my sheets\\"'),
        ("win32", "Anna's $5", "run \"Anna's $5\"\n  PowerShell: run 'Anna''s $5'"),
    ],
)
def test_a_command_is_quoted_for_the_shells_of_the_system(platform, word, typed, monkeypatch):
    monkeypatch.setattr("sys.platform", platform)
    assert command_line(["run", word]) == typed
