"""`railsim-app --dedicated`: sets a server up from the flags, and keeps its run in a save."""

import argparse
import sys
import time
import zlib
from contextlib import closing
from pathlib import Path
from typing import Final

from railsim.ai_driver import compile_drivers
from railsim.app.net.trust import Identity, data_folder, fingerprint, make_folder_for
from railsim.app.notices import tell_first_warnings
from railsim.app.options import start_options, start_run
from railsim.app.server.server import Server
from railsim.app.terminal import log, stop_signal
from railsim.content.crashes import keeping_a_replay
from railsim.i18n import language, translate
from railsim.mod_runtime import Run, load_mods
from railsim.schema import InputError
from railsim.sim_core import compile_core, core_is_compiled

#: A server that is killed loses at most so many seconds.
AUTOSAVE_INTERVAL: Final = 60.0


def serve(arguments: argparse.Namespace) -> None:
    """Until Ctrl+C or SIGTERM. Raises `InputError`."""
    identity = Identity.kept_in(data_folder() / "server.pem")
    file = arguments.state or _default_file(arguments)
    run = _resumed(file, arguments) or start_run(arguments, autopilot=False)
    run.simulation.threads = arguments.threads
    tell_first_warnings(run)
    if not core_is_compiled():
        log(translate("loading-compiling"))
    compile_core()
    compile_drivers()
    server = Server(
        run,
        arguments.dedicated,
        identity,
        password=arguments.password,
        max_players=arguments.max_players,
        waits=arguments.wait,
        log=log,
    )
    with stop_signal() as stop:
        with closing(server), keeping_a_replay(run.save_replay):
            # At once, so that a file that cannot be written does not cost an evening's run.
            _save(server, file)
            log(translate("server-fingerprint", fingerprint=fingerprint(identity.certificate)))
            if not arguments.password:
                log(translate("server-open"))
            name = run.scenario.translate(run.name, language())
            log(translate("server-listening", name=name, address=str(server.address)))
            saved, has_ended = time.monotonic(), False
            while not stop.is_set():
                server.work()
                if run.runner.outcome and not has_ended:
                    has_ended = True
                    log(translate("server-scenario-over"))
                if time.monotonic() - saved > AUTOSAVE_INTERVAL:
                    saved = time.monotonic()
                    _save_if_possible(server, file)
        _save(server, file)
        log(translate("server-saved", file=str(file), clock=f"{run.clock:%H:%M:%S}"))


def _default_file(arguments: argparse.Namespace) -> Path:
    """One for each port and run, so that the same command resumes and no other overwrites it."""
    chosen = repr((sorted(start_options(arguments).items()), str(arguments.load), arguments.mods))
    digest = zlib.crc32(chosen.encode(errors="replace"))
    return data_folder() / f"server-{arguments.dedicated.port}-{digest:08x}.save"


def _resumed(file: Path, arguments: argparse.Namespace) -> Run | None:
    """A scenario that has ended begins anew. An operating day goes on into the next."""
    if arguments.fresh or not file.exists():
        return None
    try:
        run = load_mods(arguments.mods).load(file)
    except InputError as error:
        raise InputError(translate("server-cannot-resume", cause=str(error))) from None
    if run.runner.outcome:
        return None
    log(translate("server-resumed", file=str(file), clock=f"{run.clock:%H:%M:%S}"))
    return run


def _save(server: Server, file: Path) -> None:
    make_folder_for(file)
    server.crew.attach()
    server.run.save(file)


def _save_if_possible(server: Server, file: Path) -> None:
    try:
        _save(server, file)
    except InputError as error:
        print(f"warning: {error}", file=sys.stderr)
