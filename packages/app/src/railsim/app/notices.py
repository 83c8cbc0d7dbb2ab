"""What `railsim-app`, its server and `railsim-run` tell alike about a run."""

import sys
from collections.abc import Collection

from railsim.content.program import command_line
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.mod_runtime.usage import unrelated_warnings
from railsim.sim_core import core_is_compiled


def compiling_notice() -> str:
    """The id of its message. All programs share the core, and some need more."""
    return "loading-compiling-rest" if core_is_compiled() else "loading-compiling"


def tell_first_warnings(run: Run) -> set[str]:
    """On stderr, with one line for all mods that it does not use. Gives those dealt with."""
    unrelated = unrelated_warnings(run)
    tell_new_warnings(run, unrelated)
    if unrelated:
        folders = map(str, dict.fromkeys(unrelated.values()))
        command = command_line(["railsim-mod", "check", *folders])
        text = translate("unused-mods-have-faults", count=len(unrelated), command=command)
        print(f"warning: {text}", file=sys.stderr)
    return set(run.warnings)


def tell_new_warnings(run: Run, told: Collection[str]) -> None:
    for warning in run.warnings:
        if warning not in told:
            print(f"warning: {warning}", file=sys.stderr)
